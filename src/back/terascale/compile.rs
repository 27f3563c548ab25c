//! Fits a kernel in its registers, by ever more costly means.

use super::arrays::{ArrayLayout, ArraySizes};
use super::chip::ChipInfo;
use super::constraints::ChannelConstraint;
use super::encode::KernelCode;
use super::regalloc::PRegSet;
use super::schedule::{ScheduledKernel, Scheduler};
use super::{clauses, constraints, encode, insert_waits};
use crate::back::ir::KernelIr;
use crate::back::ir::error::CodegenError;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::structurize::StructuredKernel;
use crate::back::ir::{dce, sink, spill, structurize};

/// How many steps ahead the scheduler looks, at each try. Looking further fills more slots, and
/// takes more registers.
const LOOKAHEADS: [usize; 3] = [48, 8, 1];
/// The percentage of the registers' words that spilling leaves filled, at each try. Fetches and
/// writes need whole registers or certain channels, so not all can be.
const SPILL_TARGETS: [u32; 4] = [85, 68, 45, 22];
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
pub(super) fn compile<E: From<CodegenError>>(
    chip: &ChipInfo,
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
                true => Some(sizes.with_scratch(chip, limit / 3)?),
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
                let program = clauses::assemble(chip, scheduled, &selected.structured);
                return Ok(encode::encode(&program, &selected.constrained.kernel)?);
            }
        }
    }
    Err(CodegenError::Registers.into())
}

struct ConstrainedKernel {
    kernel: KernelIr,
    constraints: Vec<Option<ChannelConstraint>>,
    live: Liveness,
}

impl ConstrainedKernel {
    fn new(mut kernel: KernelIr) -> ConstrainedKernel {
        let constraints = constraints::constrain_writes(&mut kernel);
        let live = Liveness::of(&kernel);
        ConstrainedKernel {
            kernel,
            constraints,
            live,
        }
    }
}

/// A kernel, and all about it that does not depend on its registers.
struct SelectedKernel {
    constrained: ConstrainedKernel,
    layout: ArrayLayout,
    forest: LoopForest,
    structured: StructuredKernel,
    reserved: PRegSet,
    acknowledges_writes: bool,
    has_sunk: bool,
    /// So many registers have proved too few.
    too_few: u32,
}

impl SelectedKernel {
    fn new(mut kernel: KernelIr, layout: ArrayLayout) -> SelectedKernel {
        dce::eliminate_dead_code(&mut kernel);
        let acknowledges_writes = insert_waits::insert_waits(&mut kernel);
        let forest = LoopForest::of(&kernel);
        let structured = structurize::structurize(&kernel, &forest);
        let mut reserved = PRegSet::default();
        let words = layout.columns().flat_map(|it| it.words());
        (words.chain(structured.uses_next_block().then_some(clauses::NEXT_BLOCK)))
            .for_each(|it| reserved.insert(it));
        SelectedKernel {
            constrained: ConstrainedKernel::new(kernel),
            layout,
            forest,
            structured,
            reserved,
            acknowledges_writes,
            has_sunk: false,
            too_few: 0,
        }
    }

    /// The words that values can have.
    fn capacity(&self, limit: u32) -> u32 {
        (4 * limit).saturating_sub(self.reserved.len())
    }

    fn in_registers(&mut self, chip: &ChipInfo, limit: u32) -> Option<ScheduledKernel> {
        while limit > self.too_few {
            if let Some(scheduled) = self.schedule(chip, &self.constrained, limit) {
                return Some(scheduled);
            } else if std::mem::replace(&mut self.has_sunk, true) {
                self.too_few = limit;
            } else {
                let capacity = self.capacity(limit) / 2;
                sink::sink_instructions(
                    &mut self.constrained.kernel,
                    &mut self.constrained.live,
                    capacity,
                );
            }
        }
        None
    }

    fn with_spills(
        &self,
        chip: &ChipInfo,
        limit: u32,
    ) -> Result<Option<ScheduledKernel>, CodegenError> {
        let ConstrainedKernel { kernel, live, .. } = &self.constrained;
        for percent in SPILL_TARGETS {
            let (kernel, capacity) = (kernel.clone(), self.capacity(limit) * percent / 100);
            let kernel = spill::spill(kernel, live, &self.forest, capacity, chip.scratch_elements)?;
            if let Some(scheduled) = self.schedule(chip, &ConstrainedKernel::new(kernel), limit) {
                return Ok(Some(scheduled));
            }
        }
        Ok(None)
    }

    fn schedule(
        &self,
        chip: &ChipInfo,
        ConstrainedKernel {
            kernel,
            constraints,
            live,
        }: &ConstrainedKernel,
        limit: u32,
    ) -> Option<ScheduledKernel> {
        if !live.unlisted.is_empty() || live.peak() > self.capacity(limit) {
            return None;
        }
        let scheduler = Scheduler {
            chip,
            kernel,
            constraints,
            live,
            reserved: self.reserved,
            limit,
            free_registers: (live.peak() + self.reserved.len())
                .div_ceil(4)
                .max(FREE_REGISTERS),
            acknowledges_writes: self.acknowledges_writes,
        };
        LOOKAHEADS.into_iter().find_map(|it| scheduler.run(it).ok())
    }
}
