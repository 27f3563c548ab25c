//! Descriptions of a chip's instructions and register classes.

use core::fmt;

use crate::isa::generated::registers::STRINGS;
use crate::isa::table::{Encodings, Span};

/// An instruction that a chip has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionInfo {
    pub(crate) name: &'static str,
    pub(crate) format: &'static str,
    pub(crate) opcode: u16,
}

impl InstructionInfo {
    /// Its mnemonic: LLVM's on GCN, and that of AMD's manuals on TeraScale.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name of its format, the layout of bits that it shares with others, such as `VOP2`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// Its number within the format, on this chip.
    pub fn opcode(&self) -> u32 {
        self.opcode.into()
    }
}

/// The registers of one kind, or one special register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegisterClass {
    pub(crate) name: Span,
    pub(crate) description: Span,
    pub(crate) count: u16,
    pub(crate) bits: u16,
    pub(crate) per_work_item: bool,
    pub(crate) encodings: Encodings,
}

impl RegisterClass {
    /// How a listing spells it. Where there are several, a number follows.
    pub fn name(&self) -> &'static str {
        self.name.of(STRINGS)
    }

    /// What it is, in a sentence.
    pub fn description(&self) -> &'static str {
        self.description.of(STRINGS)
    }

    /// How many of them code can name.
    pub fn count(&self) -> u32 {
        self.count.into()
    }

    /// The width of each.
    pub fn bits(&self) -> u32 {
        self.bits.into()
    }

    /// Whether each work-item has its own. Otherwise a wave shares it.
    pub fn is_per_work_item(&self) -> bool {
        self.per_work_item
    }
}

impl fmt::Debug for RegisterClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RegisterClass({})", self.name())
    }
}
