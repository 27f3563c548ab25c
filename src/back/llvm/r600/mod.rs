//! All that works round LLVM's TeraScale back end, r600. Our own back end needs none of it.
//!
//! The table of stages says when each rewrite runs, and each file opens with its fault. `shaders`
//! changes functions. `arrays`, `atomics`, `constants`, `copies`, `fences` and `local_reads` change how
//! memory is reached. `canonicalize`, `choices`, `conversions`, `sign_bits` and `vectors`, which `lanes`
//! serves, change arithmetic, and `dead_ends` changes control flow. What has no cure in IR, `mend` corrects
//! in the object.

pub(crate) mod arrays;
pub(crate) mod atomics;
pub(crate) mod canonicalize;
pub(crate) mod choices;
pub(crate) mod constants;
pub(crate) mod conversions;
pub(crate) mod copies;
pub(crate) mod dead_ends;
pub(crate) mod fences;
pub(crate) mod fixup;
pub(crate) mod frozen_halves;
pub(crate) mod half_arguments;
mod lanes;
pub(crate) mod local_reads;
pub(crate) mod shaders;
pub(crate) mod sign_bits;
pub(crate) mod vectors;
