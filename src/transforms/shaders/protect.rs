//! Keeps the optimiser from three things that LLVM's definitions allow.
//!
//! - Merging two calls with different texture or export numbers into one with a variable number.
//! - Moving a derivative into a branch that the neighbouring pixels may not take.
//! - Merging reads of two uniforms into one at a variable address. That needs the constant buffer
//!   bound as a fetch resource too, which the user has not asked for.

use inkwell::module::Module;

use super::draws;
use crate::description::device::Isa;
use crate::description::device::shader::{GraphicsIntrinsics, ShaderResources};
use crate::llvm::{Builder, ModuleExt, Opcode, Value};
use crate::transforms::optimizer::Optimizer;

/// How the names start of the functions that stand for reads of uniforms while the optimiser runs.
const HIDDEN_READ: &str = "radeon-target.uniform.";

pub(crate) fn protect(target: &Optimizer, module: &Module<'_>) {
    if target.processor().chip().isa() == Isa::Gcn || !module.definitions().into_iter().any(draws) {
        return;
    }
    for (name, call) in module.intrinsic_calls() {
        if let Some(known) = GraphicsIntrinsics::of(&name) {
            if !known.immediates.is_empty() {
                call.add_call_attribute("nomerge");
            }
            if known.convergent {
                call.add_call_attribute("convergent");
            }
        }
    }
    module.instructions().into_iter().for_each(hide_read);
}

fn is_fixed(pointer: Value) -> bool {
    let mut derived = std::iter::successors(Some(pointer), |it| {
        let is_offset = it.is_a(Opcode::LLVMGetElementPtr) || it.is_a(Opcode::LLVMIntToPtr);
        (is_offset && it.operands().skip(1).all(Value::is_constant)).then(|| it.operand(0))
    });
    derived.any(Value::is_constant)
}

fn hide_read(load: Value) {
    if !load.is_a(Opcode::LLVMLoad) || load.is_volatile() || load.is_atomic() {
        return;
    }
    let (pointer, spaces) = (load.operand(0), ShaderResources::get().constant_spaces());
    let Some(space) = pointer
        .ty()
        .space()
        .filter(|it| spaces.contains(it) && is_fixed(pointer))
    else {
        return;
    };
    let (builder, name) = (
        Builder::before(load),
        format!("{HIDDEN_READ}{space}.{}", load.ty()),
    );
    let call = builder.call(&name, load.ty(), &[pointer, builder.i32(load.alignment())]);
    let function = call.callee().expect("it is called by name");
    for attribute in ["memory", "nounwind", "willreturn", "speculatable"] {
        function.add_attribute(attribute);
    }
    call.add_call_attribute("nomerge");
    load.replace(call);
}

/// Makes the hidden reads loads again.
pub(crate) fn reveal(module: &Module<'_>) {
    let hidden = module.functions().into_iter();
    for function in hidden.filter(|it| it.is_declaration() && it.name().starts_with(HIDDEN_READ)) {
        for call in function.calls() {
            let alignment = call.operand(1).as_int().unwrap_or(1) as u32;
            call.replace(Builder::before(call).load_invariant(
                call.ty(),
                call.operand(0),
                alignment,
            ));
        }
        if !function.is_used() {
            function.erase();
        }
    }
}
