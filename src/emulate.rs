//! Runs kernels on the host, from the IR that a device's back end would get.
//!
//! This tests the IR, not the machine code: that is for [`Simulator`](crate::simulate::Simulator).
//! [`Emulator`] runs a prepared module in this process,
//! [`Compiler::run`](crate::codegen::Compiler::run) runs a source in a worker, and [`piglit`] runs
//! test files on any [`Engine`]. Launches, values and test files need only the feature `emulate`.
#![cfg_attr(not(feature = "_llvm"), allow(rustdoc::broken_intra_doc_links))]

#[cfg(feature = "_llvm")]
pub use crate::jit::Emulator;
pub use crate::run::{
    Access, Argument, CodePlace, DataError, DataType, Element, Engine, Fault, Launch, Outputs,
    Printed, RunError, Runs, TextArgument, WorkItemId, piglit,
};
