//! Instructions and constant expressions that compute a value.

use super::function::{Family, Translator};
use super::{Translated, shape, unsupported};
use crate::back::isel::Op;
use crate::back::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::common::diagnostic::Diagnostic;
use crate::llvm::{self, Opcode, Opcode::*, Predicate, Value};

pub(super) fn unknown(value: Value) -> Diagnostic {
    unsupported(format_args!("`{}`", value.printed()))
}

/// Whether an opcode computes on floating-point numbers, or converts to or from them.
pub(super) fn is_on_reals(opcode: Opcode) -> bool {
    matches!(
        opcode,
        LLVMFAdd
            | LLVMFSub
            | LLVMFMul
            | LLVMFDiv
            | LLVMFRem
            | LLVMFNeg
            | LLVMFCmp
            | LLVMFPExt
            | LLVMFPTrunc
            | LLVMFPToSI
            | LLVMFPToUI
            | LLVMSIToFP
            | LLVMUIToFP
    )
}

impl<F: Family> Translator<'_, F> {
    /// Translates `value`, and returns its leaves: none if it has no result.
    pub fn compute(&mut self, value: Value) -> Translated<Vec<WideValue>> {
        let opcode = value.opcode().ok_or_else(|| unknown(value))?;
        F::compute(self, value, opcode)
    }

    /// The same for what every family does alike: all but memory, calls and floating point.
    pub fn common(&mut self, value: Value, opcode: Opcode) -> Translated<Vec<WideValue>> {
        match opcode {
            LLVMFreeze => Ok(self.value(value.operand(0))?.to_vec()),
            LLVMBitCast => self.reinterpret(value),
            LLVMExtractValue | LLVMInsertValue => self.member(value),
            LLVMExtractElement | LLVMInsertElement => self.lane(value),
            LLVMShuffleVector if value.is_instruction() => self.shuffle(value),
            _ if value.ty().is_void() => Err(unknown(value)),
            _ => self.each_lane(value, |this, inputs, bits| {
                this.on_addresses(value, opcode, inputs, bits)
            }),
        }
    }

    /// Scalarizes `value`: calls `lane` with each lane of the inputs and the width of the result. A
    /// scalar input is broadcast.
    pub fn each_lane(
        &mut self,
        value: Value,
        mut lane: impl FnMut(&mut Self, &[&WideValue], u32) -> Option<WideValue>,
    ) -> Translated<Vec<WideValue>> {
        let inputs = value.inputs().into_iter().map(|it| self.value(it));
        let inputs = inputs.collect::<Translated<Vec<_>>>()?;
        let widths = self.widths(value.ty())?.into_iter().enumerate();
        let compute = |(index, bits)| {
            let lanes = inputs.iter().map(|it| it.get(index).or(it.first()));
            lane(self, &lanes.collect::<Option<Vec<_>>>()?, bits)
        };
        let lanes: Option<_> = widths.map(compute).collect();
        lanes.ok_or_else(|| unknown(value))
    }

    /// As [`integer`](Self::integer), but converts pointers where the program can see their
    /// addresses (see `null`).
    fn on_addresses(
        &mut self,
        value: Value,
        opcode: Opcode,
        inputs: &[&WideValue],
        bits: u32,
    ) -> Option<WideValue> {
        let sees_addresses = match opcode {
            LLVMICmp => !matches!(
                value.predicate(),
                Predicate::LLVMIntEQ | Predicate::LLVMIntNE
            ),
            _ => matches!(opcode, LLVMPtrToInt | LLVMIntToPtr | LLVMAddrSpaceCast),
        };
        if !sees_addresses {
            return self.integer(value, opcode, inputs, bits);
        }
        let exposed = Vec::from_iter(
            inputs
                .iter()
                .map(|it| self.exposed(value.operand(0).ty(), it)),
        );
        let result = self.integer(value, opcode, &Vec::from_iter(&exposed), bits)?;
        Some(self.in_register(value.ty(), &result))
    }

    fn integer(
        &mut self,
        value: Value,
        opcode: Opcode,
        inputs: &[&WideValue],
        bits: u32,
    ) -> Option<WideValue> {
        let isel = &mut self.isel;
        Some(match (opcode, inputs) {
            (LLVMAdd, [a, b]) => isel.add(a, b),
            (LLVMSub, [a, b]) => isel.subtract(a, b),
            (LLVMMul, [a, b]) => isel.multiply(a, b),
            (LLVMUDiv, [a, b]) => isel.divide(a, b, Unsigned).0,
            (LLVMSDiv, [a, b]) => isel.divide(a, b, Signed).0,
            (LLVMURem, [a, b]) => isel.divide(a, b, Unsigned).1,
            (LLVMSRem, [a, b]) => isel.divide(a, b, Signed).1,
            (LLVMAnd, [a, b]) => isel.bitwise(Op::And, a, b),
            (LLVMOr, [a, b]) => isel.bitwise(Op::Or, a, b),
            (LLVMXor, [a, b]) => isel.bitwise(Op::Xor, a, b),
            (LLVMShl, [a, b]) => isel.shift_left(a, b.low()),
            (LLVMLShr, [a, b]) => isel.shift_right(a, b.low(), Unsigned),
            (LLVMAShr, [a, b]) => isel.shift_right(a, b.low(), Signed),
            (LLVMSelect, [condition, a, b]) => isel.select(condition.low(), a, b),
            (LLVMSExt, [a]) => isel.resize(a, bits, Signed),
            (LLVMTrunc | LLVMZExt | LLVMPtrToInt | LLVMIntToPtr, [a]) => {
                isel.resize(a, bits, Unsigned)
            }
            (LLVMAddrSpaceCast, [a]) => {
                let ends = [value.operand(0), value].map(|it| it.ty().scalar().space());
                match ends.map(|it| it.is_some_and(llvm::null_is_all_ones)) {
                    [false, false] => isel.resize(a, bits, Unsigned),
                    [false, true] if value.operand(0).is_zero() => WideValue::constant(bits, -1),
                    _ => return None,
                }
            }
            (LLVMICmp, [a, b]) => {
                use Predicate::*;
                let mask = match value.predicate() {
                    LLVMIntEQ => isel.is_equal(a, b),
                    LLVMIntNE => isel.is_unequal(a, b),
                    it @ (LLVMIntUGT | LLVMIntUGE) => {
                        isel.is_greater(a, b, Unsigned, it == LLVMIntUGE)
                    }
                    it @ (LLVMIntULT | LLVMIntULE) => {
                        isel.is_greater(b, a, Unsigned, it == LLVMIntULE)
                    }
                    it @ (LLVMIntSGT | LLVMIntSGE) => {
                        isel.is_greater(a, b, Signed, it == LLVMIntSGE)
                    }
                    it @ (LLVMIntSLT | LLVMIntSLE) => {
                        isel.is_greater(b, a, Signed, it == LLVMIntSLE)
                    }
                };
                isel.mask_to_boolean(mask)
            }
            _ => return None,
        })
    }

    fn reinterpret(&mut self, cast: Value) -> Translated<Vec<WideValue>> {
        let whole = self.joined(cast.operand(0))?;
        let leaves = shape::leaves(self.layout, cast.ty())?.into_iter();
        let parts =
            Vec::from_iter(leaves.map(|it| self.isel.extract(&whole, it.first_bit, it.bits)));
        self.all_in_registers(cast.ty(), &parts)
    }

    /// A value as one integer, with the bits that it has in memory.
    pub fn joined(&mut self, value: Value) -> Translated<WideValue> {
        let leaves = shape::leaves(self.layout, value.ty())?;
        let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
        let mut whole = WideValue::constant(end, 0);
        let parts = self.value(value)?;
        for (leaf, part) in leaves.iter().zip(&self.all_exposed(value.ty(), &parts)?) {
            self.isel.insert_bits(&mut whole, leaf.first_bit, part);
        }
        Ok(whole)
    }

    fn member(&mut self, value: Value) -> Translated<Vec<WideValue>> {
        let whole = value.operand(0);
        let mut leaves = self.value(whole)?.to_vec();
        let range = shape::member_leaves(self.layout, whole.ty(), &value.member_path())?;
        if value.is_a(LLVMExtractValue) {
            return Ok(leaves[range].to_vec());
        }
        leaves[range].clone_from_slice(&self.value(value.operand(1))?);
        Ok(leaves)
    }

    /// `extractelement` or `insertelement`. With a constant index the selects fold away.
    fn lane(&mut self, value: Value) -> Translated<Vec<WideValue>> {
        let (lanes, inserts) = (self.value(value.operand(0))?, value.is_a(LLVMInsertElement));
        let index = self.scalar(value.operand(1 + u32::from(inserts)))?.low();
        let mut single = match inserts {
            true => self.scalar(value.operand(1))?,
            false => lanes[0].clone(),
        };
        let mut changed = Vec::new();
        for (number, lane) in (0u32..).zip(&*lanes) {
            let is_it = self.isel.op(Op::Eq, [index, number.into()]);
            match inserts {
                true => changed.push(self.isel.select(is_it, &single, lane)),
                false => single = self.isel.select(is_it, lane, &single),
            }
        }
        Ok(if inserts { changed } else { vec![single] })
    }

    fn shuffle(&mut self, value: Value) -> Translated<Vec<WideValue>> {
        self.widths(value.ty())?;
        let both = [self.value(value.operand(0))?, self.value(value.operand(1))?].concat();
        let undefined = WideValue::constant(both[0].bits, 0);
        let lane = |it: Option<usize>| it.map_or(&undefined, |it| &both[it]).clone();
        Ok(value.shuffle_mask().into_iter().map(lane).collect())
    }
}
