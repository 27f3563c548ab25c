//! The emulator, the test format and software floating point.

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
