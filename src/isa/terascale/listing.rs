//! The listing of a program: its control flow, its clauses, and whatever lies between and after.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

use crate::description::device::Encoding;
use crate::isa::assembler::GCN_PADDING;
use crate::isa::generated::terascale::{OpcodeRole, WordField};
use crate::isa::line::{LineKind, Lines};
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES, SLOT_SIZE};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::ports::first_conflict;
use crate::isa::terascale::print::{Surroundings, label, print};
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, PROGRAM_ALIGNMENT, Program};
use crate::isa::terascale::tables::Section;
use crate::isa::text::Text;

/// Lists each of the [`programs`]. The rest is data.
pub(super) fn list(encoding: Encoding, code: &[u8], lines: &mut Lines) -> ControlFlow<()> {
    let mut lister = ProgramLister {
        lines,
        code,
        base: 0,
        done: 0,
        group: 0,
    };
    for (base, program) in programs(encoding, code) {
        if base > 0 {
            lister.gap(base - lister.base)?;
            lister.lines.text.push(".program");
            lister.lines.emit(LineKind::Program, base..base)?;
        }
        (lister.base, lister.done, lister.group) = (base, 0, 0);
        lister.program(&program)?;
    }
    lister.gap(code.len() - lister.base)
}

/// The program with which `code` begins, and any that clearly follow it, as in a whole `.text`.
/// Each has its offset.
pub(super) fn programs(
    encoding: Encoding,
    code: &[u8],
) -> impl Iterator<Item = (usize, Program<'_>)> {
    core::iter::successors(
        Some((0, Program::read(encoding, code))),
        move |(base, program)| {
            let ends = program.clauses.iter().map(|it| it.end);
            let end = ends.fold(program.control_end.max(1), usize::max);
            let next = end.checked_next_multiple_of(PROGRAM_ALIGNMENT)?;
            let rest = program
                .code
                .get(next..)
                .filter(|_| is_padding(&program.code[end..next]))?;
            Some((base + next, Program::read(encoding, rest))).filter(|it| is_plainly_code(&it.1))
        },
    )
}

