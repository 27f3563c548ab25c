//! The memory accesses that may be in flight, and the `s_waitcnt` that an instruction needs for them,
//! by the counting rules of section 4.4 of the Southern Islands manual.

use alloc::vec::Vec;

use super::Rules;
use super::dataflow::{MOST_FACTS, State};
use super::effects::{Effects, Registers};
use crate::description::device::Encoding;
use crate::isa::gcn::form::Unit;
use crate::isa::gcn::{Instruction, Operand};
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_hazards::{LATE_STORE_DATA, VCCZ_HAZARD};
use crate::isa::generated::gcn_names::{EXPORT_COUNT, LGKM_COUNT, Modifier, Special, VM_COUNT};
use crate::isa::table::BitRange;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counter {
    Vm,
    Export,
    Lgkm,
}

impl Counter {
    const ALL: [Self; 3] = [Self::Vm, Self::Export, Self::Lgkm];

    const fn field(self) -> BitRange {
        [VM_COUNT, EXPORT_COUNT, LGKM_COUNT][self as usize]
    }

    /// The value that waits for nothing.
    const fn most(self) -> u8 {
        self.field().max() as u8
    }
}

/// The operand of an `s_waitcnt`: how many accesses each counter may still have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wait([u8; 3]);

impl Wait {
    pub const NONE: Self = Self([
        Counter::Vm.most(),
        Counter::Export.most(),
        Counter::Lgkm.most(),
    ]);
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub const ALL: Self = Self([0; 3]);

    pub fn decode(operand: u64) -> Self {
        Self(Counter::ALL.map(|it| it.field().get(operand) as u8))
    }

    pub fn instruction(self, encoding: Encoding) -> Instruction {
        let fields = Counter::ALL.map(|it| u16::from(self.0[it as usize]) << it.field().0);
        let operand = Operand::Immediate(fields.iter().sum());
        Instruction::of_op(encoding, Op::SWaitcnt, &[operand], &[]).expect("each generation has it")
    }

    pub fn on(counter: Counter, count: u8) -> Self {
        let mut wait = Self::NONE;
        wait.0[counter as usize] = count;
        wait
    }

    /// The wait that does the work of both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self([0, 1, 2].map(|it| self.0[it].min(other.0[it])))
    }
}

/// A kind of event that a counter counts. Different kinds end in any order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Memory,
    Local,
    GlobalShare,
    ScalarLoad,
    // An access has read its registers.
    StoreData,
    ExportData,
    GlobalShareData,
    /// One whose order is in doubt.
    Unordered(Counter),
}

impl Event {
    fn counter(self) -> Counter {
        match self {
            Self::Memory => Counter::Vm,
            Self::Local | Self::GlobalShare | Self::ScalarLoad => Counter::Lgkm,
            Self::StoreData | Self::ExportData | Self::GlobalShareData => Counter::Export,
            Self::Unordered(counter) => counter,
        }
    }

    fn is_ordered(self) -> bool {
        !matches!(self, Self::ScalarLoad | Self::Unordered(_))
    }

    /// The event at which an instruction's result arrives, if it is an access. A flat access is in
    /// order only if it reaches global memory. LLVM keeps samples apart from other loads, and does not
    /// count on an invalidation.
    fn of(effects: &Effects) -> Option<Self> {
        Some(match effects.unit {
            Unit::ScalarAlu | Unit::VectorAlu | Unit::Interpolation | Unit::Export => return None,
            Unit::ScalarMemory => Self::ScalarLoad,
            Unit::DataShare if effects.op() == Op::DsNop => return None,
            Unit::DataShare if effects.has(Modifier::Gds) => Self::GlobalShare,
            Unit::DataShare => Self::Local,
            Unit::Buffer if !effects.reads.is_empty() => Self::Memory,
            _ if effects.rules == Rules::Required => Self::Memory,
            _ => Self::Unordered(Counter::Vm),
        })
    }
}

/// Registers that an access has yet to write or, if `expcnt` counts it, to read.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pending {
    registers: Registers,
    event: Event,
    /// The fewest events of its kind that have followed it on any path. A wait for that many ends it.
    later: u8,
    /// The same for vector memory accesses. A store that has ended has read its data.
    later_memory: u8,
}

/// A register that an instruction may not use yet.
pub(crate) struct Conflict {
    pub registers: Registers,
    /// Whether an access has yet to read it, and not to write it.
    pub is_source: bool,
}

