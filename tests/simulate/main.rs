//! Running machine code.
#![cfg(all(feature = "_llvm", feature = "cli"))]

mod gcn;
mod generated;
#[path = "../support/scratch.rs"]
mod scratch;
mod support;
mod terascale;