/// LLVM puts GCN's padding between TeraScale programs too.
fn is_padding(bytes: &[u8]) -> bool {
    bytes.chunks(4).all(|it| is_zero(it) || it == GCN_PADDING)
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Whether bytes that could be constant data have a layout that only a program has.
fn is_plainly_code(program: &Program) -> bool {
    let last = program.control_at(program.control_end.wrapping_sub(CONTROL_SIZE));
    let mut end = program.control_end;
    let follows = |clause: &Clause| {
        let fits = end <= clause.start && clause.end <= program.code.len();
        end = clause.end;
        fits && match clause.section() {
            Section::Alu => program
                .groups(clause)
                .all(|it| it.is_complete && !it.has_unknown()),
            _ => program.fetches(clause).all(|(_, it)| it.is_some()),
        }
    };
    let is_empty_kernel = |it: Instruction| {
        let plain = Instruction::blank(program.encoding, it.opcode());
        let plain = plain.and_then(|it| it.try_with(WordField::Barrier, 1));
        program.control_end == CONTROL_SIZE && plain == it.try_with(WordField::EndOfProgram, 0)
    };
    last.is_some_and(|it| it.ends_flow() && (!program.clauses.is_empty() || is_empty_kernel(it)))
        && program.control().all(|(_, it)| it.is_some())
        && program.clauses.iter().all(follows)
}

/// The parts of the clauses that can be listed. Where clauses overlap, each byte goes with the first.
fn listed_clauses(program: &Program) -> Vec<Clause> {
    let mut done = program.control_end;
    let part = |clause: &Clause| {
        let size = clause.section().instruction_size();
        let skipped = done.saturating_sub(clause.start).next_multiple_of(size);
        let start = clause.start.saturating_add(skipped);
        let length = clause.end.min(program.code.len()).saturating_sub(start) / size * size;
        (length > 0 && start.is_multiple_of(size)).then(|| {
            done = start + length;
            Clause {
                start,
                end: done,
                ..*clause
            }
        })
    };
    program.clauses.iter().filter_map(part).collect()
}

/// Its offsets count from the start of the program that it is listing, which is at `base`.
struct ProgramLister<'a, 'b> {
    lines: &'a mut Lines<'b>,
    code: &'a [u8],
    base: usize,
    /// The end of what has been listed.
    done: usize,
    group: u32,
}

impl ProgramLister<'_, '_> {
    fn program(&mut self, program: &Program) -> ControlFlow<()> {
        let clauses = listed_clauses(program);
        self.control(program, &clauses)?;
        for clause in &clauses {
            self.gap(clause.start)?;
            self.clause(program, clause)?;
        }
        ControlFlow::Continue(())
    }

    fn control(&mut self, program: &Program, clauses: &[Clause]) -> ControlFlow<()> {
        // Compilers leave instructions that never run before the first clause, and then zeros.
        let first_clause = clauses.first().map_or(program.control_end, |it| it.start);
        let mut unreachable = program.code[program.control_end..first_clause].chunks(CONTROL_SIZE);
        let kept = unreachable
            .rposition(|it| !is_zero(it))
            .map_or(0, |it| it + 1);
        self.done = program.control_end + kept * CONTROL_SIZE;

        let mut is_target = vec![false; self.done / CONTROL_SIZE];
        for target in program.control().filter_map(|(_, it)| it?.target()) {
            if let Some(flag) = is_target.get_mut(target / CONTROL_SIZE) {
                *flag = true;
            }
        }
        let has_label = |offset| is_target.get(offset / CONTROL_SIZE) == Some(&true);
        let has_heading = |named: Clause| {
            let index = clauses.binary_search_by_key(&named.start, |it| it.start);
            index.map(|it| clauses[it]).is_ok_and(|it| {
                it.end.checked_sub(it.uncounted) == Some(named.end)
                    && it.section() == named.section()
            })
        };
        for offset in (0..self.done).step_by(CONTROL_SIZE) {
            if has_label(offset) {
                label(&mut self.lines.text, self.base + offset);
                self.lines.text.push_byte(b':');
                self.emit(LineKind::Label, offset..offset)?;
            }
            let instruction = program.control_at(offset);
            let is_named = |it: Instruction| {
                it.target()
                    .map(has_label)
                    .or(Clause::named_by(&it, 0).map(has_heading))
            };
            let surroundings = Surroundings {
                base: self.base,
                lacks_label: instruction.and_then(is_named) == Some(false),
                ..Surroundings::default()
            };
            self.single(instruction, surroundings, offset..offset + CONTROL_SIZE)?;
        }
        ControlFlow::Continue(())
    }

    fn clause(&mut self, program: &Program, clause: &Clause) -> ControlFlow<()> {
        label(&mut self.lines.text, self.base + clause.start);
        self.lines.text.push(match clause.role {
            OpcodeRole::AluClause if clause.uncounted > 0 => ": ALU clause, longer than its COUNT",
            OpcodeRole::AluClause => ": ALU clause",
            OpcodeRole::GdsClause => ": GDS clause",
            _ => ": fetch clause",
        });
        self.emit(LineKind::Clause, clause.start..clause.start)?;
        self.done = clause.end;
        if clause.section() == Section::Alu {
            return program.groups(clause).try_for_each(|it| self.group(&it));
        }
        let size = Section::Fetch.instruction_size();
        let mut fetches = program.fetches(clause);
        fetches.try_for_each(|(offset, it)| {
            self.single(it, Surroundings::default(), offset..offset + size)
        })
    }

    fn group(&mut self, group: &Group) -> ControlFlow<()> {
        let (base, number) = (self.base, Some(self.group));
        self.group = self.group.wrapping_add(1);
        let has_conflict = first_conflict(&group.members).is_some();
        let surroundings = |member: &Member| Surroundings {
            slot: Some(member.slot),
            literals: &group.literals,
            has_conflict,
            ..Surroundings::default()
        };
        let mut texts = SLOT_NAMES.map(|_| Text::new());
        let mut members = group.members.iter().zip(&mut texts);
        let is_sound = group.is_complete && !group.has_unknown() && group.misplaced().is_none();
        if !is_sound || !members.all(|(it, text)| print(&it.instruction, surroundings(it), text)) {
            for offset in (group.instructions.start..group.end()).step_by(SLOT_SIZE) {
                let member = group.members.iter().find(|it| it.offset == offset);
                self.words(
                    member.map(|it| (&it.instruction, surroundings(it))),
                    offset..offset + SLOT_SIZE,
                )?;
            }
            return ControlFlow::Continue(());
        }
        for (member, text) in group.members.iter().zip(texts) {
            self.lines.text = text;
            let bytes = base + member.offset..base + member.offset + SLOT_SIZE;
            let slot = Some(SLOT_NAMES[usize::from(member.slot)]);
            self.lines
                .emit_in_group(LineKind::Instruction, bytes, number, slot)?;
        }
        let offsets = (base + group.instructions.end..).step_by(SLOT_SIZE);
        for (offset, [first, second]) in offsets.zip(group.literals.as_chunks().0) {
            self.lines.text.push(".literal 0x");
            self.lines.text.hex(*first, 8);
            self.lines.text.push(", 0x");
            self.lines.text.hex(*second, 8);
            self.lines.emit_in_group(
                LineKind::Literal,
                offset..offset + SLOT_SIZE,
                number,
                None,
            )?;
        }
        ControlFlow::Continue(())
    }

    fn single(
        &mut self,
        instruction: Option<Instruction>,
        surroundings: Surroundings,
        bytes: Range<usize>,
    ) -> ControlFlow<()> {
        if instruction.is_some_and(|it| print(&it, surroundings, &mut self.lines.text)) {
            return self.emit(LineKind::Instruction, bytes);
        }
        self.lines.text.clear();
        self.words(instruction.as_ref().map(|it| (it, surroundings)), bytes)
    }

    /// Lists what takes an instruction's place but would not assemble from its text.
    fn words(
        &mut self,
        known: Option<(&Instruction, Surroundings)>,
        bytes: Range<usize>,
    ) -> ControlFlow<()> {
        let text = &mut self.lines.text;
        let words = self.code[self.base..][bytes.clone()].as_chunks().0;
        for (index, word) in words.iter().enumerate() {
            text.push(if index == 0 { ".inst 0x" } else { ", 0x" });
            text.hex(u32::from_le_bytes(*word), 8);
        }
        if let Some((instruction, surroundings)) = known {
            text.push(" ; ");
            print(instruction, surroundings, text);
        }
        self.emit(LineKind::Data, bytes)
    }

    /// Lists unreachable bytes up to `end`. Zeros there are padding.
    fn gap(&mut self, end: usize) -> ControlFlow<()> {
        let bytes = self.base + self.done..self.base + end;
        if bytes.is_empty() || !is_zero(&self.code[bytes.clone()]) {
            return self.lines.data(bytes);
        }
        self.lines.text.push(".zero ");
        self.lines.text.decimal(bytes.len() as u32);
        self.lines.emit(LineKind::Data, bytes)
    }

    fn emit(&mut self, kind: LineKind, bytes: Range<usize>) -> ControlFlow<()> {
        self.lines
            .emit(kind, self.base + bytes.start..self.base + bytes.end)
    }
}
