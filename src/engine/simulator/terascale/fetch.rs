//! Fetch clauses, which read global memory.

use std::sync::atomic::Ordering::Relaxed;

use super::format::FetchFormat;
use super::hazards::ChannelSet;
use super::plain_fetch::PlainFetch;
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::setup::{ChipSetup, SlotBuffer};
use super::shader::VERTEX_BUFFERS;
use super::unsupported::{OTHER_STAGES, UNDOCUMENTED, invalid, not_simulated, unsupported};
use crate::description::abi::BufferSlot;
use crate::engine::simulator::lanes::{self, LANES};
use crate::engine::simulator::races::WordUse;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{WaveFault, fault_in};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::Clause;
use crate::isa::terascale::tables::Section;
use crate::runtime::{Access, Fault};

/// The values of `DST_SEL` after those of the four components.
const SELECT_ZERO: u8 = 4;
const SELECT_ONE: u8 = 5;
const SELECT_NONE: u8 = 7;

pub(super) struct DecodedFetch {
    pub(super) instruction: Instruction,
    /// `None` if the buffer's descriptor has it.
    format: Option<FetchFormat>,
    /// The register of the index and that of the result, and whether each adds the loop index.
    registers: [(u32, bool); 2],
    channel: u32,
    buffer: u32,
    buffer_index: u32,
    offset: u32,
    has_stride: bool,
    /// The `DST_SEL` of each channel of the result.
    selects: [u8; 4],
    plain: Option<PlainFetch>,
}

/// Where the lanes of a fetch read.
struct FetchPlace<'a> {
    buffer: &'a SlotBuffer,
    is_uncached: bool,
    format: FetchFormat,
    indices: LaneRow,
    stride: u32,
    offset: u32,
}

pub(super) fn decode(
    setup: &ChipSetup<'_>,
    clause: &Clause,
    code: &[u8],
) -> Vec<Result<DecodedFetch, Fault>> {
    let mut written = ChannelSet::default();
    let decode = |bytes| {
        let instruction = Instruction::decode(setup.encoding, Section::Fetch, bytes);
        let instruction = instruction.ok_or_else(|| invalid("these bytes are no fetch"))?;
        // The fetches of a clause are all in flight at once.
        let mut read = ChannelSet::default();
        let uses = || instruction.register_uses();
        uses().filter(|it| !it.written).for_each(|it| read.add(&it));
        written.check_unused(&read)?;
        uses()
            .filter(|it| it.written)
            .for_each(|it| written.add(&it));
        let mut fetch = DecodedFetch::new(instruction, setup)?;
        if instruction.format() == WordFormat::Texture && clause.role != OpcodeRole::TextureClause {
            return Err(invalid("only a texture clause can use a texture"));
        }
        fetch.resolve_vertex_inputs(setup, clause.start);
        fetch.plain = fetch.as_plain(setup);
        Ok(fetch)
    };
    let fetches = code.chunks(Section::Fetch.instruction_size());
    fetches.map(decode).collect()
}

impl DecodedFetch {
    fn new(instruction: Instruction, setup: &ChipSetup<'_>) -> Result<DecodedFetch, Fault> {
        if let Some(fault) = unsupported(instruction.opcode(), setup.stage()) {
            return Err(fault);
        } else if instruction.is_set(WordField::AltConst) {
            return Err(not_simulated("ALT_CONST", OTHER_STAGES));
        } else if instruction.is_set(WordField::LdsReq) || instruction.is_set(WordField::Structured)
        {
            let what = "a fetch into local memory or from a structured buffer";
            return Err(not_simulated(what, UNDOCUMENTED));
        }
        let has_format = instruction.has(WordField::Format)
            && !instruction.is_set(WordField::ConstFields)
            && instruction.opcode() != Opcode::GetBufferResinfo;
        let selects = instruction.get(WordField::DstSel);
        Ok(DecodedFetch {
            instruction,
            format: has_format
                .then(|| FetchFormat::of(&instruction))
                .transpose()?,
            registers: [
                (WordField::SrcGpr, WordField::SrcRel),
                (WordField::DstGpr, WordField::DstRel),
            ]
            .map(|(number, relative)| (instruction.get(number), instruction.is_set(relative))),
            channel: instruction.get(WordField::SrcChan),
            buffer: instruction.get(WordField::Buffer),
            buffer_index: instruction.get(WordField::ResourceIndex),
            offset: instruction.get(WordField::Offset),
            has_stride: !instruction.is_set(WordField::NoStride),
            selects: [0, 3, 6, 9].map(|first| (selects >> first & 7) as u8),
            plain: None,
        })
    }

