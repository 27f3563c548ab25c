//! What a device can do, how it lays out data, and how a kernel is launched on it.
//!
//! Users who want only the description build nothing else, so this needs neither `std` nor LLVM.
//! Every fact comes from `td/`. The parts are views of one set of tables, and may import each
//! other.
//!
//! - `device`: chips, LLVM's processors, capabilities and occupancy.
//! - `subtarget`: a chip with a feature string applied.
//! - `layout`: data layouts and address spaces.
//! - `abi`: the launch ABI.
//! - `stream`: the command stream of a launch on Evergreen and Cayman.
//! - `llvm_target`: what a front end needs to drive one version of LLVM itself.
//! - `identify`: from a PCI id or a product's name to a chip.
//! - `generated`: the tables, as `scripts/regenerate` writes them.

pub mod abi;
pub(crate) mod device;
pub(crate) mod generated;
pub mod identify;
pub(crate) mod layout;
pub mod llvm_target;
pub mod stream;
pub(crate) mod subtarget;
