//! What every way of running a kernel shares.

mod data;
mod error;
pub(crate) mod grid;
pub(crate) mod launch;
mod number;
pub mod piglit;
pub(crate) mod signature;

pub use data::{DataError, DataType};
pub use error::{Access, Fault, RunError, WorkItemId};
pub use launch::{Argument, Element, Launch, Outputs};