#[derive(Clone, Default)]
pub(crate) struct InFlight {
    pending: Vec<Pending>,
    /// For each counter, whether it may be above 0.
    is_counting: [bool; 3],
    has_scalar_load: bool,
    is_vccz_stale: bool,
}

impl InFlight {
    /// The state at the start of a function, and after a call.
    pub fn at_entry(rules: Rules) -> Self {
        Self {
            is_vccz_stale: rules == Rules::Guarded,
            ..Self::default()
        }
    }

    /// The loosest wait that the instruction's registers need before it, and the first of them.
    #[inline]
    pub fn needed(&self, effects: &Effects) -> Option<(Wait, Conflict)> {
        let mut found = None;
        for pending in &self.pending {
            let counter = pending.event.counter();
            let is_source = counter == Counter::Export;
            let read = Self::read(effects, pending.registers).filter(|_| !is_source);
            // Results of one kind arrive in order.
            let overtakes =
                || !pending.event.is_ordered() || Event::of(effects) != Some(pending.event);
            let written = || (effects.writes.shared(pending.registers)).filter(|_| overtakes());
            if let Some(registers) = read.or_else(written) {
                let conflict = Conflict {
                    registers,
                    is_source,
                };
                let (wait, _) = found.get_or_insert((Wait::NONE, conflict));
                *wait = wait.and(Wait::on(counter, pending.later));
            }
        }
        found
    }

    /// `src_lds_direct` stands for all of local memory here.
    #[inline]
    fn read(effects: &Effects, registers: Registers) -> Option<Registers> {
        let local = || registers.shared(Special::LdsDirect.into());
        let is_local = matches!(effects.unit, Unit::DataShare | Unit::Flat);
        (effects.reads.shared(registers)).or_else(|| is_local.then(local)?)
    }

    /// Whether the instruction reads `vccz` when that may differ from `vcc`.
    #[inline]
    pub fn reads_stale_vccz(&self, effects: &Effects) -> bool {
        let is_operand = || effects.reads.shared(Special::Vccz.into()).is_some();
        (self.is_vccz_stale || self.has_scalar_load)
            && (matches!(effects.op(), Op::SCbranchVccz | Op::SCbranchVccnz)
                || effects.rules == Rules::Guarded && is_operand())
            && VCCZ_HAZARD.contains(effects.instruction.encoding())
    }

    /// The wait after which a write of `vcc` repairs `vccz`.
    pub fn needed_for_vccz(&self) -> Wait {
        match self.has_scalar_load {
            true => Wait::on(Counter::Lgkm, 0),
            false => Wait::NONE,
        }
    }

    /// Does what `s_mov_b64 vcc, vcc` does, after that wait.
    pub fn repair_vccz(&mut self) {
        self.is_vccz_stale = false;
    }

