//! Southern Islands and Sea Islands. `rig` runs programs that `llvm-mc` assembles.
//!
//! - `cases`: single instructions, with results from the manual.
//! - `waves`: several wavefronts and threads.
//! - `table`: every instruction, and random bytes.
//! - `arithmetic`: stock clang's code, compared with the host.

#![allow(clippy::result_large_err)]

mod arithmetic;
mod cases;
mod rig;
mod table;
mod waves;

const CHIPS: [&str; 2] = ["tahiti", "bonaire"];
