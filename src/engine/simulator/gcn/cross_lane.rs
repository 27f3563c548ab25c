//! Vector instructions that move a word between lanes or units, or that index registers by `m0`.

use super::execute::RunningWave;
use super::registers::{M0, NO_REGISTERS, ScalarPlace, row};
use super::scoreboard::InFlight;
use super::step::{DecodedOperand, Decoding};
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::isa::gcn::codes::Coded;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_hazards::LANE_SELECT_HAZARD;
use crate::isa::generated::gcn_names::Modifier;
use crate::runtime::Fault;

pub(super) enum CrossLaneStep {
    /// Without a lane select, it reads the first active lane.
    ReadLane {
        result: ScalarPlace,
        source: DecodedOperand,
        lane: Option<ScalarPlace>,
    },
    WriteLane {
        result: Coded,
        source: DecodedOperand,
        lane: ScalarPlace,
    },
    /// `m0` is added to the number of the result, the source or both.
    Move {
        result: Coded,
        source: DecodedOperand,
        indexes: [bool; 2],
    },
    Swizzle {
        result: Coded,
        source: Coded,
        pattern: usize,
    },
    /// Adds the number of active lanes, times `sign`, to a counter in local memory.
    Count {
        result: Coded,
        address: u32,
        sign: i32,
    },
}

impl CrossLaneStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Option<Self> {
        use Op::*;
        let (result, source) = (decoding.vector_result(), decoding.sources.first().copied());
        let (lane, offset) = (
            decoding.source(1),
            decoding.instruction.modifier(Modifier::Offset),
        );
        let mut moved = |indexes: [bool; 2]| {
            // The operand is only the base of the register that is accessed.
            decoding.results.retain(|_| !indexes[0]);
            decoding
                .sources
                .retain(|it| !(indexes[1] && it.is_vector()));
            Some(Self::Move {
                result,
                source: source?,
                indexes,
            })
        };
        Some(match decoding.op {
            VMovreldB32 => moved([true, false])?,
            VMovrelsB32 => moved([false, true])?,
            VMovrelsdB32 => moved([true, true])?,
            VReadlaneB32 => Self::ReadLane {
                result: decoding.scalar_result(),
                source: source?,
                lane: Some(lane),
            },
            VReadfirstlaneB32 => Self::ReadLane {
                result: decoding.scalar_result(),
                source: source?,
                lane: None,
            },
            VWritelaneB32 => Self::WriteLane {
                result,
                source: source?,
                lane,
            },
            DsSwizzleB32 => Self::Swizzle {
                result,
                source: source?.registers,
                pattern: offset as usize,
            },
            DsAppend => Self::Count {
                result,
                address: offset,
                sign: 1,
            },
            DsConsume => Self::Count {
                result,
                address: offset,
                sign: -1,
            },
            _ => return None,
        })
    }

    pub fn ignores_exec(&self) -> bool {
        matches!(self, Self::ReadLane { .. } | Self::WriteLane { .. })
    }

    #[inline(never)]
    pub fn run(&self, running: &mut RunningWave<'_, '_>) -> Result<(), Fault> {
        let active = running.wave.exec();
        match *self {
            Self::ReadLane {
                result,
                source,
                lane,
            } => {
                let first = Ok(active.trailing_zeros() as usize % LANES);
                let lane = lane.map_or(first, |place| running.lane_select(place))?;
                running
                    .wave
                    .scalars
                    .set(result, running.word_in(&source, lane).into());
                running.wave.scoreboard.vector_writes(result.code, false);
            }
            Self::WriteLane {
                result,
                source,
                lane,
            } => {
                let lane = running.lane_select(lane)?;
                running.wave.rows[row(result)].0[lane] = running.word_in(&source, lane);
            }
            // With no active lane, the index may be garbage.
            Self::Move { .. } if active == 0 => {}
            Self::Move {
                mut result,
                mut source,
                indexes,
            } => {
                if indexes[0] {
                    result = running.indexed(result, true)?;
                }
                if indexes[1] && source.is_vector() {
                    source.registers = running.indexed(source.registers, false)?;
                }
                running.keep(result, lanes::each(|lane| running.word_in(&source, lane)));
                if indexes[0] {
                    running.note_register(result.code);
                }
            }
            Self::Swizzle {
                result,
                source,
                pattern,
            } => {
                let words = &running.wave.rows[row(source)].0;
                let from = |lane| Some(swizzled(lane, pattern)).filter(|it| active >> it & 1 != 0);
                running.keep(
                    result,
                    lanes::each(|lane| from(lane).map_or(0, |it| words[it])),
                );
                running
                    .wave
                    .scoreboard
                    .start_local(&InFlight::new(result, NO_REGISTERS));
            }
            Self::Count {
                result,
                address,
                sign,
            } => {
                // LLVM puts the counter's address in `m0`.
                let address = address.wrapping_add(running.wave.scalars.get(M0) as u32 & 0xffff);
                let step = sign * active.count_ones() as i32;
                let old = running
                    .group
                    .local
                    .update(address, |count| count.wrapping_add_signed(step))?;
                running.keep(result, [old; LANES]);
                running
                    .wave
                    .scoreboard
                    .start_local(&InFlight::new(result, NO_REGISTERS));
            }
        }
        Ok(())
    }
}

impl RunningWave<'_, '_> {
    fn lane_select(&self, place: ScalarPlace) -> Result<usize, Fault> {
        self.wave
            .scoreboard
            .check_wait_states(place.registers(), LANE_SELECT_HAZARD)?;
        Ok(self.wave.scalars.get(place) as usize % LANES)
    }

    fn word_in(&self, source: &DecodedOperand, lane: usize) -> u32 {
        if source.is_vector() {
            self.wave.rows[row(source.registers)].0[lane]
        } else {
            self.wave.scalars.get(source.place()) as u32
        }
    }

    /// Compilers rely on a negative index reaching the registers below the base.
    fn indexed(&self, base: Coded, is_written: bool) -> Result<Coded, Fault> {
        let number = (row(base) as u32).wrapping_add(self.wave.scalars.get(M0) as u32);
        let chosen = self.program.vectors(number.into(), 1)?;
        self.wave.scoreboard.check_registers(chosen, is_written)?;
        Ok(chosen)
    }

    fn keep(&mut self, result: Coded, words: Lanes) {
        self.wave.results[0].0 = words;
        self.wave
            .keep_results(self.program.host, Coded { words: 1, ..result });
    }
}

/// The lane from which `lane` reads: by a table within four lanes, or by three masks within 32.
fn swizzled(lane: usize, pattern: usize) -> usize {
    if pattern >> 15 != 0 {
        lane & !3 | pattern >> (2 * (lane & 3)) & 3
    } else {
        lane & 32 | ((lane & pattern | pattern >> 5) ^ pattern >> 10) & 31
    }
}
