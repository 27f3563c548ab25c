//! The LLVM that this build links.

use super::Toolchain;
use crate::description::layout::Dialect;

/// The dialect of the linked LLVM, in which modules have their layouts and address spaces.
pub const DIALECT: Dialect = if LLVM_VERSION == 19 {
    Dialect::Llvm19
} else {
    Dialect::Llvm22
};

pub(crate) const LLVM_VERSION: u32 =
    Toolchain::LINKED_LLVM.expect("`_llvm` is internal: choose `llvm19-1` or `llvm22-1`");
