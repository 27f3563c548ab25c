//! Branches, calls, barriers, `s_waitcnt`, and the scalar instructions that change the wave's mode.

use std::ops::ControlFlow::{Break, Continue};

use super::execute::{RunningWave, StepEnd};
use super::registers::{EXEC, M0, ScalarPlace, VCC};
use super::scoreboard::InFlight;
use super::step::Decoding;
use crate::engine::simulator::wave::WaveEnd;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::operand::Operand;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_hazards::{
    GETREG_HAZARD, MODE_REGISTER, MOST_NOP_STATES, SETREG_HAZARD, VCCZ_HAZARD,
};
use crate::isa::generated::gcn_names::{
    EXPORT_COUNT, HARDWARE_FIRST_BIT, HARDWARE_ID, HARDWARE_LAST_BIT, LGKM_COUNT, VM_COUNT,
};
use crate::isa::generated::gcn_state::{MODE_FORKS, MODE_SKIPS_VECTORS};
use crate::isa::table::BitRange;
use crate::runtime::Fault;

#[repr(u8)]
pub(super) enum FlowStep {
    /// Adds this many wait states beyond its own.
    Idle(u64),
    Wait {
        memory: u32,
        stores: u32,
        others: u32,
    },
    /// Taken if `(test == 0) == if_zero`.
    Branch {
        test: ScalarPlace,
        if_zero: bool,
        target: u64,
        /// Whether the test is of `vccz`, which a scalar load corrupts on this chip.
        reads_vccz: bool,
    },
    BranchOnScc {
        when: bool,
        target: u64,
    },
    /// Jumps to `target`, and writes the return address to `link`.
    Jump {
        target: ScalarPlace,
        link: ScalarPlace,
    },
    Barrier,
    End,
    Rare(RareControl),
}

pub(super) enum RareControl {
    Fork {
        lanes: ScalarPlace,
        target: ScalarPlace,
    },
    Join(ScalarPlace),
    GetMode(BitRange, ScalarPlace),
    SetMode(BitRange, ScalarPlace),
    SkipVectors {
        bits: ScalarPlace,
        which: ScalarPlace,
    },
    /// A move in which `m0` is added to the number of the result or else of the source.
    Move {
        result: ScalarPlace,
        source: ScalarPlace,
        indexes_result: bool,
    },
    Time(ScalarPlace),
    InvalidateScalarCache,
    /// It completes in order with vector memory accesses, so `vmcnt` counts it.
    InvalidateVectorCache,
    Trap,
}

