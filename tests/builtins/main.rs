//! OpenCL's built-in functions: that they exist, and that they are as accurate as it requires.
#![cfg(target_os = "linux")]

mod accuracy;
mod conversions;
mod folds;
mod functions;
mod intrinsics;
mod mpfr;
mod operands;
mod programs;
mod support;
