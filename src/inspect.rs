//! Reads a compiled object or a Clover binary, without LLVM: each kernel's code and arguments, what
//! it uses, and how it may be launched.
//!
//! ```no_run
//! use radeon_target::inspect::CompiledObject;
//!
//! let object = CompiledObject::parse(&std::fs::read("saxpy.o")?)?;
//! for kernel in object.kernels() {
//!     let occupancy = object.chip().occupancy(kernel.usage(), 64);
//!     println!("{}: {} registers, {} waves", kernel.name(), kernel.registers(), occupancy.waves());
//!     for argument in kernel.layout().map_or(&[][..], |layout| layout.arguments()) {
//!         println!("  {} at byte {}", argument.name(), argument.offset());
//!     }
//! }
//! std::fs::write("saxpy.clover", object.to_clover()?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::input::read_binary;
pub use crate::object::{
    CompiledObject, Function, InspectError, Kernel, LoadError, RegisterWord, Relocation, Section,
};
