//! The launch ABI: makes kernels launchable by Mesa's Clover, or records what else they require. It is the
//! same for every back end.
//!
//! - `select`: drops the kernels that were not asked for.
//! - `parameters`: records each kernel's arguments, before any pass changes their types.
//! - `arguments`, `sections`, `stack`: fit samplers, symbols and recursion to the ABI.
//! - `needs`: a kernel's runtime requirements; `null_tests` finds one of them.
//! - `notes`: values that are known only after code generation.
//! - `description`: the section that states all this in the object.
//! - `rules`: checks the object against the device's limits and Mesa's loader.

pub(crate) mod arguments;
pub(crate) mod description;
pub(crate) mod needs;
pub(crate) mod notes;
mod null_tests;
pub(crate) mod parameters;
pub(crate) mod rules;
pub(crate) mod sections;
pub(crate) mod select;
pub(crate) mod stack;
