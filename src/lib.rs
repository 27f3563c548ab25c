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
//! [`Subtarget`] is a chip with a feature string applied. The manual, with a tutorial, is in the
//! package's `docs/` folder.
//!
//! # Modules and features
//!
//! | Module | Feature | What it does |
//! |---|---|---|
//! | The crate root | none | Describes devices: [`Subtarget`], [`Chip`], [`DataLayout`] |
//! | [`abi`] | none | Lays out a launch's arguments, and images |
//! | [`stream`] | none | Builds the command stream of a launch on Evergreen and Cayman |
//! | [`llvm_target`] | none | Gives what a front end needs for a `TargetMachine` of its own |
//! | [`identify`] | none | Finds the chip in a PCI id or a product name. Reading sysfs needs `std` |
//! | [`isa`] | `isa` | Assembles, decodes, encodes, prints and verifies instructions |
//! | [`flags`], [`Toolchain`], [`Environment`] | `std` | Finds clang and libclc, and gives settings for stock clang |
//! | [`inspect`] | `inspect` | Reads objects and Clover binaries |
//! | [`machine_code`] | `inspect` and `isa` | Lists and verifies whole objects, and writes `.gsh` files |
//! | [`simulate`] | `emulate` | Executes machine code |
//! | [`card`] | `emulate` | Runs machine code on an Evergreen or Cayman card, under Linux |
//! | [`emulate`] | `emulate` | Describes launches and runs test files. With LLVM, it also runs IR on the host |
//! | [`report`] | `report` | Gives the command's reports, as text and JSON |
//! | [`codegen`], [`inkwell`] | One of `llvm19-1` to `llvm22-1` | Compiles OpenCL C and LLVM IR |
//!
//! `serde` adds `Serialize` and `Deserialize` to the description, and `cli` builds the command. The
//! defaults are `std` and `cli`, so a library should set `default-features = false`. With no feature, or
//! only `isa`, the crate is `no_std`. Only the LLVM features link LLVM, and they exclude each other.
//! `static-worker` is `llvm22-1` for building the two programs: it links LLVM and clang's front end into the
//! worker, and into no crate that depends on this one.
//!
//! ```text
//! cli ──> report ──┐            ┌──> inspect ──┬──> std
//!                  ├──> emulate ┼──> serde ────┘
//! llvm19-1 to ─────┘            └──> isa
//! llvm22-1
//! ```
//!
//! # Querying devices
//!
//! ```
//! use radeon_target::identify::identify;
//! use radeon_target::{Abilities, CommonGround, Dialect, ResourceUsage, Subtarget};
//!
//! let chip = identify("1002:6898").chip().unwrap();
//! assert_eq!(chip.occupancy(ResourceUsage::new(30), 256).waves(), 8);
//!
//! let gpu = Subtarget::resolve("Radeon HD 5870", "")?;
//! assert_eq!(gpu.chip(), Some(chip));
//! assert!(gpu.validate().is_ok() && Subtarget::new("barts", "+fp64")?.validate().is_err());
//! assert!(!gpu.abilities().contains(Abilities::FP64)); // LLVM's back end has no doubles here.
//! assert!(!Subtarget::new("cedar", "")?.fuses_multiply_add());
//!
//! let changes = gpu.data_layout(Dialect::Amdil).diff(&gpu.data_layout(Dialect::Llvm22));
//! assert!(changes.to_string().contains("stack alignment"));
//! assert!(CommonGround::of(&Subtarget::resolve_list("evergreen:cayman", "")?).is_some());
//! # Ok::<(), radeon_target::ParseError>(())
//! ```
//!
//! A subtarget also gives the answers of AMDIL, AMD's old LLVM back end:
//!
//! ```
//! use radeon_target::{AmdilGeneration, Capabilities, Capability, ExecutionMode, Subtarget};
//!
//! let gpu = Subtarget::new("cypress", "+mwgs-2-8-4,+cal=1700")?;
//! assert_eq!((gpu.device_name(), gpu.device_flag()), ("cypress", 0x40));
//! assert_eq!(gpu.generation(), AmdilGeneration::Hd5xxx);
//! assert_eq!((gpu.default_size(1), gpu.cal_version()), (4, Some(1700)));
//! assert!(!gpu.is_64bit() && !gpu.dump_code() && !gpu.is_override(Capability::NoAlias));
//! assert_eq!(gpu.mode(Capability::Images), ExecutionMode::Hardware);
//! assert!(gpu.hardware().contains(Capabilities::FMA));
//! assert_eq!(gpu.supported(), gpu.hardware() | gpu.software());
//! assert_eq!([gpu.max_lds_size(), gpu.max_gds_size(), gpu.max_scratch_size()], [32768, 32768, 65536]);
//! assert_eq!([gpu.max_cb_size(), gpu.max_num_cbs(), gpu.max_num_uavs()], [65536, 8, 12]);
//! assert_eq!(gpu.stack_alignment(), 16);
//! # Ok::<(), radeon_target::ParseError>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]
// The map above links to modules that only some features build.
#![cfg_attr(
    not(all(feature = "_llvm", feature = "report")),
    allow(rustdoc::broken_intra_doc_links)
)]
// Feature badges. `_llvm` is internal, so its items name the newest public feature instead.
#![cfg_attr(docsrs, feature(doc_cfg), doc(auto_cfg(hide(feature = "_llvm"))))]

