//! The routines as functions of a module, each defined when first called.

use super::format::{Float, FloatFormat, Rounding};
use super::word::IrWord;
use super::{arithmetic, compare, convert};
use crate::llvm::{Builder, Function, Opcode, Type, Value};

/// Wider vectors of doubles go through a loop, since a copy of a routine takes some kilobytes.
const MAX_REPEATED_LANES: u32 = 4;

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
        if self.is_long() && result.bits() == 64 && result.lanes() > Some(MAX_REPEATED_LANES) {
            let bits = builder.call_function(looped(function, operands[0].ty()), &operands);
            return Some(builder.cast(Opcode::LLVMBitCast, bits, result));
        }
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

    fn is_long(self) -> bool {
        use Routine::*;
        matches!(
            self,
            Add | Subtract | Multiply | Divide | SquareRoot | FusedMultiplyAdd
        )
    }

    /// Every routine takes and returns 64-bit integers.
    fn function(self, caller: &Builder, format: FloatFormat, arity: usize) -> Function {
        let words = format!("soft_float {format:?} {self:?}")
            .replace(|c: char| !c.is_alphanumeric() && c != '_', " ");
        let name = words.split_whitespace().collect::<Vec<_>>().join(".");
        inlined(
            caller.function(),
            &name,
            caller.int(64),
            arity,
            |builder, operands| {
                let float = |&bits| Float {
                    format,
                    bits: IrWord::new(builder, bits),
                };
                self.body(&operands.iter().map(float).collect::<Vec<_>>())
                    .to_long()
                    .value
            },
        )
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

/// A function that applies `routine` to each lane of vectors of the type `ty`.
fn looped(routine: Function, ty: Type) -> Function {
    let name = format!("{}.{}", routine.name(), ty.lanes().unwrap_or(1));
    inlined(
        routine,
        &name,
        ty,
        routine.parameters().len(),
        |builder, operands| {
            builder.loop_over_lanes(ty, operands, |lanes| builder.call_function(routine, lanes))
        },
    )
}

/// The function `name` in the module of `neighbour`, defined with `body` on first use.
fn inlined(
    neighbour: Function,
    name: &str,
    ty: Type,
    arity: usize,
    body: impl FnOnce(&Builder, &[Value]) -> Value,
) -> Function {
    neighbour.sibling(name).unwrap_or_else(|| {
        let function = neighbour.add_sibling(name, ty.function(&vec![ty; arity]));
        function.make_internal();
        function.add_attribute("alwaysinline");
        function.add_attribute("nounwind");
        function.add_attribute("noimplicitfloat");
        let builder = Builder::at_end(function.append_block());
        builder.ret(Some(body(&builder, &function.parameters())));
        function
    })
}
