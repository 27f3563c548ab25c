//! The instruction sets: decoding, encoding, assembly, disassembly and verification of machine code.
//! Nothing here needs `std` or LLVM.
//!
//! [`InstructionSet`] has the same interface for every chip. The two families share no formats, so
//! each has its own typed instructions, in [`gcn`] and [`terascale`].
//!
//! - `set`: [`InstructionSet`], which dispatches to the chip's family.
//! - `assembler`: [`Assembler`], and the syntax that both families share.
//! - `catalog`: descriptions of instructions and register classes.
//! - `line`, `text`: a [`Line`] of disassembly, and the buffer in which it is formatted.
//! - `finding`: the verifier's input, and a [`Finding`] of it.
//! - `table`: the types that the generated tables use.
//! - `generated`: the tables, as `scripts/regenerate` writes them from `td/isa/`.
//!
//! ```
//! use radeon_target::Subtarget;
//!
//! let tahiti = Subtarget::new("tahiti", "")?.instruction_set();
//! let bonaire = Subtarget::new("bonaire", "")?.instruction_set();
//! assert!(bonaire.has("flat_load_dword") && !tahiti.has("flat_load_dword"));
//! # Ok::<(), radeon_target::ParseError>(())
//! ```

pub(crate) mod assembler;
pub(crate) mod catalog;
pub(crate) mod finding;
pub mod gcn;
pub(crate) mod generated;
pub(crate) mod line;
pub(crate) mod set;
pub(crate) mod table;
pub mod terascale;
pub(crate) mod text;

pub use assembler::error::AssemblyError;
pub use assembler::{Assembler, Stage};
pub use catalog::{InstructionInfo, RegisterClass};
pub use finding::{Finding, StatedResources};
pub use line::{Line, LineKind};
pub use set::InstructionSet;
