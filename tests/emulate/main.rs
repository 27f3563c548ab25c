//! The IR engine, `run` and `test`, and software floating point.
//!
//! - `kernels`, `faults`: what kernels compute, and how wrong ones are reported.
//! - `command`, `outputs`, `values`: the subcommands, their output files, and numbers as text.
//! - `test_files`, `piglit`: piglit's file format, and a sample of its programs.
//! - `soft_float`, `software_modes`: the software routines, and when they are used.

mod command;
mod faults;
mod kernels;
mod outputs;
mod piglit;
mod soft_float;
mod software_modes;
mod support;
mod test_files;
mod values;
