//! All that works round LLVM's TeraScale back end, r600. Our own back end needs none of it.
//!
//! The table of stages says when each rewrite runs, and each file opens with its fault. `shaders`
//! changes functions. `arrays`, `atomics`, `constants`, `copies`, `fences` and `local_reads` change how
//! memory is reached. `canonicalize`, `choices`, `conversions`, `sign_bits` and `vectors`, which `lanes`
//! serves, change arithmetic, and `dead_ends` changes control flow. What has no cure in IR, `mend` corrects
//! in the object.

pub(super) mod arrays;
pub(super) mod atomics;
pub(super) mod canonicalize;
pub(super) mod choices;
pub(super) mod constants;
pub(super) mod conversions;
pub(super) mod copies;
pub(super) mod dead_ends;
pub(super) mod fences;
mod lanes;
pub(super) mod local_reads;
pub(super) mod mend;
pub(super) mod shaders;
pub(super) mod sign_bits;
pub(super) mod vectors;
