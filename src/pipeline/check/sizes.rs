//! Refuses types and data so large that LLVM would run out of time or memory on them.

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::subtarget::Limit;
use crate::llvm::{Function, ModuleExt, Value};
use crate::transforms::optimizer::Optimizer;

/// This check is shared by several chips, so it uses only the limits that are the same on all.
fn most(limit: Limit) -> u32 {
    limit.fixed().expect("td/support.td has its figure")
}

pub(crate) fn within_limits(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let refuse = |what: String, help| Diagnostic::error(Cause::Unsupported, what).with_help(help);
    let stored = module.variables().into_iter();
    let data = stored
        .filter(|variable| variable.is_used() && variable.is_read_only())
        .map(|variable| variable.value_type().size(&target.data))
        .fold(0, u64::saturating_add);
    if data > most(Limit::ConstantData).into() {
        let most = most(Limit::ConstantData) >> 20;
        let what = format!("the constant data has {data} bytes, and the limit is {most} MiB");
        return Err(refuse(what, "pass large tables in a buffer").into());
    }
    for function in module.definitions() {
        let bytes = argument_bytes(target, function);
        if function.is_kernel() && bytes > most(Limit::Arguments).into() {
            let most = most(Limit::Arguments) >> 10;
            let what = format!("the arguments have {bytes} bytes, and the limit is {most} KiB");
            let refusal = refuse(what, "pass a large struct in a buffer");
            return Err(refusal
                .at(function.location())
                .in_kernel(function.name())
                .into());
        }
        for instruction in function.instructions() {
            if let Some(what) = oversized_arithmetic(instruction) {
                let refusal = refuse(what, "work on it in parts").at(instruction.location());
                return Err(refusal.into());
            }
        }
    }
    Ok(())
}

fn argument_bytes(target: &Optimizer, function: Function) -> u64 {
    let size = |(index, parameter): (usize, Value)| {
        let in_memory = function.passed_in_memory(index).map(|(ty, _)| ty);
        in_memory.unwrap_or(parameter.ty()).size(&target.data)
    };
    let parameters = function.parameters().into_iter().enumerate();
    let sizes = parameters.filter(|_| function.is_kernel()).map(size);
    sizes.fold(0, u64::saturating_add)
}

fn oversized_arithmetic(instruction: Value) -> Option<String> {
    let (lanes, bits) = (most(Limit::VectorLanes), most(Limit::IntegerBits));
    let types = instruction.operands().chain([instruction]).map(Value::ty);
    types.into_iter().find_map(|ty| {
        if ty.lanes() > Some(lanes) {
            Some(format!("`{ty}` has more than {lanes} lanes"))
        } else if ty.scalar().int_width() > Some(bits) {
            Some(format!("`{ty}` has more than {bits} bits"))
        } else {
            None
        }
    })
}
