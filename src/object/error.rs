//! Errors in parsing an object.

use crate::description::identify::{OutOfRange, unsupported_gpus};

/// Why bytes could not be read as a [`CompiledObject`](crate::inspect::CompiledObject).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InspectError {
    /// It is neither an ELF file nor a Clover binary.
    #[error("not an ELF object or a Clover binary; compile the kernel first")]
    NotElf,
    /// It is for a machine with this `e_machine`.
    #[error("the object is not for an AMD GPU (ELF machine {0})")]
    ForeignMachine(u16),
    /// Its `e_flags` name a newer GPU, or none.
    #[error("the object is {} (processor flag {:#04x})", describe_processor(*.0), .0)]
    UnknownProcessor(u8),
    /// It is truncated or inconsistent.
    #[error("the object is truncated or damaged: {0}")]
    Damaged(String),
    /// It is a Clover binary of IR, or of another driver's code.
    #[error("the Clover binary holds no machine code for an AMD GPU")]
    NoMachineCode,
    /// Its kernel descriptions have this format version, from a later release.
    #[error("the object describes its kernels in format {0}, which needs a newer radeon-target")]
    LaterFormat(u32),
    /// It is a SPIR-V module, which holds no machine code.
    #[error("{}", crate::common::input::SPIRV)]
    SpirV,
    /// It was given as bare code, and is text.
    #[error(
        "it is text, not machine code; `xxd -r -p` turns a dump in hexadecimal into bytes, and `assemble` reads a listing"
    )]
    Text,
    /// It is a `.gsh` file with a compute shader.
    #[error(
        "the .gsh file holds a compute shader, and only vertex, pixel and geometry shaders are read"
    )]
    GshCompute,
}

fn describe_processor(processor_flag: u8) -> String {
    match processor_flag >= unsupported_gpus().first_elf_machine {
        true => format!("for a GPU that is {}", OutOfRange::Newer),
        false => "not for a GPU from R600 to Sea Islands".into(),
    }
}

pub(super) fn damaged(reason: impl ToString) -> InspectError {
    InspectError::Damaged(reason.to_string())
}
