//! The operations on doubles that are not done in software.

use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::integer::Number;
use crate::description::device::Feature;
use crate::isa::terascale::has_doubles;
use crate::llvm::{Kind, Opcode, Value};
use crate::pipeline::Codegen;

pub(crate) fn uses_instructions(target: &Codegen) -> bool {
    target.settings().is_direct()
        && !target.subtarget.has_feature(Feature::SoftFp64)
        && has_doubles(target.chip)
}

#[derive(Clone, Copy)]
pub(crate) enum DoubleOperation {
    Sum,
    Difference,
    /// With an addend, if it has three inputs.
    Product,
    Negation,
    Magnitude,
    CopySign,
}

impl DoubleOperation {
    /// `None` for all that the back end of `target` cannot do with the chip's instructions.
    pub fn of(target: &Codegen, instruction: Value) -> Option<DoubleOperation> {
        use DoubleOperation::*;
        if instruction.ty().scalar().kind() != Kind::LLVMDoubleTypeKind {
            return None;
        }
        let operation = match instruction.opcode()? {
            Opcode::LLVMFAdd => Sum,
            Opcode::LLVMFSub => Difference,
            Opcode::LLVMFMul => Product,
            Opcode::LLVMFNeg => Negation,
            _ => match &*instruction.intrinsic_stem()? {
                "fma" | "fmuladd" => Product,
                "fabs" => Magnitude,
                "copysign" => CopySign,
                _ => return None,
            },
        };
        uses_instructions(target).then_some(operation)
    }

    pub(super) fn apply(self, select: &mut Selector, inputs: &[&Number]) -> Number {
        let x = inputs[0];
        match self {
            DoubleOperation::Sum => select.double_sum(x, inputs[1]),
            DoubleOperation::Difference => {
                let negated = select.resigned(inputs[1], Selector::negate);
                select.double_sum(x, &negated)
            }
            DoubleOperation::Product => select.double_product(x, inputs[1], inputs.get(2).copied()),
            DoubleOperation::Negation => select.resigned(x, Selector::negate),
            DoubleOperation::Magnitude => select.resigned(x, Selector::absolute),
            DoubleOperation::CopySign => {
                select.resigned(x, |select, high| select.copy_sign(high, inputs[1].word(1)))
            }
        }
    }
}
