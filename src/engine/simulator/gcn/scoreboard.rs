//! Checks what the chip leaves to the program: `s_waitcnt` for memory accesses, and the wait states
//! of hazards.
//!
//! Each access takes effect at once here. But its registers stay pending until an `s_waitcnt`
//! covers it, by the counting rules of section 4.4 of the manual, and to use one is a fault.

use std::collections::VecDeque;

use super::observe::register_name;
use super::registers::{CodeSet, NO_REGISTERS, ScalarPlace, VCC};
use super::step::{GcnAction, GcnStep};
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::Hazard;
use crate::isa::generated::gcn_names::{EXPORT_COUNT, FILE_SCALAR, LGKM_COUNT, VM_COUNT};
use crate::runtime::Fault;

/// A vector memory access that may not have completed.
struct InFlight {
    result: Coded,
    /// The registers that a store may not have read yet.
    data: Coded,
}

pub(super) struct Scoreboard {
    /// The accesses that `vmcnt` counts, and those to local memory. Each kind completes in order.
    memory: VecDeque<InFlight>,
    local: VecDeque<Coded>,
    /// The results of scalar loads, which complete in any order.
    scalar: CodeSet,
    /// The pending registers of the first two kinds, and of all three.
    vector: CodeSet,
    pending: CodeSet,
    /// Whether nothing is pending, cached for the common case.
    is_idle: bool,
    /// Counts the wave's instructions, and the extra wait states of `s_nop`.
    pub clock: u64,
    /// When the vector ALU and the scalar ALU last wrote each scalar register.
    written_at: [u64; 128],
    scalar_written_at: [u64; 128],
    pub mode_set_at: u64,
}

/// More wait states than any hazard needs.
const LONG_AGO: u64 = 16;

impl Scoreboard {
    pub fn new() -> Self {
        Self {
            memory: VecDeque::new(),
            local: VecDeque::new(),
            scalar: CodeSet::default(),
            vector: CodeSet::default(),
            pending: CodeSet::default(),
            is_idle: true,
            clock: LONG_AGO,
            written_at: [0; _],
            scalar_written_at: [0; _],
            mode_set_at: 0,
        }
    }

    pub fn restart(&mut self) {
        self.wait(0, 0, 0);
        (self.clock, self.written_at, self.mode_set_at) = (LONG_AGO, [0; _], 0);
        self.scalar_written_at = [0; _];
    }

    #[inline(always)]
    pub fn may_conflict(&self, registers: &CodeSet) -> bool {
        !self.is_idle && !self.pending.combine(registers, |a, b| a & b).is_empty()
    }

    /// Faults if `step` uses a pending register. A load may overwrite the result of an earlier one
    /// of its kind, and a store's data may be read.
    #[cold]
    pub fn check(&self, step: &GcnStep) -> Result<(), Fault> {
        let (own_memory, own_local) = match &step.action {
            GcnAction::Vmem(vmem) => (Some(vmem.read_registers()), None),
            GcnAction::Lds(lds) => (None, Some(lds.read_registers())),
            _ => (None, None),
        };
        let (memory, local) = (
            own_memory.unwrap_or(step.uses),
            own_local.unwrap_or(step.uses),
        );
        self.check_sets(&memory, &local, &step.uses, &step.writes)
    }

    /// The same for registers that `m0` indexes.
    pub fn check_registers(&self, registers: Coded, is_written: bool) -> Result<(), Fault> {
        let uses = CodeSet::of(registers);
        let writes = if is_written { uses } else { CodeSet::default() };
        self.check_sets(&uses, &uses, &uses, &writes)
    }

    fn check_sets(
        &self,
        memory: &CodeSet,
        local: &CodeSet,
        scalar: &CodeSet,
        writes: &CodeSet,
    ) -> Result<(), Fault> {
        let first = |a: &CodeSet, b: &CodeSet| {
            let both = a.combine(b, |a, b| a & b);
            (!both.is_empty())
                .then(|| both.codes().next())
                .flatten()
                .map(register_name)
        };
        let (mut loaded, mut held, mut lds) = <(CodeSet, CodeSet, CodeSet)>::default();
        for access in &self.memory {
            loaded.insert(access.result);
            held.insert(access.data);
        }
        self.local.iter().for_each(|result| lds.insert(*result));
        let early = first(&loaded, memory).or_else(|| first(&lds, local));
        if let Some(name) = early.or_else(|| first(&self.scalar, scalar)) {
            return Err(Fault::UnawaitedResult(name));
        }
        first(&held, writes).map_or(Ok(()), |name| {
            Err(Fault::StaleRead(format!("{name} is overwritten while a store may still read it; `s_waitcnt expcnt` is missing")))
        })
    }

    #[inline(always)]
    pub fn start_scalar(&mut self, result: Coded) {
        for code in (usize::from(result.code)..).take(result.words.into()) {
            (
                self.written_at[code % 128],
                self.scalar_written_at[code % 128],
            ) = (0, 0);
        }
        self.scalar.insert(result);
        self.pending.insert(result);
        self.is_idle = false;
    }

