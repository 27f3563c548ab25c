//! Loads, stores and atomics on the local data share (LDS), which is OpenCL's local memory.

use super::execute::RunningWave;
use super::registers::{CodeSet, M0, NO_REGISTERS, row};
use super::scoreboard::InFlight;
use super::step::{DecodedOperand, Decoding};
use crate::engine::simulator::lanes;
use crate::engine::simulator::local::LocalShape;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{POISON, WaveFault};
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::semantics::{AccessWidth, AtomicOp, Semantics};
use crate::isa::generated::gcn_names::Modifier;
use crate::isa::generated::gcn_state::CHECKS_LOCAL_BASE;
use crate::runtime::{Access, Fault};

pub(super) struct LdsStep {
    work: LdsOp,
    /// The words in an element, and the bytes accessed for each word.
    words: u8,
    bytes: u32,
    address: Coded,
    /// The offset of the first element and, if there is one, of the second.
    offsets: [Option<u32>; 2],
    data: [Coded; 2],
    result: Coded,
    in_flight: InFlight,
    /// Whether the result is loaded into the register of the address.
    replaces_address: bool,
    checks_base: bool,
}

#[derive(Clone, Copy)]
enum LdsOp {
    Load(AccessWidth),
    Store,
    Atomic(AtomicOp),
    /// With the offset field, which locates the operand relative to the value.
    AtomicInPlace(AtomicOp, u32),
}

