//! Forms that can be encoded, but that some source forbids or some card gets wrong.

use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField, WordFormat};
use crate::isa::terascale::group::Group;
use crate::isa::terascale::instruction::Instruction;

/// `FMT_8_8_8`, `FMT_16_16_16` and its twin of floats, which fetch garbage on Barts (Terakan's
/// `terakan_physical_device.c`).
pub(crate) const BROKEN_FORMATS: [u32; 3] = [44, 45, 46];

impl Instruction {
    pub(crate) fn has_broken_format(&self) -> bool {
        matches!(
            self.format(),
            WordFormat::Vertex | WordFormat::Semantic | WordFormat::MemoryRead
        ) && !self.is_set(WordField::ConstFields)
            && BROKEN_FORMATS.contains(&self.get(WordField::Format))
    }

    /// Whether it ends the program where that hangs a compute shader (Mesa's commit 3a403a97979).
    pub(crate) fn hangs_as_end(&self) -> bool {
        matches!(self.role(), OpcodeRole::Pop | OpcodeRole::LoopEnd)
            && self.is_set(WordField::EndOfProgram)
    }

    /// Whether it is `MSKOR` on a chip that has `STORE_BYTE` in its place (HD 6900 manual, page 400).
    pub(crate) fn is_reserved_write(&self) -> bool {
        self.rat_operation() == Some(Opcode::RatMskor)
            && Opcode::RatStoreByte.row().number(self.encoding()).is_some()
    }

    /// Whether LLVM bars it from the clause of a `GROUP_BARRIER` (R600EmitClauseMarkers.cpp).
    pub(crate) fn conflicts_with_barrier(&self) -> bool {
        self.reads_address()
            || self.is_set(WordField::UpdatePred)
            || self.is_set(WordField::UpdateExecMask)
    }
}

impl Group {
    pub(crate) fn is_barrier(&self) -> bool {
        self.each().any(|it| it.opcode() == Opcode::GroupBarrier)
    }
}
