//! Disassembles and verifies all the code of an object, without LLVM.
//!
//! - `routine`: splits a [`MachineCode`] into kernels and functions. Each is a [`Routine`], which
//!   can be verified against the resources that the object declares for it.
//! - `listing`, `outline`: prints them as text, with the directives that assemble to the object again.
//!
//! ```no_run
//! use radeon_target::inspect::CompiledObject;
//! use radeon_target::machine_code::MachineCode;
//!
//! let object = CompiledObject::parse(&std::fs::read("saxpy.o")?)?;
//! let code = MachineCode::of_object(&object, object.chip())?;
//! code.write_listing(std::io::stdout(), false)?;
//! for routine in code.routines() {
//!     for finding in routine.verify() {
//!         eprintln!("{routine}: {finding}");
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod listing;
mod outline;
mod routine;

pub use super::gsh::GshShader;
#[cfg(feature = "emulate")]
pub use crate::common::input::read_source;
pub(crate) use outline::Name;
pub use routine::{MachineCode, Routine};