impl LdsStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Option<Self> {
        let registers = |index| {
            decoding
                .sources
                .get(index)
                .map_or(NO_REGISTERS, |it: &DecodedOperand| it.registers)
        };
        let (result, mut data) = (decoding.vector_result(), [registers(1), registers(2)]);
        let offset = |modifier| decoding.instruction.modifier(modifier);
        let one = [Some(offset(Modifier::Offset)), None];
        let two = |stride: u8, words: u8| {
            [Modifier::Offset0, Modifier::Offset1]
                .map(|it| Some(offset(it) * 4 * u32::from(stride) * u32::from(words)))
        };
        let (loaded, stored) = (result.words, data[0].words);
        let (work, words, bytes, offsets) = match decoding.op.semantics() {
            Semantics::Load(_, width) => (LdsOp::Load(width), loaded, width.bytes(), one),
            Semantics::Store(_, width) => (LdsOp::Store, stored, width.bytes(), one),
            Semantics::Atomic(_, change, words) => {
                // Here the value to compare with comes first.
                if matches!(change, AtomicOp::CompareSwap | AtomicOp::FloatCompareSwap) {
                    data.reverse();
                }
                (LdsOp::Atomic(change), words, 4, one)
            }
            Semantics::AtomicInPlace(change, words) => (
                LdsOp::AtomicInPlace(change, offset(Modifier::Offset)),
                words,
                4,
                [Some(0), None],
            ),
            Semantics::LoadTwo(stride) => (
                LdsOp::Load(AccessWidth::Words),
                loaded / 2,
                4,
                two(stride, loaded / 2),
            ),
            Semantics::StoreTwo(stride) => (LdsOp::Store, stored, 4, two(stride, stored)),
            Semantics::SwapTwo(stride) => (
                LdsOp::Atomic(AtomicOp::Swap),
                stored,
                4,
                two(stride, stored),
            ),
            _ => return None,
        };
        let (address, checks_base) = (
            registers(0),
            CHECKS_LOCAL_BASE.contains(decoding.program.encoding),
        );
        decoding.also_reads.insert(M0.registers());
        Some(Self {
            work,
            words,
            bytes,
            address,
            offsets,
            data,
            result,
            in_flight: InFlight::new(result, NO_REGISTERS),
            replaces_address: (address.code.checked_sub(result.code))
                .is_some_and(|it| it < result.words.into()),
            checks_base,
        })
    }

    pub fn read_registers(&self) -> CodeSet {
        let mut set = CodeSet::of(self.address);
        self.data.iter().for_each(|data| set.insert(*data));
        set
    }

    #[inline(never)]
    pub fn run(&self, running: &mut RunningWave<'_, '_>) -> Result<(), WaveFault> {
        let (active, limit) = (running.wave.exec(), running.wave.scalars.get(M0) as u32);
        if limit == POISON && active != 0 {
            return Err(running.fault(Fault::InvalidCode(
                "it uses local memory before `m0` has been set to its limit".into(),
            )));
        }
        running.program.host.run(
            #[inline(always)]
            move |host| {
                if self.run_wave(host, running, limit).is_none() {
                    self.run_lanes(running, limit)?;
                    running.wave.keep_results(host, self.result);
                }
                running.wave.scoreboard.start_local(&self.in_flight);
                Ok(())
            },
        )
    }

    /// The fast path, for a load or a store. If it declines the second element, the general path does
    /// the first again, which changes nothing.
    #[inline(always)]
    fn run_wave(
        &self,
        host: HostVectors,
        running: &mut RunningWave<'_, '_>,
        limit: u32,
    ) -> Option<()> {
        if running.group.is_observed() || !matches!(self.work, LdsOp::Load(_) | LdsOp::Store) {
            return None;
        }
        let (wave, local) = (&mut *running.wave, &mut running.group.local);
        let (active, words) = (wave.exec(), usize::from(self.words));
        let shape = LocalShape {
            bytes: self.bytes,
            words: self.words.into(),
            is_signed: matches!(self.work, LdsOp::Load(width) if width.is_signed()),
        };
        // A negative base is kept out of range, if the chip refuses it.
        let sign = u32::from(self.checks_base) << 31;
        for (element, &offset) in self.offsets.iter().enumerate() {
            let Some(offset) = offset else { break };
            let bases = &wave.rows[row(self.address)].0;
            let addresses =
                lanes::each(|lane| bases[lane].wrapping_add(offset) | bases[lane] & sign);
            let at = (active, &addresses);
            if let LdsOp::Store = self.work {
                let data = &wave.rows[row(self.data[element])..][..words];
                local.write_wave(host, at, shape, limit, data)?;
                continue;
            }
            let results = match self.replaces_address {
                true => &mut wave.results[..],
                false => &mut wave.rows[row(self.result)..],
            };
            local.read_wave(
                host,
                at,
                shape,
                limit,
                &mut results[element * words..][..words],
            )?;
        }
        if self.replaces_address {
            wave.keep_results(host, self.result);
        }
        Some(())
    }

    /// The general path, which also finds the first faulting lane.
    #[inline(never)]
    fn run_lanes(&self, running: &mut RunningWave<'_, '_>, limit: u32) -> Result<(), WaveFault> {
        let active = running.wave.exec();
        for (element, offset) in self.offsets.into_iter().flatten().enumerate() {
            for lane in lanes::members(active) {
                if let Err(fault) = self.run_lane(running, lane, element, offset, limit) {
                    running.tolerate(lane, fault)?;
                    self.rerun_lane(running, lane, element, offset, limit);
                }
            }
            let mut count =
                |access| running.count(|profile| &mut profile.local, access, active, self.size());
            if !matches!(self.work, LdsOp::Store) {
                count(Access::Read);
            }
            if self.access() == Access::Write {
                count(Access::Write);
            }
        }
        Ok(())
    }

    /// After a tolerated fault, an access that races takes place, and one that is out of bounds gives 0.
    #[cold]
    fn rerun_lane(
        &self,
        running: &mut RunningWave<'_, '_>,
        lane: usize,
        element: usize,
        offset: u32,
        limit: u32,
    ) {
        let words = usize::from(self.words);
        for result in running
            .wave
            .results
            .iter_mut()
            .skip(element * words)
            .take(words)
        {
            result.0[lane] = 0;
        }
        let detected = running.group.local.detect_races(false);
        let _ = self.run_lane(running, lane, element, offset, limit);
        running.group.local.detect_races(detected);
    }

    fn size(&self) -> u32 {
        self.bytes * u32::from(self.words)
    }

    fn access(&self) -> Access {
        if matches!(self.work, LdsOp::Load(_)) {
            Access::Read
        } else {
            Access::Write
        }
    }

    /// The chip rounds an address down to the element's size, and `m0` limits it.
    #[inline(always)]
    fn checked(&self, address: u32, limit: u32) -> Result<u32, Fault> {
        let address = address & !(self.size().next_power_of_two() - 1);
        if address
            .checked_add(self.size())
            .is_none_or(|end| end > limit)
        {
            return Err(self.outside(address, limit));
        }
        Ok(address)
    }

    #[cold]
    fn outside(&self, address: u32, limit: u32) -> Fault {
        let (bytes, offset) = (self.size().into(), (address as i32).into());
        let object = "the part of local memory that `m0` allows".into();
        Fault::OutOfBounds {
            access: self.access(),
            bytes,
            offset,
            object,
            size: limit.into(),
        }
    }

    #[inline(always)]
    fn run_lane(
        &self,
        running: &mut RunningWave<'_, '_>,
        lane: usize,
        element: usize,
        offset: u32,
        limit: u32,
    ) -> Result<(), Fault> {
        let base = running.wave.rows[row(self.address)].0[lane];
        if self.checks_base && (base as i32) < 0 && (base.wrapping_add(offset) as i32) >= 0 {
            return Err(Fault::InvalidCode(
                "its base address is negative, which this chip refuses before it adds the offset"
                    .into(),
            ));
        }
        let (words, first_result) = (usize::from(self.words), element * usize::from(self.words));
        let data = |index: usize| {
            let registers = self.data[index];
            running
                .wave
                .lane_value(row(registers), registers.words, lane)
        };
        let (change, address, a, b) = match self.work {
            LdsOp::Load(width) => {
                let address = self.checked(base.wrapping_add(offset), limit)?;
                for (index, result) in (0..).zip(&mut running.wave.results[first_result..][..words])
                {
                    result.0[lane] =
                        width.extend(running.group.local.read(address + 4 * index, self.bytes)?);
                }
                return Ok(());
            }
            LdsOp::Store => {
                let address = self.checked(base.wrapping_add(offset), limit)?;
                for (index, address) in (address..).step_by(4).take(words).enumerate() {
                    let word = running.wave.rows[row(self.data[element]) + index].0[lane];
                    running.group.local.write(address, self.bytes, word)?;
                    if running.traced_lane(1 << lane).is_some() {
                        running.note_memory(
                            "local",
                            address.into(),
                            word & u32::MAX >> (32 - 8 * self.bytes),
                        );
                    }
                }
                return Ok(());
            }
            LdsOp::Atomic(change) => (
                change,
                self.checked(base.wrapping_add(offset), limit)?,
                data(element),
                data(1),
            ),
            LdsOp::AtomicInPlace(change, field) => {
                // The distance counts words, and lies in the offset or in the address's high bits.
                let (address, distance) = match field >> 15 {
                    0 => (base, (field as i32) << 17 >> 17),
                    _ => (base & 0x1ffff, base as i32 >> 17),
                };
                let from = self.checked(address.wrapping_add_signed(4 * distance), limit)?;
                let high = if words > 1 {
                    running.group.local.read(from + 4, 4)?
                } else {
                    0
                };
                let operand = u64::from(high) << 32 | u64::from(running.group.local.read(from, 4)?);
                (change, self.checked(address, limit)?, operand, 0)
            }
        };
        let local = &mut running.group.local;
        let high = if words > 1 {
            local.update(address + 4, |word| word)?
        } else {
            0
        };
        let mut new = 0;
        let low = local.update(address, |low| {
            new = change.apply(u64::from(high) << 32 | u64::from(low), a, b, self.words);
            new as u32
        })?;
        if words > 1 {
            local.update(address + 4, |_| (new >> 32) as u32)?;
        }
        for (index, old) in [low, high].into_iter().take(words).enumerate() {
            running.wave.results[first_result + index].0[lane] = old;
            if running.traced_lane(1 << lane).is_some() {
                running.note_memory(
                    "local",
                    u64::from(address) + 4 * index as u64,
                    (new >> (32 * index)) as u32,
                );
            }
        }
        Ok(())
    }
}
