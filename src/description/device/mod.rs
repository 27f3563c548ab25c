//! Chips, LLVM's processors, and what each can do.
//!
//! Handles and methods for the tables in `generated/`:
//! - `chip`: chips and generations.
//! - `processor`: LLVM's processors, back ends and errata.
//! - `code_generator`: what each of the pipeline's back ends can do.
//! - `capability`, `feature`: capabilities, and the switches of a feature string.
//! - `amdil_class`, `cal`: AMDIL's device classes, and CAL driver versions.
//! - `shader`: the resources of TeraScale shaders.
//!
//! Built on those:
//! - `occupancy`: how many waves fit in a compute unit.
//! - `work_group`: work-group sizes.
//! - `names`: loose name matching and suggestions.
//! - `text`: `Display`, `FromStr` and serde.
//! - `parse_error`: the error of every parser in the description.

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
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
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
