//! The simulator of Southern Islands and Sea Islands: waves of 64 lanes, with a scalar and a vector
//! unit. It shares no instruction semantics with the compiler, so that each checks the other.
//!
//! Decoding and execution:
//! - `program`: the state that a dispatch's waves share, and their initial registers.
//! - `blocks`: decodes basic blocks on first use, and caches them.
//! - `step`: one decoded instruction.
//! - `execute`: the interpreter's loop.
//! - `registers`: a wave's SGPRs and VGPRs.
//! - `scoreboard`: checks `s_waitcnt` and the wait states of hazards.
//! - `observe`: the trace and the profile.
//!
//! The scalar unit:
//! - `scalar`, `control`, `scalar_load`: SALU, program flow and SMRD instructions.
//! - `masks`: the fast path of logic on lane masks.
//!
//! The vector unit:
//! - `vector`: operands, modifiers and `exec` for VALU instructions.
//! - `formula`: lifts an operation on one lane to a whole wave.
//! - `integer`, `float`, `division`, `compare`: those operations.
//! - `float_mode`: rounding and flushing, as MODE sets them.
//! - `cross_lane`: moves between lanes, and indexed registers.
//!
//! Memory:
//! - `vmem`: buffer and flat instructions, on global and scratch memory.
//! - `address`, `access`, `channels`: their addressing, per-lane loads and stores, and data
//!   formats.
//! - `lds`: instructions on local memory.
//! - `atomic`: the atomic operations of both.

mod access;
mod address;
mod atomic;
mod blocks;
mod channels;
mod compare;
mod control;
mod cross_lane;
mod division;
mod execute;
mod float;
mod float_mode;
mod formula;
mod integer;
mod lds;
mod masks;
mod observe;
mod program;
mod registers;
mod scalar;
mod scalar_load;
mod scoreboard;
mod step;
mod vector;
mod vmem;

pub(super) use program::{DecodedKernel, run};
