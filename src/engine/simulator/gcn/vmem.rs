//! Vector memory instructions: loads, stores and atomics on global and scratch memory, through a
//! buffer descriptor or a flat address.

use std::sync::PoisonError;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use super::access::{LaneAddresses, visit};
use super::address::Addressing;
use super::channels::ElementFormat;
use super::execute::RunningWave;
use super::registers::{CodeSet, M0, NO_REGISTERS, row};
use super::scoreboard::InFlight;
use super::step::Decoding;
use crate::description::device::Encoding;
use crate::engine::simulator::gather::Component;
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::engine::simulator::races::WordUse;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{POISON, WaveFault, fault_in};
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::semantics::{AccessWidth, AddressMode, AtomicOp, Semantics};
use crate::isa::generated::gcn_hazards::{
    LATE_STORE_DATA, MOST_SAFE_STORE_WORDS, WIDE_STORE_HAZARD,
};
use crate::isa::generated::gcn_names::Modifier;
use crate::isa::generated::gcn_state::DIRECT_ADDRESS;
use crate::runtime::{Access, Fault};

pub(super) struct VmemStep {
    semantics: Semantics,
    addressing: Addressing,
    data: Coded,
    result: Coded,
    /// The format that the instruction states.
    format: Option<u32>,
    loads_into_local: bool,
    in_flight: InFlight,
    /// For a load or a store that may take the fast path, its width and its registers.
    plain: Option<(AccessWidth, Coded)>,
}

impl VmemStep {
    pub fn decode(decoding: &mut Decoding<'_>, address_mode: AddressMode) -> Result<Self, Fault> {
        let semantics = decoding.op.semantics();
        let format = decoding
            .instruction
            .modifiers()
            .find(|it| it.0 == Modifier::DataFormat)
            .map(|it| it.1);
        let (mut result, loads_into_local) =
            (decoding.vector_result(), decoding.has(Modifier::Lds));
        let data = match semantics {
            Semantics::Load(..) => NO_REGISTERS,
            _ => decoding.sources[usize::from(address_mode == AddressMode::Flat)].registers,
        };
        if decoding.has(Modifier::Addr64)
            && (decoding.has(Modifier::Idxen) || decoding.has(Modifier::Offen))
        {
            return Err(Fault::InvalidCode(
                "`addr64` cannot stand with `idxen` or `offen`".into(),
            ));
        }
        match (semantics, decoding.results.first()) {
            (Semantics::Atomic(AddressMode::Buffer, _, words), _)
                if decoding.has(Modifier::Glc) =>
            {
                result = Coded { words, ..data };
                decoding.also_writes.insert(result);
            }
            (_, Some(decoded)) if loads_into_local && decoded.field.words > 1 => {
                return Err(Fault::InvalidCode(
                    "only one word can be loaded into local memory".into(),
                ));
            }
            // The register that `tfe` adds is written only if a page is missing.
            (_, Some(decoded)) => result.words = result.words.min(decoded.field.words),
            _ => {}
        }
        let is_late = LATE_STORE_DATA.contains(decoding.program.encoding);
        let plain = match semantics {
            Semantics::Load(_, width) if !loads_into_local => Some((width, result)),
            Semantics::Store(_, width) => Some((width, data)),
            _ => None,
        };
        Ok(Self {
            plain: plain.filter(|it| it.0 != AccessWidth::Channels && it.1.words != 0),
            semantics,
            addressing: Addressing::decode(decoding, address_mode, format.is_some()),
            data,
            result,
            format,
            loads_into_local,
            in_flight: InFlight::new(result, if is_late { data } else { NO_REGISTERS }),
        })
    }

    /// The registers of a store that the next instruction must not write yet, on chips with that hazard.
    pub fn exposed_data(&self, encoding: Encoding) -> Option<Coded> {
        let is_exposed = WIDE_STORE_HAZARD.required.contains(encoding)
            && u32::from(self.data.words) > MOST_SAFE_STORE_WORDS
            && !self.addressing.has_offset_register();
        is_exposed.then_some(self.data)
    }

    pub fn read_registers(&self) -> CodeSet {
        let mut set = CodeSet::of(self.addressing.registers);
        set.insert(self.data);
        set
    }

    #[inline(never)]
    pub fn run(&self, running: &mut RunningWave<'_, '_>) -> Result<(), WaveFault> {
        running.program.host.run(
            #[inline(always)]
            move |host| {
                if self.access_coalesced(host, running).is_none() {
                    self.access_per_lane(running)?;
                }
                running.wave.scoreboard.start_memory(&self.in_flight);
                Ok(())
            },
        )
    }

