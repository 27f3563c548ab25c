//! Checks what the chip leaves to the program: `s_waitcnt` for memory accesses, and the wait states
//! of hazards.
//!
//! Each access takes effect at once here. But its registers stay pending until an `s_waitcnt`
//! covers it, by the counting rules of section 4.4 of the manual, and to use one is a fault.

use super::observe::register_name;
use super::registers::{CodeSet, HalfSet, ScalarPlace, VCC};
use super::step::{GcnAction, GcnStep};
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::Hazard;
use crate::isa::generated::gcn_names::{EXPORT_COUNT, FILE_SCALAR, LGKM_COUNT, VM_COUNT};
use crate::runtime::Fault;

/// An access to memory that may not have completed.
#[derive(Clone, Copy, Default)]
pub(super) struct InFlight {
    result: HalfSet,
    /// The registers that a store may not have read yet.
    data: HalfSet,
}

/// The accesses of one kind, which complete in order.
#[derive(Default)]
struct Queue {
    ring: [InFlight; 32],
    completed: usize,
    started: usize,
    /// The value of `started` after the last store.
    last_store: usize,
}

pub(super) struct Scoreboard {
    /// The accesses that `vmcnt` counts, and those to local memory.
    memory: Queue,
    local: Queue,
    /// Their registers, and the results of scalar loads, which complete in any order.
    pending: CodeSet,
    has_scalar_load: bool,
    /// Whether two accesses may have a register in common, so that one's completion does not free it.
    has_shared_register: bool,
    /// That of `pending`, which rules out most conflicts at once.
    digest: u64,
    /// Counts the wave's instructions, and the extra wait states of `s_nop`.
    pub clock: u64,
    /// When the vector ALU and the scalar ALU last wrote each scalar register.
    written_at: [u64; 128],
    scalar_written_at: [u64; 128],
    pub mode_set_at: u64,
}

const NONE: HalfSet = [0; 4];

/// More wait states than any hazard needs.
const LONG_AGO: u64 = 16;

impl InFlight {
    pub fn new(result: Coded, data: Coded) -> Self {
        let [result, data] = [result, data].map(|it| *CodeSet::of(it).halves().1);
        Self { result, data }
    }
}

#[inline(always)]
fn add(set: &mut HalfSet, other: &HalfSet) {
    for (bits, other) in set.iter_mut().zip(other) {
        *bits |= other;
    }
}

#[inline(always)]
fn any(set: &HalfSet) -> bool {
    set[0] | set[1] | set[2] | set[3] != 0
}

impl Queue {
    #[inline(always)]
    fn len(&self) -> usize {
        self.started - self.completed
    }

    #[inline(always)]
    fn push(&mut self, access: &InFlight) {
        const { assert!(VM_COUNT.max() < 32 && LGKM_COUNT.max() < 32) };
        self.ring[self.started % 32] = *access;
        self.started += 1;
        if any(&access.data) {
            self.last_store = self.started;
        }
    }

    /// Completes all but the last `count`, and takes their registers out of `pending`.
    #[inline(always)]
    fn keep(&mut self, count: u32, pending: &mut HalfSet) {
        while self.len() > count as usize {
            let InFlight { result, data } = &self.ring[self.completed % 32];
            for (index, bits) in pending.iter_mut().enumerate() {
                *bits &= !(result[index] | data[index]);
            }
            self.completed += 1;
        }
    }

    #[inline(always)]
    fn has_store(&self) -> bool {
        self.last_store > self.completed
    }

    /// Lets all but the last `count` stores read their data.
    #[inline(always)]
    fn keep_stores(&mut self, count: u32) {
        let mut later = 0;
        for number in (self.completed..self.started).rev() {
            let data = &mut self.ring[number % 32].data;
            later += u32::from(any(data));
            if later > count {
                *data = NONE;
            }
        }
    }

    /// The registers of all.
    #[inline(always)]
    fn all(&self) -> InFlight {
        let mut all = InFlight {
            result: NONE,
            data: NONE,
        };
        for number in self.completed..self.started {
            add(&mut all.result, &self.ring[number % 32].result);
            add(&mut all.data, &self.ring[number % 32].data);
        }
        all
    }
}

