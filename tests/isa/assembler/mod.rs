//! The assembler, on text that people write. Each family's `assembler` module has the listings.
//!
//! - `gcn`: LLVM's syntax, compared with `llvm-mc`.
//! - `terascale`: what is laid out and chosen, and AMD's syntax.
//! - `errors`: mistakes, and damaged text.
//! - `objects`: declarations, and objects through their listings.
//! - `gsh`: the Wii U's files.

mod errors;
mod gcn;
#[cfg(feature = "cli")]
mod gsh;
#[cfg(feature = "cli")]
mod objects;
mod terascale;

use radeon_target::isa::Assembler;

pub fn assembler(chip: &str) -> Assembler {
    Assembler::new(chip.parse().unwrap())
}

/// Bare code, which may break the verifier's rules.
#[track_caller]
pub fn unverified(chip: &str, text: &str) -> Vec<u8> {
    match assembler(chip).verify(false).code(text) {
        Ok(code) => code,
        Err(error) => panic!("{chip}: {error}: {:?}", text.lines().nth(error.line() - 1)),
    }
}