    /// The fast path, for a plain load or store.
    #[inline(always)]
    fn access_coalesced(&self, host: HostVectors, running: &mut RunningWave<'_, '_>) -> Option<()> {
        let (width, registers) = self.plain?;
        let is_load = matches!(self.semantics, Semantics::Load(..));
        if running.group.races.is_some() || !is_load && running.group.is_observed() {
            return None;
        }
        let (by, wave, group) = (running.writer(), &mut *running.wave, &mut *running.group);
        let (bytes, words) = (width.bytes(), registers.words.into());
        let wanted = self.addressing.of_wave(host, wave, bytes, words)?;
        let access = (group.coalescer).resolve(host, wave.at as usize / 8, &wanted)?;
        let rows = wave.rows[row(registers)..][..words].iter_mut().enumerate();
        if is_load {
            for (index, row) in rows {
                let component = Component {
                    offset: 4 * index as u32,
                    bytes,
                    is_signed: width.is_signed(),
                };
                access.load(host, component, &mut row.0);
            }
            let (active, bytes) = (wave.exec(), bytes * words as u32);
            running.count(|profile| &mut profile.global, Access::Read, active, bytes);
        } else {
            group.written.cover(access.written_span(words)?, by);
            for (index, row) in rows {
                access.store(index, &row.0, &mut group.written, by);
            }
        }
        Some(())
    }