impl Scoreboard {
    pub fn new() -> Self {
        Self {
            memory: Queue::default(),
            local: Queue::default(),
            pending: CodeSet::default(),
            has_scalar_load: false,
            has_shared_register: false,
            digest: 0,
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
    pub fn may_conflict(&self, step: &GcnStep) -> bool {
        self.digest & step.digest != 0
            && !(self.pending.combine(&step.details.uses, |a, b| a & b)).is_empty()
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
            own_memory.unwrap_or(step.details.uses),
            own_local.unwrap_or(step.details.uses),
        );
        self.check_sets(&memory, &local, &step.details.uses, &step.details.writes)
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
        let InFlight { result, data } = self.memory.all();
        let [loaded, held, lds] = [result, data, self.local.all().result].map(CodeSet::of_vectors);
        let mut scalar_loads = self.pending;
        *scalar_loads.halves().1 = NONE;
        let early = first(&loaded, memory).or_else(|| first(&lds, local));
        if let Some(name) = early.or_else(|| first(&scalar_loads, scalar)) {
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
        self.pending.insert(result);
        (self.has_scalar_load, self.digest) = (true, self.pending.digest());
    }

    /// Why `vccz` may differ from `vcc`, if it may.
    #[inline(always)]
    pub fn doubt_of_vccz(&self) -> Option<&'static str> {
        let last_write = |code: usize| self.written_at[code].max(self.scalar_written_at[code]);
        let (low, high) = (
            last_write(VCC.code.into()),
            last_write(usize::from(VCC.code) + 1),
        );
        if self.has_scalar_load {
            Some("`vccz` is tested while a scalar load may still change it")
        } else {
            (low != high)
                .then_some("`vccz` is tested, and a write of half of `vcc` does not set it")
        }
    }

    /// A full counter stalls the wave until the oldest access has completed.
    #[inline(always)]
    pub fn start_memory(&mut self, access: &InFlight) {
        self.memory.push(access);
        self.started(access);
        let length = self.memory.len() as u32;
        let is_store = self.memory.last_store == self.memory.started;
        if length > VM_COUNT.max() || is_store && length > EXPORT_COUNT.max() {
            self.wait(VM_COUNT.max(), EXPORT_COUNT.max(), LGKM_COUNT.max());
        }
    }

    #[inline(always)]
    pub fn start_local(&mut self, access: &InFlight) {
        self.local.push(access);
        self.started(access);
        if self.local.len() > LGKM_COUNT.max() as usize {
            self.wait(VM_COUNT.max(), EXPORT_COUNT.max(), LGKM_COUNT.max());
        }
    }

    #[inline(always)]
    fn started(&mut self, access: &InFlight) {
        let mut own = access.result;
        add(&mut own, &access.data);
        add(self.pending.halves().1, &own);
        let digest = CodeSet::of_vectors(own).digest();
        self.has_shared_register |= self.digest & digest != 0;
        self.digest |= digest;
    }

    /// Does what `s_waitcnt` does.
    #[inline(always)]
    pub fn wait(&mut self, memory: u32, stores: u32, others: u32) {
        let (scalar, vector) = self.pending.halves();
        if others == 0 {
            (*scalar, self.has_scalar_load) = (NONE, false);
        }
        if (memory == 0 || self.memory.len() == 0) && (others == 0 || self.local.len() == 0) {
            (self.memory.completed, self.local.completed) =
                (self.memory.started, self.local.started);
            (*vector, self.has_shared_register) = (NONE, false);
        } else {
            self.memory.keep(memory, vector);
            self.local.keep(others, vector);
            if self.has_shared_register || self.memory.has_store() {
                self.recount(stores);
            }
        }
        self.digest = self.pending.digest();
    }

    #[inline(never)]
    fn recount(&mut self, stores: u32) {
        self.memory.keep_stores(stores);
        let (InFlight { result, data }, vector) = (self.memory.all(), self.pending.halves().1);
        *vector = result;
        add(vector, &data);
        add(vector, &self.local.all().result);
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

    #[inline(always)]
    pub fn scalar_writes_pair(&mut self, pair: u8) {
        self.scalar_written_at.as_chunks_mut().0[usize::from(pair) % 64] = [self.clock; 2];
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
