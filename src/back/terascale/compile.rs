//! Fits a kernel in its registers, by ever more costly means.

use super::arrays::{ArrayLayout, ArraySizes};
use super::chip::ChipRules;
use super::constraints::ChannelTie;
use super::encode::KernelCode;
use super::regalloc::GprSet;
use super::schedule::{ScheduleJob, ScheduledKernel};
use super::{clauses, constraints, encode, insert_waits};
use crate::back::ir::KernelIr;
use crate::back::ir::error::GenerateError;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::structurize::NestedKernel;
use crate::back::ir::{dce, sink, spill, structurize};

/// How many steps ahead the scheduler looks, at each try. Looking further fills more slots, and
/// takes more registers.
const HORIZONS: [usize; 3] = [48, 8, 1];
/// The percentage of the registers' words that spilling leaves filled, at each try. Fetches and
/// writes need whole registers or certain channels, so not all can be.
const FILLINGS: [u32; 4] = [85, 68, 45, 22];
/// So few registers cost no chip a wave.
const FREE_REGISTERS: u32 = 4;

/// How many registers a kernel may have.
#[derive(Clone, Copy)]
pub(crate) struct RegisterBudget {
    /// With these, every group that it may be launched with fits.
    pub wanted: u32,
    /// With more it would be refused.
    pub most: u32,
}

/// `select` builds the kernel with its arrays in these places. The scratch ring comes last, since
/// Clover has none.
pub(super) fn fit<E: From<GenerateError>>(
    chip: &ChipRules,
    budget: RegisterBudget,
    sizes: &ArraySizes,
    mut select: impl FnMut(&ArrayLayout) -> Result<KernelIr, E>,
) -> Result<KernelCode, E> {
    let mut limits = Vec::from([budget.wanted, budget.most].map(|it| it.min(chip.registers)));
    limits.dedup();
    let mut last: Option<SelectedKernel> = None;
    for may_spill in [false, true] {
        for &limit in &limits {
            let layout = match may_spill {
                false => sizes.in_registers(limit),
                true => Some(sizes.with_ring(chip, limit / 3)?),
            };
            let Some(layout) = layout else { continue };
            let selected = match last.take_if(|it| it.layout == layout) {
                Some(selected) => last.insert(selected),
                None => last.insert(SelectedKernel::new(select(&layout)?, layout)),
            };
            let mut scheduled = selected.in_registers(chip, limit);
            if scheduled.is_none() && may_spill {
                scheduled = selected.with_spills(chip, limit)?;
            }
            if let Some(scheduled) = scheduled {
                let program = clauses::assemble(chip, scheduled, &selected.nested);
                return Ok(encode::encode(&program, &selected.tied.kernel)?);
            }
        }
    }
    Err(GenerateError::Registers.into())
}

struct TiedKernel {
    kernel: KernelIr,
    ties: Vec<Option<ChannelTie>>,
    live: Liveness,
}

impl TiedKernel {
    fn new(mut kernel: KernelIr) -> TiedKernel {
        let ties = constraints::tie_writes(&mut kernel);
        let live = Liveness::of(&kernel);
        TiedKernel { kernel, ties, live }
    }
}

/// A kernel, and all about it that does not depend on its registers.
struct SelectedKernel {
    tied: TiedKernel,
    layout: ArrayLayout,
    forest: LoopForest,
    nested: NestedKernel,
    reserved: GprSet,
    is_acknowledged: bool,
    is_deferred: bool,
    /// So many registers have proved too few.
    too_few: u32,
}

impl SelectedKernel {
    fn new(mut kernel: KernelIr, layout: ArrayLayout) -> SelectedKernel {
        dce::remove_unused(&mut kernel);
        let is_acknowledged = insert_waits::insert_waits(&mut kernel);
        let forest = LoopForest::of(&kernel);
        let nested = structurize::nest(&kernel, &forest);
        let mut reserved = GprSet::default();
        let words = layout.columns().flat_map(|it| it.words());
        (words.chain(nested.has_goal().then_some(clauses::GOAL)))
            .for_each(|it| reserved.insert(it));
        SelectedKernel {
            tied: TiedKernel::new(kernel),
            layout,
            forest,
            nested,
            reserved,
            is_acknowledged,
            is_deferred: false,
            too_few: 0,
        }
    }

    /// The words that values can have.
    fn room(&self, limit: u32) -> u32 {
        (4 * limit).saturating_sub(self.reserved.len())
    }

    fn in_registers(&mut self, chip: &ChipRules, limit: u32) -> Option<ScheduledKernel> {
        while limit > self.too_few {
            if let Some(scheduled) = self.schedule(chip, &self.tied, limit) {
                return Some(scheduled);
            } else if std::mem::replace(&mut self.is_deferred, true) {
                self.too_few = limit;
            } else {
                let room = self.room(limit) / 2;
                sink::defer_steps(&mut self.tied.kernel, &mut self.tied.live, room);
            }
        }
        None
    }

    fn with_spills(
        &self,
        chip: &ChipRules,
        limit: u32,
    ) -> Result<Option<ScheduledKernel>, GenerateError> {
        let TiedKernel { kernel, live, .. } = &self.tied;
        for filling in FILLINGS {
            let (kernel, room) = (kernel.clone(), self.room(limit) * filling / 100);
            let kernel = spill::spill(kernel, live, &self.forest, room, chip.ring_elements)?;
            if let Some(scheduled) = self.schedule(chip, &TiedKernel::new(kernel), limit) {
                return Ok(Some(scheduled));
            }
        }
        Ok(None)
    }

    fn schedule(
        &self,
        chip: &ChipRules,
        TiedKernel { kernel, ties, live }: &TiedKernel,
        limit: u32,
    ) -> Option<ScheduledKernel> {
        if !live.unlisted.is_empty() || live.peak() > self.room(limit) {
            return None;
        }
        let job = ScheduleJob {
            chip,
            kernel,
            ties,
            live,
            reserved: self.reserved,
            limit,
            free_registers: (live.peak() + self.reserved.len())
                .div_ceil(4)
                .max(FREE_REGISTERS),
            is_acknowledged: self.is_acknowledged,
        };
        HORIZONS.into_iter().find_map(|it| job.run(it).ok())
    }
}
