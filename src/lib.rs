//! Describes legacy AMD GPUs, R600 to Sea Islands, the way an LLVM target does.
//!
//! ```
//! use radeon_target::{Dialect, ExecutionMode, Limit, Operation, Subtarget};
//!
//! let gpu = Subtarget::new("cypress", "+mwgs-3-64-1-1")?;
//! assert_eq!(gpu.triple(), "r600--");
//! assert_eq!(gpu.support(Operation::DoubleArithmetic), ExecutionMode::Hardware);
//! assert_eq!(gpu.limit(Limit::LocalMemory), 32768);
//! assert_eq!(gpu.default_work_group_size().to_array(), [64, 1, 1]);
//! assert_eq!(gpu.data_layout(Dialect::Llvm22).pointer_bits(1), 32);
//! # Ok::<(), radeon_target::ParseError>(())
//! ```
//!
//! A [`Chip`] is a piece of silicon, a [`Processor`] is what LLVM compiles for, and a
//! [`Subtarget`] is a chip with a feature string applied. These need neither `std` nor LLVM.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(all(feature = "llvm19-1", feature = "llvm22-1"))]
compile_error!("the features `llvm19-1` and `llvm22-1` exclude each other");

#[cfg(feature = "_llvm")]
mod backend;
#[cfg(feature = "_llvm")]
mod child;
#[cfg(feature = "emulate")]
pub mod codegen;
mod description;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
mod diagnostic;
#[cfg(feature = "_llvm")]
mod driver;
#[cfg(feature = "emulate")]
pub mod emulate;
#[cfg(feature = "std")]
pub mod flags;
#[cfg(feature = "inspect")]
mod input;
#[cfg(feature = "inspect")]
pub mod inspect;
#[cfg(feature = "isa")]
pub mod isa;
#[cfg(feature = "_llvm")]
mod jit;
#[cfg(feature = "_llvm")]
mod llvm;
#[cfg(all(feature = "inspect", feature = "isa"))]
pub mod machine_code;
#[cfg(feature = "inspect")]
mod object;
#[cfg(feature = "_llvm")]
mod opencl;
#[cfg(feature = "emulate")]
mod parallel;
#[cfg(feature = "_llvm")]
mod pipeline;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
mod program;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
mod run;
#[cfg(feature = "emulate")]
pub mod simulate;
#[cfg(feature = "std")]
mod toolchain;

pub use description::device::{
    Abilities, AmdilGeneration, Capabilities, Capability, Chip, Encoding, ExecutionMode, Feature,
    Generation, Isa, Occupancy, OccupancyLimit, ParseError, ParseErrorKind, Processor,
    ResourceUsage, WorkGroupSize,
};
pub use description::layout::{
    AddressSpace, DataLayout, Dialect, LayoutChange, LayoutDiff, LayoutSubject, Type, TypeLayout,
};
pub use description::subtarget::{
    CommonGround, Extension, Limit, Operation, Resource, Subnormals, Subtarget, SubtargetBuilder,
    Unmet, ValidationError,
};
pub use description::{abi, identify};
#[cfg(feature = "_llvm")]
pub use inkwell;
#[cfg(feature = "std")]
pub use toolchain::{Environment, EnvironmentError, Toolchain, ToolchainError};

/// The manual's Rust examples, as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/abi.md")]
    struct Abi;
    #[doc = include_str!("../docs/amdil.md")]
    struct Amdil;
    #[doc = include_str!("../docs/builtins.md")]
    struct Builtins;
    #[doc = include_str!("../docs/devices.md")]
    struct Devices;
    #[cfg(feature = "_llvm")]
    #[doc = include_str!("../docs/emulation.md")]
    struct Emulation;
    #[doc = include_str!("../docs/features.md")]
    struct Features;
    #[doc = include_str!("../docs/images.md")]
    struct Images;
    #[cfg(feature = "isa")]
    #[doc = include_str!("../docs/instructions.md")]
    struct Instructions;
    #[doc = include_str!("../docs/layouts.md")]
    struct Layouts;
    #[doc = include_str!("../docs/opencl.md")]
    struct OpenCl;
    #[cfg(feature = "isa")]
    #[doc = include_str!("../docs/simulation.md")]
    struct Simulation;
    #[doc = include_str!("../docs/terascale.md")]
    struct TeraScale;
    #[cfg(feature = "_llvm")]
    #[doc = include_str!("../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../README.md")]
    struct Readme;
}
