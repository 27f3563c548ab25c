//! The recent writes that the chip does not interlock, and the wait states that an instruction needs
//! after them. td/isa/gcn/hazards.td describes each hazard.

use alloc::vec::Vec;

use super::Rules;
use super::dataflow::{MOST_FACTS, State};
use super::effects::{Effects, Registers};
use crate::isa::gcn::form::{Hazard, Unit};
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_hazards::*;
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, HARDWARE_FIRST_BIT, HARDWARE_ID, HARDWARE_LAST_BIT, Modifier, Special, ZERO_CODE,
};

impl Hazard {
    /// 0 where it does not apply.
    #[inline]
    fn wait_states_for(self, effects: &Effects) -> u8 {
        let encodings = match effects.rules {
            Rules::Required => self.required,
            Rules::Guarded => self.guarded,
        };
        self.wait_states * u8::from(encodings.contains(effects.instruction.encoding()))
    }
}

/// The first instruction of a hazard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    VectorWrite,
    ScalarWrite,
    Interpolation,
    WideStore,
    /// Its "register" is the number of a hardware register.
    Setreg,
    Vskip,
}

impl Cause {
    /// The hazards that it can start.
    fn hazards(self) -> &'static [Hazard] {
        match self {
            Self::VectorWrite => &[
                LANE_SELECT_HAZARD,
                DIV_FMAS_HAZARD,
                ZERO_FLAG_HAZARD,
                SCALAR_LOAD_HAZARD,
                VECTOR_MEMORY_HAZARD,
            ],
            Self::ScalarWrite => &[
                SCALAR_DESCRIPTOR_HAZARD,
                SCALAR_OFFSET_HAZARD,
                MESSAGE_HAZARD,
            ],
            Self::Interpolation => &[INTERPOLATION_HAZARD],
            Self::WideStore => &[WIDE_STORE_HAZARD],
            Self::Setreg => &[GETREG_HAZARD, SETREG_HAZARD, HARDWARE_REGISTER_HAZARD],
            Self::Vskip => &[VSKIP_HAZARD],
        }
    }
}

#[derive(Clone, Copy)]
struct Recent {
    cause: Cause,
    registers: Registers,
    /// The fewest wait states since, on any path, and how many end all its hazards.
    passed: u8,
    lasts: u8,
}

/// Wait states that are missing before an instruction.
pub(crate) struct Shortfall {
    pub missing: u8,
    pub needed: u8,
    pub cause: Cause,
    pub registers: Registers,
}

#[derive(Clone, Default)]
pub(crate) struct RecentWrites(Vec<Recent>);

const ANY: Registers = Registers {
    start: 0,
    end: u16::MAX,
};

impl RecentWrites {
    /// The state at the start of a function, and after a call. Every call follows scalar writes, and
    /// few instructions must wait for those, so the code generator lets them cross the jump.
    pub fn at_entry(rules: Rules) -> Self {
        let states = Cause::ScalarWrite.hazards().iter().map(|it| it.wait_states);
        let unseen = Recent {
            cause: Cause::ScalarWrite,
            registers: ANY,
            passed: 1,
            lasts: states.max().unwrap_or(0),
        };
        Self(Vec::from_iter((rules == Rules::Guarded).then_some(unseen)))
    }

    /// The hazard for which the instruction lacks the most wait states.
    #[inline]
    pub fn shortfall(&self, effects: &Effects) -> Option<Shortfall> {
        let mut worst: Option<Shortfall> = None;
        if self.0.is_empty() {
            return None;
        }
        exposures(effects, |hazard, cause, used| {
            let needed = hazard.wait_states_for(effects);
            for recent in self.0.iter().filter(|it| it.cause == cause) {
                let missing = needed.saturating_sub(recent.passed);
                if missing > worst.as_ref().map_or(0, |it| it.missing)
                    && let Some(registers) = recent.registers.shared(used)
                {
                    worst = Some(Shortfall {
                        missing,
                        needed,
                        cause,
                        registers,
                    });
                }
            }
        });
        worst
    }

    /// The wait states after which only what `at_entry` has is left.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn until_safe(&self) -> u8 {
        let others = self.0.iter().filter(|it| it.cause != Cause::ScalarWrite);
        others.map(|it| it.lasts - it.passed).max().unwrap_or(0)
    }

    #[inline]
    pub fn pass(&mut self, wait_states: u8) {
        self.0.retain_mut(|it| {
            it.passed += wait_states;
            it.passed < it.lasts
        });
    }

    /// Steps over an instruction.
    #[inline]
    pub fn issue(&mut self, effects: &Effects) {
        match effects.op() {
            Op::SNop => self.pass((effects.immediate() as u32 % MOST_NOP_STATES) as u8 + 1),
            Op::SSwappcB64 => return *self = Self::at_entry(effects.rules),
            _ => self.pass(1),
        }
        if effects.rules == Rules::Required {
            // For ACO, only the last write of a numbered SGPR counts.
            let is_replaced = |it: &Recent| {
                matches!(it.cause, Cause::VectorWrite | Cause::ScalarWrite)
                    && it.registers.start < FILE_SCALAR.first + FILE_SCALAR.count
                    && effects.writes.shared(it.registers).is_some()
            };
            self.0.retain(|it| !is_replaced(it));
        }
        causes(effects, |cause, registers| {
            let hazards = cause.hazards().iter();
            let lasts = hazards.map(|it| it.wait_states_for(effects)).max();
            if let Some(lasts @ 1..) = lasts {
                self.add(Recent {
                    cause,
                    registers,
                    passed: 0,
                    lasts,
                });
            }
        });
    }

    /// Returns whether that changed anything.
    fn add(&mut self, new: Recent) -> bool {
        let is_same = |it: &&mut Recent| (it.cause, it.registers) == (new.cause, new.registers);
        match self.0.iter_mut().find(is_same) {
            Some(old) if old.passed <= new.passed => return false,
            Some(old) => *old = new,
            None => self.0.push(new),
        }
        true
    }
}

