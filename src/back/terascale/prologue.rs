//! The first bundles of a kernel that uses the return buffer. They number the work-item's word of it as
//! Mesa does: by the shader engine, the wave's slot and the lane.

use super::bundle::Bundle;
use super::chip::ChipInfo;
use super::ir::{KernelIr, PReg};
use crate::description::generated::stream::{RETURN_WORDS_PER_WAVE, WAVE_SLOTS};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::operand::SOURCE_FIELDS;
use crate::isa::terascale::tables::SourceRow;

/// Where the rest of the kernel finds that number. The launch ABI leaves this channel unused.
pub(super) const RETURN_INDEX: PReg = PReg {
    register: 0,
    channel: 3,
};

/// None, if the kernel does not read [`RETURN_INDEX`].
#[expect(clippy::vec_box, reason = "a scheduled item holds a box")]
pub(super) fn bundles(chip: &ChipInfo, kernel: &KernelIr) -> Vec<Box<Bundle>> {
    if kernel.frame.shader.is_some() || kernel.live_ins.iter().all(|it| it.1 != RETURN_INDEX) {
        return Vec::new();
    }
    let named = |name| {
        let row = SourceRow::all(chip.encoding).find(|row| row.name() == name);
        (row.expect("Evergreen and Cayman have this source").first, 0)
    };
    // Each source is a `SRC_SEL` and a channel.
    let alu = |opcode, channel: u8, sources: &[(u16, u8)]| {
        let blank = chip.blank(opcode).with(WordField::DstChan, channel);
        let sources = sources.iter().zip(&SOURCE_FIELDS);
        sources.fold(blank, |it, (source, fields)| {
            it.with(fields.select, source.0)
                .with(fields.channel, source.1)
        })
    };
    let multiply_add = |factor, addend| {
        let sources = [factor, (chip.literal_select, 0), addend];
        alu(Opcode::MuladdUint24, RETURN_INDEX.channel, &sources)
            .with(WordField::DstGpr, RETURN_INDEX.register)
    };
    // Slot x counts the lanes before this one, with slot y's count of the upper half.
    let first = [
        alu(Opcode::Mbcnt32loAccumPrevInt, 0, &[named("M_1_INT")]),
        alu(Opcode::Mbcnt32hiInt, 1, &[named("M_1_INT")]),
        multiply_add(named("SE_ID"), named("HW_WAVE_ID")),
    ];
    let mut first = Bundle::of_finished(&first, WAVE_SLOTS);
    first.leads = true;
    let wave = (RETURN_INDEX.register.into(), RETURN_INDEX.channel);
    let second = [multiply_add(wave, named("PV"))];
    vec![first, Bundle::of_finished(&second, RETURN_WORDS_PER_WAVE)]
}
