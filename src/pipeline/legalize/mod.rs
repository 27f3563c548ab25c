//! Rewrites of what a back end cannot take, a file for each subject.
//!
//! `../stages.rs` says when each runs, and for which ability or erratum. Each file opens with the
//! fault that it works round. `lanes` serves `vectors`.

pub(super) mod arguments;
pub(super) mod atomics;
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
pub(super) mod vectors;
