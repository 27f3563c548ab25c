//! The routines as functions of a module, each defined when first called.

use super::format::{Float, FloatFormat, Rounding};
use super::word::IrWord;
use super::{arithmetic, compare, convert};
use crate::llvm::{Builder, Function, Opcode, Type, Value};

#[derive(Clone, Copy, Debug)]
pub(super) enum Routine {
    Add,
    Subtract,
    Multiply,
    Divide,
    SquareRoot,
    FusedMultiplyAdd,
    Negate,
    Absolute,
    CopySign,
    Canonicalize,
    Compare(u32),
    IsInClass(u32),
    Extremum { greater: bool, nan_wins: bool },
    ToWholeNumber(Rounding),
    ToFormat(FloatFormat, Rounding),
    ToInteger { bits: u32, signed: bool },
    FromInteger { signed: bool, rounding: Rounding },
}

impl Routine {
    /// Applies the routine to each lane of `operands`.
    ///
    /// It works in the format of the first operand, or of the result where that is an integer.
    pub fn apply(self, builder: &Builder, operands: &[Value], result: Type) -> Option<Value> {
        let format = FloatFormat::of(operands[0].ty()).or(FloatFormat::of(result))?;
        let fits = |ty: Type| FloatFormat::of(ty).is_some() || (ty.is_integer() && ty.bits() <= 64);
        if !fits(result) || !operands.iter().all(|operand| fits(operand.ty())) {
            return None;
        }
        let function = self.function(builder, format, operands.len());
        let signed = matches!(self, Routine::FromInteger { signed: true, .. });
        let operands: Vec<_> = operands
            .iter()
            .map(|&operand| builder.bits_of(operand))
            .collect();
        let bits = builder.assemble(result.with_bits(result.bits()), |lane| {
            let widened = operands
                .iter()
                .map(|&operand| builder.resize_lanes(builder.member(operand, lane), 64, signed));
            builder.resize_lanes(
                builder.call_function(function, &widened.collect::<Vec<_>>()),
                result.bits(),
                false,
            )
        });
        Some(builder.cast(Opcode::LLVMBitCast, bits, result))
    }

    /// Every routine takes and returns 64-bit integers.
    fn function(self, caller: &Builder, format: FloatFormat, arity: usize) -> Function {
        let words = format!("soft_float {format:?} {self:?}")
            .replace(|c: char| !c.is_alphanumeric() && c != '_', " ");
        let name = words.split_whitespace().collect::<Vec<_>>().join(".");
        if let Some(function) = caller.function().sibling(&name) {
            return function;
        }
        let long = caller.int(64);
        let function = caller
            .function()
            .add_sibling(&name, long.function(&vec![long; arity]));
        function.make_internal();
        function.add_attribute("alwaysinline");
        function.add_attribute("nounwind");
        let builder = Builder::at_end(function.append_block());
        let operands: Vec<_> = function
            .parameters()
            .into_iter()
            .map(|bits| Float {
                format,
                bits: IrWord::new(&builder, bits),
            })
            .collect();
        builder.ret(Some(self.body(&operands).to_long().value));
        function
    }

    fn body<'b>(self, operands: &[Float<'b>]) -> IrWord<'b> {
        let x = operands[0];
        match self {
            Routine::Add => arithmetic::add(x, operands[1]),
            Routine::Subtract => operands[1].nan_or(arithmetic::add(x, operands[1].negated())),
            Routine::Multiply => arithmetic::multiply(x, operands[1]),
            Routine::Divide => arithmetic::divide(x, operands[1]),
            Routine::SquareRoot => arithmetic::square_root(x),
            Routine::FusedMultiplyAdd => {
                arithmetic::fused_multiply_add(x, operands[1], operands[2])
            }
            Routine::Negate => x.negated().bits,
            Routine::Absolute => x.magnitude(),
            Routine::CopySign => x.format.with_sign(operands[1].negative(), x.magnitude()),
            Routine::Canonicalize => x.nan_or(x.bits),
            Routine::Compare(predicate) => compare::compare(x, operands[1], predicate),
            Routine::IsInClass(mask) => compare::is_in_class(x, mask),
            Routine::Extremum { greater, nan_wins } => {
                compare::extremum(x, operands[1], greater, nan_wins)
            }
            Routine::ToWholeNumber(rounding) => convert::to_whole_number(x, rounding),
            Routine::ToFormat(to, rounding) => convert::to_format(x, to, rounding),
            Routine::ToInteger { bits, signed } => convert::to_integer(x, bits, signed),
            Routine::FromInteger { signed, rounding } => {
                convert::from_integer(x.bits, signed, x.format, rounding)
            }
        }
    }
}
