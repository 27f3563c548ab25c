//! Compiles the built-ins that this crate implements in OpenCL C.

use std::ffi::OsString;

use super::clang::Clang;
use crate::common::child::ChildLimits;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::{Abilities, Processor};
use crate::toolchain::linked::LLVM_VERSION;
use crate::toolchain::{Environment, arguments};

/// Compiles `text` to bitcode. `name` is the built-in that needs it, for error messages.
///
/// Every extension is enabled. Of the `RADEON_*` macros, only `RADEON_EMITS_*` are defined.
pub(crate) fn compile_builtins(
    environment: &Environment,
    processor: Processor,
    text: &str,
    name: &str,
) -> Result<Vec<u8>, Diagnostic> {
    let failure = |why: &str| {
        let message = format!("the built-in `{name}` is compiled from OpenCL C, and {why}");
        Diagnostic::error(Cause::Toolchain, message)
    };
    // This mostly runs in a worker.
    let clang = Clang::find(environment, std::env::current_exe().ok().as_deref());
    let clang = clang.map_err(|error| {
        failure(&error.to_string()).with_help(format!(
            "install clang {LLVM_VERSION}, or define `{name}` in the program or in a library"
        ))
    })?;
    let macros = Abilities::all().iter_names().map(|(name, ability)| {
        let has = processor.abilities().contains(ability);
        (format!("RADEON_EMITS_{name}"), has.into())
    });
    let own = ["-cl-std=CL1.2", "-g0", "-Xclang", "-cl-ext=+all"].map(OsString::from);
    let arguments = arguments::to_bitcode(processor, &macros.collect::<Vec<_>>(), false, &own);
    let reply = clang.run(&arguments, text.into(), &ChildLimits::default())?;
    match reply.headers_and_bitcode() {
        (_, bitcode) if reply.succeeded && !bitcode.is_empty() => Ok(bitcode.into()),
        _ => Err(failure(&format!(
            "clang says:\n{}",
            reply.messages.trim_end()
        ))),
    }
}
