//! The two ways to run a kernel without a card. They share no semantics, so each checks the other.
//!
//! - `simulator`: executes an object's machine code. It is the default.
//! - `jit`: compiles the IR for the host, as a second opinion.

#[cfg(feature = "_llvm")]
pub(crate) mod jit;
pub mod simulator;
