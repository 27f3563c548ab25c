//! Emits the control-flow program of a structured kernel, splits its bundles into clauses, and
//! sizes its stack.
//!
//! Branches and loops have the same shapes as in Mesa's code.

use std::mem;

use super::bundle::{Bundle, MachineInst, MachineOperand};
use super::chip::ChipInfo;
use super::regalloc::PRegSet;
use super::schedule::{ScheduledItem, ScheduledKernel};
use super::windows::{CacheWindows, WINDOW_LINES};
use crate::back::ir::structurize::{Condition, Region, RegionItem, StructuredKernel};
use crate::back::ir::{Operand, SourceLine};
use crate::back::terascale::ir::{BranchTest, KernelIr, PReg, Predicate};
use crate::description::abi::{BoundBuffer, BufferSlot};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, STACK_SUBENTRIES, WordField};
use crate::isa::terascale::group::CLAUSE_SLOTS;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::WINDOW_FIELDS;

/// The most clause slots that a bundle takes: five instructions and two pairs of literals.
const LONGEST_BUNDLE: usize = 7;

/// The register of the structurizer's next-block variable: the first whose channel w is no live-in.
pub(super) fn next_block_register(kernel: &KernelIr) -> PReg {
    let mut live_ins = PRegSet::default();
    kernel.live_ins.iter().for_each(|it| live_ins.insert(it.1));
    live_ins.first_free(3)
}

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
    windows: CacheWindows,
    next_block: MachineOperand,
    line: SourceLine,
    /// The breaks of the innermost loop, whose target is not known yet.
    breaks: Vec<usize>,
    loops: u32,
    pushes: u32,
    max_subentries: u32,
}