    /// The general path, which also finds the first faulting lane.
    #[inline(never)]
    fn access_per_lane(&self, running: &mut RunningWave<'_, '_>) -> Result<(), WaveFault> {
        running.program.host.run(
            #[inline(always)]
            |host| {
                self.access_each_lane(running)?;
                if let Semantics::Load(_, width) = self.semantics
                    && width.bytes() < 4
                {
                    let words = &mut running.wave.results[0].0;
                    *words = lanes::each(|lane| width.extend(words[lane]));
                }
                if self.loads_into_local {
                    self.pass_to_local(running, running.wave.exec())?;
                }
                running.wave.keep_results(host, self.result);
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn access_each_lane(&self, running: &mut RunningWave<'_, '_>) -> Result<(), WaveFault> {
        let mut targets = LaneAddresses {
            addresses: [0; LANES],
            lanes: 0,
            is_scratch: false,
        };
        match self.semantics {
            Semantics::Load(_, AccessWidth::Channels)
            | Semantics::Store(_, AccessWidth::Channels) => self.convert(running, &mut targets)?,
            Semantics::Load(_, width) => {
                for index in 0..usize::from(self.result.words.max(1)) {
                    self.resolve(running, 4 * index as u32, width.bytes(), &mut targets)?;
                    running.load(&targets, width.bytes(), index)?;
                }
            }
            Semantics::Store(_, width) => {
                for index in 0..usize::from(self.data.words) {
                    self.resolve(running, 4 * index as u32, width.bytes(), &mut targets)?;
                    let words = running.wave.rows[row(self.data) + index].0;
                    running.store(&targets, width.bytes(), &words)?;
                }
            }
            Semantics::Atomic(_, change, words) => {
                self.update(running, &mut targets, change, words)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Computes each lane's address. The chip ignores the low bits that would misalign the access.
    #[inline(always)]
    fn resolve(
        &self,
        running: &mut RunningWave<'_, '_>,
        further: u32,
        bytes: u32,
        targets: &mut LaneAddresses,
    ) -> Result<(), WaveFault> {
        let active = running.wave.exec();
        targets.lanes = active
            & self
                .addressing
                .resolve(running.wave, further, &mut targets.addresses);
        let descriptor = self
            .addressing
            .descriptor(running.wave)
            .filter(|it| it.swizzles());
        let scratch = running
            .program
            .scratch
            .as_ref()
            .filter(|all| descriptor.is_some_and(|it| all.contains(&it.base())));
        let size = u64::from(running.program.wave_scratch);
        let start = scratch.map_or(0, |all| all.start + u64::from(running.wave.index) * size);
        for address in &mut targets.addresses {
            *address = address.wrapping_sub(start) & !(u64::from(bytes.min(4)) - 1);
        }
        targets.is_scratch = scratch.is_some();
        if targets.is_scratch {
            let end = |lane: usize| targets.addresses[lane].saturating_add(bytes.into());
            let furthest = lanes::members(active).map(end).max().unwrap_or(0);
            if furthest > size || targets.lanes != active {
                let lane = lanes::members(active)
                    .find(|&lane| end(lane) > size || targets.lanes >> lane & 1 == 0);
                return Err(fault_in(lane.unwrap_or(0) as u32, Fault::StackOverflow));
            }
            let words = running
                .wave
                .scratch
                .len()
                .max(furthest.div_ceil(4) as usize);
            running
                .wave
                .scratch
                .resize_with(words, || AtomicU32::new(POISON));
        } else if running.group.report.is_some() {
            let access = match self.semantics {
                Semantics::Load(..) => Access::Read,
                _ => Access::Write,
            };
            running.drop_stray_lanes(targets, access, bytes)?;
        }
        Ok(())
    }

    /// A formatted load or store. An element is in range as a whole or not at all.
    #[inline(never)]
    fn convert(
        &self,
        running: &mut RunningWave<'_, '_>,
        targets: &mut LaneAddresses,
    ) -> Result<(), WaveFault> {
        let Some(descriptor) = self.addressing.descriptor(running.wave) else {
            return Ok(());
        };
        let format = ElementFormat::new(self.format, descriptor);
        let (bytes, words) = (format.bytes().min(4), format.bytes().div_ceil(4) as usize);
        let data = &running.wave.rows[row(self.data)..][..self.data.words.into()];
        let packed: Lanes<[u32; 4]> = lanes::each(|lane| {
            format.pack(std::array::from_fn(|index| {
                data.get(index).map_or(0, |it| it.0[lane])
            }))
        });
        let mut whole = if words == 0 { 0 } else { u64::MAX };
        for index in 0..words {
            whole &=
                self.addressing
                    .resolve(running.wave, 4 * index as u32, &mut targets.addresses);
        }
        for index in 0..words {
            let word = |element: [u32; 4]| element[index];
            self.resolve(running, 4 * index as u32, bytes, targets)?;
            targets.lanes &= whole;
            match self.semantics {
                Semantics::Load(..) => running.load(targets, bytes, index)?,
                _ => running.store(targets, bytes, &packed.map(word))?,
            }
        }
        let results = &mut running.wave.results;
        for lane in 0..LANES {
            let values = format.unpack(results.each_ref().map(|it| it.0[lane]));
            for (result, value) in results.iter_mut().zip(values) {
                result.0[lane] = if whole >> lane & 1 != 0 { value } else { 0 };
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn update(
        &self,
        running: &mut RunningWave<'_, '_>,
        targets: &mut LaneAddresses,
        change: AtomicOp,
        words: u8,
    ) -> Result<(), WaveFault> {
        let bytes = 4 * u32::from(words);
        self.resolve(running, 0, bytes, targets)?;
        if let Some(lane) = lanes::members(targets.lanes)
            .find(|&lane| !targets.addresses[lane].is_multiple_of(bytes.into()))
        {
            return Err(fault_in(lane as u32, Fault::MisalignedAtomic));
        }
        running.check_races(targets, bytes, |_| WordUse::Atomic)?;
        let (program, first, has_second) =
            (running.program, row(self.data), self.data.words > words);
        let _alone = (words > 1).then(|| {
            program
                .wide_atomics
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        });
        let (wave, mut olds, mut news) = (&*running.wave, [0; LANES], [0; LANES]);
        visit(
            (program.memory, &wave.scratch),
            targets,
            Access::Write,
            bytes,
            |lane, there, _| {
                let a = wave.lane_value(first, words, lane);
                let b = if has_second {
                    wave.lane_value(first + usize::from(words), words, lane)
                } else {
                    0
                };
                let high = if words > 1 {
                    u64::from(there[1].load(SeqCst)) << 32
                } else {
                    0
                };
                let _ = there[0].fetch_update(SeqCst, SeqCst, |low| {
                    olds[lane] = high | u64::from(low);
                    news[lane] = change.apply(olds[lane], a, b, words);
                    Some(news[lane] as u32)
                });
                if words > 1 && news[lane] >> 32 != high >> 32 {
                    there[1].store((news[lane] >> 32) as u32, SeqCst);
                }
            },
        )?;
        for index in 0..usize::from(words) {
            let word =
                |values: &Lanes<u64>| lanes::each(|lane| (values[lane] >> (32 * index)) as u32);
            running.wave.results[index].0 = word(&olds);
            running.count_access(targets, Access::Read, 4);
            running.after_store(targets, 4, &word(&news));
            targets
                .addresses
                .iter_mut()
                .for_each(|address| *address = address.wrapping_add(4));
        }
        Ok(())
    }

    #[inline(never)]
    fn pass_to_local(
        &self,
        running: &mut RunningWave<'_, '_>,
        active: u64,
    ) -> Result<(), WaveFault> {
        let start = DIRECT_ADDRESS.get(running.wave.scalars.get(M0)) + self.addressing.offset;
        for lane in lanes::members(active) {
            let (address, word) = (start + 4 * lane as u32, running.wave.results[0].0[lane]);
            running
                .group
                .local
                .write(address, 4, word)
                .map_err(|fault| fault_in(lane as u32, fault))?;
            if running.traced_lane(1 << lane).is_some() {
                running.note_memory("local", address.into(), word);
            }
        }
        running.count(|profile| &mut profile.local, Access::Write, active, 4);
        Ok(())
    }
}
