//! The tables that `scripts/regenerate` writes from `td/`, each named after its source there.

pub(crate) mod abi;
pub(crate) mod amdil;
pub(crate) mod capabilities;
pub(crate) mod chips;
#[cfg(feature = "_llvm")]
pub(crate) mod code_generators;
pub(crate) mod features;
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) mod intrinsics;
pub(crate) mod ir;
pub(crate) mod layouts;
pub(crate) mod llvm;
pub(crate) mod opencl;
pub(crate) mod stream;
pub(crate) mod support;
