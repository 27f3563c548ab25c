//! Makes the control flow of a nested kernel, cuts its groups into clauses, and sizes its stack.
//!
//! Branches and loops have the shapes that Mesa gives them, and the stack has Mesa's allowances.

use std::mem;

use super::bundle::{AluPacket, PlacedAlu, Site};
use super::chip::ChipRules;
use super::schedule::{CodePiece, ScheduledKernel};
use crate::back::ir::structurize::{NestCondition, NestItem, NestedKernel};
use crate::back::ir::{BranchTest, Datum, GprWord, SourceLine};
use crate::description::abi::{BoundBuffer, BufferSlot};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::group::CLAUSE_SLOTS;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::WINDOW_FIELDS;

/// The most that one group takes of a clause: five instructions and four literals.
const LONGEST_GROUP: usize = 7;
/// The lines of constants that a window locks, which is also the `KCACHE_MODE` for that.
const WINDOW_LINES: u32 = 2;
/// The stack is stated in entries of this many subentries.
const SUBENTRIES: u32 = 4;
/// What Mesa adds to the stack on Cayman, which covers the one that it adds on Evergreen.
const SPARE_SUBENTRIES: u32 = 2;

/// Where a work-item keeps its goal, if it has one. No id arrives there.
pub(super) const GOAL: GprWord = GprWord {
    register: 0,
    channel: 3,
};

pub(super) enum ControlOperand {
    None,
    /// The number of the instruction at which it points.
    Target(usize),
    Groups(Vec<AluPacket>),
    Fetches(Vec<(Instruction, SourceLine)>),
}

pub(super) struct ControlProgram {
    pub control: Vec<(Instruction, ControlOperand, SourceLine)>,
    pub registers: u32,
    pub stack_entries: u32,
    pub ring_elements: u32,
}

struct ClauseMaker<'a> {
    chip: &'a ChipRules,
    kernel: ScheduledKernel,
    nested: &'a NestedKernel,
    control: Vec<(Instruction, ControlOperand, SourceLine)>,
    /// The ALU clause that is being filled.
    groups: Vec<AluPacket>,
    /// What its groups take, but for the last, which may yet grow.
    length: usize,
    line: SourceLine,
    /// Those of the innermost loop.
    breaks: Vec<usize>,
    loops: u32,
    pushes: u32,
    most_subentries: u32,
}

pub(super) fn assemble(
    chip: &ChipRules,
    kernel: ScheduledKernel,
    nested: &NestedKernel,
) -> ControlProgram {
    let mut maker = ClauseMaker {
        chip,
        kernel,
        nested,
        control: Vec::new(),
        groups: Vec::new(),
        length: 0,
        line: SourceLine::default(),
        breaks: Vec::new(),
        loops: 0,
        pushes: 0,
        most_subentries: 0,
    };
    maker.scope(0);
    let end = match chip.has(Opcode::End) {
        true => chip.blank(Opcode::End),
        false => (chip.blank(Opcode::CfNop)).with(WordField::EndOfProgram, true),
    };
    maker.push(end, ControlOperand::None);
    ControlProgram {
        control: maker.control,
        registers: maker.kernel.used.count(),
        stack_entries: maker.most_subentries.div_ceil(SUBENTRIES),
        ring_elements: maker.kernel.ring_elements,
    }
}

