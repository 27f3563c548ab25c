//! Rewrites of what a back end cannot take, a file for each subject. Those that only LLVM's TeraScale
//! back end needs are in `pipeline::r600`.
//!
//! The table of stages says when each runs, and each file opens with the fault that it works round.
//! `arguments` and `calls` change functions. `atomics`, `padding` and `pointers` change how memory is
//! reached. `bit_counts`, `divisions` and `min_max` change
//! arithmetic. `swizzles` and `unspecified` give clang's IR the meaning that OpenCL asks for.

pub(crate) mod arguments;
pub(crate) mod atomics;
pub(crate) mod calls;
pub(crate) mod padding;
pub(crate) mod pointers;
pub(crate) mod swizzles;
pub(crate) mod unspecified;
