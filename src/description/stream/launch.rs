//! The stream of one launch: default state, bindings, the dispatch and the flushes.

use alloc::{format, vec};

use super::writer::{Command, Writer};
use super::{CommandStream, StreamBuffer, StreamError};
use crate::description::abi::{Binding, BoundBuffer, BufferSlot, LaunchValue, NdRange};
use crate::description::device::{Chip, ResourceUsage};
use crate::description::generated::abi::{
    ENGINE_INDEX, FETCH_FORMAT, FETCH_STRIDE, FETCH_UNCACHED, GPRS, GROUP_WAVES, LS_STACK_ENTRIES,
    LS_THREADS, PITCH_TILE_MAX, STACK_ENTRIES,
};
use crate::description::generated::stream::*;

const UNIT: u64 = 1 << ADDRESS_SHIFT;

/// One launch of a kernel, as the sizes that its [`CommandStream`] holds.
///
/// The kernel finds its buffers where [the launch ABI](crate::abi::Abi::bindings) puts them, and each is
/// bound with exactly the size given here. State the code, the arguments, the pool and the registers;
/// the rest starts as 0 or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct StreamBuilder {
    chip: Chip,
    range: NdRange,
    code: u64,
    entry: u64,
    arguments: u64,
    pool: u64,
    registers: u32,
    stack_entries: u32,
    float_modes: u32,
    local_memory: u32,
    scratch: u32,
    reads_uncached: bool,
    returns: u64,
}

impl StreamBuilder {
    /// A launch over `range`. Its offset reaches a kernel only through the argument buffer.
    pub fn new(chip: Chip, range: NdRange) -> Self {
        StreamBuilder {
            chip,
            range,
            code: 0,
            entry: 0,
            arguments: 0,
            pool: 0,
            registers: 0,
            stack_entries: 0,
            float_modes: 0,
            local_memory: 0,
            scratch: 0,
            reads_uncached: false,
            returns: 0,
        }
    }

    /// The size of the code's section, and the offset in it of the kernel's first instruction.
    pub fn code(self, bytes: u64, entry: u64) -> Self {
        let code = bytes;
        Self {
            code,
            entry,
            ..self
        }
    }

    /// The size of the argument buffer.
    pub fn arguments(mut self, bytes: u64) -> Self {
        self.arguments = bytes;
        self
    }

    /// The size of the pool of global buffers, a multiple of 4.
    pub fn global_pool(mut self, bytes: u64) -> Self {
        self.pool = bytes;
        self
    }

    /// The registers of each work-item.
    pub fn registers(mut self, count: u32) -> Self {
        self.registers = count;
        self
    }

    /// The entries of each wave's control-flow stack.
    pub fn stack_entries(mut self, count: u32) -> Self {
        self.stack_entries = count;
        self
    }

    /// The value of `SQ_PGM_RESOURCES_2_LS`. Compiled code expects 0.
    pub fn float_modes(mut self, word: u32) -> Self {
        self.float_modes = word;
        self
    }

    /// A group's local memory, with that of its arguments.
    pub fn local_memory(mut self, bytes: u32) -> Self {
        self.local_memory = bytes;
        self
    }

    /// A work-item's share of the scratch ring. With 0 there is no ring.
    pub fn scratch(mut self, bytes: u32) -> Self {
        self.scratch = bytes;
        self
    }

    /// Whether reads of the pool go past the cache.
    pub fn uncached_reads(mut self, is_on: bool) -> Self {
        self.reads_uncached = is_on;
        self
    }

    /// The size of the return buffer, at least [`Chip::return_buffer_size`]. With 0 there is none.
    pub fn return_buffer(mut self, bytes: u64) -> Self {
        self.returns = bytes;
        self
    }

