//! Two operations on vectors that the back end gets wrong, and does as well lane by lane.

use std::collections::HashMap;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value};

/// Instruction selection takes a lane of `v ^ 0x80000000` for a negated lane of `v`, and likewise for
/// the masks of an absolute value. It then leaves that lane of `v` unselected.
///
/// Sums, shifts and remainders may be folded to such masks, so any constant counts.
pub(crate) fn split_masks(module: &Module<'_>) {
    for operation in module.instructions() {
        let Some(opcode @ (LLVMAnd | LLVMOr | LLVMXor | LLVMAdd | LLVMSub | LLVMLShr | LLVMURem)) =
            operation.opcode()
        else {
            continue;
        };
        let ty = operation.ty();
        if ty.lanes().is_some() && ty.bits() == 32 && operation.operands().any(Value::is_constant) {
            let builder = Builder::before(operation);
            operation.replace(builder.assemble(ty, |lane| {
                let [left, right] = [0, 1].map(|it| builder.extract(operation.operand(it), lane));
                builder.binary(opcode, left, right)
            }));
        }
    }
}

/// A write to a lane that nothing reads becomes an `IMPLICIT_DEF` of that lane. If it outlives its block,
/// the register coalescer takes the other lanes for undefined too, and reuses their registers (fixed by
/// LLVM's pull request 215272). A vector that is built from all its lanes has no such write.
pub(crate) fn rebuild_written(module: &Module<'_>) {
    for write in module.instructions() {
        // Narrower lanes do not share a tuple of registers.
        if written_lane(write).is_none() || (1..32).contains(&write.ty().bits()) || !escapes(write)
        {
            continue;
        }
        let (mut base, mut lanes) = (write, HashMap::new());
        while let Some(lane) = written_lane(base).filter(|_| base.block() == write.block()) {
            lanes.entry(lane).or_insert(base.operand(1));
            base = base.operand(0);
        }
        let builder = Builder::before(write);
        write.replace(builder.assemble(write.ty(), |lane| {
            let written = lanes.get(&lane.into()).copied();
            written.unwrap_or_else(|| builder.extract(base, lane))
        }));
    }
}

fn written_lane(value: Value) -> Option<i64> {
    value
        .is_a(LLVMInsertElement)
        .then(|| value.operand(2).as_int())?
}

/// Whether the registers of `value` are live at the end of its block.
fn escapes(value: Value) -> bool {
    value.users().into_iter().any(|user| {
        user.block() != value.block()
            || user.is_a(LLVMPHI)
            || matches!(user.opcode(), Some(LLVMBitCast | LLVMFreeze)) && escapes(user)
    })
}
