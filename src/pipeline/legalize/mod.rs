//! Rewrites of what a back end cannot take, a file for each subject.
//!
//! The table of stages says when each runs, and each file opens with the fault that it works round.
//! `arguments` and `calls` change functions. `atomics`, `constants`, `copies`, `fences`,
//! `local_reads`, `padding` and `pointers` change how memory is reached. `canonicalize`, `min_max`,
//! `bit_counts`, `rounding` and `vectors`, which `lanes` serves, change arithmetic, and `dead_ends` changes control flow.

pub(super) mod arguments;
pub(super) mod atomics;
pub(super) mod bit_counts;
pub(super) mod calls;
pub(super) mod canonicalize;
pub(super) mod constants;
pub(super) mod copies;
pub(super) mod dead_ends;
pub(super) mod fences;
mod lanes;
pub(super) mod local_reads;
pub(super) mod min_max;
pub(super) mod padding;
pub(super) mod pointers;
pub(super) mod rounding;
pub(super) mod vectors;