    /// Finds the vertex buffer of a fetch shader's fetch, and the register of a semantic one.
    fn resolve_vertex_inputs(&mut self, setup: &ChipSetup<'_>, offset: usize) {
        let Some(shader) = setup.shader else {
            return;
        };
        if shader.fetch_shader.is_some_and(|start| start <= offset)
            && let Some(number) = self.buffer.checked_sub(setup.limits.first_vertex_buffer)
        {
            self.buffer = VERTEX_BUFFERS + number;
        }
        if self.instruction.opcode() == Opcode::Semantic {
            let id = self.instruction.get(WordField::SemanticId);
            let place = match &shader.draw.semantics {
                Some(ids) => ids.iter().position(|&it| u32::from(it) == id),
                None => Some(id as usize),
            };
            match place {
                Some(place) => self.registers[1].0 = place as u32 + 1,
                None => self.selects = [SELECT_NONE; 4],
            }
        }
    }

    fn as_plain(&self, setup: &ChipSetup<'_>) -> Option<PlainFetch> {
        let [(index, false), (result, false)] = self.registers else {
            return None;
        };
        let number = setup.buffer_number(BufferSlot::FetchBuffer, self.buffer)?;
        let buffer = &setup.buffers[number];
        let format = self.format_in(buffer).ok()?;
        let is_loaded = |select: u8| u32::from(select) < format.components || select > SELECT_ONE;
        let is_plain = self.instruction.opcode() == Opcode::Fetch
            && self.buffer_index == 0
            && index.max(result) < setup.registers
            && self.selects.into_iter().all(is_loaded);
        let loads = || self.loads(format.components);
        let last = loads().map(|(_, component)| component).max()?;
        let raw =
            |(channel, number)| Some((LaneRow::of(result, channel), format.raw_component(number)?));
        is_plain.then_some(PlainFetch {
            buffer: number,
            format,
            indices: LaneRow::of(index, self.channel),
            stride: if self.has_stride { buffer.stride } else { 0 },
            offset: self.offset,
            loads: loads().map(raw).collect::<Option<_>>()?,
            words: ((last + 1) * format.bytes).div_ceil(4) as usize,
        })
    }

    fn format_in(&self, buffer: &SlotBuffer) -> Result<FetchFormat, Fault> {
        self.format
            .map_or_else(|| FetchFormat::of_buffer(buffer.format_word), Ok)
    }

    /// The channels that get a component from memory, each with its component.
    pub(super) fn loads(&self, components: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let selects = (0..).zip(self.selects.map(u32::from));
        selects.filter(move |&(_, component)| component < components)
    }
}

