//! The ways to run a kernel. The first two share no semantics, so each checks the other.
//!
//! - `simulator`: executes an object's machine code. It is the default.
//! - `jit`: compiles the IR for the host, as a second opinion.
//! - `card`: submits machine code to an Evergreen or Cayman card.
//!
//! `addresses` finds room for a buffer, in the simulator and on a card.

mod addresses;
pub mod card;
#[cfg(feature = "_llvm")]
pub(crate) mod jit;
pub mod simulator;
