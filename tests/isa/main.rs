//! The instruction sets: decoding, encoding, listing and verifying.
#![cfg(feature = "isa")]

mod catalog;
#[cfg(feature = "cli")]
mod command;
mod gcn;
#[cfg(feature = "_llvm")]
#[path = "../support/piglit.rs"]
#[allow(dead_code)]
mod piglit;
#[cfg(feature = "cli")]
#[path = "../support/schema.rs"]
mod schema;
#[cfg(feature = "cli")]
#[path = "../support/stock.rs"]
mod stock;
mod terascale;
