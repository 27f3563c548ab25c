//! From a source or a module to a checked object, in this process. This folder has the order of the
//! work; the passes are in `transforms/`, and the back ends in `back/`.
//!
//! - `codegen`: the public type `Codegen`, and `compile` its methods that run the pipeline.
//! - `build`: its methods that help a user to build a module.
//! - `stages`: the tables of passes.
//! - `choice`: which back end gets a module.
//! - `check`: what a device or a back end must refuse, in the IR and in the object.
//! - `emit`: runs the back end, and validates its object.

mod build;
pub(crate) mod check;
mod choice;
pub(crate) mod codegen;
mod compile;
mod emit;
pub(crate) mod stages;

pub use codegen::Codegen;
pub use compile::Prepared;
pub use emit::Output;
