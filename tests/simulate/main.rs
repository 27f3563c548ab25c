//! Running machine code. `objects` and `numbers` need no build with LLVM.
#![cfg(feature = "cli")]

#[cfg(feature = "_llvm")]
mod gcn;
#[cfg(feature = "_llvm")]
mod generated;
#[cfg(feature = "_llvm")]
mod mended;
mod numbers;
mod objects;
#[cfg(feature = "_llvm")]
mod piglit;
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
