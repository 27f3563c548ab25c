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

pub use crate::diagnostic::{Cause, Diagnostic, Error, ErrorKind, Location, Remedy, Severity};
#[cfg(feature = "_llvm")]
pub use crate::driver::{Compiler, serve};
#[cfg(all(fuzzing, feature = "_llvm"))]
pub use crate::pipeline::adapt::fuzz_rewrites;
#[cfg(feature = "_llvm")]
pub use crate::pipeline::{Codegen, Dimension, Export, Output, Prepared, ShaderStage, WorkItem};
pub use crate::program::{Backend, BuildOptions, Emit, Era, Language, OptLevel, Options, Source};
#[cfg(feature = "_llvm")]
pub use crate::toolchain::linked::DIALECT;
