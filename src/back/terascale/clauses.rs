//! Emits the control-flow program of a structured kernel, splits its bundles into clauses, and
//! sizes its stack.
//!
//! Branches and loops have the same shapes as in Mesa's code.

use std::mem;

use super::bundle::{Bundle, MachineInst, MachineOperand};
use super::chip::ChipInfo;
use super::schedule::{ScheduledItem, ScheduledKernel};
use crate::back::ir::structurize::{Condition, Region, RegionItem, StructuredKernel};
use crate::back::ir::{BranchTest, Operand, PReg, SourceLine};
use crate::description::abi::{BoundBuffer, BufferSlot};
use crate::isa::generated::terascale::{Opcode, STACK_SUBENTRIES, WordField};
use crate::isa::terascale::group::CLAUSE_SLOTS;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::WINDOW_FIELDS;

/// The most clause slots that a bundle takes: five instructions and two pairs of literals.
const LONGEST_BUNDLE: usize = 7;
/// The constant cache lines that a window locks, which is also its `KCACHE_MODE`.
const WINDOW_LINES: u32 = 2;

/// The register of the structurizer's next-block variable. The chip puts no id there.
pub(super) const NEXT_BLOCK: PReg = PReg {
    register: 0,
    channel: 3,
};

pub(super) enum ControlOperand {
    None,
    /// The index of the instruction that it jumps to.
    Target(usize),
    Bundles(Vec<Bundle>),
    Fetches(Vec<(Instruction, SourceLine)>),
}

pub(super) struct ControlProgram {
    pub control: Vec<(Instruction, ControlOperand, SourceLine)>,
    pub registers: u32,
    pub stack_entries: u32,
    pub scratch_elements: u32,
}

struct ClauseBuilder<'a> {
    chip: &'a ChipInfo,
    kernel: ScheduledKernel,
    structured: &'a StructuredKernel,
    control: Vec<(Instruction, ControlOperand, SourceLine)>,
    /// The ALU clause that is being filled.
    bundles: Vec<Bundle>,
    /// The slots that its bundles take, without the last, which may still grow.
    length: usize,
    line: SourceLine,
    /// The breaks of the innermost loop, whose target is not known yet.
    breaks: Vec<usize>,
    loops: u32,
    pushes: u32,
    max_subentries: u32,
}

pub(super) fn assemble(
    chip: &ChipInfo,
    kernel: ScheduledKernel,
    structured: &StructuredKernel,
) -> ControlProgram {
    let mut builder = ClauseBuilder {
        chip,
        kernel,
        structured,
        control: Vec::new(),
        bundles: Vec::new(),
        length: 0,
        line: SourceLine::default(),
        breaks: Vec::new(),
        loops: 0,
        pushes: 0,
        max_subentries: 0,
    };
    builder.region(Region::ROOT);
    let end = match chip.has(Opcode::End) {
        true => chip.blank(Opcode::End),
        false => (chip.blank(Opcode::CfNop)).with(WordField::EndOfProgram, true),
    };
    builder.push(end, ControlOperand::None);
    ControlProgram {
        control: builder.control,
        registers: builder.kernel.used.count(),
        stack_entries: builder.max_subentries.div_ceil(STACK_SUBENTRIES),
        scratch_elements: builder.kernel.scratch_elements,
    }
}

