//! The back ends: from optimised LLVM IR to an object.
//!
//! The direct back end is this library's own code generator, and has three parts.
//! - `from_llvm`: translates a module, by calling instruction selection.
//! - `ir`: its IR, and dead code elimination, sinking, spilling and the structurizer.
//! - `terascale`: instruction selection, scheduling, register allocation and encoding.
//!
//! `llvm` runs LLVM's back ends, and has all the workarounds for them.
//!
//! `ir` and `terascale` use nothing of LLVM, so their unit tests build without it.
//!
//! Each back end has one entry point, `compile`, and a `CodeGenerator` record in `td/llvm.td` that says
//! what it can do. Passes ask that record, and never which back end it is.

#[cfg(feature = "_llvm")]
mod debug_line;
#[cfg(feature = "_llvm")]
pub(crate) mod from_llvm;
#[allow(dead_code, unused_imports)]
pub(crate) mod gcn;
pub(crate) mod ir;
pub(crate) mod isel;
#[cfg(feature = "_llvm")]
pub(crate) mod llvm;
pub(crate) mod passes;
pub(crate) mod terascale;

#[cfg(feature = "_llvm")]
use crate::common::diagnostic::{Diagnostic, Error};
#[cfg(feature = "_llvm")]
use crate::common::program::Backend;

/// The output of a back end. The object has not been verified yet.
#[cfg(feature = "_llvm")]
pub(crate) struct Code {
    pub object: crate::object::CompiledObject,
    /// The assembly, if it was asked for.
    pub listing: Option<Vec<u8>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Runs the back end of `target` on a module that has been through the pipeline's stages.
#[cfg(feature = "_llvm")]
pub(crate) fn compile(
    target: &crate::transforms::target::Target,
    module: &inkwell::module::Module<'_>,
    with_listing: bool,
) -> Result<Code, Error> {
    match target.backend {
        Backend::Direct => from_llvm::compile(target, module, with_listing),
        Backend::Llvm => llvm::compile(target, module, with_listing),
    }
}
