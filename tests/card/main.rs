//! The library's command streams and its card device, on a stand-in. No test can reach a real node.
//!
//! - `stand_in`, `linux`: the fixture, with Linux's own checker.
//! - `streams`: what that checker and the simulator make of whole and of damaged streams.
//! - `device`: memory, the verification of code, resets, and the errors of opening a card.
//! - `self_test`: its steps, its record, and what a card is then allowed.
//! - `programs`: compiled kernels and piglit's programs.
//! - `command`: `stream`, `self-test`, and `--card`, through the real ioctls.
//!
//! `tests/mesa/streams.rs` compares the same streams with Mesa's.
#![cfg(target_os = "linux")]

mod command;
mod device;
mod programs;
mod self_test;
mod stand_in;
mod streams;

use radeon_target::Chip;
use radeon_target::emulate::{Argument, Launch, RunError};
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::Assembler;

use stand_in::StandIn;

/// With and without a vertex cache and a second shader engine, and both instruction sets.
const CHIPS: [&str; 4] = ["cedar", "cypress", "barts", "cayman"];

/// A kernel that stores 7 through its argument, after `more`. R1.x is then the word's index.
fn source(chip: Chip, more: &str) -> String {
    let store = if chip.name() == "cayman" {
        "STORE_DWORD"
    } else {
        "STORE_RAW"
    };
    format!(
        ".kernel k\n.argument p, global int\n\
         ALU BARRIER\n 0 x: LSHR_INT R1.x, CB0[2].y, 2\n 1 x: MOV R0.x, 7\n{more}\n\
         MEM_RAT_CACHELESS {store} RAT0, R0.x___, R1 TYPE(WRITE_IND) BARRIER\nNOP BARRIER\nEND_OF_PROGRAM"
    )
}

/// It is not verified.
fn assemble(chip: Chip, more: &str) -> CompiledObject {
    let object = Assembler::new(chip)
        .verify(false)
        .object(&source(chip, more));
    CompiledObject::parse(&object.unwrap()).unwrap()
}

/// What that kernel leaves in a buffer of two words.
fn store_seven(card: &StandIn, more: &str) -> Result<Vec<i32>, RunError> {
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[1, 2]));
    let outputs = card
        .card()
        .run_object(&assemble(card.chip, more), &launch)?;
    Ok(outputs.buffer(0).unwrap())
}

const SCRATCH: &str = ".scratch 16\nMEM_WR_SCRATCH R0.x___ ELEM_SIZE(3) BARRIER";
