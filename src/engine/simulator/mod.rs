//! Runs machine code as the chips from R600 to Sea Islands would, with no LLVM.
//!
//! [`Simulator::run_shader`] runs a TeraScale [`Shader`] for a [`Draw`]. For kernels, which need
//! Evergreen or later, there are three ways in, each built on the next:
//! - [`Simulator::run_object`] runs one launch of an object, on copies of the host's buffers.
//! - [`Simulator::device`] makes a [`Device`], whose buffers outlive a launch. A [`LoadedProgram`] is
//!   loaded onto it once and launched often.
//! - [`Dispatch::run`], for authors of emulators, takes [`Memory`] and the state that a driver programs.
//!
//! No result has been compared with a card's.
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

// The parts, in the order that a launch reaches them:
// - `launch`: `Simulator` and its options. The loader, in `runtime/`, makes the dispatch.
// - `device`: allocates buffers, and hands a dispatch to its chip's family.
// - `terascale`, `gcn`: decode and execute each family's instructions.
// - `schedule`: spreads work-groups over threads, and runs a group's waves from barrier to barrier.
// - `wave`: the trait through which `schedule` drives a family.
//
// What both families use:
// - `context`: the options of a run, and allocations that outlive it.
// - `memory`: global memory. `coalesced` is the fast path of an access to it.
// - `write_log`: a log of a group's stores, which detects stale reads.
// - `races`: detects races on global memory, if asked to.
// - `local`: local memory, with race detection.
// - `gather`: reads a word for each lane, from either memory.
// - `lanes`, `simd`: values that span a wave, and operations on them in the host's SIMD instructions.
// - `float`: flushing, halves and directed rounding.
// - `profile`: counts of what was executed.

mod coalesced;
mod context;
mod device;
mod float;
mod gather;
mod gcn;
mod lanes;
pub(crate) mod launch;
mod local;
mod memory;
mod profile;
mod races;
mod schedule;
mod simd;
pub(crate) mod terascale;
mod wave;
mod write_log;

pub use crate::runtime::trace::TraceStep;
pub use crate::runtime::{
    Buffer, BufferKind, Comparison, Device, DeviceError, Dispatch, Draw, Export, Exports,
    HostMemory, Invocation, LoadedProgram, SamplerState, Shader, ShaderStage, Texture,
};
pub use device::SimulatedDevice;
pub use launch::Simulator;
pub use memory::{MapError, Memory};
pub use profile::Profile;
