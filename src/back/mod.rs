//! The back ends: from optimised LLVM IR to an object.
//!
//! The direct back end is this library's own code generator, and has these parts.
//! - `from_llvm`: translates a module, by calling instruction selection.
//! - `ir`: its IR, and the analyses and passes that need no knowledge of a chip.
//! - `isel`: the expansions and simplifications that every target uses.
//! - `terascale` and `gcn`: each family's selection, scheduling, register allocation and encoding.
//! - `passes`: the names of the passes, and printing and verification after each.
//! - `debug_line`: the DWARF line table.
//!
//! `llvm` runs LLVM's back ends, and has all the workarounds for them.
//!
//! Only `from_llvm` uses LLVM, so the unit tests of the other parts build without it.
//!
//! Each back end has one entry point, `compile`, and a `CodeGenerator` record in `td/llvm.td` that says
//! what it can do. Passes ask that record, and never which back end it is.

#[cfg(feature = "_llvm")]
mod debug_line;
#[cfg(feature = "_llvm")]
pub(crate) mod from_llvm;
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
use crate::common::program::{Backend, Emit};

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
    emit: Emit,
) -> Result<Code, Error> {
    match target.backend {
        Backend::Direct => from_llvm::compile(target, module, emit),
        Backend::Llvm => llvm::compile(target, module, emit == Emit::Assembly),
    }
}
