//! Southern Islands and Sea Islands.
//!
//! `rig` runs what llvm-mc assembles. `cases` holds single instructions to the manual, `waves` runs
//! several waves and threads, and `table` tries every instruction and random bytes. `arithmetic` holds
//! stock clang's code to the host's results.

#![allow(clippy::result_large_err)]

mod arithmetic;
mod cases;
mod rig;
mod table;
mod waves;

const CHIPS: [&str; 2] = ["tahiti", "bonaire"];