fn hardware_register(effects: &Effects) -> Registers {
    Registers::one(HARDWARE_ID.get(effects.immediate()) as u16)
}

/// Calls `each` with what the instruction does that may start a hazard.
#[inline]
fn causes(effects: &Effects, mut each: impl FnMut(Cause, Registers)) {
    let (writes, mode) = (effects.writes.iter(), Registers::one(MODE_REGISTER as u16));
    match (effects.unit, effects.op()) {
        (_, Op::SSetregB32 | Op::SSetregImm32B32) => {
            each(Cause::Setreg, hardware_register(effects));
            let first = HARDWARE_FIRST_BIT.get(effects.immediate());
            let bits = first..=first + HARDWARE_LAST_BIT.get(effects.immediate());
            if hardware_register(effects) == mode && bits.contains(&VSKIP_BIT) {
                each(Cause::Vskip, mode);
            }
        }
        (_, Op::SSetvskip) => {
            each(Cause::Setreg, mode);
            each(Cause::Vskip, mode);
        }
        (Unit::ScalarAlu, _) => writes.for_each(|it| each(Cause::ScalarWrite, *it)),
        (Unit::VectorAlu, _) => {
            (writes.filter(|it| !it.is_vector())).for_each(|it| each(Cause::VectorWrite, *it));
        }
        (Unit::Interpolation, _) => writes.for_each(|it| each(Cause::Interpolation, *it)),
        (unit, _) if u32::from(effects.data.len()) > MOST_SAFE_STORE_WORDS => {
            let is_exposed = match unit {
                Unit::Buffer => effects.operand(3).start >= ZERO_CODE,
                Unit::Image => effects.has(Modifier::R128),
                _ => true,
            };
            if is_exposed {
                each(Cause::WideStore, effects.data);
            }
        }
        _ => {}
    }
}

/// Calls `each` with every hazard that the instruction may complete, and the registers through which.
#[inline]
fn exposures(effects: &Effects, mut each: impl FnMut(Hazard, Cause, Registers)) {
    use Cause::*;
    let m0 = Special::M0.into();
    match effects.unit {
        Unit::ScalarAlu => {
            let hazard = match effects.op() {
                Op::SGetregB32 => GETREG_HAZARD,
                Op::SSetregB32 | Op::SSetregImm32B32 => SETREG_HAZARD,
                Op::SSendmsg | Op::SSendmsghalt | Op::STtracedata => {
                    return each(MESSAGE_HAZARD, ScalarWrite, m0);
                }
                _ => return,
            };
            each(hazard, Setreg, hardware_register(effects));
            return each(HARDWARE_REGISTER_HAZARD, Setreg, ANY);
        }
        Unit::ScalarMemory => {
            for source in effects.reads.iter() {
                each(SCALAR_LOAD_HAZARD, VectorWrite, *source);
            }
            // A descriptor, and not an address.
            if effects.operand(1).len() > 2 {
                each(SCALAR_DESCRIPTOR_HAZARD, ScalarWrite, effects.operand(1));
                each(SCALAR_OFFSET_HAZARD, ScalarWrite, effects.operand(2));
            }
            return;
        }
        Unit::VectorAlu | Unit::Interpolation => vector_exposures(effects, &mut each),
        Unit::Buffer | Unit::Image | Unit::Flat => {
            for source in effects.reads.iter() {
                each(VECTOR_MEMORY_HAZARD, VectorWrite, *source);
            }
        }
        Unit::DataShare if effects.has(Modifier::Gds) => each(MESSAGE_HAZARD, ScalarWrite, m0),
        Unit::DataShare | Unit::Export => {}
    }
    each(VSKIP_HAZARD, Vskip, ANY);
}

#[inline]
fn vector_exposures(effects: &Effects, each: &mut impl FnMut(Hazard, Cause, Registers)) {
    use Cause::*;
    let op = effects.op();
    if matches!(op, Op::VReadlaneB32 | Op::VWritelaneB32) {
        each(LANE_SELECT_HAZARD, VectorWrite, effects.operand(2));
    }
    if matches!(op, Op::VReadlaneB32 | Op::VReadfirstlaneB32) {
        each(INTERPOLATION_HAZARD, Interpolation, effects.operand(1));
    }
    if matches!(op, Op::VDivFmasF32 | Op::VDivFmasF64) {
        each(DIV_FMAS_HAZARD, VectorWrite, Special::Vcc.into());
    }
    for (flag, mask) in [
        (Special::Vccz, Special::Vcc),
        (Special::Execz, Special::Exec),
    ] {
        if effects.reads.iter().any(|it| it.start == flag.data().code) {
            each(ZERO_FLAG_HAZARD, VectorWrite, mask.into());
        }
    }
    for result in effects.writes.iter() {
        each(WIDE_STORE_HAZARD, WideStore, *result);
    }
}

impl State for RecentWrites {
    fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for recent in &other.0 {
            has_changed |= self.add(*recent);
        }
        has_changed
    }

    fn forget_excess(&mut self) {
        self.0.truncate(MOST_FACTS);
    }
}
