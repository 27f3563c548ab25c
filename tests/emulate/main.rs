//! The emulator, the test format and software floating point.
#![cfg(all(feature = "_llvm", feature = "cli"))]

mod command;
#[path = "../support/piglit.rs"]
#[allow(dead_code)]
mod corpus;
mod faults;
#[path = "../support/host_float.rs"]
mod host_float;
mod kernels;
mod outputs;
mod piglit;
#[path = "../support/pinned.rs"]
mod pinned;
#[path = "../support/schema.rs"]
mod schema;
#[path = "../support/scratch.rs"]
mod scratch;
mod soft_float;
mod software_modes;
mod support;
mod test_files;
mod values;
