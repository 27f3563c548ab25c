//! OpenCL's built-in functions: that they exist, and that they are as accurate as it requires.
#![cfg(all(feature = "_llvm", target_os = "linux"))]

mod accuracy;
mod conversions;
mod folds;
mod functions;
#[path = "../support/host_float.rs"]
#[allow(dead_code)]
mod host_float;
mod intrinsics;
mod mpfr;
mod operands;
mod programs;
mod support;
