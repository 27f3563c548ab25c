//! Southern Islands and Sea Islands: waves of 64 lanes, with a scalar and a vector unit.
//!
//! `program` is what the waves of a dispatch share, and starts each of them. `code` finds the
//! instructions at an address, and `step` decodes each, once, into what `execute` runs on a wave's
//! `registers`. `watch` feeds the trace and the profile, and `waits` knows which results are still on
//! their way.
//!
//! The scalar unit is `scalar`, `control` and `scalar_load`. `vector` feeds a wave's registers to a
//! `formula`, which it finds in `integer`, `float`, `division` or `compare`; `real` has the rules of
//! floats, and `crossing` the moves between lanes and indexed registers. `transfer` is for global
//! and scratch memory: it has `reach` move words at the places that `address` works out, with the
//! conversions of `channels`. `shared` is for local memory, and `atomic` serves both.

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
mod observe;
mod program;
mod registers;
mod scalar;
mod scalar_load;
mod scoreboard;
mod step;
mod vector;
mod vmem;

pub(super) use program::run;