    /// `wait` without the counters that are 0 already.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn loosen(&self, wait: Wait) -> Wait {
        Wait([0, 1, 2].map(|it| if self.is_counting[it] { wait } else { Wait::NONE }.0[it]))
    }

    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn has_pending_registers(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Does what `s_waitcnt` does.
    pub fn wait(&mut self, Wait(counts): Wait) {
        self.pending.retain(|it| {
            let has_ended =
                it.event == Event::StoreData && it.later_memory >= counts[Counter::Vm as usize];
            it.later < counts[it.event.counter() as usize] && !has_ended
        });
        for (is_counting, count) in self.is_counting.iter_mut().zip(counts) {
            *is_counting &= count != 0;
        }
        self.has_scalar_load &= counts[Counter::Lgkm as usize] != 0;
    }

    /// Steps over an instruction.
    #[inline]
    pub fn issue(&mut self, effects: &Effects) {
        if let Some(written) = effects.writes.shared(Special::Vcc.into()) {
            let is_overtaken = self.has_scalar_load && effects.rules == Rules::Guarded;
            self.is_vccz_stale = is_overtaken || written != Special::Vcc.into();
        }
        match effects.unit {
            Unit::VectorAlu | Unit::Interpolation => {}
            Unit::ScalarAlu => match effects.op() {
                Op::SWaitcnt => self.wait(Wait::decode(effects.immediate())),
                Op::SSendmsg | Op::SSendmsghalt => self.is_counting[Counter::Lgkm as usize] = true,
                // By every convention, the callee has waited.
                Op::SSwappcB64 => *self = Self::at_entry(effects.rules),
                // ACO turns to the other lanes like this, and does not wait for those that it leaves.
                Op::SAndn2B64
                    if effects.rules == Rules::Required
                        && [0, 2].map(|it| effects.operand(it)) == [Special::Exec.into(); 2] =>
                {
                    self.pending.retain(|it| !it.registers.is_vector());
                }
                _ => {}
            },
            _ => self.issue_access(effects),
        }
    }

    fn issue_access(&mut self, effects: &Effects) {
        let (rules, event) = (effects.rules, Event::of(effects));
        let is_guarded = rules == Rules::Guarded;
        if let Some(event) = event {
            let local = [Special::LdsDirect.into()];
            let fills_local = is_guarded && effects.has(Modifier::Lds);
            let results = if fills_local {
                &local
            } else {
                &*effects.writes
            };
            self.start(event, results.iter().copied(), rules);
        }
        let vectors = effects.reads.iter().copied().filter(|it| it.is_vector());
        let with_exec = vectors.chain([Special::Exec.into()]);
        match effects.unit {
            Unit::ScalarMemory => {
                self.has_scalar_load = true;
                self.is_vccz_stale |= is_guarded;
            }
            Unit::Flat if is_guarded => {
                let results = effects.writes.iter().copied();
                self.start(Event::Unordered(Counter::Lgkm), results, rules);
            }
            // Only exports to one kind of target are in order.
            Unit::Export if is_guarded => {
                self.start(Event::Unordered(Counter::Export), with_exec, rules);
            }
            Unit::Export => self.start(Event::ExportData, with_exec, rules),
            Unit::DataShare if event == Some(Event::GlobalShare) && is_guarded => {
                self.start(Event::GlobalShareData, with_exec, rules);
            }
            _ => {}
        }
        if effects.data != Registers::NONE
            && LATE_STORE_DATA.contains(effects.instruction.encoding())
        {
            let event = match event {
                Some(Event::Memory) => Event::StoreData,
                _ => Event::Unordered(Counter::Export),
            };
            self.start(event, [effects.data].into_iter(), rules);
        }
    }

    fn start(&mut self, event: Event, registers: impl Iterator<Item = Registers>, rules: Rules) {
        self.is_counting[event.counter() as usize] = true;
        // A full counter stalls the wave until its oldest access ends. LLVM and ACO still wait.
        let step = |later: &mut u8, counter: Counter| {
            *later = (*later + 1).min(counter.most() - u8::from(rules == Rules::Guarded));
            *later < counter.most()
        };
        if event.is_ordered() {
            self.pending.retain_mut(|it| match (it.event, event) {
                (Event::StoreData, Event::Memory) => step(&mut it.later_memory, Counter::Vm),
                _ => it.event != event || step(&mut it.later, event.counter()),
            });
        }
        for registers in registers {
            self.add(Pending {
                registers,
                event,
                later: 0,
                later_memory: 0,
            });
        }
    }

    /// Returns whether that changed anything.
    fn add(&mut self, new: Pending) -> bool {
        let is_same = |it: &&mut Pending| (it.registers, it.event) == (new.registers, new.event);
        let Some(old) = self.pending.iter_mut().find(is_same) else {
            self.pending.push(new);
            return true;
        };
        let is_later = new.later < old.later || new.later_memory < old.later_memory;
        old.later = old.later.min(new.later);
        old.later_memory = old.later_memory.min(new.later_memory);
        is_later
    }
}

impl State for InFlight {
    fn join(&mut self, other: &Self) -> bool {
        let flags = |it: &Self| (it.is_counting, it.has_scalar_load, it.is_vccz_stale);
        let before = flags(self);
        self.is_counting = [0, 1, 2].map(|it| self.is_counting[it] | other.is_counting[it]);
        self.has_scalar_load |= other.has_scalar_load;
        self.is_vccz_stale |= other.is_vccz_stale;
        let mut has_changed = before != flags(self);
        if self.pending.is_empty() {
            self.pending.clone_from(&other.pending);
            return has_changed || !self.pending.is_empty();
        }
        // Two paths mostly have the same accesses at the same places.
        for (place, pending) in other.pending.iter().enumerate() {
            has_changed |= self.pending.get(place) != Some(pending) && self.add(*pending);
        }
        has_changed
    }

    fn forget_excess(&mut self) {
        self.pending.truncate(MOST_FACTS);
    }
}
