//! Workarounds for LLVM's TeraScale back end, r600. Each file opens with the bug that it avoids.
//!
//! Arguments:
//! - `shaders`: marks a shader's arguments `inreg`.
//! - `half_arguments`: passes halves as integers.
//!
//! Memory:
//! - `arrays`: private arrays, and narrow stores to them.
//! - `atomics`: the address of a global atomic.
//! - `constants`: loads from the two constant memories.
//! - `copies`: `memmove` between address spaces.
//! - `fences`: replaces fences with volatile accesses.
//! - `local_reads`: unused loads of local memory.
//!
//! Arithmetic and control flow:
//! - `canonicalize`, `choices`, `conversions`, `frozen_halves`, `sign_bits`, `sines`: floating point.
//! - `vectors`, with `lanes`: scalarises vectors.
//! - `dead_ends`: infinite loops.
//!
//! `fixup` corrects the object, for the bugs that have no workaround in IR.

pub(crate) mod arrays;
pub(crate) mod atomics;
pub(crate) mod canonicalize;
pub(crate) mod choices;
pub(crate) mod constants;
pub(crate) mod conversions;
pub(crate) mod copies;
pub(crate) mod dead_ends;
pub(crate) mod fences;
pub(super) mod fixup;
pub(crate) mod frozen_halves;
pub(crate) mod half_arguments;
mod lanes;
pub(crate) mod local_reads;
pub(crate) mod shaders;
pub(crate) mod sign_bits;
pub(crate) mod sines;
pub(crate) mod vectors;