    /// The stream, which assumes no earlier state and ends with every store in memory.
    ///
    /// # Errors
    ///
    /// If the chip has no command stream, or could not start this launch.
    pub fn build(&self) -> Result<CommandStream, StreamError> {
        use StreamBuffer::*;
        let chip = self.chip.data();
        let (waves, stack) = (chip.compute_waves.zip(chip.stack_entries))
            .ok_or(StreamError::UnsupportedChip(self.chip))?;
        self.check()?;
        // Room for every wave that can be in flight, as Terakan has. Mesa's draws make do with eight.
        let items = u64::from(waves * chip.wavefront_size);
        let ring = (u64::from(self.scratch.next_multiple_of(4)) * items).next_multiple_of(UNIT);

        let mut buffers = vec![
            (Code, self.code),
            (Arguments, self.arguments.next_multiple_of(UNIT)),
            (GlobalPool, self.pool),
            (Returns, self.returns),
            (ScratchRing, ring * u64::from(chip.shader_engines)),
        ];
        buffers.retain(|&(_, size)| size > 0);
        let mut writer = Writer::new(self.chip, buffers)?;
        writer.sequence(&DEFAULT_STATE);
        let shares = [LS_THREADS.set(0, waves), LS_STACK_ENTRIES.set(0, stack)];
        writer.emit(&SET_STAGE_SHARES, &[0, shares[0], 0, 0, shares[1]]);
        writer.sequence(&BEFORE_LAUNCH);
        if ring > 0 {
            self.set_up_rings(&mut writer, (ring / UNIT) as u32);
        }
        writer.emit(&SET_RING_ITEM_SIZE, &[self.scratch.div_ceil(4)]);
        for binding in self.bindings() {
            self.bind(&mut writer, binding);
        }
        self.dispatch(&mut writer);
        writer.sequence(&AFTER_LAUNCH);
        if ring > 0 {
            // Mesa's streams do not reset these, and the ring's memory will soon be another program's.
            writer.emit(&SET_RING_SIZE, &[]);
            writer.emit(&SET_RING_ITEM_SIZE, &[]);
        }
        Ok(writer.finish())
    }

    fn bindings(&self) -> impl Iterator<Item = Binding> {
        let abi = self.chip.processor().abi().data();
        let needed = abi.needed_bindings.iter().filter(|_| self.returns > 0);
        abi.bindings.iter().chain(needed).copied()
    }

    fn size_of(&self, buffer: BoundBuffer) -> u64 {
        match buffer {
            BoundBuffer::Arguments => self.arguments,
            BoundBuffer::GlobalPool => self.pool,
            BoundBuffer::Code => self.code,
            BoundBuffer::Returns => self.returns,
        }
    }

    pub(crate) fn check(&self) -> Result<(), StreamError> {
        let refuse = |reason| Err(StreamError::Invalid(reason));
        let (chip, abi) = (self.chip, self.chip.processor().abi().data());
        for buffer in self.bindings().map(Binding::buffer) {
            let (least, most) = match buffer {
                BoundBuffer::Arguments => (1, MAX_CONSTANT_BYTES.into()),
                BoundBuffer::Returns => (chip.return_buffer_size(), 1 << u32::BITS),
                _ => (1, 1 << u32::BITS),
            };
            let size = self.size_of(buffer);
            if !(least..=most).contains(&size) {
                return refuse(format!(
                    "the buffer `{buffer}` has {size} bytes, and must have from {least} to {most}"
                ));
            }
        }
        if !self.pool.is_multiple_of(4) {
            return refuse(format!(
                "the pool's {} bytes are not whole words",
                self.pool
            ));
        }
        if self.entry >= self.code || !self.entry.is_multiple_of(UNIT) {
            return refuse(format!(
                "the entry at {:#x} must lie in the code, at a multiple of {UNIT}",
                self.entry
            ));
        }
        let sizes = self.range.group_size.into_iter();
        let (items, data) = (sizes.fold(1, u32::saturating_mul), chip.data());
        for (what, amount, most) in [
            ("work-items in a group", items, data.max_shader_group_size),
            (
                "registers",
                self.registers,
                data.max_registers_per_work_item,
            ),
            ("stack entries", self.stack_entries, STACK_ENTRIES.of(!0)),
            (
                "bytes of local memory",
                self.local_memory,
                data.local_memory_per_group,
            ),
            ("bytes of scratch memory", self.scratch, abi.max_ring_bytes),
        ] {
            if amount > most {
                return refuse(format!(
                    "it needs {amount} {what}, and {chip} allows {most}"
                ));
            }
        }
        // The chip would wait for room for ever.
        let groups = chip
            .occupancy(ResourceUsage::new(self.registers), items)
            .groups();
        if groups == 0 || !chip.holds_stacks(self.stack_entries, items) {
            return refuse(format!(
                "no compute unit of {chip} holds a group of {items} with {} registers and {} stack entries",
                self.registers, self.stack_entries
            ));
        }
        Ok(())
    }

    /// Gives each shader engine its own `units` of the ring.
    fn set_up_rings(&self, writer: &mut Writer, units: u32) {
        let engines = self.chip.shader_engines();
        writer.emit(&FLUSH_VGT, &[]);
        for engine in 0..engines {
            if engines > 1 {
                writer.emit(&SELECT_ENGINE, &[ENGINE_INDEX.set(0, engine)]);
            }
            writer.point(&SET_RING_BASE, StreamBuffer::ScratchRing, engine * units);
            writer.emit(&SET_RING_SIZE, &[units]);
        }
        if engines > 1 {
            writer.emit(&SELECT_ALL_ENGINES, &[]);
        }
        writer.emit(&FLUSH_VGT, &[]);
    }

