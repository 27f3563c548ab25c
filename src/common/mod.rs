//! Types and helpers that the compiler, the engines and the command share. They sit below all
//! three, so that none has to import another.
//!
//! - `program`: sources and options.
//! - `diagnostic`: errors, warnings and notes.
//! - `input`: reading users' files under a size limit.
//! - `child`: child processes under limits on time and memory.
//! - `process`: starting, signalling and reaping one in any host.
//! - `graph`: reverse postorder of a control-flow graph.
//! - `parallel`: a parallel map with ordered results.

#[cfg(feature = "_llvm")]
pub(crate) mod child;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) mod diagnostic;
#[cfg(any(feature = "_llvm", all(test, feature = "emulate")))]
pub(crate) mod graph;
pub(crate) mod input;
#[cfg(feature = "emulate")]
pub(crate) mod parallel;
#[cfg(feature = "_llvm")]
pub(crate) mod process;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) mod program;
