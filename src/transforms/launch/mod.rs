//! The launch ABI: makes a module's kernels ones that Mesa's Clover can launch, or says what they need.
//!
//! - `select`: drops the kernels that were not asked for.
//! - `parameters`: records each kernel's arguments, before any pass changes their types.
//! - `arguments`, `sections`, `stack`: fit samplers, symbols and recursion to the ABI.
//! - `needs`: a kernel's runtime requirements; `null_tests` finds one of them.
//! - `notes`: figures that are known only once there is code.
//! - `description`: the section that states all this in the object.
//! - `rules`: checks the object against Mesa's loader.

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
