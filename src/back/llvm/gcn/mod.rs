//! Workarounds for LLVM's GCN back end. Each file opens with the fault that it avoids.
//!
//! The back end's own passes over IR create some of the code that it then miscompiles. So it is run
//! in two halves, and the table of stages has a run of its own between them.
//!
//! Before the back end:
//! - `atomics`: atomics that change nothing.
//! - `copies`: long copies that are not aligned to a word.
//! - `fract`: the idiom that becomes `v_fract`.
//! - `halves`: arithmetic on halves, which is done on floats.
//! - `lane_choices`: writing the lane `x & 1` of a vector.
//! - `min_max`: selects that become a minimum or a maximum.
//! - `negation`: `0 - x`.
//! - `rounding`: rounding a double to a whole number.
//!
//! Between its halves:
//! - `callee_saves`: registers that a callee must save.
//! - `carries`: additions with a carry in and a carry out.
//! - `indices`: lanes of a vector that are chosen at run time.
//! - `literals`: constants of 64 bits.
//! - `unaligned`: loads that are not aligned to a word.
//! - `vectors`: sign masks on vectors, and lanes that are written but never read.
//! - `wide_loads`: scalar loads of more than four words.
//! - `structurize`: LLVM's structurizer, and the two passes between which the back end is cut.
//! - `shared_headers`: nested loops with one header.
//! - `loop_spills`: scalar registers that are first spilled inside a loop.
//! - `temporal_divergence`: uniform values that leave a divergent loop.
//!
//! `opaque` hides a value from the back end, `loops` finds loops, and `pressure` finds the kernels that run
//! short of scalar registers.

pub(crate) mod atomics;
pub(crate) mod callee_saves;
pub(crate) mod carries;
pub(crate) mod copies;
pub(crate) mod fract;
pub(crate) mod halves;
pub(crate) mod indices;
pub(crate) mod lane_choices;
pub(crate) mod literals;
pub(crate) mod loop_spills;
mod loops;
pub(crate) mod min_max;
pub(crate) mod negation;
pub(crate) mod opaque;
pub(crate) mod pressure;
pub(crate) mod rounding;
pub(crate) mod shared_headers;
pub(crate) mod structurize;
pub(crate) mod temporal_divergence;
pub(crate) mod unaligned;
pub(crate) mod vectors;
pub(crate) mod wide_loads;