impl ClauseMaker<'_> {
    fn scope(&mut self, scope: usize) {
        for &item in &self.nested.scopes[scope] {
            match item {
                NestItem::Block(block) => {
                    for piece in mem::take(&mut self.kernel.blocks[block].pieces) {
                        self.piece(piece);
                    }
                    self.line = self.kernel.blocks[block].line;
                }
                NestItem::Edge(block, edge) => {
                    for copy in mem::take(&mut self.kernel.blocks[block].copies[edge]) {
                        self.append(&copy);
                    }
                }
                NestItem::SetGoal(rank) => {
                    let (goal, rank) = (Site::Register(GOAL), Site::Fixed(rank.into()));
                    self.append(&PlacedAlu::new(Opcode::Mov, Some(goal), &[rank]));
                }
                NestItem::If(condition, arms) => self.branch(self.test(condition), arms),
                NestItem::Loop { body, .. } => self.repeat(body),
                NestItem::Break => {
                    let place = self.flow(Opcode::LoopBreak, 0);
                    self.breaks.push(place);
                }
            }
        }
    }

    fn piece(&mut self, piece: CodePiece) {
        match piece {
            CodePiece::Group(packet) => self.group(*packet),
            CodePiece::Control(instruction, line) => {
                self.line = line;
                self.push(instruction, ControlOperand::None);
            }
            CodePiece::Fetches(fetches) => {
                let runner = self.chip.blank(Opcode::Tc);
                let runner = runner.with(WordField::Count, fetches.len() as u32 - 1);
                self.push(runner, ControlOperand::Fetches(fetches));
            }
        }
    }

    /// Adds an instruction to the last group if it depends on nothing there, or else makes a new one.
    fn append(&mut self, placed: &PlacedAlu) {
        let sites = placed.sources.iter().map(|it| it.0).chain(placed.result);
        let mut words = sites.filter_map(Site::word);
        if let Some((last, earlier)) = self.groups.split_last_mut()
            && earlier.last().is_none_or(|it| !it.is_closed)
            && !words.any(|it| last.writes(it))
            && last.try_add(self.chip, placed)
        {
            return;
        }
        self.group(*AluPacket::of(self.chip, placed));
    }

    fn group(&mut self, packet: AluPacket) {
        let is_barrier = (packet.members()).any(|it| it.0.opcode() == Opcode::GroupBarrier);
        let conflicts = |group: &AluPacket| group.members().any(|it| it.0.conflicts_with_barrier());
        if is_barrier && self.groups.iter().any(conflicts) {
            self.end_clause(Opcode::Alu);
        }
        let last = self.groups.last();
        if last.is_some_and(|last| packet.must_wait_after(last)) {
            let idle = PlacedAlu::new(Opcode::Nop, None, &[]);
            self.group(*AluPacket::of(self.chip, &idle));
        }
        // A group may yet grow, so each is given room for the longest.
        let needed = LONGEST_GROUP * (1 + usize::from(packet.leads));
        self.length += self.groups.last().map_or(0, AluPacket::length);
        if self.length + needed > CLAUSE_SLOTS {
            self.end_clause(Opcode::Alu);
        }
        self.groups.push(packet);
        if is_barrier {
            self.end_clause(Opcode::Alu);
        }
    }

    fn end_clause(&mut self, opcode: Opcode) {
        let groups = mem::take(&mut self.groups);
        let length: usize = groups.iter().map(AluPacket::length).sum();
        self.length = 0;
        if length == 0 {
            return;
        }
        let mut runner = (self.chip.blank(opcode)).with(WordField::Count, length as u32 - 1);
        let buffer = (self.chip).binding(BufferSlot::ConstantBuffer, BoundBuffer::Arguments);
        for (window, [mode, bank, line]) in (0..).zip(WINDOW_FIELDS) {
            if groups.iter().any(|it| it.windows >> window & 1 != 0) {
                runner = runner.with(mode, WINDOW_LINES).with(bank, buffer);
                runner = runner.with(line, window * WINDOW_LINES);
            }
        }
        self.push(runner, ControlOperand::Groups(groups));
    }

    /// Returns its number.
    fn push(&mut self, instruction: Instruction, body: ControlOperand) -> usize {
        self.end_clause(Opcode::Alu);
        let instruction = instruction.with(WordField::Barrier, true);
        self.control.push((instruction, body, self.line));
        self.control.len() - 1
    }

    /// Adds an instruction that points at the next, until it is told otherwise.
    fn flow(&mut self, opcode: Opcode, pops: u32) -> usize {
        let instruction = self.chip.blank(opcode).with(WordField::PopCount, pops);
        let place = self.push(instruction, ControlOperand::None);
        self.point(place, place + 1);
        place
    }

    fn point(&mut self, from: usize, to: usize) {
        self.control[from].1 = ControlOperand::Target(to);
    }

    fn test(&self, condition: NestCondition) -> BranchTest<Site> {
        let goal = Site::Register(GOAL);
        let fixed = |rank| Site::Fixed(Datum::Constant(rank));
        let (opcode, inputs) = match condition {
            NestCondition::Test(block) => {
                return (self.kernel.blocks[block].test).expect("a block with two edges has one");
            }
            NestCondition::GoalIs(rank) => (Opcode::PredSeteInt, [goal, fixed(rank)]),
            NestCondition::GoalBelow(rank) => (Opcode::PredSetgtInt, [fixed(rank), goal]),
            NestCondition::GoalFrom(rank) => (Opcode::PredSetgeInt, [goal, fixed(rank)]),
        };
        BranchTest { opcode, inputs }
    }

    fn is_idle(&self, scope: usize) -> bool {
        self.nested.scopes[scope].iter().all(|&item| match item {
            NestItem::Block(block) => self.kernel.blocks[block].pieces.is_empty(),
            NestItem::Edge(block, edge) => self.kernel.blocks[block].copies[edge].is_empty(),
            _ => false,
        })
    }

    fn branch(&mut self, test: BranchTest<Site>, [then, otherwise]: [usize; 2]) {
        let has_else = !self.is_idle(otherwise);
        if self.is_idle(then) {
            if has_else {
                self.branch(test.inverted(), [otherwise, then]);
            }
            return;
        }
        self.pushes += 1;
        self.note_depth();
        // `ALU_PUSH_BEFORE` fails in nested loops on some chips, and at the edge of a stack entry
        // on others. Mesa pushes apart there, and this does so for every chip.
        let pushes_apart = self.loops > 1 || (self.pushes + 1) % SUBENTRIES < 2;
        if pushes_apart {
            self.flow(Opcode::Push, 0);
        }
        let predicate = PlacedAlu::new(test.opcode, None, &test.inputs);
        self.group(*AluPacket::of(self.chip, &predicate));
        self.end_clause(match pushes_apart {
            true => Opcode::Alu,
            false => Opcode::AluPushBefore,
        });
        let mut skip = self.flow(Opcode::Jump, u32::from(!has_else));
        self.scope(then);
        if has_else {
            let turn = self.flow(Opcode::Else, 1);
            self.point(mem::replace(&mut skip, turn), turn);
            self.scope(otherwise);
        }
        let end = self.flow(Opcode::Pop, 1);
        self.point(skip, end + 1);
        self.pushes -= 1;
    }

    fn repeat(&mut self, body: usize) {
        let outer_breaks = mem::take(&mut self.breaks);
        self.loops += 1;
        self.note_depth();
        let start = self.flow(Opcode::LoopStartDx10, 0);
        self.scope(body);
        let end = self.flow(Opcode::LoopEnd, 0);
        self.point(start, end + 1);
        self.point(end, start + 1);
        for place in mem::replace(&mut self.breaks, outer_breaks) {
            self.point(place, end);
        }
        self.loops -= 1;
    }

    fn note_depth(&mut self) {
        let is_narrow = self.chip.wavefront_size <= self.chip.limits.narrow_wave;
        let of_loop = SUBENTRIES << u32::from(is_narrow);
        let subentries = self.loops * of_loop + self.pushes + SPARE_SUBENTRIES;
        self.most_subentries = self.most_subentries.max(subentries);
    }
}
