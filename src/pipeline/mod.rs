//! From IR to machine code, in this process.

pub(crate) mod adapt;
pub(crate) mod attributes;
pub(crate) mod builtins;
pub(crate) mod check;
mod compile;
mod emit;
mod legalize;
mod link;
pub(crate) mod optimizer_key;
mod passes;
mod soft_float;
pub(crate) mod target;

pub use builtins::work_item::{Dimension, WorkItem};
pub use compile::Prepared;
pub use emit::Output;
pub use target::{Codegen, ShaderStage};
