//! What the compiler, the engines and the command all need, and none of them owns.
//!
//! - `program`: sources and options.
//! - `diagnostic`: errors, warnings and notes.
//! - `input`: reading users' files, within limits.
//! - `child`: child processes, within limits.
//! - `graph`: the order of a flow graph.
//! - `parallel`: sharing work among threads.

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
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) mod program;
