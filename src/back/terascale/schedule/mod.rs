//! Instruction scheduling: a list scheduler that orders each block and allocates registers as it
//! goes. The two are one pass because an instruction's VLIW slot is the channel of its result.
//!
//! This file walks the blocks, and chooses between a bundle, a write and a fetch clause.
//! - `window`: the lookahead window and its ready lists.
//! - `alu`: fills a bundle.
//! - `doubles`: places an operation on doubles in a bundle.
//! - `memory`: fetches, writes and waits.
//! - `scratch`: reads and writes of scratch memory.
//! - `graphics`: texture fetches, exports, and the ALU instructions that span the vector slots.
//! - `print`: the result as text.

mod alu;
mod doubles;
mod graphics;
mod memory;
mod print;
mod scratch;
mod window;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::bundle::{Bundle, MachineInst, MachineOperand};
use super::chip::ChipInfo;
use super::constraints::Constraints;
use super::regalloc::{PRegSet, RegisterAllocator};
use super::{parallel_copy, prologue};
use crate::back::ir::dep_graph::DepGraph;
use crate::back::ir::error::CodegenError;
use crate::back::ir::liveness::{BlockPressure, Liveness};
use crate::back::ir::{Block, Edge, Operand, SourceLine};
use crate::back::terascale::ir::{BlockData, BranchTest, Inst, KernelIr};
use crate::isa::terascale::instruction::Instruction;
use scratch::PendingWrites;
use window::Window;

/// The words that hoisted instructions must leave free, since a fetch or a write needs a whole
/// register.
const SPARE_WORDS: u32 = 8;

/// A bundle, a fetch clause or a control-flow instruction.
pub(super) enum ScheduledItem {
    Bundle(Box<Bundle>),
    Fetches(Vec<(Instruction, SourceLine)>),
    Control(Instruction, SourceLine),
}

#[derive(Default)]
pub(super) struct ScheduledBlock {
    pub items: Vec<ScheduledItem>,
    pub test: Option<BranchTest<MachineOperand>>,
    /// The terminator's line.
    pub line: SourceLine,
    pub edges: Vec<ScheduledEdge>,
}

pub(super) struct ScheduledEdge {
    pub to: Block,
    /// The moves that put the edge's arguments in the registers of the block's parameters.
    pub copies: Vec<MachineInst>,
}

pub(super) struct ScheduledKernel {
    pub blocks: PrimaryMap<Block, ScheduledBlock>,
    pub used: PRegSet,
    pub scratch_elements: u32,
}

pub(super) struct Scheduler<'a> {
    pub chip: &'a ChipInfo,
    pub kernel: &'a KernelIr,
    pub constraints: &'a Constraints,
    pub live: &'a Liveness,
    /// The registers that the allocator must not use.
    pub reserved: PRegSet,
    pub limit: u32,
    /// Registers that the scheduler may use to fill VLIW slots.
    pub free_registers: u32,
    pub acknowledges_writes: bool,
}

impl Scheduler<'_> {
    /// The scheduler chooses among the first `lookahead` unscheduled instructions.
    pub fn run(&self, lookahead: usize) -> Result<ScheduledKernel, CodegenError> {
        let blocks = &self.kernel.blocks;
        let mut regs =
            RegisterAllocator::new(self.kernel, self.constraints, self.reserved, self.limit);
        let mut first_edges = SecondaryMap::<Block, Option<&Edge>>::new();
        let mut code = Vec::new();
        for (id, block) in blocks.iter() {
            let kept: Vec<_> = self
                .live
                .live_out(block)
                .chain(block.terminator_uses())
                .collect();
            let reads = block.insts.iter().flat_map(Inst::uses);
            regs.enter(&self.live.live_in[id], reads.chain(kept.iter().copied()));
            match first_edges[id] {
                Some(edge) => regs.assign_parameters(&block.parameters, &edge.values)?,
                None => (self.kernel.live_ins.iter()).try_for_each(|it| regs.assign(it.0, it.1))?,
            }
            let pressure = &self.live.pressures[id];
            code.push(BlockScheduler::new(self, &mut regs, block, pressure, lookahead).run()?);
            kept.into_iter().for_each(|vreg| regs.read(vreg));
            for edge in &block.edges {
                first_edges[edge.to].get_or_insert(edge);
            }
        }
        let prologue = prologue::bundles(self.chip, self.kernel);
        code[0].splice(..0, prologue.into_iter().map(ScheduledItem::Bundle));
        let with_copies = |edge: &Edge| {
            let pairs = blocks[edge.to].parameters.iter().zip(&edge.values);
            let pairs = pairs.map(|(&to, &from)| (regs.preg(to), machine_operand(&regs, from)));
            ScheduledEdge {
                to: edge.to,
                copies: parallel_copy::sequentialize(pairs.collect()),
            }
        };
        let finish = |(block, items): (&BlockData, _)| ScheduledBlock {
            items,
            test: block.test.map(|test| BranchTest {
                condition: test.condition,
                inputs: test.inputs.map(|it| machine_operand(&regs, it)),
            }),
            line: block.line,
            edges: block.edges.iter().map(with_copies).collect(),
        };
        Ok(ScheduledKernel {
            blocks: blocks.values().zip(code).map(finish).collect(),
            used: regs.used,
            scratch_elements: self.kernel.frame.scratch_elements,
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
    /// An instruction that takes two bundles, and whose first half is in the last one.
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
        let graph = DepGraph::of(&block.insts, &scheduler.kernel.frame);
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

    /// ALU instructions go first while they need no more registers, which keeps clauses long.
    fn run(mut self) -> Result<Vec<ScheduledItem>, CodegenError> {
        let mut candidates = Vec::new();
        while let Some(oldest) = self.window.oldest() {
            if self.fetches_first() {
                self.fetches()?;
                continue;
            }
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

    /// The highest pressure that hoisting an instruction may cause. The rest of the block then
    /// still fits in its original order.
    fn pressure_limit(&self) -> u32 {
        let to_come = self.pressure.peak - self.pressure.before[self.window.oldest().unwrap_or(0)];
        (4 * self.scheduler.limit).saturating_sub(to_come + SPARE_WORDS)
    }

    /// Marks instructions as scheduled, and frees their unused results.
    fn retire(&mut self, done: &[usize]) {
        for &inst in done {
            self.window.retire(inst);
            for &result in &self.insts[inst].results {
                self.regs.free_if_unread(result);
            }
        }
    }
}
