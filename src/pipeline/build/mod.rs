//! The methods of [`Codegen`](super::Codegen) that help to build a module.
//!
//! - `kernel`: local arrays, constant tables and work-group sizes.
//! - `builtin`: calls of OpenCL's built-in functions.
//! - `shader`: uniforms, textures and exports.
//! - `pixel`: what only a pixel shader can do.

mod builtin;
mod kernel;
mod pixel;
mod shader;

use inkwell::values::AnyValueEnum;

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::{Builder, Value};

fn misuse(what: impl Into<String>) -> Error {
    Diagnostic::error(Cause::Request, what).into()
}

/// Runs `build` at the insertion point of the user's builder.
fn insert<'ctx>(
    builder: &inkwell::builder::Builder<'ctx>,
    build: impl FnOnce(&Builder) -> Value,
) -> Result<AnyValueEnum<'ctx>, Error> {
    Builder::borrow_for_value(builder, build).ok_or_else(unpositioned)
}

fn unpositioned() -> Error {
    misuse("the builder is not positioned in a function")
}
