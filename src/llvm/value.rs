//! Instructions, constants, arguments and variables.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp};

use super::{Block, Function, Opcode, Type, lent, list};
use crate::common::diagnostic::Location;

/// Any value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub(super) LLVMValueRef);

/// A memory access by an instruction, through one pointer operand.
#[derive(Clone, Copy)]
pub(crate) struct PointerUse {
    /// Which operand of the instruction the pointer is.
    pub(crate) operand: u32,
    pub(crate) pointer: Value,
    /// The type read or written; `None` for `memcpy`, `memmove` and `memset`.
    pub(crate) ty: Option<Type>,
    pub(crate) writes: bool,
}

impl PointerUse {
    pub(crate) fn space(&self) -> u32 {
        self.pointer
            .ty()
            .space()
            .expect("memory is reached through a pointer")
    }
}

impl Value {
    fn is(self, test: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !unsafe { test(self.0) }.is_null()
    }

    pub(crate) fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub(crate) fn name(self) -> String {
        let mut length = 0;
        unsafe { lent(LLVMGetValueName2(self.0, &mut length), length) }
    }

    pub(crate) fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub(crate) fn is_instruction(self) -> bool {
        self.is(LLVMIsAInstruction)
    }

    pub(crate) fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub(crate) fn is_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    /// The text of inline assembly.
    pub(crate) fn assembly(self) -> Option<String> {
        let mut length = 0;
        self.is_inline_asm()
            .then(|| unsafe { lent(LLVMGetInlineAsmAsmString(self.0, &mut length), length) })
    }

    /// The constraints of inline assembly, which `self` must be.
    pub(crate) fn assembly_constraints(self) -> String {
        let mut length = 0;
        unsafe {
            lent(
                LLVMGetInlineAsmConstraintString(self.0, &mut length),
                length,
            )
        }
    }

    pub(crate) fn is_argument(self) -> bool {
        self.is(LLVMIsAArgument)
    }

    pub(crate) fn is_inline_asm(self) -> bool {
        self.is(LLVMIsAInlineAsm)
    }