impl ClauseBuilder<'_> {
    fn region(&mut self, region: Region) {
        for &item in &self.structured.regions[region] {
            match item {
                RegionItem::Block(block) => {
                    for item in mem::take(&mut self.kernel.blocks[block].items) {
                        self.item(item);
                    }
                    self.line = self.kernel.blocks[block].line;
                }
                RegionItem::Edge(block, edge) => {
                    for copy in mem::take(&mut self.kernel.blocks[block].edges[edge].copies) {
                        self.append(&copy);
                    }
                }
                RegionItem::SetNext(rank) => {
                    let (next_block, rank) = (
                        MachineOperand::Register(NEXT_BLOCK),
                        MachineOperand::Fixed(rank.into()),
                    );
                    self.append(&MachineInst::new(Opcode::Mov, Some(next_block), &[rank]));
                }
                RegionItem::If(condition, arms) => self.branch(self.test(condition), arms),
                RegionItem::Loop { body, .. } => self.emit_loop(body),
                RegionItem::Break => {
                    let index = self.flow(Opcode::LoopBreak, 0);
                    self.breaks.push(index);
                }
            }
        }
    }

    fn item(&mut self, item: ScheduledItem) {
        match item {
            ScheduledItem::Bundle(bundle) => self.add_bundle(*bundle),
            ScheduledItem::Control(instruction, line) => {
                self.line = line;
                self.push(instruction, ControlOperand::None);
            }
            ScheduledItem::Fetches(fetches) => {
                let clause = self.chip.blank(Opcode::Tc);
                let clause = clause.with(WordField::Count, fetches.len() as u32 - 1);
                self.push(clause, ControlOperand::Fetches(fetches));
            }
        }
    }

    /// Adds an instruction to the last bundle if it depends on nothing there, or else starts a new
    /// one.
    fn append(&mut self, inst: &MachineInst) {
        let operands = inst.sources.iter().map(|it| it.0).chain(inst.result);
        let mut words = operands.filter_map(MachineOperand::word);
        if let Some((last, earlier)) = self.bundles.split_last_mut()
            && earlier.last().is_none_or(|it| !it.is_closed)
            && !words.any(|it| last.writes(it))
            && last.try_add(self.chip, inst)
        {
            return;
        }
        self.add_bundle(*Bundle::of(self.chip, inst));
    }

    fn add_bundle(&mut self, bundle: Bundle) {
        let is_barrier = (bundle.members()).any(|it| it.0.opcode() == Opcode::GroupBarrier);
        let conflicts =
            |add_bundle: &Bundle| add_bundle.members().any(|it| it.0.conflicts_with_barrier());
        if is_barrier && self.bundles.iter().any(conflicts) {
            self.end_clause(Opcode::Alu);
        }
        let last = self.bundles.last();
        if last.is_some_and(|last| bundle.must_wait_after(last)) {
            let idle = MachineInst::new(Opcode::Nop, None, &[]);
            self.add_bundle(*Bundle::of(self.chip, &idle));
        }
        // A bundle may still grow, so reserve room for the longest.
        let needed = LONGEST_BUNDLE * (1 + usize::from(bundle.leads));
        self.length += self.bundles.last().map_or(0, Bundle::length);
        if self.length + needed > CLAUSE_SLOTS {
            self.end_clause(Opcode::Alu);
        }
        self.bundles.push(bundle);
        if is_barrier {
            self.end_clause(Opcode::Alu);
        }
    }

    fn end_clause(&mut self, opcode: Opcode) {
        let bundles = mem::take(&mut self.bundles);
        let length: usize = bundles.iter().map(Bundle::length).sum();
        self.length = 0;
        if length == 0 {
            return;
        }
        let mut clause = (self.chip.blank(opcode)).with(WordField::Count, length as u32 - 1);
        let buffer = (self.chip).binding(BufferSlot::ConstantBuffer, BoundBuffer::Arguments);
        for (window, [mode, bank, line]) in (0..).zip(WINDOW_FIELDS) {
            if bundles.iter().any(|it| it.windows >> window & 1 != 0) {
                clause = clause.with(mode, WINDOW_LINES).with(bank, buffer);
                clause = clause.with(line, window * WINDOW_LINES);
            }
        }
        self.push(clause, ControlOperand::Bundles(bundles));
    }

    /// Returns its index.
    fn push(&mut self, instruction: Instruction, body: ControlOperand) -> usize {
        self.end_clause(Opcode::Alu);
        let instruction = instruction.with(WordField::Barrier, true);
        self.control.push((instruction, body, self.line));
        self.control.len() - 1
    }

    /// Adds a control-flow instruction whose target is the next one, until `point` changes that.
    fn flow(&mut self, opcode: Opcode, pops: u32) -> usize {
        let instruction = self.chip.blank(opcode).with(WordField::PopCount, pops);
        let index = self.push(instruction, ControlOperand::None);
        self.point(index, index + 1);
        index
    }

    fn point(&mut self, from: usize, to: usize) {
        self.control[from].1 = ControlOperand::Target(to);
    }

    fn test(&self, condition: Condition) -> BranchTest<MachineOperand> {
        let next_block = MachineOperand::Register(NEXT_BLOCK);
        let fixed = |rank| MachineOperand::Fixed(Operand::Constant(rank));
        let (opcode, inputs) = match condition {
            Condition::Test(block) => {
                return (self.kernel.blocks[block].test).expect("a block with two edges has one");
            }
            Condition::NextIs(rank) => (Opcode::PredSeteInt, [next_block, fixed(rank)]),
            Condition::NextBelow(rank) => (Opcode::PredSetgtInt, [fixed(rank), next_block]),
            Condition::NextAtLeast(rank) => (Opcode::PredSetgeInt, [next_block, fixed(rank)]),
        };
        BranchTest { opcode, inputs }
    }

    fn is_empty(&self, region: Region) -> bool {
        self.structured.regions[region]
            .iter()
            .all(|&item| match item {
                RegionItem::Block(block) => self.kernel.blocks[block].items.is_empty(),
                RegionItem::Edge(block, edge) => {
                    self.kernel.blocks[block].edges[edge].copies.is_empty()
                }
                _ => false,
            })
    }

    fn branch(&mut self, test: BranchTest<MachineOperand>, [then, otherwise]: [Region; 2]) {
        let has_else = !self.is_empty(otherwise);
        if self.is_empty(then) {
            if has_else {
                self.branch(test.inverted(), [otherwise, then]);
            }
            return;
        }
        self.pushes += 1;
        self.note_depth();
        let needs_separate_push = self
            .chip
            .limits
            .push_before_may_fail(self.loops, self.pushes);
        if needs_separate_push {
            self.flow(Opcode::Push, 0);
        }
        let predicate = MachineInst::new(test.opcode, None, &test.inputs);
        self.add_bundle(*Bundle::of(self.chip, &predicate));
        self.end_clause(match needs_separate_push {
            true => Opcode::Alu,
            false => Opcode::AluPushBefore,
        });
        let mut skip = self.flow(Opcode::Jump, u32::from(!has_else));
        self.region(then);
        if has_else {
            let turn = self.flow(Opcode::Else, 1);
            self.point(mem::replace(&mut skip, turn), turn);
            self.region(otherwise);
        }
        let end = self.flow(Opcode::Pop, 1);
        self.point(skip, end + 1);
        self.pushes -= 1;
    }

    fn emit_loop(&mut self, body: Region) {
        let outer_breaks = mem::take(&mut self.breaks);
        self.loops += 1;
        self.note_depth();
        let start = self.flow(Opcode::LoopStartDx10, 0);
        self.region(body);
        let end = self.flow(Opcode::LoopEnd, 0);
        self.point(start, end + 1);
        self.point(end, start + 1);
        for index in mem::replace(&mut self.breaks, outer_breaks) {
            self.point(index, end);
        }
        self.loops -= 1;
    }

    fn note_depth(&mut self) {
        let is_narrow = self.chip.wavefront_size <= self.chip.limits.narrow_wave;
        let of_loop = STACK_SUBENTRIES << u32::from(is_narrow);
        let subentries = self.loops * of_loop + self.pushes + self.chip.limits.stack_allowance;
        self.max_subentries = self.max_subentries.max(subentries);
    }
}
