//! The instruction sets: decoding, encoding, assembly, disassembly and verification.
//!
//! - `terascale`, `gcn`: each family, compared with `llc` and `llvm-mc`.
//! - `assembler`: hand-written text, objects and `.gsh` files.
//! - `catalog`: queries about each chip's instructions.
//! - `command`: `assemble`, `disassemble` and `verify`.

mod assembler;
mod catalog;
#[cfg(feature = "cli")]
mod command;
mod gcn;
mod terascale;