impl FlowStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Result<Self, Fault> {
        use Op::*;
        let (mut number, mut target) = (0, 0);
        for operand in decoding.instruction.operands() {
            match operand {
                Operand::Immediate(it) => number = u64::from(it),
                Operand::Branch(words) => {
                    target = decoding.next.wrapping_add_signed(4 * i64::from(words))
                }
                _ => {}
            }
        }
        let (result, [a, b]) = (
            decoding.scalar_result(),
            [0, 1].map(|it| decoding.source(it)),
        );
        let mut branch = |test: ScalarPlace, if_zero| {
            decoding.also_reads.insert(test.registers());
            Self::Branch {
                test,
                if_zero,
                target,
                reads_vccz: matches!(decoding.op, SCbranchVccz | SCbranchVccnz)
                    && VCCZ_HAZARD.contains(decoding.program.encoding),
            }
        };
        Ok(match decoding.op {
            SBranch => branch(ScalarPlace::NOWHERE, true),
            SCbranchVccz => branch(VCC, true),
            SCbranchVccnz => branch(VCC, false),
            SCbranchExecz => branch(EXEC, true),
            SCbranchExecnz => branch(EXEC, false),
            SCbranchScc0 => Self::BranchOnScc {
                when: false,
                target,
            },
            SCbranchScc1 => Self::BranchOnScc { when: true, target },
            SGetpcB64 => Self::Jump {
                target: ScalarPlace::constant(decoding.next),
                link: result,
            },
            SSetpcB64 | SSwappcB64 => Self::Jump {
                target: a,
                link: result,
            },
            SBarrier => Self::Barrier,
            SEndpgm => Self::End,
            SWaitcnt => Self::Wait {
                memory: VM_COUNT.get(number),
                stores: EXPORT_COUNT.get(number),
                others: LGKM_COUNT.get(number),
            },
            SNop => Self::Idle(number % u64::from(MOST_NOP_STATES)),
            // These only affect timing, or test for a debugger, and there is none.
            SSleep
            | SSetprio
            | SIcacheInv
            | SIncperflevel
            | SDecperflevel
            | STtracedata
            | VNop
            | VClrexcp
            | DsNop
            | SCbranchCdbgsys
            | SCbranchCdbguser
            | SCbranchCdbgsysOrUser
            | SCbranchCdbgsysAndUser => Self::Idle(0),
            _ => Self::Rare(RareControl::decode(
                decoding,
                number,
                target,
                [result, a, b],
            )?),
        })
    }

    /// Whether the next instruction can be in the same basic block.
    pub fn falls_through(&self) -> bool {
        match self {
            Self::Idle(_) | Self::Wait { .. } | Self::BranchOnScc { .. } => true,
            Self::Branch { test, .. } => test.mask != 0,
            Self::Jump { .. } | Self::Barrier | Self::End | Self::Rare(_) => false,
        }
    }

    #[inline(always)]
    pub fn run(&self, running: &mut RunningWave<'_, '_>) -> StepEnd {
        let wave = &mut *running.wave;
        match *self {
            Self::Idle(cycles) => wave.scoreboard.clock += cycles,
            Self::Wait {
                memory,
                stores,
                others,
            } => wave.scoreboard.wait(memory, stores, others),
            Self::Branch {
                reads_vccz: true, ..
            } if let Some(why) = wave.scoreboard.doubt_of_vccz() => {
                return Err(running.fault(Fault::StaleRead(why.into())));
            }
            Self::Branch {
                test,
                if_zero,
                target,
                ..
            } if (wave.scalars.get(test) == 0) == if_zero => return running.jump(target),
            Self::BranchOnScc { when, target } if wave.scc == when => return running.jump(target),
            Self::Branch { .. } | Self::BranchOnScc { .. } => {}
            Self::Jump { target, link } => {
                let target = wave.scalars.get(target);
                wave.scalars.set(link, wave.next);
                return running.jump(target);
            }
            Self::Barrier => {
                wave.barriers = wave.barriers.saturating_add(1);
                let offset = running.program.offset_of(wave.at);
                return Ok(Break(Some(WaveEnd::Barrier(offset))));
            }
            Self::End => return Ok(Break(Some(WaveEnd::Finished))),
            Self::Rare(ref rare) => {
                rare.run(running).map_err(|fault| running.fault(fault))?;
                return running.jump(running.wave.next);
            }
        }
        Ok(Continue(()))
    }
}

impl RunningWave<'_, '_> {
    #[inline(always)]
    fn jump(&mut self, target: u64) -> StepEnd {
        self.wave.next = target & !3;
        Ok(Break(self.group.should_stop().then_some(WaveEnd::Stopped)))
    }

    /// An entry of the fork stack: a lane mask, and the address at which those lanes resume.
    fn fork_entry(&self, depth: u32) -> Result<[ScalarPlace; 2], Fault> {
        let entry = self.program.scalars(4 * u64::from(depth), 4)?;
        Ok([0, 2].map(|word| {
            ScalarPlace::of(Coded {
                code: entry.code + word,
                words: 2,
            })
        }))
    }

    fn set_mode_bits(&mut self, bits: BitRange, value: u32) {
        let mode = bits.set(self.wave.mode.into(), value & bits.max());
        self.wave.set_mode(mode.unwrap_or(0) as u32);
    }
}

impl RareControl {
    fn decode(
        decoding: &mut Decoding<'_>,
        number: u64,
        target: u64,
        [result, a, b]: [ScalarPlace; 3],
    ) -> Result<Self, Fault> {
        use Op::*;
        let mode_bits = || {
            if HARDWARE_ID.get(number) != MODE_REGISTER {
                return Err(decoding.not_simulated("with any hardware register but MODE"));
            }
            Ok(BitRange(
                HARDWARE_FIRST_BIT.get(number) as u8,
                HARDWARE_LAST_BIT.get(number) as u8 + 1,
            ))
        };
        Ok(match decoding.op {
            SCbranchGFork => Self::Fork {
                lanes: a,
                target: b,
            },
            SCbranchIFork => Self::Fork {
                lanes: a,
                target: ScalarPlace::constant(target),
            },
            SCbranchJoin => Self::Join(a),
            SGetregB32 => Self::GetMode(mode_bits()?, result),
            SSetregB32 | SSetregImm32B32 => Self::SetMode(mode_bits()?, b),
            SSetvskip => Self::SkipVectors { bits: a, which: b },
            SMovrelsB32 | SMovrelsB64 | SMovreldB32 | SMovreldB64 => {
                let indexes_result = matches!(decoding.op, SMovreldB32 | SMovreldB64);
                if indexes_result {
                    decoding.results.clear()
                } else {
                    decoding.sources.clear()
                }
                decoding.also_reads.insert(M0.registers());
                Self::Move {
                    result,
                    source: a,
                    indexes_result,
                }
            }
            SMemtime => Self::Time(result),
            SDcacheInv | SDcacheInvVol => Self::InvalidateScalarCache,
            BufferWbinvl1 | BufferWbinvl1Sc | BufferWbinvl1Vol => Self::InvalidateVectorCache,
            STrap => Self::Trap,
            _ => return Err(decoding.not_simulated("it has no semantics in the tables")),
        })
    }

