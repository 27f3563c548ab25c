//! Register allocation.
//!
//! Values that must be neighbours, or that copies connect, form groups, and each group gets the lowest
//! registers that are free wherever it is live. If some get none, the least valuable are spilled from
//! the start, and the rest try again.
//! - `constraints`: the groups that instructions demand, and the copies that make them possible.
//! - `ranges`: live ranges.
//! - `coalesce`: merges groups, so that copies vanish.
//! - `assign`: gives each group its registers.
//! - `spill`: keeps vectors in scratch memory, and scalars in the lanes of VGPRs.
//! - `checker`: proves an allocation right, in debug builds.

mod assign;
mod checker;
mod coalesce;
mod constraints;
mod ranges;
mod spill;
#[cfg(test)]
mod tests;

use cranelift_entity::SecondaryMap;

use super::chip::ChipInfo;
use super::generic::LiveIn;
use super::machine::{MachineIr, Reserved};
use super::registers::{Bank, CALL_TEMPORARY, PReg};
use crate::back::ir::VReg;
use crate::back::ir::error::CodegenError;
use crate::back::ir::linear::LoopNest;
use crate::back::ir::print::comma_separated;
use crate::description::abi::EntryValue;
use assign::{Assigner, Order};
use coalesce::Groups;
use spill::Spills;

/// The registers that are kept from the groups that stay in registers, at each attempt, so that there are
/// some to reload into; and how many instructions a reloaded value may be kept for.
const ATTEMPTS: [(u32, usize); 5] = [(4, 24), (12, 24), (24, 8), (48, 0), (u32::MAX, 0)];

/// What the surroundings ask of a function.
pub(crate) struct Demands {
    /// The most VGPRs.
    pub limit: u32,
    /// The values that a kernel asks for even if it does not use them.
    pub entry: Vec<EntryValue>,
    /// Whether it or a function that it calls has private memory, whether or not it spills.
    pub uses_scratch: bool,
}

pub(super) struct Allocation {
    pub registers: SecondaryMap<VReg, Option<PReg>>,
    /// For each bank, one more than the highest register.
    pub counts: [u32; 2],
    pub spills: Spills,
    /// What a kernel's header must ask for.
    pub entry: Vec<EntryValue>,
}

struct Attempt {
    function: MachineIr,
    groups: Groups,
    entry: Vec<EntryValue>,
    /// The first register of each bank that can be allocated.
    firsts: [u32; 2],
}

pub(super) fn allocate(
    chip: ChipInfo,
    function: MachineIr,
    nest: &LoopNest,
    demands: &Demands,
) -> Result<(MachineIr, Allocation), CodegenError> {
    let limits = [chip.scalar_registers(), demands.limit];
    let finish = |attempt: Attempt, registers: SecondaryMap<VReg, Option<PReg>>, spills| {
        if attempt.firsts[0] > 0
            && attempt
                .function
                .frame
                .info
                .opaques
                .iter()
                .any(|it| it.names_frame_registers())
        {
            return Err(CodegenError::Assembly(
                "it names one of s0 to s4, which hold the frame's address".into(),
            ));
        }
        let mut counts = attempt.firsts;
        for register in registers.values().flatten() {
            let count = &mut counts[register.bank() as usize];
            *count = (*count).max(register.number().map_or(0, |it| it + 1));
        }
        let allocation = Allocation {
            registers,
            counts,
            spills,
            entry: attempt.entry,
        };
        if cfg!(debug_assertions) {
            checker::check(&attempt.function, nest, &allocation).map_err(|reason| {
                CodegenError::InvalidIr {
                    pass: "regalloc",
                    reason,
                }
            })?;
        }
        Ok((attempt.function, allocation))
    };
    let whole = Attempt::new(chip, function, nest, demands, &Spills::default());
    let failed = match whole.assign(nest, limits) {
        Ok(registers) => return finish(whole, registers, Spills::default()),
        Err(failed) => failed,
    };
    // Spilled scalars take vector registers, so a shortage of those may come later.
    let (mut levels, mut lanes) = (failed.map(usize::from), 0);
    while levels.iter().all(|&it| it <= ATTEMPTS.len()) {
        let settings = levels.map(|level| level.checked_sub(1).map(|it| ATTEMPTS[it]));
        let reserved =
            |bank: usize| settings[bank].map_or(0, |it| it.0.saturating_add(lanes * bank as u32));
        let mut assigner = Assigner::new(&whole.function, &whole.groups, nest, whole.firsts);
        let mut victims = assigner.run(
            Order::ByWeight,
            [0, 1].map(|it| limits[it].saturating_sub(reserved(it))),
        );
        victims.retain(|&it| settings[whole.groups.list[it].bank as usize].is_some());
        let windows = settings.map(|it| it.map_or(0, |it| it.1));
        let (function, spills) = spill::spill(
            whole.function.clone(),
            &whole.groups,
            &victims,
            windows,
            chip,
        );
        let attempt = Attempt::new(chip, function, nest, demands, &spills);
        lanes = spills.lanes.len() as u32;
        match attempt.assign(nest, limits) {
            Ok(registers) => return finish(attempt, registers, spills),
            Err(failed) => levels = [0, 1].map(|it| levels[it] + usize::from(failed[it])),
        }
    }
    Err(CodegenError::Registers)
}

