//! The media instructions. r600 has no intrinsics for them, so they are expanded. GCN's back end has
//! intrinsics for most, and selects `v_bfm_b32` from only one form of its pattern.

use inkwell::module::Module;

use crate::description::device::Isa;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value};
use crate::transforms::builtins::media::compute;
use crate::transforms::target::Target;

pub(crate) fn lower(target: &Target, module: &Module<'_>) {
    let has_instructions = || {
        target.chip.isa() == Isa::Gcn
            || (Alu::BfeUint.row().number(target.processor().encoding())).is_some()
    };
    if target.record().selects_media_operations && has_instructions() {
        return;
    }
    if target.chip.isa() == Isa::Gcn {
        return module
            .instructions()
            .into_iter()
            .for_each(restore_mask_pattern);
    }
    for (_, call) in module.intrinsic_calls() {
        let stem = call.intrinsic_stem().unwrap_or_default();
        let result = compute(&Builder::before(call), &stem, &call.inputs());
        result.into_iter().for_each(|result| call.replace(result));
    }
}

/// LLVM finds `v_bfm_b32` in `((1 << a) - 1) << b`, which its optimiser has made `~(-1 << a) << b`.
fn restore_mask_pattern(mask: Value) {
    let has_ones = |value: Value, opcode, place| {
        value.is_instruction() && value.is_a(opcode) && value.operand(place).as_int() == Some(-1)
    };
    let is_shifted = |user: &Value| user.is_a(LLVMShl) && user.operand(0) == mask;
    if mask.ty().int_width() == Some(32)
        && has_ones(mask, LLVMXor, 1)
        && has_ones(mask.operand(0), LLVMShl, 0)
        && mask.users().iter().all(is_shifted)
    {
        let (builder, ty) = (Builder::before(mask), mask.ty());
        let bit = builder.binary(LLVMShl, ty.constant(1), mask.operand(0).operand(1));
        mask.replace(builder.binary(LLVMAdd, bit, ty.constant(-1)));
    }
}
