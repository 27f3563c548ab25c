//! The back ends: from optimised LLVM IR to an object.
//!
//! The direct back end is this library's own code generator, and has three parts.
//! - `from_llvm`: translates a module, by calling instruction selection.
//! - `ir`: its IR, and the passes that need nothing of a chip.
//! - `terascale`: instruction selection, scheduling, register allocation and encoding.
//!
//! `llvm` runs LLVM's back ends, and has all the workarounds for them.

pub(crate) mod from_llvm;
pub(crate) mod ir;
pub(crate) mod llvm;
pub(crate) mod terascale;
