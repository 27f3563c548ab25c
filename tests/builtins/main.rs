//! OpenCL's built-in functions are as accurate as the specification requires.
//!
//! - `accuracy`: the error of each function in `functions`, on `operands`, measured with `mpfr`.
//! - `conversions`: each rounding mode.
//! - `folds`: constant arguments do not change a result.
//! - `intrinsics`: the LLVM intrinsics that the optimiser can introduce.
//! - `programs`: whole programs and their build options.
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