impl RunningWave<'_, '_> {
    #[inline(always)]
    pub(super) fn fetch_clause(
        &mut self,
        host: HostVectors,
        first: u32,
        fetches: &[Result<DecodedFetch, Fault>],
    ) -> Result<(), WaveFault> {
        let active = self.wave.stack.active;
        for (fetch, at) in fetches.iter().zip((first..).step_by(16)) {
            self.wave.at = at;
            let fetch = fetch.as_ref().map_err(|it| blame(active)(it.clone()))?;
            match &fetch.plain {
                Some(plain) if self.load_fast(host, plain).is_some() => {
                    self.count_loads(fetch, plain.format)
                }
                _ => self.fetch_per_lane(fetch)?,
            }
            if self.group.traced.is_some() {
                self.trace_fetch(&fetch.instruction);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn fetch_per_lane(&mut self, fetch: &DecodedFetch) -> Result<(), WaveFault> {
        let active = self.wave.stack.active;
        match fetch.instruction.opcode() {
            Opcode::Fetch | Opcode::Semantic => self.fetch(fetch),
            _ if fetch.instruction.format() == WordFormat::Texture => {
                (self.texture_fetch(&fetch.instruction)).map_err(blame(active))
            }
            Opcode::GetBufferResinfo => self.count_elements(fetch).map_err(blame(active)),
            _ => self.read_back(fetch),
        }
    }

    fn fetch(&mut self, fetch: &DecodedFetch) -> Result<(), WaveFault> {
        let (setup, active) = (self.setup, self.wave.stack.active);
        let locate = || {
            let number = self.resource(fetch.buffer, fetch.buffer_index);
            let buffer = setup.buffer(BufferSlot::FetchBuffer, number)?;
            let place = FetchPlace {
                buffer,
                is_uncached: buffer.is_uncached,
                format: fetch.format_in(buffer)?,
                indices: self.index_row(fetch)?,
                stride: if fetch.has_stride { buffer.stride } else { 0 },
                offset: fetch.offset,
            };
            Ok((place, self.result_register(fetch, 0)?))
        };
        let (place, register) = locate().map_err(blame(active))?;
        self.load(fetch, &place, register)
    }

    #[inline]
    fn index_row(&self, fetch: &DecodedFetch) -> Result<LaneRow, Fault> {
        let (number, is_relative) = fetch.registers[0];
        Ok(LaneRow::of(
            self.register(number, is_relative)?,
            fetch.channel,
        ))
    }

    #[inline]
    fn result_register(&self, fetch: &DecodedFetch, burst: u32) -> Result<u32, Fault> {
        let (number, is_relative) = fetch.registers[1];
        self.register(number + burst, is_relative)
    }

    fn count_elements(&mut self, fetch: &DecodedFetch) -> Result<(), Fault> {
        let number = self.resource(fetch.buffer, fetch.buffer_index);
        let buffer = self.setup.buffer(BufferSlot::FetchBuffer, number)?;
        let bytes = buffer.addresses.end.saturating_sub(buffer.addresses.start);
        let count = (bytes / u64::from(buffer.stride.max(1))) as u32;
        let register = self.result_register(fetch, 0)?;
        for (channel, _) in fetch.loads(1) {
            self.fill(
                LaneRow::of(register, channel),
                count,
                self.wave.stack.active,
            );
        }
        self.fill_constants(fetch, register, 1, 1);
        Ok(())
    }

    /// `MEM_RD_SCRATCH` and `MEM_RD_SCATTER`.
    fn read_back(&mut self, fetch: &DecodedFetch) -> Result<(), WaveFault> {
        let (instruction, active) = (&fetch.instruction, self.wave.stack.active);
        let format = FetchFormat::of(instruction).map_err(blame(active))?;
        let indices = instruction
            .is_set(WordField::Indexed)
            .then(|| self.index_row(fetch));
        let indices = indices.transpose().map_err(blame(active))?;
        // A burst may overwrite its own index.
        self.wave.rows[LaneRow::BURST_INDEX] =
            indices.map_or([0; LANES], |row| self.wave.rows[row]);
        for burst in 0..=instruction.get(WordField::BurstCount) {
            let register = self.result_register(fetch, burst).map_err(blame(active))?;
            if instruction.opcode() == Opcode::MemRdScratch {
                self.read_scratch(fetch, format, register, burst)?;
                self.fill_constants(fetch, register, format.components, format.one());
                continue;
            }
            let words = burst * (instruction.get(WordField::ElemSize) + 1);
            let place = FetchPlace {
                buffer: &self.setup.scatter_buffer().map_err(blame(active))?,
                is_uncached: instruction.is_set(WordField::Uncached),
                format,
                indices: LaneRow::BURST_INDEX,
                stride: 4,
                offset: 4 * (instruction.get(WordField::ArrayBase) + words),
            };
            self.load(fetch, &place, register)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn count_loads(&mut self, fetch: &DecodedFetch, format: FetchFormat) {
        if let Some(profile) = &mut self.group.profile {
            let bytes = fetch.loads(format.components).count() as u32 * format.bytes;
            profile.global.read += u64::from(bytes * self.wave.stack.active.count_ones());
        }
    }

    /// The general path, which also finds the first faulting lane.
    fn load(
        &mut self,
        fetch: &DecodedFetch,
        place: &FetchPlace<'_>,
        register: u32,
    ) -> Result<(), WaveFault> {
        for lane in lanes::members(self.wave.stack.active) {
            let index = self.wave.rows[place.indices][lane];
            let offset = index.wrapping_mul(place.stride).wrapping_add(place.offset);
            for (channel, component) in fetch.loads(place.format.components) {
                let offset = offset.wrapping_add(place.format.offset_of(component));
                let value = self.component(place, lane, offset, component)?;
                self.wave.rows[LaneRow::of(register, channel)][lane] = value;
            }
        }
        self.fill_constants(fetch, register, place.format.components, place.format.one());
        self.count_loads(fetch, place.format);
        Ok(())
    }

    #[inline]
    fn component(
        &mut self,
        place: &FetchPlace<'_>,
        lane: usize,
        offset: u32,
        component: u32,
    ) -> Result<u32, WaveFault> {
        let (memory, bytes) = (self.setup.memory, place.format.bytes);
        let address = place.buffer.addresses.start.wrapping_add(offset.into());
        if let Some(word) = self.returned(place.buffer, offset) {
            self.check_fresh(place, lane, address, ("the return buffer", offset as usize))?;
            return Ok(place.format.value(word, offset as usize % 4, component));
        }
        let (mapped, byte) = match place
            .buffer
            .find(memory, Access::Read, offset, bytes.into())
        {
            Ok(found) => found,
            Err(fault) => return self.tolerate(lane, fault).map(|()| 0),
        };
        if byte as u32 & (bytes - 1) != 0 {
            let what = format!("it reads {bytes} bytes at an address that is no multiple of that");
            return Err(fault_in(lane as u32, invalid(what)));
        }
        let bits = u32::MAX >> (32 - 8 * bytes) << (8 * (byte % 4));
        self.group.check_race(
            self.wave.position(),
            lane,
            (mapped, byte),
            bits,
            WordUse::Read,
        )?;
        self.check_fresh(place, lane, address, (&mapped.name, byte))?;
        Ok(place
            .format
            .value(mapped.words()[byte / 4].load(Relaxed), byte % 4, component))
    }

    /// Checks that a read at `address`, which is `byte` in the buffer `name`, sees what its group wrote there.
    #[inline]
    fn check_fresh(
        &mut self,
        place: &FetchPlace<'_>,
        lane: usize,
        address: u64,
        (name, byte): (&str, usize),
    ) -> Result<(), WaveFault> {
        let written = &mut self.group.written;
        let what = || format!("its group wrote offset {byte} in {name}");
        let fault = match written.acknowledgement(address, place.format.bytes) {
            Some((_, is_awaited)) if !(is_awaited && place.is_uncached) => {
                stale(&what(), is_awaited, place.is_uncached)
            }
            Some((by, _)) if by.is_cached => {
                Fault::StaleRead(what() + " through the colour cache, which no fetch sees")
            }
            _ => return Ok(()),
        };
        self.tolerate(lane, fault)
    }

    /// Writes the channels that get no component from memory.
    fn fill_constants(&mut self, fetch: &DecodedFetch, register: u32, components: u32, one: u32) {
        for (channel, select) in (0..).zip(fetch.selects) {
            let value = match select {
                _ if u32::from(select) < components => continue,
                0..3 | SELECT_ZERO => 0,
                3 | SELECT_ONE => one,
                _ => continue,
            };
            self.fill(
                LaneRow::of(register, channel),
                value,
                self.wave.stack.active,
            );
        }
    }
}

/// The fault for a stale read. `what` describes the write.
#[cold]
pub(super) fn stale(what: &str, is_awaited: bool, is_uncached: bool) -> Fault {
    let lack = match (is_awaited, is_uncached) {
        (false, false) => "no acknowledgement of that was waited for, and the read is cached",
        (false, true) => "no acknowledgement of that was waited for",
        _ => "the read is cached",
    };
    Fault::StaleRead(format!("{what}; {lack}"))
}
