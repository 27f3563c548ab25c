//! Running machine code. `objects` needs no build with LLVM.
#![cfg(feature = "cli")]

#[cfg(feature = "_llvm")]
mod gcn;
#[cfg(feature = "_llvm")]
mod generated;
#[cfg(feature = "_llvm")]
mod mended;
mod objects;
#[cfg(feature = "_llvm")]
mod piglit;
#[cfg(feature = "_llvm")]
mod regressions;
#[path = "../support/schema.rs"]
mod schema;
#[path = "../support/scratch.rs"]
mod scratch;
#[cfg(feature = "_llvm")]
mod sources;
#[path = "../support/stock.rs"]
mod stock;
mod support;
#[cfg(feature = "_llvm")]
mod terascale;