    /// Whether this is `undef` or `poison`.
    pub(crate) fn is_undef(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub(crate) fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    pub(crate) fn as_function(self) -> Option<Function> {
        self.is(LLVMIsAFunction).then_some(Function(self))
    }

    /// The sign-extended value of an integer constant of at most 64 bits.
    pub(crate) fn as_int(self) -> Option<i64> {
        (self.is(LLVMIsAConstantInt) && self.ty().int_width()? <= 64)
            .then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// The value of a scalar floating-point constant, rounded to a double.
    pub(crate) fn as_real(self) -> Option<f64> {
        (self.is(LLVMIsAConstantFP) && self.ty().lanes().is_none())
            .then(|| unsafe { LLVMConstRealGetDouble(self.0, &mut 0) })
    }

    /// The text of a metadata string.
    pub(crate) fn as_text(self) -> Option<String> {
        let mut length = 0;
        self.is(LLVMIsAMDString)
            .then(|| unsafe { lent(LLVMGetMDString(self.0, &mut length), length as usize) })
    }

    /// The non-null operands of a metadata node; empty for any other value.
    pub(crate) fn node_operands(self) -> Vec<Value> {
        if !self.is(LLVMIsAMDNode) {
            return Vec::new();
        }
        let mut raw =
            vec![std::ptr::null_mut(); unsafe { LLVMGetMDNodeNumOperands(self.0) } as usize];
        unsafe { LLVMGetMDNodeOperands(self.0, raw.as_mut_ptr()) };
        raw.into_iter()
            .filter(|operand| !operand.is_null())
            .map(Value)
            .collect()
    }

    /// The opcode of an instruction or a constant expression.
    pub(crate) fn opcode(self) -> Option<Opcode> {
        if self.is_instruction() {
            return Some(unsafe { LLVMGetInstructionOpcode(self.0) });
        }
        self.is(LLVMIsAConstantExpr)
            .then(|| unsafe { LLVMGetConstOpcode(self.0) })
    }

    pub(crate) fn is_a(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub(crate) fn operands(self) -> impl Iterator<Item = Value> + use<> {
        let count = if self.is(LLVMIsAUser) {
            unsafe { LLVMGetNumOperands(self.0) }
        } else {
            0
        };
        (0..count as u32)
            .map(move |index| self.operand(index))
            .filter(|operand| !operand.0.is_null())
    }

    /// The operand must exist.
    pub(crate) fn operand(self, index: u32) -> Value {
        Value(unsafe { LLVMGetOperand(self.0, index) })
    }

    /// The operand must exist.
    pub(crate) fn set_operand(self, index: u32, value: Value) {
        unsafe { LLVMSetOperand(self.0, index, value.0) }
    }

    /// Clears `nsw` on an `add`, `sub` or `mul`.
    pub(crate) fn allow_overflow(self) {
        use super::Opcode::*;
        if matches!(self.opcode(), Some(LLVMAdd | LLVMSub | LLVMMul)) {
            unsafe { LLVMSetNSW(self.0, 0) }
        }
    }

    /// Replaces each operand that is `old` by `new`.
    pub(crate) fn swap_operand(self, old: Value, new: Value) {
        let places = (0..).zip(self.operands()).filter(|it| it.1 == old);
        places.for_each(|(index, _)| self.set_operand(index, new));
    }

    /// The value's users. Not for plain constant data, which has no use list.
    pub(crate) fn users(self) -> Vec<Value> {
        let uses = unsafe { list(LLVMGetFirstUse(self.0), LLVMGetNextUse) };
        uses.into_iter()
            .map(|used| Value(unsafe { LLVMGetUser(used) }))
            .collect()
    }

    pub(crate) fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    pub(crate) fn replace_uses(self, with: Value) {
        unsafe { LLVMReplaceAllUsesWith(self.0, with.0) }
    }
}

/// For instructions only.
impl Value {
    pub(crate) fn erase(self) {
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub(crate) fn replace(self, with: Value) {
        self.replace_uses(with);
        self.erase();
    }

    pub(crate) fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub(crate) fn is_in_entry_block(self) -> bool {
        unsafe { LLVMGetEntryBasicBlock(self.block().function().0.0) == self.block().0 }
    }

    /// The alignment that a call states for a pointer that it passes.
    pub(crate) fn argument_alignment(self, argument: u32) -> u32 {
        let stated = unsafe {
            LLVMGetCallSiteEnumAttribute(
                self.0,
                argument + 1,
                super::function::attribute_kind("align"),
            )
        };
        if stated.is_null() {
            1
        } else {
            unsafe { LLVMGetEnumAttributeValue(stated) as u32 }
        }
    }

    pub(crate) fn set_argument_alignment(self, argument: u32, bytes: u32) {
        unsafe { LLVMSetInstrParamAlignment(self.0, argument + 1, bytes) }
    }

    pub(crate) fn has_metadata(self, name: &str) -> bool {
        self.node(name).is_some()
    }

    pub(super) fn node(self, name: &str) -> Option<Value> {
        unsafe {
            let (context, length) = (self.ty().context(), name.len() as u32);
            let kind = LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), length);
            Some(Value(LLVMGetMetadata(self.0, kind))).filter(|it| !it.0.is_null())
        }
    }

    pub(crate) fn next(self) -> Value {
        Value(unsafe { LLVMGetNextInstruction(self.0) })
    }

    /// What a call calls: a function, inline assembly or a pointer.
    pub(crate) fn called(self) -> Option<Value> {
        self.is(LLVMIsACallInst)
            .then(|| Value(unsafe { LLVMGetCalledValue(self.0) }))
    }

    pub(crate) fn callee(self) -> Option<Function> {
        self.called()?.as_function()
    }

    /// The function type that a call assumes.
    pub(crate) fn called_type(self) -> Type {
        Type(unsafe { LLVMGetCalledFunctionType(self.0) })
    }

    /// The name of the intrinsic that this calls, without `llvm.`.
    pub(crate) fn intrinsic(self) -> Option<String> {
        self.callee()?
            .name()
            .strip_prefix("llvm.")
            .map(String::from)
    }

    pub(crate) fn set_call_convention(self, convention: u32) {
        unsafe { LLVMSetInstructionCallConv(self.0, convention) }
    }

    /// The instruction's memory accesses.
    pub(crate) fn accesses(self) -> Vec<PointerUse> {
        let access = |operand, ty, writes| PointerUse {
            operand,
            pointer: self.operand(operand),
            ty,
            writes,
        };
        match self.opcode() {
            Some(Opcode::LLVMLoad) => vec![access(0, Some(self.ty()), false)],
            Some(Opcode::LLVMStore) => vec![access(1, Some(self.operand(0).ty()), true)],
            Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => {
                vec![access(0, Some(self.operand(1).ty()), true)]
            }
            _ if self.is(LLVMIsAMemSetInst) => vec![access(0, None, true)],
            _ if self.is(LLVMIsAMemIntrinsic) => {
                vec![access(0, None, true), access(1, None, false)]
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn is_atomic(self) -> bool {
        match self.opcode() {
            Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => true,
            Some(Opcode::LLVMLoad | Opcode::LLVMStore) => {
                LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
                    != unsafe { LLVMGetOrdering(self.0) }
            }
            _ => false,
        }
    }

    pub(crate) fn rmw_operation(self) -> Option<LLVMAtomicRMWBinOp> {
        self.is_a(Opcode::LLVMAtomicRMW)
            .then(|| unsafe { LLVMGetAtomicRMWBinOp(self.0) })
    }

    /// Sets the operation of an `atomicrmw`.
    pub(crate) fn set_rmw_operation(self, operation: LLVMAtomicRMWBinOp) {
        unsafe { LLVMSetAtomicRMWBinOp(self.0, operation) }
    }

    /// Whether a load, a store or an atomic is volatile.
    pub(crate) fn is_volatile(self) -> bool {
        unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    /// Sets whether a load, a store or an atomic is volatile.
    pub(crate) fn set_volatile(self, volatile: bool) {
        unsafe { LLVMSetVolatile(self.0, volatile.into()) }
    }

    /// The alignment of a load, a store, an atomic, an `alloca` or a variable.
    pub(crate) fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.0) }
    }

    /// Sets the alignment of any value that [`Value::alignment`] accepts.
    pub(crate) fn set_alignment(self, bytes: u32) {
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    /// The element type of an `alloca` or a `getelementptr`.
    pub(crate) fn element_type(self) -> Option<Type> {
        match self.opcode()? {
            Opcode::LLVMAlloca => Some(Type(unsafe { LLVMGetAllocatedType(self.0) })),
            Opcode::LLVMGetElementPtr => Some(Type(unsafe { LLVMGetGEPSourceElementType(self.0) })),
            _ => None,
        }
    }

    /// The edges of a `phi`.
    pub(crate) fn incoming(self) -> Vec<(Value, Block)> {
        let edge = |index| unsafe {
            (
                Value(LLVMGetIncomingValue(self.0, index)),
                Block(LLVMGetIncomingBlock(self.0, index)),
            )
        };
        (0..unsafe { LLVMCountIncoming(self.0) })
            .map(edge)
            .collect()
    }

    /// Adds an edge to a `phi`.
    pub(crate) fn add_incoming(self, mut value: Value, mut block: Block) {
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut block.0, 1) }
    }

    /// The source line of an instruction or a function, where debug information gives one.
    pub(crate) fn location(self) -> Option<Location> {
        let line = unsafe { LLVMGetDebugLocLine(self.0) };
        let mut length = 0;
        (line != 0).then(|| {
            let file = unsafe {
                lent(
                    LLVMGetDebugLocFilename(self.0, &mut length),
                    length as usize,
                )
            };
            Location::new(file, line)
        })
    }
}
