//! Chips, LLVM's processors, and what each can do.
//!
//! `chip`, `processor`, `capability`, `feature`, `cal`, `shader` and `amdil_class` each give methods to one
//! table of `generated/`. `occupancy` and `work_group` compute with those figures. `names` compares
//! names as people type them, `text` prints and reads them, and `parse_error` says what is wrong with one.

pub(crate) mod amdil_class;
pub(crate) mod cal;
pub(crate) mod capability;
pub(crate) mod chip;
#[cfg(feature = "_llvm")]
pub(crate) mod code_generator;
pub(crate) mod feature;
pub(crate) mod names;
mod occupancy;
pub(crate) mod parse_error;
pub(crate) mod processor;
#[cfg(feature = "_llvm")]
pub(crate) mod shader;
mod text;
mod work_group;

pub use super::generated::amdil::AmdilGeneration;
pub use super::generated::capabilities::{Capabilities, Capability};
pub use super::generated::chips::{Generation, Isa};
pub use super::generated::features::Feature;
pub use super::generated::llvm::{Abilities, Encoding};
pub use capability::ExecutionMode;
pub use chip::Chip;
pub use occupancy::{Occupancy, OccupancyLimit, ResourceUsage};
pub use parse_error::{ParseError, ParseErrorKind};
pub use processor::Processor;
pub use work_group::WorkGroupSize;

pub(crate) use super::generated::llvm::Errata;
