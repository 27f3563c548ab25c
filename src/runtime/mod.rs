//! What every way of running a kernel shares. Nothing here needs LLVM.
//!
//! - `launch`, `image`: a launch's arguments and outputs.
//! - `data`, `number`: the types of arguments, and single numbers.
//! - `signature`: checks the arguments against a kernel's parameters.
//! - `grid`, `groups`: the work-groups of a launch, and their threads.
//! - `printf`: what a kernel has printed.
//! - `error`: faults, and launches that are refused.
//! - `engine`: the trait that runs a source.

pub(crate) mod data;
pub(crate) mod engine;
mod error;
pub(crate) mod grid;
pub(crate) mod groups;
pub(crate) mod image;
pub(crate) mod launch;
pub(crate) mod number;
pub(crate) mod printf;
pub(crate) mod signature;

pub use data::{DataError, DataType};
pub(crate) use engine::Launches;
pub use engine::{Engine, Runs};
pub use error::{Access, CodePlace, Fault, RunError, WorkItemId};
pub use launch::{Argument, Element, Launch, Outputs};
pub use printf::Printed;
