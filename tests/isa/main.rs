//! The instruction sets: decoding, encoding, listing and verifying.

mod catalog;
#[cfg(feature = "cli")]
mod command;
mod gcn;
mod terascale;
