//! From IR to machine code, in this process.
//!
//! `target` is [`Codegen`], and `compile` its methods that run the pipeline. A module is made fit by
//! `adapt/`, goes through the table in `stages/`, and ends in `emit`. The stages' work is in
//! `attributes`, `link`, `builtins/`, `passes`, `soft_float/`, `legalize/`, `read_back/`,
//! `printf/`, `launch/` and `check/`.
//! Those that like devices share see only an `optimizer`, and `machine` makes LLVM's own target.
//! `build/` has the methods that help a user to build a module.
//! `choice` says which back end runs: `direct/` leads to our own, and `r600/` and `gcn/` have the
//! workarounds for LLVM's.

mod build;
pub(crate) mod check;
pub(crate) mod choice;
mod compile;
mod emit;
pub(crate) mod stages;
pub(crate) mod target;

pub use build::Export;
pub use compile::Prepared;
pub use emit::Output;
pub use target::{Codegen, ShaderStage};
