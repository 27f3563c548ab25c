//! Instructions and constant expressions that compute a value.

use super::kernel::KernelTranslator;
use super::{Translated, lacks, shape};
use crate::back::terascale::isel::integer::Number;
use crate::back::terascale::isel::integer::Signedness::{Signed, Unsigned};
use crate::common::diagnostic::Diagnostic;
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{self, Kind, Opcode, Opcode::*, Predicate, Value};
use crate::transforms::soft_float::native::DoubleOperation;

pub(super) fn unknown(value: Value) -> Diagnostic {
    lacks(format_args!("`{}`", value.printed()))
}

impl KernelTranslator<'_> {
    /// Its leaves; none if it has no result.
    pub fn compute(&mut self, value: Value) -> Translated<Vec<Number>> {
        let opcode = value.opcode().ok_or_else(|| unknown(value))?;
        if let Some(operation) = DoubleOperation::of(self.target, value) {
            return self.each_lane(value, |this, inputs, _| {
                Some(operation.apply(&mut this.select, inputs))
            });
        }
        match opcode {
            LLVMCall => self.call(value),
            LLVMLoad | LLVMStore | LLVMFence | LLVMAtomicRMW | LLVMAtomicCmpXchg => {
                self.access(value, opcode)
            }
            LLVMGetElementPtr => self.element_address(value),
            LLVMFreeze => Ok(self.value(value.operand(0))?.to_vec()),
            LLVMBitCast => self.reinterpret(value),
            LLVMExtractValue | LLVMInsertValue => self.member(value),
            LLVMExtractElement | LLVMInsertElement => self.lane(value),
            LLVMShuffleVector if value.is_instruction() => self.shuffle(value),
            _ if value.ty().is_void() => Err(unknown(value)),
            _ => self.each_lane(value, |this, inputs, bits| {
                (this.on_addresses(value, opcode, inputs, bits))
                    .or_else(|| this.float(value, opcode, inputs, bits))
            }),
        }
    }

    /// Gives `lane` each lane of the inputs, or the only one, and the width of the result.
    pub fn each_lane(
        &mut self,
        value: Value,
        mut lane: impl FnMut(&mut Self, &[&Number], u32) -> Option<Number>,
    ) -> Translated<Vec<Number>> {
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

    /// As [`integer`](Self::integer), with pointers as the program sees them where that matters.
    fn on_addresses(
        &mut self,
        value: Value,
        opcode: Opcode,
        inputs: &[&Number],
        bits: u32,
    ) -> Option<Number> {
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
        inputs: &[&Number],
        bits: u32,
    ) -> Option<Number> {
        let select = &mut self.select;
        Some(match (opcode, inputs) {
            (LLVMAdd, [a, b]) => select.add(a, b),
            (LLVMSub, [a, b]) => select.subtract(a, b),
            (LLVMMul, [a, b]) => select.multiply(a, b),
            (LLVMUDiv, [a, b]) => select.divide(a, b, Unsigned).0,
            (LLVMSDiv, [a, b]) => select.divide(a, b, Signed).0,
            (LLVMURem, [a, b]) => select.divide(a, b, Unsigned).1,
            (LLVMSRem, [a, b]) => select.divide(a, b, Signed).1,
            (LLVMAnd, [a, b]) => select.bitwise(Alu::AndInt, a, b),
            (LLVMOr, [a, b]) => select.bitwise(Alu::OrInt, a, b),
            (LLVMXor, [a, b]) => select.bitwise(Alu::XorInt, a, b),
            (LLVMShl, [a, b]) => select.shift_left(a, b.low()),
            (LLVMLShr, [a, b]) => select.shift_right(a, b.low(), Unsigned),
            (LLVMAShr, [a, b]) => select.shift_right(a, b.low(), Signed),
            (LLVMSelect, [condition, a, b]) => select.choose(condition.low(), a, b),
            (LLVMSExt, [a]) => select.resize(a, bits, Signed),
            (LLVMTrunc | LLVMZExt | LLVMPtrToInt | LLVMIntToPtr, [a]) => {
                select.resize(a, bits, Unsigned)
            }
            (LLVMAddrSpaceCast, [a]) => {
                let ends = [value.operand(0), value].map(|it| it.ty().scalar().space());
                match ends.map(|it| it.is_some_and(llvm::null_is_all_ones)) {
                    // No pointer of another space can reach a table.
                    _ if self.has_tables
                        && ends[0] == Some(llvm::space(AddressSpace::Constant)) =>
                    {
                        return None;
                    }
                    [false, false] => select.resize(a, bits, Unsigned),
                    [false, true] if value.operand(0).is_zero() => Number::constant(bits, -1),
                    _ => return None,
                }
            }
            (LLVMICmp, [a, b]) => {
                use Predicate::*;
                let mask = match value.predicate() {
                    LLVMIntEQ => select.is_equal(a, b),
                    LLVMIntNE => {
                        let is_equal = select.is_equal(a, b);
                        select.not(is_equal)
                    }
                    it @ (LLVMIntUGT | LLVMIntUGE) => {
                        select.is_greater(a, b, Unsigned, it == LLVMIntUGE)
                    }
                    it @ (LLVMIntULT | LLVMIntULE) => {
                        select.is_greater(b, a, Unsigned, it == LLVMIntULE)
                    }
                    it @ (LLVMIntSGT | LLVMIntSGE) => {
                        select.is_greater(a, b, Signed, it == LLVMIntSGE)
                    }
                    it @ (LLVMIntSLT | LLVMIntSLE) => {
                        select.is_greater(b, a, Signed, it == LLVMIntSLE)
                    }
                };
                select.truth(mask)
            }
            _ => return None,
        })
    }

    /// What is left of halves and doubles has become integer code by now.
    fn float(
        &mut self,
        value: Value,
        opcode: Opcode,
        inputs: &[&Number],
        bits: u32,
    ) -> Option<Number> {
        use Kind::{LLVMFloatTypeKind as Float, LLVMHalfTypeKind as Half};
        let (select, first) = (&mut self.select, *inputs.first()?);
        let [from, to] = [value.operand(0), value].map(|it| it.ty().scalar().kind());
        let (x, y) = (first.low(), inputs.last()?.low());
        let sign = match opcode {
            LLVMFPToSI | LLVMSIToFP => Signed,
            _ => Unsigned,
        };
        Some(match (opcode, from, to) {
            (LLVMFAdd, Float, _) => select.op(Alu::Add, [x, y]).into(),
            (LLVMFSub, Float, _) => select.float_difference(x, y).into(),
            (LLVMFMul, Float, _) => select.op(Alu::MulIeee, [x, y]).into(),
            (LLVMFDiv, Float, _) if value.may_approximate() => select.rough_quotient(x, y).into(),
            (LLVMFDiv, Float, _) => select.float_quotient(x, y).into(),
            (LLVMFRem, Float, _) => select.float_remainder(x, y).into(),
            (LLVMFNeg, Float, _) => select.negate(x).into(),
            (LLVMFCmp, Float, _) => {
                let mask = select.compare_floats(value.real_predicate() as u32, x, y);
                select.truth(mask)
            }
            (LLVMFPExt, Half, Float) => select.op(Alu::Flt16ToFlt32, [x]).into(),
            (LLVMFPTrunc, Float, Half) => select.float_to_half(x),
            (LLVMFPToSI | LLVMFPToUI, Float, _) => select.float_to_integer(x, bits, sign),
            (LLVMSIToFP | LLVMUIToFP, _, Float) => select.integer_to_float(first, sign).into(),
            _ => return None,
        })
    }

    fn reinterpret(&mut self, cast: Value) -> Translated<Vec<Number>> {
        let whole = self.joined(cast.operand(0))?;
        let leaves = shape::leaves(self.layout, cast.ty())?.into_iter();
        let parts =
            Vec::from_iter(leaves.map(|it| self.select.extract(&whole, it.first_bit, it.bits)));
        self.all_in_registers(cast.ty(), &parts)
    }

    /// A value as the one number that it is in memory.
    pub fn joined(&mut self, value: Value) -> Translated<Number> {
        let leaves = shape::leaves(self.layout, value.ty())?;
        let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
        let mut whole = Number::constant(end, 0);
        let parts = self.value(value)?;
        for (leaf, part) in leaves.iter().zip(&self.all_exposed(value.ty(), &parts)?) {
            self.select.deposit(&mut whole, leaf.first_bit, part);
        }
        Ok(whole)
    }

    fn member(&mut self, value: Value) -> Translated<Vec<Number>> {
        let whole = value.operand(0);
        let mut leaves = self.value(whole)?.to_vec();
        let range = shape::member_leaves(self.layout, whole.ty(), &value.member_path())?;
        if value.is_a(LLVMExtractValue) {
            return Ok(leaves[range].to_vec());
        }
        leaves[range].clone_from_slice(&self.value(value.operand(1))?);
        Ok(leaves)
    }

    /// Reads or replaces a lane. With a constant index the choices fold away.
    fn lane(&mut self, value: Value) -> Translated<Vec<Number>> {
        let (lanes, inserts) = (self.value(value.operand(0))?, value.is_a(LLVMInsertElement));
        let index = self.scalar(value.operand(1 + u32::from(inserts)))?.low();
        let mut single = match inserts {
            true => self.scalar(value.operand(1))?,
            false => lanes[0].clone(),
        };
        let mut changed = Vec::new();
        for (number, lane) in (0u32..).zip(&*lanes) {
            let is_it = self.select.op(Alu::SeteInt, [index, number.into()]);
            match inserts {
                true => changed.push(self.select.choose(is_it, &single, lane)),
                false => single = self.select.choose(is_it, lane, &single),
            }
        }
        Ok(if inserts { changed } else { vec![single] })
    }

    fn shuffle(&mut self, value: Value) -> Translated<Vec<Number>> {
        self.widths(value.ty())?;
        let both = [self.value(value.operand(0))?, self.value(value.operand(1))?].concat();
        let undefined = Number::constant(both[0].bits, 0);
        let lane = |it: Option<usize>| it.map_or(&undefined, |it| &both[it]).clone();
        Ok(value.shuffle_mask().into_iter().map(lane).collect())
    }
}
