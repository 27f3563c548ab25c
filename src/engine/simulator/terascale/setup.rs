//! The state that the driver has programmed, read once for a dispatch.

use std::ops::Range;
use std::sync::OnceLock;

use super::float::{FloatModes, PrecisionMode};
use super::shader::{DrawState, VERTEX_BUFFERS};
use crate::description::abi::BufferSlot;
use crate::description::device::{Chip, Encoding};
use crate::description::generated::abi::{
    CB_IMMED_BASE, FETCH_UNCACHED, GPRS, RING_WORDS, SQ_BOOL_CONST, SQ_LOOP_CONST,
    SQ_PGM_RESOURCES_2_LS, SQ_VTX_CONSTANT_WORD2, SQ_VTX_CONSTANT_WORD3, STACK_ENTRIES,
    SX_MEMORY_EXPORT_BASE, SX_SCATTER_EXPORT_BASE,
};
use crate::engine::simulator::coalesced::{LaneOffsets, WaveAddresses};
use crate::engine::simulator::memory::{MappedBuffer, Memory};
use crate::engine::simulator::simd::HostVectors;
use crate::isa::terascale::operand::REGISTER_COUNT;
use crate::isa::terascale::tables::Limits;
use crate::runtime::{Access, Dispatch, Fault, ShaderStage};

/// The bytes that the 24 bits of `ADDR` can address.
const MAX_CODE_BYTES: u64 = 8 << 24;

pub(super) struct ChipSetup<'a> {
    dispatch: &'a Dispatch<'a>,
    pub(super) memory: &'a Memory,
    pub(super) host: HostVectors,
    pub(super) encoding: Encoding,
    pub(super) limits: &'static Limits,
    pub(super) has_doubles: bool,
    pub(super) wave_size: u32,
    pub(super) registers: u32,
    pub(super) stack_entries: u32,
    pub(super) modes: FloatModes,
    /// The words of a work-item's scratch memory.
    pub(super) scratch_words: u32,
    pub(super) buffers: Vec<SlotBuffer>,
    /// `None` for a kernel.
    pub(super) shader: Option<&'a DrawState<'a>>,
    code: OnceLock<Vec<u8>>,
}

/// All that decoding depends on and that can change between a device's dispatches, but for the
/// bounds of the constant buffers.
#[derive(PartialEq)]
pub(super) struct DecodingState {
    registers: u32,
    modes: u32,
    booleans: u32,
    /// Each buffer's slot, stride and format.
    buffers: Vec<(Option<SlotName>, u32, u32)>,
}

type SlotName = (BufferSlot, u32);

/// A bound buffer, which instructions access by offset.
#[derive(Clone)]
pub(super) struct SlotBuffer {
    /// `None` for a buffer that only a register locates.
    slot: Option<SlotName>,
    pub(super) addresses: Range<u64>,
    pub(super) stride: u32,
    /// Whether reads bypass the caches.
    pub(super) is_uncached: bool,
    /// The third word of a fetch buffer's descriptor, which has its format.
    pub(super) format_word: u32,
}

