//! Rewrites of what a back end cannot take, a file for each subject. Those that only LLVM's TeraScale
//! back end needs are in `pipeline::r600`.
//!
//! The table of stages says when each runs, and each file opens with the fault that it works round.
//! `arguments` and `calls` change functions. `atomics`, `padding` and `pointers` change how memory is
//! reached. `bit_counts`, `divisions` and `min_max` change
//! arithmetic. `swizzles` and `unspecified` give clang's IR the meaning that OpenCL asks for.

pub(super) mod arguments;
pub(super) mod atomics;
pub(super) mod bit_counts;
pub(super) mod calls;
pub(super) mod divisions;
pub(super) mod min_max;
pub(super) mod padding;
pub(super) mod pointers;
pub(super) mod swizzles;
pub(super) mod unspecified;
