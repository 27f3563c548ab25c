//! Branches, calls, barriers, waits, and the scalar instructions that change the wave's mode.

use super::execute::{StepEnd, WaveTurn};
use super::registers::{EXEC, M0, NO_REGISTERS, ScalarPlace, VCC};
use super::step::Decoding;
use crate::engine::simulator::wave::WaveEnd;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::operand::Operand;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_names::{
    EXPORT_COUNT, HARDWARE_FIRST_BIT, HARDWARE_ID, HARDWARE_LAST_BIT, LGKM_COUNT, VM_COUNT,
};
use crate::isa::generated::gcn_state::{
    GAP_AFTER_SETREG, MODE_FORKS, MODE_REGISTER, MODE_SKIPS_VECTORS, VCCZ_HAZARD,
};
use crate::isa::table::BitRange;
use crate::runtime::Fault;

#[repr(u8)]
pub(super) enum FlowStep {
    /// With the cycles that it idles besides its own.
    Idle(u64),
    Wait {
        memory: u32,
        stores: u32,
        others: u32,
    },
    /// Taken if whether `test` is 0 is as said.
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
    /// Goes to `target`, and leaves the next address in `link`.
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
    ForgetScalarCache,
    /// It ends with the vector unit's accesses, so `vmcnt` counts it.
    ForgetVectorCache,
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
            SNop => Self::Idle(number % 8),
            // These change only timing, or test for a debugger, of which there is none.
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

    /// Whether the next instruction may follow it in the same turn and the same mode.
    pub fn may_go_on(&self) -> bool {
        match self {
            Self::Idle(_) | Self::Wait { .. } | Self::BranchOnScc { .. } => true,
            Self::Branch { test, .. } => test.mask != 0,
            Self::Jump { .. } | Self::Barrier | Self::End | Self::Rare(_) => false,
        }
    }

    #[inline(always)]
    pub fn run(&self, turn: &mut WaveTurn<'_, '_>) -> StepEnd {
        let wave = &mut *turn.wave;
        match *self {
            Self::Idle(cycles) => wave.waits.clock += cycles,
            Self::Wait {
                memory,
                stores,
                others,
            } => wave.waits.wait(memory, stores, others),
            Self::Branch {
                reads_vccz: true, ..
            } if wave.waits.has_scalar_load() => {
                let why = "`vccz` is tested while a scalar load may still change it";
                return Err(turn.fault(Fault::StaleRead(why.into())));
            }
            Self::Branch {
                test,
                if_zero,
                target,
                ..
            } if (wave.scalars.get(test) == 0) == if_zero => return turn.jump(target),
            Self::BranchOnScc { when, target } if wave.scc == when => return turn.jump(target),
            Self::Branch { .. } | Self::BranchOnScc { .. } => {}
            Self::Jump { target, link } => {
                let target = wave.scalars.get(target);
                wave.scalars.set(link, wave.next);
                return turn.jump(target);
            }
            Self::Barrier => {
                wave.barriers = wave.barriers.saturating_add(1);
                return Ok(Some(WaveEnd::Barrier(turn.program.offset_of(wave.at))));
            }
            Self::End => return Ok(Some(WaveEnd::Finished)),
            Self::Rare(ref rare) => {
                rare.run(turn).map_err(|fault| turn.fault(fault))?;
                return turn.jump(turn.wave.next);
            }
        }
        Ok(None)
    }
}

impl WaveTurn<'_, '_> {
    #[inline(always)]
    fn jump(&mut self, target: u64) -> StepEnd {
        self.wave.next = target & !3;
        Ok(self.group.should_stop().then_some(WaveEnd::Stopped))
    }

    /// An entry of the stack of forks: lanes, and where they are to go on.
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
            SDcacheInv | SDcacheInvVol => Self::ForgetScalarCache,
            BufferWbinvl1 | BufferWbinvl1Sc | BufferWbinvl1Vol => Self::ForgetVectorCache,
            STrap => Self::Trap,
            _ => return Err(decoding.not_simulated("it has no meaning in the tables")),
        })
    }

    #[inline(never)]
    fn run(&self, turn: &mut WaveTurn<'_, '_>) -> Result<(), Fault> {
        let get = |place| turn.wave.scalars.get(place);
        let depth = MODE_FORKS.get(turn.wave.mode.into());
        match *self {
            Self::Fork { lanes, target } => {
                let taken = (get(EXEC) & get(lanes), get(target));
                let other = (get(EXEC) & !get(lanes), turn.wave.next);
                // The side with fewer lanes goes first, which bounds the stack.
                let (first, second) = match (taken.0.count_ones(), other.0.count_ones()) {
                    (_, 0) => (taken, other),
                    (0, _) => (other, taken),
                    (taking, staying) if staying < taking => (other, taken),
                    _ => (taken, other),
                };
                if second.0 != 0 {
                    let [lanes, address] = turn.fork_entry(depth)?;
                    turn.wave.scalars.set(lanes, second.0);
                    turn.wave.scalars.set(address, second.1);
                    turn.set_mode_bits(MODE_FORKS, depth + 1);
                }
                turn.wave.scalars.set(EXEC, first.0);
                turn.wave.next = first.1;
            }
            Self::Join(saved) if get(saved) == u64::from(depth) => {}
            Self::Join(_) => {
                let unmatched = || Fault::InvalidCode("it joins where nothing has forked".into());
                let depth = depth.checked_sub(1).ok_or_else(unmatched)?;
                let [lanes, address] = turn.fork_entry(depth)?.map(get);
                turn.wave.scalars.set(EXEC, lanes);
                turn.wave.next = address;
                turn.set_mode_bits(MODE_FORKS, depth);
            }
            Self::GetMode(bits, result) => {
                let waits = &turn.wave.waits;
                waits.check_since(waits.mode_set_at, GAP_AFTER_SETREG, || "MODE".into())?;
                turn.wave
                    .scalars
                    .set(result, bits.get(turn.wave.mode.into()).into());
            }
            Self::SetMode(bits, source) => {
                turn.set_mode_bits(bits, get(source) as u32);
                turn.wave.waits.mode_set_at = turn.wave.waits.clock;
            }
            Self::SkipVectors { bits, which } => {
                turn.set_mode_bits(MODE_SKIPS_VECTORS, (get(bits) >> (get(which) % 32)) as u32);
                turn.wave.waits.mode_set_at = turn.wave.waits.clock;
            }
            Self::Move {
                result,
                source,
                indexes_result,
            } => {
                let base = if indexes_result { result } else { source }.registers();
                let chosen = turn
                    .program
                    .scalars(u64::from(base.code) + get(M0), base.words)?;
                if base.words == 0 || chosen.code % u16::from(base.words) != 0 {
                    return Err(Fault::InvalidCode(
                        "its index leads to no register, or to an odd pair".into(),
                    ));
                }
                turn.wave.waits.check_registers(chosen, indexes_result)?;
                if indexes_result {
                    turn.wave.scalars.set(ScalarPlace::of(chosen), get(source));
                    (chosen.code..)
                        .take(chosen.words.into())
                        .for_each(|code| turn.note_register(code));
                } else {
                    turn.wave.scalars.set(result, get(ScalarPlace::of(chosen)));
                }
            }
            Self::Time(result) => {
                turn.wave.scalars.set(result, turn.wave.waits.clock);
                turn.wave.waits.start_scalar(result.registers());
            }
            Self::ForgetScalarCache => turn.group.written.start_group(),
            Self::ForgetVectorCache => turn.wave.waits.start_memory(NO_REGISTERS, NO_REGISTERS),
            Self::Trap => return Err(Fault::Trap),
        }
        Ok(())
    }
}