    fn bind(&self, writer: &mut Writer, binding: Binding) {
        let (size, buffer) = (self.size_of(binding.buffer()), binding.buffer().into());
        match binding.slot() {
            BufferSlot::ConstantBuffer => {
                writer.emit(&SET_CONSTANT_SIZE, &[size.div_ceil(UNIT) as u32]);
                writer.point(&SET_CONSTANT_BASE, buffer, 0);
            }
            BufferSlot::FetchBuffer => {
                let is_uncached = buffer == StreamBuffer::Returns
                    || buffer == StreamBuffer::GlobalPool && self.reads_uncached;
                let format = if binding.stride() > 1 {
                    CONSTANT_FORMAT
                } else {
                    0
                };
                let offset = 4 * SET_FETCH_BUFFER.words.len() as u32 * binding.index();
                let command = Command {
                    address: SET_FETCH_BUFFER.address.map(|first| first + offset),
                    ..SET_FETCH_BUFFER
                };
                let words = [
                    0,
                    (size - 1) as u32,
                    FETCH_FORMAT.set(FETCH_STRIDE.set(0, binding.stride()), format),
                    FETCH_UNCACHED.set(0, is_uncached.into()),
                ];
                let body = writer.emit(&command, &words);
                writer.relocate(buffer, body, Some(body + 2));
            }
            BufferSlot::Rat => self.bind_rat(writer, buffer, size, binding.stride()),
        }
    }

    fn bind_rat(&self, writer: &mut Writer, buffer: StreamBuffer, size: u64, stride: u32) {
        writer.point(&SET_RAT_BASE, buffer, 0);
        // Mesa's value. It wraps from 16 KiB on, so it cannot be what bounds a buffer.
        let pitch = size.next_multiple_of(PITCH_ALIGNMENT.into()) / 8 - 1;
        writer.emit(&SET_RAT_PITCH, &[PITCH_TILE_MAX.set(0, pitch as u32)]);
        writer.emit(&SET_RAT_INFO, &[]);
        // It holds no address, but Linux wants to know its buffer.
        writer.emit(&SET_RAT_ATTRIB, &[]);
        writer.name_buffer(buffer);
        writer.emit(&SET_RAT_DIM, &[(size / u64::from(stride) - 1) as u32]);
        writer.point(&SET_RAT_CMASK, buffer, 0);
        writer.point(&SET_RAT_FMASK, buffer, 0);
        if self.returns > 0 {
            writer.point(&SET_RETURN_BASE, StreamBuffer::Returns, 0);
        }
        writer.sequence(&ENABLE_ONE_RAT);
    }

    fn dispatch(&self, writer: &mut Writer) {
        let entry = (self.entry / UNIT) as u32;
        writer.point(&SET_PROGRAM_START, StreamBuffer::Code, entry);
        let resources = STACK_ENTRIES.set(GPRS.set(0, self.registers), self.stack_entries);
        writer.emit(&SET_PROGRAM_RESOURCES, &[resources]);
        writer.emit(&SET_FLOAT_MODES, &[self.float_modes]);

        let items: u32 = self.range.group_size.iter().product();
        let waves = items.div_ceil(LANES_PER_PIPE * self.chip.data().quad_pipes);
        writer.emit(&SET_INDEX_COUNT, &[items]);
        writer.emit(&SET_FIRST_GROUP, &[]);
        writer.emit(&SET_GROUP_ITEMS, &[items]);
        writer.emit(&SET_GROUP_SIZE, &self.range.group_size);
        let local = GROUP_WAVES.set(self.local_memory.div_ceil(4), waves);
        writer.emit(&SET_LOCAL_MEMORY, &[local]);
        writer.emit(&DISPATCH, &self.range.get(LaunchValue::GroupCount));
    }
}

impl Chip {
    /// The bytes of a return buffer for code that numbers it by the wave's place on the chip, as compiled
    /// code and Mesa's do. It is for chips that [have a command stream](Self::has_command_stream).
    pub fn return_buffer_size(self) -> u64 {
        (4 * RETURN_WORDS_PER_WAVE * WAVE_SLOTS * self.shader_engines()).into()
    }
}

impl From<BoundBuffer> for StreamBuffer {
    fn from(bound: BoundBuffer) -> Self {
        match bound {
            BoundBuffer::Arguments => Self::Arguments,
            BoundBuffer::GlobalPool => Self::GlobalPool,
            BoundBuffer::Code => Self::Code,
            BoundBuffer::Returns => Self::Returns,
        }
    }
}