    #[inline(never)]
    fn run(&self, running: &mut RunningWave<'_, '_>) -> Result<(), Fault> {
        let get = |place| running.wave.scalars.get(place);
        let depth = MODE_FORKS.get(running.wave.mode.into());
        match *self {
            Self::Fork { lanes, target } => {
                let taken = (get(EXEC) & get(lanes), get(target));
                let other = (get(EXEC) & !get(lanes), running.wave.next);
                // The side with fewer lanes goes first, which bounds the stack.
                let (first, second) = match (taken.0.count_ones(), other.0.count_ones()) {
                    (_, 0) => (taken, other),
                    (0, _) => (other, taken),
                    (taking, staying) if staying < taking => (other, taken),
                    _ => (taken, other),
                };
                if second.0 != 0 {
                    let [lanes, address] = running.fork_entry(depth)?;
                    running.wave.scalars.set(lanes, second.0);
                    running.wave.scalars.set(address, second.1);
                    running.set_mode_bits(MODE_FORKS, depth + 1);
                }
                running.wave.scalars.set(EXEC, first.0);
                running.wave.next = first.1;
            }
            Self::Join(saved) if get(saved) == u64::from(depth) => {}
            Self::Join(_) => {
                let unmatched = || Fault::InvalidCode("it joins where nothing has forked".into());
                let depth = depth.checked_sub(1).ok_or_else(unmatched)?;
                let [lanes, address] = running.fork_entry(depth)?.map(get);
                running.wave.scalars.set(EXEC, lanes);
                running.wave.next = address;
                running.set_mode_bits(MODE_FORKS, depth);
            }
            Self::GetMode(bits, result) => {
                let scoreboard = &running.wave.scoreboard;
                scoreboard.check_since(scoreboard.mode_set_at, GETREG_HAZARD, || "MODE".into())?;
                running
                    .wave
                    .scalars
                    .set(result, bits.get(running.wave.mode.into()).into());
            }
            Self::SetMode(bits, source) => {
                let scoreboard = &running.wave.scoreboard;
                scoreboard.check_since(scoreboard.mode_set_at, SETREG_HAZARD, || "MODE".into())?;
                running.set_mode_bits(bits, get(source) as u32);
                running.wave.scoreboard.mode_set_at = running.wave.scoreboard.clock;
            }
            Self::SkipVectors { bits, which } => {
                running.set_mode_bits(MODE_SKIPS_VECTORS, (get(bits) >> (get(which) % 32)) as u32);
                running.wave.scoreboard.mode_set_at = running.wave.scoreboard.clock;
            }
            Self::Move {
                result,
                source,
                indexes_result,
            } => {
                let base = if indexes_result { result } else { source }.registers();
                let chosen = running
                    .program
                    .scalars(u64::from(base.code) + get(M0), base.words)?;
                if base.words == 0 || chosen.code % u16::from(base.words) != 0 {
                    return Err(Fault::InvalidCode(
                        "its index leads to no register, or to an odd pair".into(),
                    ));
                }
                running
                    .wave
                    .scoreboard
                    .check_registers(chosen, indexes_result)?;
                if indexes_result {
                    running
                        .wave
                        .scalars
                        .set(ScalarPlace::of(chosen), get(source));
                    (chosen.code..)
                        .take(chosen.words.into())
                        .for_each(|code| running.note_register(code));
                } else {
                    running
                        .wave
                        .scalars
                        .set(result, get(ScalarPlace::of(chosen)));
                }
            }
            Self::Time(result) => {
                running
                    .wave
                    .scalars
                    .set(result, running.wave.scoreboard.clock);
                running.wave.scoreboard.start_scalar(result.registers());
            }
            Self::InvalidateScalarCache => running.group.written.start_group(),
            Self::InvalidateVectorCache => {
                running.wave.scoreboard.start_memory(&InFlight::default())
            }
            Self::Trap => return Err(Fault::Trap),
        }
        Ok(())
    }
}