pub(super) fn assemble(
    chip: &ChipInfo,
    source: &KernelIr,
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
        windows: CacheWindows::default(),
        next_block: MachineOperand::Register(next_block_register(source)),
        line: SourceLine::default(),
        breaks: Vec::new(),
        loops: 0,
        pushes: 0,
        max_subentries: 0,
    };
    if source.frame.shader.is_some_and(|it| !it.is_pixel) {
        // The fetch shader loads the vertex's attributes, and the call takes a subentry.
        builder.push(chip.blank(Opcode::CallFs), ControlOperand::None);
        builder.max_subentries = 1;
    }
    builder.region(Region::ROOT);
    builder.end_exports();
    let end = match chip.has(Opcode::End) {
        true => chip.blank(Opcode::End),
        false => (chip.blank(Opcode::CfNop)).with(WordField::EndOfProgram, true),
    };
    builder.push(end, ControlOperand::None);
    ControlProgram {
        control: builder.control,
        registers: match source.frame.shader {
            Some(shader) => builder.kernel.used.end().max(shader.inputs.into()).max(1),
            None => builder.kernel.used.count(),
        },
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
                    let rank = MachineOperand::Fixed(rank.into());
                    self.append(&MachineInst::new(
                        Opcode::Mov,
                        Some(self.next_block),
                        &[rank],
                    ));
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
                let clause = self
                    .chip
                    .blank(self.chip.fetch_clause(fetches[0].0.format()));
                // R700 has the count's fourth bit in a field of its own.
                let count = fetches.len() as u32 - 1;
                let clause = (clause.try_with(WordField::Count, count)).unwrap_or_else(|| {
                    (clause.with(WordField::Count, count % 8)).with(WordField::Count3, true)
                });
                self.push(clause, ControlOperand::Fetches(fetches));
            }
        }
    }

    /// Makes the last export of each type an `EXPORT_DONE`. All are in the block that returns.
    fn end_exports(&mut self) {
        let mut ended = Vec::new();
        for (export, ..) in self.control.iter_mut().rev() {
            let kind = export.get(WordField::Type);
            if export.opcode() == Opcode::Export && !ended.contains(&kind) {
                ended.push(kind);
                *export = export
                    .with_opcode(Opcode::ExportDone)
                    .expect("both have one format");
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
            && let mut longer = last.clone()
            && longer.try_add(self.chip, inst)
            && let Some(windows) = self.windows.with(longer.windows)
        {
            (*last, self.windows) = (longer, windows);
            return;
        }
        self.add_bundle(*Bundle::of(self.chip, inst));
    }

    fn add_idle_bundle(&mut self) {
        let idle = MachineInst::new(Opcode::Nop, None, &[]);
        self.add_bundle(*Bundle::of(self.chip, &idle));
    }

    fn add_bundle(&mut self, bundle: Bundle) {
        let is_barrier = (bundle.members()).any(|it| it.0.opcode() == Opcode::GroupBarrier);
        let conflicts =
            |add_bundle: &Bundle| add_bundle.members().any(|it| it.0.conflicts_with_barrier());
        if is_barrier && self.bundles.iter().any(conflicts) {
            self.end_clause(Opcode::Alu);
        }
        // Mesa idles before MOVA_GPR_INT too.
        let loads_by_gpr = (bundle.members()).any(|it| it.0.opcode() == Opcode::MovaGprInt);
        let must_wait =
            |last: &Bundle| bundle.must_wait_after(last) || loads_by_gpr && !last.is_idle();
        if self.bundles.last().is_some_and(must_wait) {
            self.add_idle_bundle();
        }
        // A bundle may still grow, so reserve room for the longest.
        let needed = LONGEST_BUNDLE * (1 + usize::from(bundle.leads));
        self.length += self.bundles.last().map_or(0, Bundle::length);
        if self.length + needed > CLAUSE_SLOTS || self.windows.with(bundle.windows).is_none() {
            self.end_clause(Opcode::Alu);
        }
        self.windows = (self.windows.with(bundle.windows)).expect("a new clause has room");
        let ends_clause = is_barrier || bundle.has_role(OpcodeRole::Kill);
        let must_idle = self.chip.idles_after_indexed_write && bundle.writes_at_index();
        self.bundles.push(bundle);
        if ends_clause {
            self.end_clause(Opcode::Alu);
        } else if must_idle {
            self.add_idle_bundle();
        }
    }

    fn end_clause(&mut self, opcode: Opcode) {
        let (mut bundles, windows) = (mem::take(&mut self.bundles), mem::take(&mut self.windows));
        let length: usize = bundles.iter().map(Bundle::length).sum();
        self.length = 0;
        if length == 0 {
            return;
        }
        let mut clause = (self.chip.blank(opcode)).with(WordField::Count, length as u32 - 1);
        let arguments = || (self.chip).binding(BufferSlot::ConstantBuffer, BoundBuffer::Arguments);
        for (window, [mode, bank, line]) in windows.0.into_iter().zip(WINDOW_FIELDS) {
            if let Some(window) = window {
                let buffer = window.buffer.map_or_else(arguments, u32::from);
                clause = clause.with(mode, WINDOW_LINES).with(bank, buffer);
                clause = clause.with(line, u32::from(window.number) * WINDOW_LINES);
            }
        }
        bundles
            .iter_mut()
            .for_each(|it| it.use_windows(self.chip, windows));
        if clause.has(WordField::UsesWaterfall) {
            let loads_index = bundles.iter().any(|it| it.has_role(OpcodeRole::Address));
            clause = clause.with(WordField::UsesWaterfall, loads_index);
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
        let next_block = self.next_block;
        let fixed = |rank| MachineOperand::Fixed(Operand::Constant(rank));
        let (opcode, inputs) = match condition {
            Condition::Test(block) => {
                return (self.kernel.blocks[block].test).expect("a block with two edges has one");
            }
            Condition::NextIs(rank) => (Opcode::PredSeteInt, [next_block, fixed(rank)]),
            Condition::NextBelow(rank) => (Opcode::PredSetgtInt, [fixed(rank), next_block]),
            Condition::NextAtLeast(rank) => (Opcode::PredSetgeInt, [next_block, fixed(rank)]),
        };
        BranchTest {
            condition: Predicate(opcode),
            inputs,
        }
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
        let predicate = MachineInst::new(test.condition.0, None, &test.inputs);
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
