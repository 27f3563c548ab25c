//! Runs the machine code verifier on the object.

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::llvm::{ModuleExt, Value};
use crate::object::CompiledObject;
use crate::object::machine_code::{MachineCode, Routine};
use crate::transforms::target::Target;

/// The first broken rule of each kernel and function.
pub(crate) fn of_code(
    target: &Target,
    module: &Module<'_>,
    object: &CompiledObject,
) -> Vec<Diagnostic> {
    let finding = |routine: &Routine| {
        let broken = routine.verify().into_iter().next()?;
        let mut callees = module.instructions().into_iter().filter_map(Value::called);
        let error = match callees.any(Value::is_inline_asm) {
            true => Diagnostic::error(
                Cause::Unsupported,
                format!("the code of {routine} is invalid: {broken}"),
            )
            .with_help("check the program's inline assembly"),
            false => Diagnostic::error(
                Cause::Crash,
                format!("the back end's code for {routine} is invalid: {broken}"),
            )
            .with_help("try another level of optimisation"),
        };
        let kernel = routine.name().filter(|name| object.kernel(name).is_some());
        Some(kernel.into_iter().fold(error, Diagnostic::in_kernel))
    };
    match MachineCode::of_object(object, target.chip) {
        Ok(code) => code.routines().iter().filter_map(finding).collect(),
        Err(error) => vec![Diagnostic::error(Cause::Crash, error.to_string())],
    }
}
