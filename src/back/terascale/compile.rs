//! Runs the passes over one kernel or shader. If scheduling and register allocation fail, it retries with
//! sinking, then with more registers, and last with spilling.

use super::arrays::{ArrayLayout, ArraySizes};
use super::chip::ChipInfo;
use super::constraints::Constraints;
use super::encode::KernelCode;
use super::regalloc::PRegSet;
use super::schedule::{ScheduledKernel, Scheduler};
use super::spill;
use super::{clauses, combine, constraints, encode, insert_waits};
use crate::back::ir::error::CodegenError;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::structurize::StructuredKernel;
use crate::back::ir::{dce, sink, structurize};
use crate::back::passes::{Instrumentation, Pass};
use crate::back::terascale::ir::KernelIr;
use crate::description::device::Chip;

/// The scheduler's lookahead at each attempt. A longer one fills more slots, and takes more
/// registers.
const LOOKAHEADS: [usize; 3] = [48, 8, 1];
/// The spiller's target pressure at each attempt, as a percentage of the register file. Fetches and
/// writes need whole registers or fixed channels, so not every word can be used.
const SPILL_TARGETS: [u32; 4] = [85, 68, 45, 22];
/// No chip loses occupancy with this many registers.
const FREE_REGISTERS: u32 = 4;

/// How many registers a kernel may have.
#[derive(Clone, Copy)]
pub(crate) struct RegisterBudget {
    /// With this many, the kernel can be launched with every work-group size that it allows.
    pub wanted: u32,
    /// With more, it could not be launched at all.
    pub max: u32,
}

/// `select` runs instruction selection for a layout of the private arrays, and may be called with
/// several. Scratch memory is the last resort, since Clover provides none.
pub(crate) fn compile<E: From<CodegenError>>(
    chip: Chip,
    budget: RegisterBudget,
    sizes: &ArraySizes,
    passes: &mut Instrumentation,
    mut select: impl FnMut(&ArrayLayout) -> Result<KernelIr, E>,
) -> Result<KernelCode, E> {
    let chip = &ChipInfo::of(chip);
    let mut limits = Vec::from([budget.wanted, budget.max].map(|it| it.min(chip.registers)));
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
                None => last.insert(SelectedKernel::new(chip, select(&layout)?, layout, passes)?),
            };
            let mut scheduled = selected.in_registers(chip, limit, passes)?;
            if scheduled.is_none() && may_spill {
                scheduled = selected.with_spills(chip, limit, passes)?;
            }
            if let Some(scheduled) = scheduled {
                passes.print(Pass::Regalloc, &scheduled);
                let kernel = &selected.constrained.kernel;
                let program = clauses::assemble(chip, kernel, scheduled, &selected.structured);
                return Ok(encode::encode(&program, kernel)?);
            }
        }
    }
    Err(CodegenError::Registers.into())
}

struct ConstrainedKernel {
    kernel: KernelIr,
    constraints: Constraints,
    live: Liveness,
}

impl ConstrainedKernel {
    fn new(
        chip: &ChipInfo,
        mut kernel: KernelIr,
        passes: &mut Instrumentation,
    ) -> Result<Self, CodegenError> {
        let constraints = constraints::constrain(chip, &mut kernel);
        passes.after(Pass::Constraints, &kernel)?;
        let live = Liveness::of(&kernel);
        Ok(ConstrainedKernel {
            kernel,
            constraints,
            live,
        })
    }
}

/// A kernel after the passes that do not depend on the register limit.
struct SelectedKernel {
    constrained: ConstrainedKernel,
    layout: ArrayLayout,
    forest: LoopForest,
    structured: StructuredKernel,
    reserved: PRegSet,
    acknowledges_writes: bool,
    has_sunk: bool,
    /// The highest limit at which allocation has failed without spilling.
    too_few: u32,
}

impl SelectedKernel {
    fn new(
        chip: &ChipInfo,
        mut kernel: KernelIr,
        layout: ArrayLayout,
        passes: &mut Instrumentation,
    ) -> Result<Self, CodegenError> {
        passes.after(Pass::Isel, &kernel)?;
        dce::eliminate_dead_code(&mut kernel);
        passes.after(Pass::Dce, &kernel)?;
        if kernel.frame.shader.is_some() {
            combine::combine(&mut kernel);
            passes.after(Pass::Combine, &kernel)?;
        }
        let acknowledges_writes = insert_waits::insert_waits(&mut kernel);
        passes.after(Pass::InsertWaits, &kernel)?;
        let forest = LoopForest::of(&kernel);
        let structured = structurize::structurize(&kernel, &forest);
        passes.print(Pass::Structurize, &structured);
        let mut reserved = PRegSet::default();
        let words = layout.columns().flat_map(|it| it.words());
        let next_block = clauses::next_block_register(&kernel);
        (words.chain(structured.uses_next_block().then_some(next_block)))
            .for_each(|it| reserved.insert(it));
        Ok(SelectedKernel {
            constrained: ConstrainedKernel::new(chip, kernel, passes)?,
            layout,
            forest,
            structured,
            reserved,
            acknowledges_writes,
            has_sunk: false,
            too_few: 0,
        })
    }

    /// How many values fit in `limit` registers.
    fn capacity(&self, limit: u32) -> u32 {
        (4 * limit).saturating_sub(self.reserved.len())
    }

    fn in_registers(
        &mut self,
        chip: &ChipInfo,
        limit: u32,
        passes: &mut Instrumentation,
    ) -> Result<Option<ScheduledKernel>, CodegenError> {
        while limit > self.too_few {
            if let Some(scheduled) = self.schedule(chip, &self.constrained, limit) {
                return Ok(Some(scheduled));
            } else if std::mem::replace(&mut self.has_sunk, true) {
                self.too_few = limit;
            } else {
                let capacity = self.capacity(limit) / 2;
                let ConstrainedKernel { kernel, live, .. } = &mut self.constrained;
                sink::sink_instructions(kernel, live, capacity);
                passes.after(Pass::Sink, kernel)?;
            }
        }
        Ok(None)
    }

    fn with_spills(
        &self,
        chip: &ChipInfo,
        limit: u32,
        passes: &mut Instrumentation,
    ) -> Result<Option<ScheduledKernel>, CodegenError> {
        let ConstrainedKernel { kernel, live, .. } = &self.constrained;
        for percent in SPILL_TARGETS {
            let (kernel, capacity) = (kernel.clone(), self.capacity(limit) * percent / 100);
            let kernel = spill::spill(kernel, live, &self.forest, capacity, chip.scratch_elements)?;
            passes.after(Pass::Spill, &kernel)?;
            let constrained = ConstrainedKernel::new(chip, kernel, passes)?;
            if let Some(scheduled) = self.schedule(chip, &constrained, limit) {
                return Ok(Some(scheduled));
            }
        }
        Ok(None)
    }

    fn schedule(
        &self,
        chip: &ChipInfo,
        constrained: &ConstrainedKernel,
        limit: u32,
    ) -> Option<ScheduledKernel> {
        let (kernel, live) = (&constrained.kernel, &constrained.live);
        if !live.unlisted.is_empty() || live.peak() > self.capacity(limit) {
            return None;
        }
        let scheduler = Scheduler {
            chip,
            kernel,
            constraints: &constrained.constraints,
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
