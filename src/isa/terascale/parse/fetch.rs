//! The instructions of fetch clauses.

use crate::isa::assembler::error::Result;
use crate::isa::assembler::scanner::Scanner;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::parse::fields::Reader;

pub(super) fn read(
    instruction: Instruction,
    is_amd: bool,
    at: usize,
    scanner: &mut Scanner,
) -> Result<Instruction> {
    let mut reader = Reader {
        instruction,
        scanner,
        is_amd,
    };
    let all = |field| instruction.place(field).max();
    if is_amd {
        reader.set(WordField::Normalized, all(WordField::Normalized), at)?;
    }
    if instruction.has(WordField::SemanticId) || instruction.has(WordField::DstGpr) {
        if reader.scanner.eat("____") {
            reader.set(WordField::DstSel, all(WordField::DstSel), at)?;
        } else {
            match instruction.has(WordField::SemanticId) {
                true => reader.numbered("SEM", WordField::SemanticId)?,
                false => reader.register(WordField::DstGpr, WordField::DstRel)?,
            }
            reader.swizzle(WordField::DstSel, "xyzw")?;
        }
        reader.scanner.expect(",")?;
    }
    reader.register(WordField::SrcGpr, WordField::SrcRel)?;
    reader.swizzle(WordField::SrcSel, "xyzw")?;
    if instruction.has(WordField::SrcChan) {
        let channel = reader.required_channel()?;
        reader.set(WordField::SrcChan, channel, at)?;
    }
    // AMD's `t0, s0`.
    if reader.scanner.eat(",") {
        reader.numbered("t", WordField::Resource)?;
        reader.scanner.expect(",")?;
        reader.numbered("s", WordField::Sampler)?;
    }
    reader.fields(|_, _, _| Ok(false))?;
    Ok(reader.instruction)
}
