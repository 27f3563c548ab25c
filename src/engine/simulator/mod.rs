//! Runs machine code as Evergreen, Cayman, Southern Islands and Sea Islands would, with no LLVM.
//!
//! A [`Simulator`] launches the kernels of an object. A [`Dispatch`] is the lower call, for authors
//! of emulators: it takes [`Memory`] and the state that a driver programs. No result has been compared
//! with a card's.
//!
//! ```no_run
//! use radeon_target::emulate::{Argument, Launch};
//! use radeon_target::inspect::CompiledObject;
//! use radeon_target::simulate::Simulator;
//!
//! let object = CompiledObject::parse(&std::fs::read("double.o")?)?;
//! let launch = Launch::new(&[4]).argument(Argument::buffer(&[1, 2, 3, 4]));
//! let outputs = Simulator::new().run_object(&object, &object.chip().into(), &launch)?;
//! assert_eq!(outputs.buffer::<i32>(0), Some(vec![2, 4, 6, 8]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `simulator` holds a launch's `arguments` to its kernel, has `load` put the object in memory and
//! `clover` set up the rest as that driver does, and finds the source `lines` of a fault.
//! `needs` adds what a kernel states that it needs besides.
//!
//! `dispatch` checks that state, and `schedule` spreads its work-groups over threads and runs each
//! group's waves in turn. `wave` is what `terascale/` and `gcn/` implement for that, on whole `lanes`.
//! `memory` is global memory, `gather` the quick way to load from it, `written` what a group has
//! changed of it, and `local` a group's own.
//! `float` has the rules of floats that both share, and `observe` the trace and the profile.

mod arguments;
mod clover;
mod dispatch;
mod float;
mod gather;
mod gcn;
mod lanes;
mod lines;
mod load;
mod local;
mod memory;
mod needs;
mod observe;
mod schedule;
pub(crate) mod simulator;
mod terascale;
mod wave;
mod written;

pub use dispatch::Dispatch;
pub use memory::{MapError, Memory};
pub use observe::{Profile, TraceStep};
pub use simulator::Simulator;
