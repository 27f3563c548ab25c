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
mod back;
#[cfg(feature = "inspect")]
mod common;
mod description;
#[cfg(feature = "_llvm")]
mod driver;
#[cfg(feature = "emulate")]
mod engine;
#[cfg(feature = "_llvm")]
mod front;
#[cfg(feature = "emulate")]
mod harness;
#[cfg(feature = "isa")]
pub mod isa;
#[cfg(feature = "_llvm")]
mod llvm;
#[cfg(feature = "inspect")]
mod object;
#[cfg(feature = "_llvm")]
mod pipeline;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "emulate")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
mod runtime;
#[cfg(feature = "std")]
mod toolchain;
#[cfg(feature = "_llvm")]
mod transforms;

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
#[cfg(feature = "emulate")]
pub use engine::simulator as simulate;
#[cfg(feature = "_llvm")]
pub use inkwell;
#[cfg(all(feature = "inspect", feature = "isa"))]
pub use object::machine_code;
#[cfg(feature = "std")]
pub use toolchain::flags;
#[cfg(feature = "std")]
pub use toolchain::{Environment, EnvironmentError, Toolchain, ToolchainError};

#[cfg(feature = "emulate")]
pub mod codegen {
    //! From a [`Subtarget`](crate::Subtarget) to machine code, through [`inkwell`].
    //!
    //! [`Codegen`] works in this process, on modules that you build or load. [`Compiler`] runs the same
    //! pipeline in worker processes. Either gives code, or an [`Error`] with all that stands in the way.
    //!
    //! Both need the feature `llvm22-1` or `llvm19-1`; without one, only sources, options and errors are here.
    //!
    //! ```
    //! # #[cfg(feature = "_llvm")] {
    //! use radeon_target::codegen::{Codegen, Dimension, WorkItem};
    //! use radeon_target::inkwell::context::Context;
    //! use radeon_target::{AddressSpace, Subtarget};
    //!
    //! let target = Codegen::new(&Subtarget::new("cypress", "+mwgs-3-64-1-1")?)?;
    //! let context = Context::create();
    //! let module = target.module(&context, "demo");
    //! let buffer = target.pointer_type(&context, AddressSpace::Global).unwrap();
    //! let kernel = target.add_kernel(&module, "last_id", &[buffer.into()]);
    //!
    //! let builder = context.create_builder();
    //! builder.position_at_end(context.append_basic_block(kernel, "entry"));
    //! let id = target.build_work_item(&builder, WorkItem::GlobalId, Dimension::X)?;
    //! builder.build_store(kernel.get_first_param().unwrap().into_pointer_value(), id)?;
    //! builder.build_return(None)?;
    //!
    //! assert!(target.compile(module)?.bytes().starts_with(b"\x7fELF"));
    //! # }
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```
    #![cfg_attr(not(feature = "_llvm"), allow(rustdoc::broken_intra_doc_links))]

    pub use crate::common::diagnostic::{
        Cause, Diagnostic, Error, ErrorKind, Location, Remedy, Severity,
    };
    pub use crate::common::program::{
        Backend, BuildOptions, Emit, Era, Language, OptLevel, Options, Source,
    };
    #[cfg(feature = "_llvm")]
    pub use crate::driver::{Compiler, serve};
    #[cfg(feature = "_llvm")]
    pub use crate::pipeline::{Codegen, Export, Output, Prepared, ShaderStage};
    #[cfg(feature = "_llvm")]
    pub use crate::toolchain::linked::DIALECT;
    #[cfg(feature = "_llvm")]
    pub use crate::transforms::builtins::work_item::{Dimension, WorkItem};
    #[cfg(all(fuzzing, feature = "_llvm"))]
    pub use crate::transforms::upgrade::fuzz_rewrites;
}

#[cfg(feature = "emulate")]
pub mod emulate {
    //! Runs kernels on the host, from the IR that a device's back end would get.
    //!
    //! This tests the IR, not the machine code: that is for [`Simulator`](crate::engine::simulator::Simulator).
    //! [`Emulator`] runs a prepared module in this process,
    //! [`Compiler::run`](crate::codegen::Compiler::run) runs a source in a worker, and [`piglit`] runs
    //! test files on any [`Engine`]. Launches, values and test files need only the feature `emulate`.
    #![cfg_attr(not(feature = "_llvm"), allow(rustdoc::broken_intra_doc_links))]

    #[cfg(feature = "_llvm")]
    pub use crate::engine::jit::Emulator;
    pub use crate::harness::{TextArgument, piglit};
    pub use crate::runtime::{
        Access, Argument, CodePlace, DataError, DataType, Element, Engine, Fault, Launch, Outputs,
        Printed, RunError, Runs, WorkItemId,
    };
}

#[cfg(feature = "inspect")]
pub mod inspect {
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

    pub use crate::common::input::read_binary;
    pub use crate::object::{
        CompiledObject, Function, InspectError, Kernel, LoadError, RegisterWord, Relocation,
        Section,
    };
}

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
