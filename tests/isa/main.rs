//! The instruction sets: decoding, encoding, listing and verifying.
#![cfg(feature = "isa")]

mod gcn;
mod terascale;
