//! Orders each block's steps, and gives their results registers in the same pass. The two go
//! together because an instruction's slot is the channel of its result.
//!
//! This file goes through the blocks, and chooses what comes next among the first few steps that are
//! left, its `window`. `alu` fills a group, with `doubles` for operations on those. `memory`
//! makes fetches and writes, with `scratch` for those of private memory.

mod alu;
mod doubles;
mod memory;
mod scratch;
mod window;

use super::bundle::{Bundle, MachineInst, MachineOperand};
use super::chip::ChipInfo;
use super::constraints::ChannelConstraint;
use super::parallel_copy;
use super::regalloc::{PRegSet, RegisterAllocator};
use crate::back::ir::dep_graph::DepGraph;
use crate::back::ir::error::CodegenError;
use crate::back::ir::liveness::{BlockPressure, Liveness};
use crate::back::ir::{BlockData, BranchTest, Edge, Inst, KernelIr, Operand, SourceLine};
use crate::isa::terascale::instruction::Instruction;
use scratch::PendingWrites;
use window::Window;

/// The words that steps may not take by going early, since a fetch or a write needs a whole register.
const SPARE_WORDS: u32 = 8;

/// A piece of a block's code.
pub(super) enum ScheduledItem {
    Bundle(Box<Bundle>),
    Fetches(Vec<(Instruction, SourceLine)>),
    Control(Instruction, SourceLine),
}

#[derive(Default)]
pub(super) struct ScheduledBlock {
    pub items: Vec<ScheduledItem>,
    pub test: Option<BranchTest<MachineOperand>>,
    /// That of its end.
    pub line: SourceLine,
    /// For each edge, what passes its values.
    pub copies: Vec<Vec<MachineInst>>,
}

pub(super) struct ScheduledKernel {
    pub blocks: Vec<ScheduledBlock>,
    pub used: PRegSet,
    pub scratch_elements: u32,
}

pub(super) struct Scheduler<'a> {
    pub chip: &'a ChipInfo,
    pub kernel: &'a KernelIr,
    pub constraints: &'a [Option<ChannelConstraint>],
    pub live: &'a Liveness,
    /// The words that no value may have, and the number of registers.
    pub reserved: PRegSet,
    pub limit: u32,
    /// So many may be spent on filling slots.
    pub free_registers: u32,
    pub acknowledges_writes: bool,
}

impl Scheduler<'_> {
    /// `lookahead` is how many of the steps that are left may be chosen from.
    pub fn run(&self, lookahead: usize) -> Result<ScheduledKernel, CodegenError> {
        let blocks = &self.kernel.blocks;
        let mut regs =
            RegisterAllocator::new(self.kernel, self.constraints, self.reserved, self.limit);
        let mut first_edges: Vec<Option<&Edge>> = vec![None; blocks.len()];
        let mut code = Vec::new();
        for (number, block) in blocks.iter().enumerate() {
            let kept: Vec<_> = self
                .live
                .live_out(block)
                .chain(block.terminator_uses())
                .collect();
            let reads = block.insts.iter().flat_map(Inst::uses);
            regs.enter(
                &self.live.live_in[number],
                reads.chain(kept.iter().copied()),
            );
            match first_edges[number] {
                Some(edge) => regs.assign_parameters(&block.parameters, &edge.values)?,
                None => (self.kernel.live_ins.iter()).try_for_each(|it| regs.assign(it.0, it.1))?,
            }
            let pressure = &self.live.pressures[number];
            code.push(BlockScheduler::new(self, &mut regs, block, pressure, lookahead).run()?);
            kept.into_iter().for_each(|vreg| regs.read(vreg));
            for edge in &block.edges {
                first_edges[edge.to].get_or_insert(edge);
            }
        }
        let copies = |edge: &Edge| {
            let pairs = blocks[edge.to].parameters.iter().zip(&edge.values);
            let pairs = pairs.map(|(&to, &from)| (regs.preg(to), machine_operand(&regs, from)));
            parallel_copy::sequentialize(pairs.collect())
        };
        let finish = |(block, items): (&BlockData, _)| ScheduledBlock {
            items,
            test: block.test.map(|test| BranchTest {
                opcode: test.opcode,
                inputs: test.inputs.map(|it| machine_operand(&regs, it)),
            }),
            line: block.line,
            copies: block.edges.iter().map(copies).collect(),
        };
        Ok(ScheduledKernel {
            blocks: blocks.iter().zip(code).map(finish).collect(),
            used: regs.used,
            scratch_elements: self.kernel.scratch_elements,
        })
    }
}

fn machine_operand(regs: &RegisterAllocator<'_>, operand: Operand) -> MachineOperand {
    let word = operand.vreg().map(|it| regs.preg(it));
    word.map_or(MachineOperand::Fixed(operand), MachineOperand::Register)
}

struct BlockScheduler<'a, 'r> {
    scheduler: &'a Scheduler<'a>,
    regs: &'a mut RegisterAllocator<'r>,
    insts: &'a [Inst],
    window: Window<'a>,
    pressure: &'a BlockPressure,
    /// A step of two groups, whose first half is in the last group.
    begun: Option<usize>,
    pending_writes: PendingWrites,
    items: Vec<ScheduledItem>,
}

impl<'a, 'r> BlockScheduler<'a, 'r> {
    fn new(
        scheduler: &'a Scheduler<'a>,
        regs: &'a mut RegisterAllocator<'r>,
        block: &'a BlockData,
        pressure: &'a BlockPressure,
        lookahead: usize,
    ) -> Self {
        let graph = DepGraph::of(&block.insts, scheduler.kernel.array_elements);
        BlockScheduler {
            scheduler,
            regs,
            insts: &block.insts,
            window: Window::new(&block.insts, graph, lookahead),
            pressure,
            begun: None,
            pending_writes: PendingWrites::Any,
            items: Vec::new(),
        }
    }

    /// Arithmetic goes first while it needs no more registers, so that clauses are long.
    fn run(mut self) -> Result<Vec<ScheduledItem>, CodegenError> {
        let mut candidates = Vec::new();
        while let Some(oldest) = self.window.oldest() {
            candidates.clone_from(&self.window.alu);
            if self.fill_bundle(None, &candidates)? || self.control() {
                continue;
            }
            match self.insts[oldest].kind.is_fetch() {
                true => self.fetches()?,
                false => _ = self.fill_bundle(Some(oldest), &candidates)?,
            }
        }
        Ok(self.items)
    }

    /// The most words that may be taken after a step that goes early. The rest of the block then still
    /// fits in its first order.
    fn pressure_limit(&self) -> u32 {
        let to_come = self.pressure.peak - self.pressure.before[self.window.oldest().unwrap_or(0)];
        (4 * self.scheduler.limit).saturating_sub(to_come + SPARE_WORDS)
    }

    /// Lets what follows these steps go ahead.
    fn retire(&mut self, done: &[usize]) {
        for &inst in done {
            self.window.retire(inst);
            for &result in &self.insts[inst].results {
                self.regs.free_if_unread(result);
            }
        }
    }
}
