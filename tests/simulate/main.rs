//! Running machine code.
#![cfg(all(feature = "_llvm", feature = "cli"))]

mod gcn;
mod terascale;
