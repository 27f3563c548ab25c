//! Making a module's kernels ones that Mesa's Clover launches rightly.
//!
//! `select` drops the kernels that were not asked for. `parameters` records each kernel's arguments
//! before any rewrite changes their types. `needs` finds what a kernel takes from its runtime, with the
//! help of `null_tests`, and `description` puts both in the object. The rewrites are in `arguments`,
//! `sections`, `stack` and `entry`. Some figures are known only once there is code: `settle` feeds those
//! back into the module and corrects what the object states. `rules` then checks the object against
//! Mesa's loader.

pub(crate) mod arguments;
pub(crate) mod description;
pub(crate) mod needs;
mod null_tests;
pub(crate) mod parameters;
pub(crate) mod rules;
pub(crate) mod sections;
pub(crate) mod select;
pub(crate) mod settle;
pub(crate) mod stack;
