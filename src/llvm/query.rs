//! Properties of constants and instructions, other than operands, that a code generator reads.

use inkwell::llvm_sys::LLVMAtomicOrdering::*;
use inkwell::llvm_sys::LLVMAttributeFunctionIndex as WHOLE;
use inkwell::llvm_sys::core::*;

use super::function::attribute_kind;
use super::{Function, Opcode, Predicate, Value, ValueKind};

impl Function {
    pub(crate) fn is_noalias(self, parameter: usize) -> bool {
        let (index, kind) = (parameter as u32 + 1, attribute_kind("noalias"));
        !unsafe { LLVMGetEnumAttributeAtIndex(self.0.0, index, kind) }.is_null()
    }
}

impl Value {
    /// Adds a string attribute to a call. LLVM does not merge it with a call that lacks the
    /// attribute.
    pub(crate) fn mark_call(self, key: &str) {
        let (context, text, length) = (self.ty().context(), key.as_ptr().cast(), key.len() as u32);
        unsafe {
            let attribute = LLVMCreateStringAttribute(context, text, length, c"".as_ptr(), 0);
            LLVMAddCallSiteAttribute(self.0, WHOLE, attribute);
        }
    }

    /// Whether a call has the string attribute `key`.
    pub(crate) fn is_marked_call(self, key: &str) -> bool {
        let (text, length) = (key.as_ptr().cast(), key.len() as u32);
        !unsafe { LLVMGetCallSiteStringAttribute(self.0, WHOLE, text, length) }.is_null()
    }

    /// Whether an instruction on floats has the flag `afn`.
    pub(crate) fn may_approximate(self) -> bool {
        self.has_fast_math_flag(inkwell::llvm_sys::LLVMFastMathApproxFunc)
    }

    /// Whether an instruction on floats has the flag `nnan`.
    pub(crate) fn assumes_no_nans(self) -> bool {
        self.has_fast_math_flag(inkwell::llvm_sys::LLVMFastMathNoNaNs)
    }

    fn has_fast_math_flag(self, flag: inkwell::llvm_sys::LLVMFastMathFlags) -> bool {
        unsafe {
            LLVMCanValueUseFastMathFlags(self.0) != 0 && LLVMGetFastMathFlags(self.0) & flag != 0
        }
    }

    /// Whether an instruction on floats has the flag `contract`.
    pub(crate) fn may_contract(self) -> bool {
        self.has_fast_math_flag(inkwell::llvm_sys::LLVMFastMathAllowContract)
    }

    /// The error that `!fpmath` allows an instruction, in units in the last place.
    pub(crate) fn error_bound(self) -> Option<f64> {
        self.node("fpmath")?.node_operands().first()?.as_real()
    }

    /// Whether an `add`, a `mul` or a `shl` has the flag `nsw`, or else `nuw`.
    pub(crate) fn never_wraps(self, is_signed: bool) -> bool {
        unsafe {
            (if is_signed {
                LLVMGetNSW(self.0)
            } else {
                LLVMGetNUW(self.0)
            }) != 0
        }
    }

    /// Whether a fence or an atomic access synchronises with no work-item outside its group.
    pub(crate) fn is_within_work_group(self) -> bool {
        const SCOPES: [&str; 6] = [
            "singlethread",
            "singlethread-one-as",
            "wavefront",
            "wavefront-one-as",
            "workgroup",
            "workgroup-one-as",
        ];
        #[cfg(feature = "llvm19-1")]
        return {
            let text = self.printed();
            SCOPES
                .iter()
                .any(|it| text.contains(&format!(" syncscope(\"{it}\")")))
        };
        #[cfg(not(feature = "llvm19-1"))]
        return unsafe {
            let id = |name: &str| {
                LLVMGetSyncScopeID(self.ty().context(), name.as_ptr().cast(), name.len())
            };
            SCOPES.map(id).contains(&LLVMGetAtomicSyncScopeID(self.0))
        };
    }

    /// The bits of a constant integer or float, as 32-bit words, low word first.
    pub(crate) fn constant_words(self) -> Option<Vec<u32>> {
        let (ty, bits) = (self.ty(), self.ty().bits());
        let integer = match self.kind() {
            _ if ty.lanes().is_some() || bits == 0 => return None,
            ValueKind::LLVMConstantIntValueKind => self,
            ValueKind::LLVMConstantFPValueKind => {
                Value(unsafe { LLVMConstBitCast(self.0, ty.with_bits(bits).0) })
            }
            _ => return None,
        };
        let count = bits.div_ceil(32);
        if bits <= 64 {
            let value = unsafe { LLVMConstIntGetZExtValue(integer.0) };
            return Some((0..count).map(|it| (value >> (32 * it)) as u32).collect());
        }
        // The C API gives wider ones only as signed decimal text.
        let text = integer.printed();
        let digits = text.rsplit(' ').next()?;
        let sign = if digits.starts_with('-') { -1 } else { 1 };
        let mut words = vec![0u32; count as usize];
        for digit in digits.chars().filter_map(|it| it.to_digit(10)) {
            words
                .iter_mut()
                .fold(sign * i64::from(digit), |carry, word| {
                    let sum = 10 * i64::from(*word) + carry;
                    *word = sum as u32;
                    sum >> 32
                });
        }
        *words.last_mut()? &= u32::MAX >> (32 * count - bits);
        Some(words)
    }

    /// The predicate of an `icmp`.
    pub(crate) fn predicate(self) -> Predicate {
        unsafe { LLVMGetICmpPredicate(self.0) }
    }

    /// Whether a `getelementptr` is `inbounds`.
    pub(crate) fn is_in_bounds(self) -> bool {
        unsafe { LLVMIsInBounds(self.0) != 0 }
    }

    /// Whether an `or` is `disjoint`, and so equal to an addition.
    pub(crate) fn is_disjoint(self) -> bool {
        unsafe { LLVMGetIsDisjoint(self.0) != 0 }
    }

    /// Whether a load, a store or an atomic has an ordering stronger than `monotonic`.
    pub(crate) fn orders_others(self) -> bool {
        let ordering = match self.is_a(Opcode::LLVMAtomicCmpXchg) {
            true => unsafe { LLVMGetCmpXchgSuccessOrdering(self.0) },
            false => unsafe { LLVMGetOrdering(self.0) },
        };
        !matches!(
            ordering,
            LLVMAtomicOrderingNotAtomic | LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic
        )
    }

    /// The values of a `switch`, in the order of its successors after the default.
    pub(crate) fn cases(self) -> Vec<Value> {
        let case = |successor| unsafe {
            #[cfg(not(feature = "llvm22-1"))]
            return Value(LLVMGetOperand(self.0, 2 * successor));
            #[cfg(feature = "llvm22-1")]
            return Value(LLVMGetSwitchCaseValue(self.0, successor));
        };
        let successors = unsafe { LLVMGetNumSuccessors(self.0) };
        (1..successors).map(case).collect()
    }

    /// The mask of a `shufflevector` instruction, with `None` for an undefined lane.
    pub(crate) fn shuffle_mask(self) -> Vec<Option<usize>> {
        let lane = |index| unsafe { LLVMGetMaskValue(self.0, index) }.try_into().ok();
        let lanes = unsafe { LLVMGetNumMaskElements(self.0) };
        (0..lanes).map(lane).collect()
    }
}
