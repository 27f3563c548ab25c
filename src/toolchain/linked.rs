//! The LLVM that this build links.

use super::Toolchain;
use crate::description::layout::Dialect;

/// The dialect of the linked LLVM, in which modules have their layouts and address spaces.
pub const DIALECT: Dialect =
    Dialect::of_llvm(LLVM_VERSION).expect("td/layouts.td has a dialect for each LLVM feature");

/// The file name of the program that runs LLVM.
pub(crate) const WORKER_NAME: &str = "radeon-target-worker";

pub(crate) const LLVM_VERSION: u32 =
    Toolchain::LINKED_LLVM.expect("`_llvm` is internal: choose a feature such as `llvm22-1`");
