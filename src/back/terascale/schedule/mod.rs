//! Orders each block's steps, and gives their results registers in the same pass. The two go
//! together because an instruction's slot is the channel of its result.
//!
//! This file goes through the blocks, and chooses what comes next among the first few steps that are
//! left, its `window`. `arithmetic` fills a group, with `doubles` for operations on those. `transfers`
//! makes fetches and writes, with `ring` for those of private memory.

mod arithmetic;
mod doubles;
mod scratch;
mod transfers;
mod window;

use super::bundle::{AluPacket, PlacedAlu, Site};
use super::chip::ChipRules;
use super::constraints::ChannelTie;
use super::parallel_copy;
use super::regalloc::{GprSet, RegisterPool};
use crate::back::ir::dep_graph::StepOrder;
use crate::back::ir::error::GenerateError;
use crate::back::ir::liveness::{BlockPressure, Liveness};
use crate::back::ir::{BranchTest, Datum, IrBlock, IrEdge, IrStep, KernelIr, SourceLine};
use crate::isa::terascale::instruction::Instruction;
use scratch::PostedWrites;
use window::StepWindow;

/// The words that steps may not take by going early, since a fetch or a write needs a whole register.
const SPARE_WORDS: u32 = 8;

/// A piece of a block's code.
pub(super) enum CodePiece {
    Group(Box<AluPacket>),
    Fetches(Vec<(Instruction, SourceLine)>),
    Control(Instruction, SourceLine),
}

#[derive(Default)]
pub(super) struct ScheduledBlock {
    pub pieces: Vec<CodePiece>,
    pub test: Option<BranchTest<Site>>,
    /// That of its end.
    pub line: SourceLine,
    /// For each edge, what passes its values.
    pub copies: Vec<Vec<PlacedAlu>>,
}

pub(super) struct ScheduledKernel {
    pub blocks: Vec<ScheduledBlock>,
    pub used: GprSet,
    pub ring_elements: u32,
}

pub(super) struct ScheduleJob<'a> {
    pub chip: &'a ChipRules,
    pub kernel: &'a KernelIr,
    pub ties: &'a [Option<ChannelTie>],
    pub live: &'a Liveness,
    /// The words that no value may have, and the number of registers.
    pub reserved: GprSet,
    pub limit: u32,
    /// So many may be spent on filling slots.
    pub free_registers: u32,
    pub is_acknowledged: bool,
}

impl ScheduleJob<'_> {
    /// `horizon` is how many of the steps that are left may be chosen from.
    pub fn run(&self, horizon: usize) -> Result<ScheduledKernel, GenerateError> {
        let blocks = &self.kernel.blocks;
        let mut pool = RegisterPool::new(self.kernel, self.ties, self.reserved, self.limit);
        let mut first_edges: Vec<Option<&IrEdge>> = vec![None; blocks.len()];
        let mut code = Vec::new();
        for (number, block) in blocks.iter().enumerate() {
            let kept: Vec<_> = self
                .live
                .on_exit(block)
                .chain(block.temps_at_end())
                .collect();
            let reads = block.steps.iter().flat_map(IrStep::temps_read);
            pool.enter(
                &self.live.on_entry[number],
                reads.chain(kept.iter().copied()),
            );
            match first_edges[number] {
                Some(edge) => pool.assign_parameters(&block.parameters, &edge.values)?,
                None => (self.kernel.preset.iter()).try_for_each(|it| pool.assign(it.0, it.1))?,
            }
            let pressure = &self.live.pressures[number];
            code.push(BlockScheduler::new(self, &mut pool, block, pressure, horizon).run()?);
            kept.into_iter().for_each(|temp| pool.read(temp));
            for edge in &block.edges {
                first_edges[edge.to].get_or_insert(edge);
            }
        }
        let copies = |edge: &IrEdge| {
            let pairs = blocks[edge.to].parameters.iter().zip(&edge.values);
            let pairs = pairs.map(|(&to, &from)| (pool.place(to), site(&pool, from)));
            parallel_copy::in_sequence(pairs.collect())
        };
        let finish = |(block, pieces): (&IrBlock, _)| ScheduledBlock {
            pieces,
            test: block.test.map(|test| BranchTest {
                opcode: test.opcode,
                inputs: test.inputs.map(|it| site(&pool, it)),
            }),
            line: block.line,
            copies: block.edges.iter().map(copies).collect(),
        };
        Ok(ScheduledKernel {
            blocks: blocks.iter().zip(code).map(finish).collect(),
            used: pool.used,
            ring_elements: self.kernel.ring_elements,
        })
    }
}

fn site(pool: &RegisterPool<'_>, datum: Datum) -> Site {
    let word = datum.temp().map(|it| pool.place(it));
    word.map_or(Site::Fixed(datum), Site::Register)
}

struct BlockScheduler<'a, 'pool> {
    job: &'a ScheduleJob<'a>,
    pool: &'a mut RegisterPool<'pool>,
    steps: &'a [IrStep],
    window: StepWindow<'a>,
    pressure: &'a BlockPressure,
    /// A step of two groups, whose first half is in the last group.
    begun: Option<usize>,
    posted: PostedWrites,
    pieces: Vec<CodePiece>,
}

impl<'a, 'pool> BlockScheduler<'a, 'pool> {
    fn new(
        job: &'a ScheduleJob<'a>,
        pool: &'a mut RegisterPool<'pool>,
        block: &'a IrBlock,
        pressure: &'a BlockPressure,
        horizon: usize,
    ) -> Self {
        let order = StepOrder::of(&block.steps, job.kernel.array_elements);
        BlockScheduler {
            job,
            pool,
            steps: &block.steps,
            window: StepWindow::new(&block.steps, order, horizon),
            pressure,
            begun: None,
            posted: PostedWrites::Any,
            pieces: Vec::new(),
        }
    }

    /// Arithmetic goes first while it needs no more registers, so that clauses are long.
    fn run(mut self) -> Result<Vec<CodePiece>, GenerateError> {
        let mut candidates = Vec::new();
        while let Some(oldest) = self.window.oldest() {
            candidates.clone_from(&self.window.arithmetic);
            if self.group(None, &candidates)? || self.control() {
                continue;
            }
            match self.steps[oldest].action.is_fetch() {
                true => self.fetches()?,
                false => _ = self.group(Some(oldest), &candidates)?,
            }
        }
        Ok(self.pieces)
    }

    /// The most words that may be taken after a step that goes early. The rest of the block then still
    /// fits in its first order.
    fn ceiling(&self) -> u32 {
        let to_come = self.pressure.peak - self.pressure.before[self.window.oldest().unwrap_or(0)];
        (4 * self.job.limit).saturating_sub(to_come + SPARE_WORDS)
    }

    /// Lets what follows these steps go ahead.
    fn retire(&mut self, done: &[usize]) {
        for &step in done {
            self.window.retire(step);
            for &result in &self.steps[step].results {
                self.pool.free_if_unread(result);
            }
        }
    }
}
