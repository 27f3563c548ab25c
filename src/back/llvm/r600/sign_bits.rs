//! Constants with only the sign bit set. r600 treats -0 as +0, and does the same to the least integer when
//! a float comparison selects it. So such a constant is computed at run time.

use inkwell::module::Module;

use crate::back::llvm::hidden_zero::hidden_zero;
use crate::back::llvm::uses::interpose;
use crate::llvm::{Builder, Function, ModuleExt, Opcode, RealPredicate, Value};
use crate::transforms::builtins::work_item;
use crate::transforms::builtins::work_item::{Dimension, WorkItem};
use crate::transforms::target::Target;

pub(crate) fn compute_sign_bits(target: &Target, module: &Module<'_>) {
    for (name, call) in module.intrinsic_calls() {
        if name.starts_with("fptosi.sat") && matches!(call.ty().int_width(), Some(32 | 64)) {
            expand_lower_clamp(call);
        }
    }
    for function in module.definitions() {
        let instructions = function.instructions();
        let (entry, mut zero) = (Builder::before(instructions[0]), None);
        for instruction in instructions {
            for (index, constant) in (0..).zip(instruction.operands().collect::<Vec<_>>()) {
                if is_miscompiled(instruction, constant) {
                    let zero = *zero.get_or_insert_with(|| zero_in(target, function, &entry));
                    instruction.set_operand(index, materialize(&entry, constant, zero));
                }
            }
        }
    }
}

/// Makes the lower clamp of `fptosi.sat` explicit. The back end would create that select after this pass.
fn expand_lower_clamp(conversion: Value) {
    let (real, least) = (conversion.operand(0), -1 << (conversion.ty().bits() - 1));
    let bound = real.ty().real(least as f64);
    interpose(conversion, |builder| {
        let is_below = builder.compare_floats(RealPredicate::LLVMRealOLT, real, bound);
        builder.select(is_below, conversion.ty().constant(least), conversion)
    });
}

fn is_miscompiled(instruction: Value, operand: Value) -> bool {
    let is_chosen = instruction.is_a(Opcode::LLVMSelect)
        && matches!(operand.ty().int_width(), Some(32 | 64))
        && instruction.operand(0).is_instruction()
        && !instruction.operand(0).is_a(Opcode::LLVMICmp);
    (operand.ty().is_float() || is_chosen)
        && (operand.constant_words()).is_some_and(|words| words.contains(&(1 << 31)))
}

fn zero_in(target: &Target, function: Function, entry: &Builder) -> Value {
    let is_number = |it: &Value| it.ty().is_integer() || it.ty().is_real();
    let input = function.parameters().into_iter().find(is_number);
    let unknown = match input.filter(|_| !function.is_kernel()) {
        Some(input) => entry.bits_of(entry.member(input, 0)),
        None => work_item::query(entry, target.processor(), WorkItem::LocalId, Dimension::X),
    };
    hidden_zero(entry, unknown)
}

fn materialize(entry: &Builder, constant: Value, zero: Value) -> Value {
    let bits = entry.bits_of(constant);
    let zeros = entry.resize_lanes(zero, bits.ty().bits(), true);
    let bits = entry.binary(Opcode::LLVMXor, zeros, bits);
    entry.cast(Opcode::LLVMBitCast, bits, constant.ty())
}