impl<'a> ChipSetup<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>, memory: &'a Memory, skew: i8) -> Self {
        let encoding = dispatch.chip.processor().encoding();
        let mode = dispatch.word(SQ_PGM_RESOURCES_2_LS);
        let buffers = dispatch.slots.iter().map(|bound| {
            let [format_word, flags] = match bound.slot {
                BufferSlot::FetchBuffer if bound.index < 512 => {
                    [SQ_VTX_CONSTANT_WORD2, SQ_VTX_CONSTANT_WORD3]
                        .map(|it| dispatch.word(it.at(bound.index)))
                }
                _ => [0; 2],
            };
            SlotBuffer {
                slot: Some((bound.slot, bound.index)),
                addresses: bound.addresses.clone(),
                stride: bound.stride,
                is_uncached: FETCH_UNCACHED.of(flags) != 0,
                format_word,
            }
        });
        ChipSetup {
            dispatch,
            memory,
            host: HostVectors::detect(),
            encoding,
            limits: Limits::of(encoding),
            has_doubles: crate::isa::terascale::has_doubles(dispatch.chip),
            wave_size: dispatch.chip.wavefront_size(),
            registers: dispatch.stated(GPRS).min(REGISTER_COUNT as u32),
            stack_entries: dispatch.stated(STACK_ENTRIES),
            modes: FloatModes {
                single: PrecisionMode::new(mode, mode >> 4, skew),
                double: PrecisionMode::new(mode >> 2, mode >> 6, skew),
            },
            scratch_words: dispatch.stated(RING_WORDS),
            buffers: buffers.collect(),
            shader: None,
            code: OnceLock::new(),
        }
    }

    pub(super) fn chip(&self) -> Chip {
        self.dispatch.chip
    }

    pub(super) fn stage(&self) -> Option<ShaderStage> {
        self.shader.map(|it| it.draw.stage)
    }

    pub(super) fn decoding_state(&self) -> DecodingState {
        DecodingState {
            registers: self.registers,
            modes: self.dispatch.word(SQ_PGM_RESOURCES_2_LS),
            booleans: self.dispatch.word(SQ_BOOL_CONST),
            buffers: self
                .buffers
                .iter()
                .map(|it| (it.slot, it.stride, it.format_word))
                .collect(),
        }
    }

    /// From the kernel's first instruction to the end of its buffer. A kernel that is already decoded
    /// needs this only for a trace or a fault.
    pub(super) fn code(&self) -> &[u8] {
        let read = || {
            let (buffer, offset) = self.memory.holding(self.dispatch.entry, 0)?;
            let length = (buffer.size - offset as u64).min(MAX_CODE_BYTES);
            self.memory.read(self.dispatch.entry, length as usize)
        };
        self.code.get_or_init(|| read().unwrap_or_default())
    }

    /// Where a slot's buffer is in [`buffers`](Self::buffers).
    pub(super) fn buffer_number(&self, slot: BufferSlot, index: u32) -> Option<usize> {
        self.buffers
            .iter()
            .position(|buffer| buffer.slot == Some((slot, index)))
    }

    pub(super) fn buffer(&self, slot: BufferSlot, index: u32) -> Result<&SlotBuffer, Fault> {
        let found = self
            .buffer_number(slot, index)
            .map(|number| &self.buffers[number]);
        found.ok_or_else(|| match (self.shader, index.checked_sub(VERTEX_BUFFERS)) {
            (None, _) => unbound(&slot_name(slot, index)),
            (_, Some(number)) => Fault::Unbound(format!("vertex buffer {number}")),
            _ => Fault::Unbound(slot_name(slot, index)),
        })
    }

    /// Where the atomic operations on a RAT put the old values.
    pub(super) fn return_buffer(&self, rat: u32) -> Result<SlotBuffer, Fault> {
        let base = self.dispatch.word(CB_IMMED_BASE.at(rat.min(11)));
        SlotBuffer::at(base).ok_or_else(|| unbound(&format!("the return buffer of RAT {rat}")))
    }

    pub(super) fn scatter_buffer(&self) -> Result<SlotBuffer, Fault> {
        let mut bases = [SX_MEMORY_EXPORT_BASE, SX_SCATTER_EXPORT_BASE].into_iter();
        let buffer = bases.find_map(|register| SlotBuffer::at(self.dispatch.word(register)));
        buffer.ok_or_else(|| unbound("the scatter buffer"))
    }

    /// A loop constant: twelve bits each of trip count and initial index, and eight of step.
    pub(super) fn loop_constant(&self, number: u32) -> u32 {
        self.dispatch.word(SQ_LOOP_CONST.at(number))
    }

    pub(super) fn boolean_constant(&self, number: u32) -> bool {
        self.dispatch.word(SQ_BOOL_CONST) >> number & 1 != 0
    }

    /// A word of a constant buffer.
    pub(super) fn constant(&self, buffer: u32, word: u32) -> Result<u32, Fault> {
        let buffer = self.buffer(BufferSlot::ConstantBuffer, buffer)?;
        let (mapped, offset) = buffer.find(self.memory, Access::Read, word.wrapping_mul(4), 4)?;
        Ok(mapped.words()[offset / 4].load(std::sync::atomic::Ordering::Relaxed))
    }

    /// Whether a register is a clause temporary.
    pub(super) fn is_temporary(&self, number: u32) -> bool {
        number >= (REGISTER_COUNT as u32 - self.limits.clause_temporaries).max(self.registers)
    }

    /// Checks a register's number against the count that the kernel states.
    pub(super) fn register(&self, number: i64) -> Result<u32, Fault> {
        let stated = self.registers;
        let own = u32::try_from(number).ok().filter(|&number| number < stated);
        own.ok_or_else(|| {
            Fault::InvalidCode(format!(
                "R{number} is used, but {stated} registers are stated"
            ))
        })
    }
}

impl SlotBuffer {
    /// The buffer at an address that a register gives in units of 256 bytes. 0 means none.
    fn at(base: u32) -> Option<SlotBuffer> {
        let address = u64::from(base) << 8;
        (base != 0).then_some(SlotBuffer {
            slot: None,
            addresses: address..address + (1 << 32),
            stride: 4,
            is_uncached: false,
            format_word: 0,
        })
    }

    /// An access by `lanes` to `bytes` at these offsets.
    #[inline(always)]
    pub(super) fn addresses_at<'a>(
        &self,
        offsets: LaneOffsets<'a>,
        lanes: u64,
        bytes: u32,
    ) -> WaveAddresses<'a> {
        WaveAddresses {
            base: self.addresses.start,
            mask: u64::MAX,
            offsets,
            end: self.addresses.end.saturating_sub(self.addresses.start),
            lanes,
            bytes,
            words: 1,
        }
    }

    /// The memory that has the bytes at `offset`, and their offset in that.
    #[inline]
    pub(super) fn find<'m>(
        &self,
        memory: &'m Memory,
        access: Access,
        offset: u32,
        bytes: u64,
    ) -> Result<(&'m MappedBuffer, usize), Fault> {
        let Range { start, end } = self.addresses;
        if u64::from(offset) + bytes > end.saturating_sub(start) {
            return Err(self.overrun(memory, access, offset, bytes));
        }
        memory.find(access, start + u64::from(offset), bytes)
    }

    /// Names the nearest buffer if there is one, which is more useful than the slot.
    #[cold]
    fn overrun(&self, memory: &Memory, access: Access, offset: u32, bytes: u64) -> Fault {
        let (Range { start, end }, offset) = (self.addresses.clone(), i64::from(offset as i32));
        match (
            memory.find(access, start.wrapping_add_signed(offset), bytes),
            self.slot,
        ) {
            (Err(near @ Fault::OutOfBounds { .. }), _) | (Err(near), None) => near,
            (_, slot) => Fault::OutOfBounds {
                access,
                bytes,
                offset,
                object: slot.map_or("the buffer".into(), |(slot, index)| slot_name(slot, index)),
                size: end.saturating_sub(start),
            },
        }
    }
}

fn slot_name(slot: BufferSlot, index: u32) -> String {
    match slot {
        BufferSlot::ConstantBuffer => format!("constant buffer {index}"),
        BufferSlot::FetchBuffer => format!("fetch buffer {index}"),
        BufferSlot::Rat => format!("RAT {index}"),
    }
}

#[cold]
fn unbound(what: &str) -> Fault {
    Fault::InvalidCode(format!("it uses {what}, which the driver has not set up"))
}
