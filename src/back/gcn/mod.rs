//! The code generator for GCN: Southern Islands and Sea Islands. It uses nothing of LLVM.
//!
//! - `emit`: from instructions with allocated registers to the object.

pub(crate) mod emit;
