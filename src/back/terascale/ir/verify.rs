//! Checks the operands and results of an instruction.

use super::graphics::GraphicsOp;
use super::{Frame, Inst, InstKind, double_slots};
use crate::back::ir::verify::{check_count, require};
use crate::isa::generated::terascale::WordFormat;

pub(super) fn check_inst(frame: &Frame, inst: &Inst) -> Result<(), String> {
    use InstKind::*;
    let count = |mask: u8| mask.count_ones() as usize;
    let (inputs, results) = match inst.kind {
        Alu(opcode) => (opcode.row().sources().len(), 1),
        Local(opcode) => (opcode.row().sources().len(), opcode.row().queued.into()),
        Double(opcode) => (2 * opcode.row().sources().len(), double_slots(opcode)),
        Fetch { bytes, .. } => (1, usize::from(bytes).div_ceil(4)),
        Write { channels, .. } => (1 + count(channels), 0),
        ReadArray(_) => (1, 1),
        WriteArray(_) => (2, 0),
        ReadScratch(words) => (words.element.is_none().into(), count(words.channels)),
        WriteScratch(words) => (
            usize::from(words.element.is_none()) + count(words.channels),
            0,
        ),
        Graphics(operation, channels) => match operation {
            GraphicsOp::Texture(_) => (4, count(channels)),
            GraphicsOp::ReadUniform(_) => (1, count(channels)),
            GraphicsOp::Vector(opcode) => (4 * opcode.row().sources().len(), count(channels)),
            GraphicsOp::Kill(_) => (2, 0),
            GraphicsOp::Export { .. } | GraphicsOp::Stream { .. } => (count(channels), 0),
        },
        Spill(_) | Reload(_) => return Err("has outlived the spiller".into()),
        Barrier | Fence | Wait => (0, 0),
    };
    check_count("operands", inst.inputs.len(), inputs)?;
    check_count("results", inst.results.len(), results)?;
    if inst.kind.is_fetch() && !matches!(inst.kind, Graphics(GraphicsOp::Texture(_), _)) {
        require(
            inst.uses().count() == inputs,
            "needs its address in a register",
        )?;
    }
    if let ReadScratch(words) | WriteScratch(words) = inst.kind {
        let end = frame.scratch_elements;
        require(
            words.element.unwrap_or(0) < end,
            "lies outside scratch memory",
        )?;
    }
    // The encoding for three sources has no bits for absolute values.
    let (can_negate, has_absolute) = match inst.kind {
        Alu(opcode) | Double(opcode) => (true, opcode.row().format != WordFormat::Op3),
        Graphics(GraphicsOp::Vector(_) | GraphicsOp::Kill(_), _) => (true, true),
        _ => (false, false),
    };
    let mut inputs = inst.inputs.iter();
    let fits = inputs.all(|it| (can_negate || !it.negate) && (has_absolute || !it.absolute));
    require(fits, "has a source modifier that it cannot encode")
}
