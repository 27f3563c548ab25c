//! The instruction sets: decoding, encoding, disassembly and verification.
//!
//! - `terascale`, `gcn`: each family, compared with `llc` and `llvm-mc`.
//! - `catalog`: queries about each chip's instructions.
//! - `command`: `disassemble` and `verify`.

mod catalog;
#[cfg(feature = "cli")]
mod command;
mod gcn;
mod terascale;
