//! What the host does to run a kernel, whatever executes it. Nothing here needs LLVM.
//!
//! A launch of machine code goes object, loader, dispatch, device:
//! - `launch`, `image`: a launch's sizes and arguments, and its outputs.
//! - `loader`: puts an object on a device, and turns each launch into a dispatch.
//! - `dispatch`: the registers and bindings that start a kernel. It can ask for a `trace`.
//! - `device`: the trait that holds buffers and executes a dispatch. `engine/` implements it.
//! - `host_memory`: memory that the host shares with devices.
//!
//! A shader needs no device: `shader` has its inputs and its results.
//!
//! The JIT shares the rest:
//! - `engine`: the trait that builds a source and runs its launches.
//! - `signature`: checks the arguments against a kernel's parameters.
//! - `grid`, `groups`: the work-groups of a launch, and the threads that run them.
//! - `data`, `number`: the types of arguments, and parsing of numbers.
//! - `printf`: decodes what a kernel has printed.
//! - `error`: faults, and launches that are refused.

pub(crate) mod data;
mod device;
pub(crate) mod dispatch;
pub(crate) mod engine;
mod error;
pub(crate) mod grid;
pub(crate) mod groups;
mod host_memory;
pub(crate) mod image;
pub(crate) mod launch;
pub(crate) mod loader;
pub(crate) mod number;
pub(crate) mod printf;
pub(crate) mod shader;
pub(crate) mod signature;
pub(crate) mod trace;

pub use data::{DataError, DataType};
pub use device::{Buffer, BufferKind, Device, DeviceError};
pub use dispatch::Dispatch;
pub use engine::{Engine, Runs};
pub use error::{Access, CodePlace, Fault, RunError, WorkItemId};
pub use host_memory::HostMemory;
pub use launch::{Argument, Element, Launch, Outputs};
pub use loader::LoadedProgram;
pub use printf::Printed;
pub use shader::{
    Comparison, Draw, Export, Exports, Invocation, SamplerState, Shader, ShaderStage, Texture,
};
