//! The operations on doubles that are not done in software.

use crate::description::device::Feature;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::isa::terascale::has_doubles;
use crate::llvm::{Kind, Opcode, Value};
use crate::transforms::target::Target;

pub(super) fn uses_instructions(target: &Target) -> bool {
    target.record().selects_doubles
        && !target.subtarget.has_feature(Feature::SoftFp64)
        && has_doubles(target.chip)
        // Without it, as on R600 and R700, a subnormal product cannot be rounded correctly.
        && (Alu::Fma64.row().number(target.processor().encoding())).is_some()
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
    /// `None` if the back end of `target` has no instruction for it.
    pub fn of(target: &Target, instruction: Value) -> Option<DoubleOperation> {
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
}
