//! The instructions of Southern Islands and Sea Islands, the first two generations of GCN.
//!
//! An [`Instruction`] is decoded from bytes or encoded from [`Operand`]s, and prints in LLVM's
//! syntax.
//!
//! ```
//! use radeon_target::Encoding;
//! use radeon_target::isa::gcn::{Instruction, Modifier, Operand};
//!
//! let operands = [Operand::vector(0), Operand::scalar(4), Operand::Float(0.5)];
//! let encoding = Encoding::SouthernIslands;
//! let add = Instruction::new(encoding, "v_add_f32", &operands, &[(Modifier::Clamp, 1)])?;
//! assert_eq!(add.to_string(), "v_add_f32_e64 v0, s4, 0.5 clamp");
//!
//! let bytes: Vec<u8> = add.words().flat_map(u32::to_le_bytes).collect();
//! assert!(Instruction::decode(encoding, &bytes)?.operands().eq(operands));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The parts:
// - `form`: the types of the generated tables, and the lookup of an opcode.
// - `codes`: the register or constant that each operand code stands for.
// - `instruction`, `operand`: the decoder.
// - `encode`, `op`: the encoder, by mnemonic and by `Op`.
// - `parse`: the assembler.
// - `print`, `spelling`: LLVM's syntax, and the encodings that it cannot express.
// - `listing`, `fast_path`: the disassembler of whole programs.
// - `verify`: the verifier.
// - `timing`: the waits and wait states that code needs, for the verifier and the code generator.
// - `semantics`: what each family of instructions does, for the simulator.

pub(crate) mod codes;
pub(crate) mod encode;
mod fast_path;
pub(crate) mod form;
pub(crate) mod instruction;
pub(crate) mod listing;
mod op;
pub(crate) mod operand;
pub(crate) mod parse;
mod print;
#[cfg(feature = "emulate")]
pub(crate) mod semantics;
mod spelling;
pub(crate) mod timing;
pub(crate) mod verify;

pub use crate::isa::generated::gcn_names::{Modifier, Special};
pub use encode::EncodeError;
pub use instruction::{DecodeError, Instruction};
pub use operand::Operand;