impl Attempt {
    fn new(
        chip: ChipInfo,
        mut function: MachineIr,
        nest: &LoopNest,
        demands: &Demands,
        spills: &Spills,
    ) -> Attempt {
        let uses_scratch = demands.uses_scratch || spills.scratch_words > 0;
        let used = function.live_ins.iter().filter_map(|it| match it.1 {
            LiveIn::Entry(value, _) => Some(value),
            LiveIn::Register(_) => None,
        });
        let for_scratch = [EntryValue::ScratchDescriptor, EntryValue::ScratchOffset]
            .into_iter()
            .filter(|_| uses_scratch);
        let entry = Vec::from_iter(used.chain(demands.entry.iter().copied()).chain(for_scratch));
        let places = chip.chip.processor().abi().entry_registers(&entry);
        let register_of = |place: LiveIn| match place {
            LiveIn::Register(register) => register,
            LiveIn::Entry(value, word) => {
                let first = places
                    .iter()
                    .find(|it| it.value() == value)
                    .expect("it was asked for");
                PReg::new(place.bank(), first.register()).plus(word.into())
            }
        };
        let has_frame =
            uses_scratch || !function.frame.info.is_kernel || function.frame.info.has_calls();
        let tuples = constraints::constrain(&mut function, register_of);
        let ranges = ranges::live_ranges(&function, nest, &spills.lanes);
        let groups = Groups::coalesced(&function, nest, tuples, ranges);
        let firsts = [
            CALL_TEMPORARY.number().filter(|_| has_frame).unwrap_or(0),
            0,
        ];
        Attempt {
            function,
            groups,
            entry,
            firsts,
        }
    }

    /// The error says which banks ran out.
    fn assign(
        &self,
        nest: &LoopNest,
        limits: [u32; 2],
    ) -> Result<SecondaryMap<VReg, Option<PReg>>, [bool; 2]> {
        let mut failed = [false; 2];
        for order in [Order::ByPosition, Order::ByWeight] {
            let mut assigner = Assigner::new(&self.function, &self.groups, nest, self.firsts);
            let left = assigner.run(order, limits);
            if left.is_empty() {
                let mut registers = assigner.registers();
                Reserved::all().for_each(|(vreg, register)| {
                    registers[vreg] =
                        Some(register).filter(|it| it.number().is_none() || self.firsts[0] > 0)
                });
                return Ok(registers);
            }
            failed = Bank::ALL.map(|bank| left.iter().any(|&it| self.groups.list[it].bank == bank));
        }
        Err(failed)
    }
}

/// The instructions, each with the registers of its results.
pub(super) struct Listing<'a>(pub &'a MachineIr, pub &'a Allocation);

impl std::fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0
            .blocks
            .values()
            .flat_map(|it| &it.insts)
            .try_for_each(|inst| {
                let registers =
                    comma_separated(inst.results.iter().filter_map(|&it| self.1.registers[it]));
                writeln!(f, "{registers:>12}  {inst}")
            })
    }
}
