//! Southern Islands and Sea Islands.
//!
//! - `round_trip`, `assembler`: random instructions from `samples`, through the encoder and `llvm-mc`.
//! - `rules`, `timing`: a program that breaks each rule of the verifier.
//! - `compiled`: real objects, whole and damaged.
//! - `mutants`: LLVM's code, with one wait or `s_nop` weakened.

mod assembler;
#[cfg(feature = "cli")]
mod compiled;
#[cfg(all(feature = "cli", feature = "_llvm"))]
mod mutants;
mod round_trip;
mod rules;
mod samples;
mod timing;

use radeon_target::Subtarget;
use radeon_target::isa::InstructionSet;

/// A chip of each generation.
const CHIPS: [&str; 2] = ["tahiti", "bonaire"];

fn set_of(chip: &str) -> InstructionSet {
    Subtarget::new(chip, "").unwrap().instruction_set()
}

/// The text of each line.
fn listing(chip: &str, code: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    let Ok(()) = set_of(chip).disassemble(code, |line| {
        lines.push(line.text().to_owned());
        Ok::<_, std::convert::Infallible>(())
    });
    lines
}