extern crate alloc;

#[cfg(any(feature = "_llvm", all(test, feature = "emulate")))]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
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
pub use description::{abi, identify, llvm_target, stream};
#[cfg(feature = "emulate")]
pub use engine::{card, simulator as simulate};
#[cfg(feature = "_llvm")]
#[cfg_attr(docsrs, doc(cfg(feature = "llvm22-1")))]
pub use inkwell;
#[cfg(all(feature = "inspect", feature = "isa"))]
pub use object::machine_code;
#[cfg(feature = "std")]
pub use toolchain::flags;
#[cfg(feature = "std")]
pub use toolchain::{Environment, EnvironmentError, Toolchain, ToolchainError};

#[cfg(feature = "emulate")]
pub mod codegen {
    //! Compiles OpenCL C and LLVM IR for a [`Subtarget`](crate::Subtarget).
    //!
    //! [`Codegen`] works in this process, on modules that you load or build with [`inkwell`]. [`Compiler`]
    //! runs the same pipeline in worker processes. Either returns code, or an [`Error`] with every diagnostic.
    //!
    //! Both need an LLVM feature, such as `llvm22-1`. Without one, this module has only sources, options
    //! and errors.
    //!
    //! This kernel copies a constant table through local memory to a buffer:
    //!
    //! ```
    //! # #[cfg(feature = "_llvm")] {
    //! use radeon_target::codegen::{Backend, Codegen, Dimension, Emit, Options, WorkItem};
    //! use radeon_target::inkwell::context::Context;
    //! use radeon_target::{AddressSpace, Subtarget, WorkGroupSize};
    //!
    //! let gpu = Subtarget::new("cypress", "")?;
    //! let target = Codegen::with_options(&gpu, Options::new().backend(Backend::Direct))?;
    //! assert_eq!(target.target_machine().get_cpu().to_str()?, "cypress");
    //! assert_eq!(target.address_space(AddressSpace::Local), Some(3u16.into()));
    //!
    //! let context = Context::create();
    //! let (module, int) = (target.module(&context, "demo"), context.i32_type());
    //! let buffer = target.pointer_type(&context, AddressSpace::Global).unwrap();
    //! let kernel = target.add_kernel(&module, "copy", &[buffer.into()]);
    //! target.require_group_size(kernel, WorkGroupSize::new(2, 1, 1).unwrap());
    //! let values = int.const_array(&[int.const_int(10, false), int.const_int(20, false)]);
    //! let table = target.add_constant_table(&module, "table", values);
    //! let shared = target.add_local_array(&module, "shared", int.array_type(2));
    //!
    //! let builder = context.create_builder();
    //! builder.position_at_end(context.append_basic_block(kernel, "entry"));
    //! let id = target.build_work_item(&builder, WorkItem::GlobalId, Dimension::X)?;
    //! // SAFETY: each base points to integers, and takes one index.
    //! let element = |base| unsafe { builder.build_gep(int, base, &[id], "") };
    //! builder.build_store(element(shared)?, builder.build_load(int, element(table)?, "")?)?;
    //! target.build_barrier(&builder)?;
    //! let out = kernel.get_first_param().unwrap().into_pointer_value();
    //! builder.build_store(element(out)?, builder.build_load(int, element(shared)?, "")?)?;
    //! builder.build_return(None)?;
    //!
    //! assert!(target.check(&module)?.is_empty());
    //! let output = target.emit(target.prepare(module)?, Emit::Object)?;
    //! assert!(output.bytes().starts_with(b"\x7fELF"));
    //! # }
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```
    //!
    //! A diagnostic says where the problem is, and its cause:
    //!
    //! ```
    //! # #[cfg(feature = "_llvm")] {
    //! use radeon_target::Subtarget;
    //! use radeon_target::codegen::{Backend, Cause, Codegen, Emit, Options, Source};
    //!
    //! let source = Source::memory("k.cl", "kernel void k(global int *n) {\n n[1] = atomic_inc(n); }");
    //! let compile = |chip, backend| {
    //!     let options = Options::new().environment(&radeon_target::Environment::from_env().unwrap());
    //!     let target = Codegen::with_options(&Subtarget::new(chip, "").unwrap(), options.backend(backend))?;
    //!     target.compile_source(&source, Emit::Ir)
    //! };
    //! let refused = compile("cypress", Backend::Llvm).unwrap_err();
    //! assert_eq!(refused.diagnostics()[0].location().unwrap().to_string(), "k.cl:2");
    //! assert_eq!(refused.diagnostics()[0].cause(), Cause::AtomicResult);
    //!
    //! let ir = String::from_utf8(compile("tahiti", Backend::Direct)?.into_bytes())?;
    //! assert!(ir.contains("atomicrmw"));
    //! # }
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```

    pub use crate::common::diagnostic::{
        Cause, Diagnostic, Error, ErrorKind, Location, Remedy, Severity,
    };
    pub use crate::common::program::{
        Backend, BuildOptions, Emit, Era, Language, OptLevel, Options, Source,
    };
    pub use crate::description::llvm_target::{Dimension, WorkItem};
    #[cfg(feature = "_llvm")]
    #[cfg_attr(docsrs, doc(cfg(feature = "llvm22-1")))]
    pub use crate::driver::{Compiler, Unit, serve};
    #[cfg(feature = "_llvm")]
    #[cfg_attr(docsrs, doc(cfg(feature = "llvm22-1")))]
    pub use crate::pipeline::{Codegen, Output, Prepared};
    pub use crate::runtime::{Export, ShaderStage};
    #[cfg(feature = "_llvm")]
    #[cfg_attr(docsrs, doc(cfg(feature = "llvm22-1")))]
    pub use crate::toolchain::linked::DIALECT;
    #[cfg(all(fuzzing, feature = "_llvm"))]
    pub use crate::transforms::upgrade::fuzz_rewrites;
}

#[cfg(feature = "emulate")]
pub mod emulate {
    //! Launches, their arguments and results, and the engines that run them without a card.
    //!
    //! An [`Engine`] builds a source and runs its launches. [`Simulator`](crate::simulate::Simulator)
    //! executes the machine code. [`Compiler`](crate::codegen::Compiler) runs the IR on the host, in a
    //! worker, and [`Emulator`] does that in this process. [`piglit`] runs test files on any engine.
    //! Only building a source and running IR need LLVM.
    //!
    //! ```standalone_crate
    //! # #[cfg(feature = "_llvm")] {
    //! use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
    //! use radeon_target::codegen::{Compiler, Emit, Options, Source};
    //! use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
    //! use radeon_target::emulate::{Argument, Engine, Launch};
    //! use radeon_target::simulate::Simulator;
    //! use radeon_target::{Environment, Subtarget};
    //!
    //! # if std::env::args().nth(1).is_some() { radeon_target::codegen::serve(); }
    //! let compiler = Compiler::new(Options::new().environment(&Environment::from_env()?));
    //! # let compiler = compiler.worker(std::env::current_exe()?, &["--worker"]);
    //! let gpu = Subtarget::new("cypress", "")?;
    //!
    //! // Run a test file on both engines.
    //! let file = TestFile::read("examples/reduce.cl")?;
    //! for engine in [&Simulator::with_compiler(&compiler) as &dyn Engine, &compiler] {
    //!     let results = Tester::with_engine(engine).run(&file, &gpu)?;
    //!     assert_eq!(results[0].outcome(), Outcome::Passed);
    //! }
    //!
    //! // Launch a kernel of an object, with one buffer passed twice and an image.
    //! let source = Source::memory("k.cl", r#"
    //!     kernel void k(global int *to, global int *from, write_only image2d_t image, int i) {
    //!         printf("at %d", i);
    //!         to[i] = from[0];
    //!         write_imagef(image, (int2)0, 1.0f);
    //!     }"#);
    //! let object = compiler.compile(&source, &gpu, Emit::Object)?.describe()?;
    //! let image = Image::new(ImageType::Image2d, &[1, 1], ChannelOrder::Rgba, ChannelType::UnormInt8)?;
    //! let run = |index: i32| {
    //!     let launch = Launch::new(&[1])
    //!         .argument(Argument::buffer(&[7, 0]))
    //!         .argument(Argument::same(0))
    //!         .argument(image.clone().into())
    //!         .argument(Argument::scalar(index));
    //!     Simulator::new().skew_estimates(1).run_object(&object, &gpu, &launch)
    //! };
    //! let outputs = run(1)?;
    //! assert_eq!((outputs.buffer(0), outputs.printed()), (Some(vec![7, 7]), &b"at 1"[..]));
    //! let white = Image::from_png(&outputs.image(2).unwrap().to_png())?;
    //! assert_eq!(Image::from_buffer(white.into_buffer())?.pixels(), [255; 4]);
    //!
    //! // A launch that faults keeps what it printed.
    //! assert_eq!(run(2).unwrap_err().printed(), b"at 2");
    //! # }
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```

    #[cfg(feature = "_llvm")]
    #[cfg_attr(docsrs, doc(cfg(feature = "llvm22-1")))]
    pub use crate::engine::jit::Emulator;
    pub use crate::harness::{TextArgument, piglit};
    pub use crate::runtime::{
        Access, Argument, CodePlace, DataError, DataType, Element, Engine, Fault, Launch, Outputs,
        Printed, RunError, Runs, WorkItemId,
    };
}

#[cfg(feature = "inspect")]
pub mod inspect {
    //! Reads a compiled object or a Clover binary without LLVM. Each [`Kernel`] has its code, its
    //! arguments, and all that a runtime needs to launch it.
    //!
    //! ```
    //! # #[cfg(feature = "_llvm")] {
    //! use radeon_target::inspect::CompiledObject;
    //! use radeon_target::machine_code::MachineCode;
    //! # use radeon_target::codegen::{Codegen, Emit, Options, Source};
    //! # let options = Options::new().environment(&radeon_target::Environment::from_env()?);
    //! # let target = Codegen::with_options(&"tahiti".parse()?, options)?;
    //! # let source = Source::memory("saxpy.cl", std::fs::read_to_string("examples/saxpy.cl")?);
    //! # let context = radeon_target::inkwell::context::Context::create();
    //! # let module = target.load(&context, &source)?;
    //! # let bytes = target.compile_source(&Source::module(&module)?, Emit::Object)?.into_bytes();
    //!
    //! let object = CompiledObject::parse(&bytes)?; // examples/saxpy.cl, compiled for tahiti
    //! let (kernel, chip) = (object.kernel("saxpy").unwrap(), object.chip());
    //!
    //! // The arguments.
    //! let layout = kernel.layout().unwrap();
    //! assert_eq!((layout.arguments()[1].name(), layout.arguments()[1].offset()), ("x", 8));
    //! assert_eq!(layout.printf_buffer(), None);
    //!
    //! // The code, which follows a header on GCN.
    //! assert_eq!(object.sections()[kernel.section()].name(), ".text");
    //! assert_eq!(kernel.entry_offset(), 256);
    //! let code = MachineCode::of_object(&object, chip)?;
    //! assert!(code.routines()[0].code() == kernel.code() && code.routines()[0].verify().is_empty());
    //!
    //! // The state to program, and the resources to allocate.
    //! assert!(!kernel.register_words().is_empty() && !kernel.entry_registers().is_empty());
    //! assert_eq!((kernel.local_memory(), kernel.scratch(), kernel.stack_size()), (0, 0, 0));
    //! assert!(kernel.registers() <= kernel.allocated_registers());
    //! assert!(kernel.scalar_registers() <= kernel.allocated_scalar_registers());
    //! assert_eq!((kernel.group_sizes(chip), kernel.required_group_size()), (1..=256, None));
    //! assert_eq!(chip.occupancy(kernel.usage(), 64).waves(), 40);
    //!
    //! // Clover can launch it.
    //! assert!(kernel.needs().is_empty() && object.load_errors().is_empty());
    //! assert!(CompiledObject::parse(&object.to_clover()?)?.is_clover());
    //! # }
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```

    pub use crate::common::input::read_binary;
    pub use crate::object::{
        CompiledObject, Function, ImageAccess, InspectError, Kernel, LoadError, Qualifiers,
        RegisterWord, Relocation, Section, check_raw,
    };
}

/// The manual's Rust examples, as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/abi.md")]
    struct Abi;
    #[doc = include_str!("../docs/amdil.md")]
    struct Amdil;
    #[cfg(feature = "isa")]
    #[doc = include_str!("../docs/assembler.md")]
    struct Assembler;
    #[doc = include_str!("../docs/devices.md")]
    struct Devices;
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
    #[doc = include_str!("../docs/own-pipeline.md")]
    struct OwnPipeline;
    #[cfg(feature = "emulate")]
    #[doc = include_str!("../docs/running.md")]
    struct Running;
    #[cfg(feature = "emulate")]
    #[doc = include_str!("../docs/running-shaders.md")]
    struct RunningShaders;
    #[doc = include_str!("../docs/streams.md")]
    struct Streams;
    #[cfg(feature = "isa")]
    #[doc = include_str!("../docs/terascale.md")]
    struct TeraScale;
    #[cfg(feature = "_llvm")]
    #[doc = include_str!("../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../README.md")]
    struct Readme;
}
