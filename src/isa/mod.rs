//! The machine instructions of each chip: what they are, and how to read, write, print and check
//! them. Nothing here needs `std` or LLVM.
//!
//! An [`InstructionSet`] (`set`) answers alike for every chip. It tells which instructions and
//! registers there are (`catalog`), prints code as [`Line`]s (`line`, built in a `text` buffer),
//! and checks code against the manuals' rules, giving [`Finding`]s (`finding`). The two families
//! share no formats, so each has its own typed instructions, in [`gcn`] and [`terascale`]. `table`
//! has the types of which their generated tables are made.
//!
//! ```
//! use radeon_target::Subtarget;
//!
//! let tahiti = Subtarget::new("tahiti", "")?.instruction_set();
//! let bonaire = Subtarget::new("bonaire", "")?.instruction_set();
//! assert!(bonaire.has("flat_load_dword") && !tahiti.has("flat_load_dword"));
//! # Ok::<(), radeon_target::ParseError>(())
//! ```

pub(crate) mod catalog;
pub(crate) mod finding;
pub mod gcn;
pub(crate) mod generated;
pub(crate) mod line;
pub(crate) mod set;
pub(crate) mod table;
pub mod terascale;
pub(crate) mod text;

pub use catalog::{InstructionInfo, RegisterClass};
pub use finding::{Finding, StatedResources};
pub use line::{Line, LineKind};
pub use set::InstructionSet;
