//! What every way of running a kernel shares. Nothing here needs LLVM.
//!
//! `launch` is what goes in and comes out, `error` what can go wrong, and `engine` the trait that does
//! the running. An engine holds a launch to the kernel's `signature` and works out its `grid`, and
//! spreads its `groups` over threads. `data` and `number` read and spell values, `sheet/` and `npy` files of
//! them, and `text_argument` whole arguments. `printf/` reads what a kernel has printed.
//! `piglit/` runs test files on any engine.
//! `image` passes images and samplers, `text_image` reads them from text, and `png` from files.

mod data;
pub(crate) mod engine;
mod error;
pub(crate) mod grid;
pub(crate) mod groups;
mod image;
pub(crate) mod launch;
mod npy;
mod number;
pub mod piglit;
mod png;
pub(crate) mod printf;
mod sheet;
pub(crate) mod signature;
mod text_argument;
mod text_image;

pub use data::{DataError, DataType};
pub(crate) use engine::Launches;
pub use engine::{Engine, Runs};
pub use error::{Access, CodePlace, Fault, RunError, WorkItemId};
pub use launch::{Argument, Element, Launch, Outputs};
pub use printf::Printed;
pub use text_argument::TextArgument;