    /// Why `vccz` may differ from `vcc`, if it may.
    #[inline(always)]
    pub fn doubt_of_vccz(&self) -> Option<&'static str> {
        let [low, high] = [VCC.code, VCC.code + 1].map(|code| {
            self.written_at[usize::from(code)].max(self.scalar_written_at[usize::from(code)])
        });
        if !self.is_idle && !self.scalar.is_empty() {
            Some("`vccz` is tested while a scalar load may still change it")
        } else {
            (low != high)
                .then_some("`vccz` is tested, and a write of half of `vcc` does not set it")
        }
    }

    /// A full counter stalls the wave until the oldest access has completed.
    pub fn start_memory(&mut self, result: Coded, data: Coded) {
        self.memory.push_back(InFlight { result, data });
        self.started(result);
        if data.words != 0 {
            self.started(data);
        }
        if self.memory.len() > EXPORT_COUNT.max() as usize {
            self.wait(VM_COUNT.max(), EXPORT_COUNT.max(), LGKM_COUNT.max());
        }
    }

    pub fn start_local(&mut self, result: Coded) {
        self.local.push_back(result);
        self.started(result);
        if self.local.len() > LGKM_COUNT.max() as usize {
            self.wait(VM_COUNT.max(), EXPORT_COUNT.max(), LGKM_COUNT.max());
        }
    }

    fn started(&mut self, registers: Coded) {
        self.vector.insert(registers);
        self.pending.insert(registers);
        self.is_idle = false;
    }

    /// Does what `s_waitcnt` does.
    #[inline(always)]
    pub fn wait(&mut self, memory: u32, stores: u32, others: u32) {
        if others == 0 {
            self.scalar = CodeSet::default();
        }
        if memory == 0 && (others == 0 || self.local.is_empty()) {
            self.memory.clear();
            self.local.clear();
            self.vector = CodeSet::default();
        } else if !self.memory.is_empty() || !self.local.is_empty() {
            self.retire(memory as usize, stores as usize, others as usize);
        }
        self.pending = self.vector.combine(&self.scalar, |a, b| a | b);
        self.is_idle = self.pending.is_empty();
    }

    fn retire(&mut self, memory: usize, stores: usize, local: usize) {
        while self.memory.len() > memory {
            self.memory.pop_front();
        }
        while self.local.len() > local {
            self.local.pop_front();
        }
        let (mut vector, mut later_stores) = (CodeSet::default(), 0);
        for access in self.memory.iter_mut().rev() {
            later_stores += usize::from(access.data.words != 0);
            if later_stores > stores {
                access.data = NO_REGISTERS;
            }
            vector.insert(access.result);
            vector.insert(access.data);
        }
        self.local.iter().for_each(|result| vector.insert(*result));
        self.vector = vector;
    }

    /// Notes that the vector unit writes one or two scalar registers.
    #[inline(always)]
    pub fn vector_writes(&mut self, code: u8, is_pair: bool) {
        self.written_at[usize::from(code) % 128] = self.clock;
        self.written_at[usize::from(code | u8::from(is_pair)) % 128] = self.clock;
    }

    /// The same for the scalar ALU.
    #[inline(always)]
    pub fn scalar_writes(&mut self, result: ScalarPlace) {
        if result.mask != 0 {
            let last = result.code | (result.mask >> 63) as u8;
            self.scalar_written_at[usize::from(result.code) % 128] = self.clock;
            self.scalar_written_at[usize::from(last) % 128] = self.clock;
        }
    }

    /// Checks that the hazard's wait states have passed since the scalar ALU wrote these SGPRs.
    pub fn check_scalar_writes(&self, registers: Coded, hazard: Hazard) -> Result<(), Fault> {
        self.check_each(
            [&self.scalar_written_at, &self.written_at],
            registers,
            hazard,
        )
    }

    /// The same for the vector ALU.
    pub fn check_wait_states(&self, registers: Coded, hazard: Hazard) -> Result<(), Fault> {
        self.check_each(
            [&self.written_at, &self.scalar_written_at],
            registers,
            hazard,
        )
    }

    /// Only the last write of a numbered SGPR counts.
    fn check_each(
        &self,
        [times, other_times]: [&[u64]; 2],
        Coded { code, words }: Coded,
        hazard: Hazard,
    ) -> Result<(), Fault> {
        (code..code + u16::from(words)).try_for_each(|code| {
            let is_last =
                |time: &u64| code >= FILE_SCALAR.count || *time > other_times[usize::from(code)];
            let written_at = times.get(usize::from(code)).copied().filter(is_last);
            self.check_since(written_at.unwrap_or(0), hazard, || register_name(code))
        })
    }

    pub fn check_since(
        &self,
        written_at: u64,
        hazard: Hazard,
        name: impl FnOnce() -> String,
    ) -> Result<(), Fault> {
        let wait_states = hazard.wait_states;
        let between = self.clock.saturating_sub(written_at + 1);
        if between >= wait_states.into() {
            return Ok(());
        }
        let plural = if wait_states == 1 { "" } else { "s" };
        Err(Fault::StaleRead(format!(
            "{wait_states} instruction{plural} must stand between this one and the write of {}, and {between} do",
            name()
        )))
    }
}
