//! The listing of a program: its control flow, its clauses, and whatever lies between and after.

use alloc::vec;
use core::ops::{ControlFlow, Range};

use crate::description::device::Encoding;
use crate::isa::generated::terascale::{OpcodeRole, WordField};
use crate::isa::line::{LineKind, Lines};
use crate::isa::terascale::group::{Group, SLOT_NAMES, SLOT_SIZE};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::print::{Surroundings, label, print};
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, PROGRAM_ALIGNMENT, Program};
use crate::isa::terascale::tables::Section;

/// Lists a program, and any that clearly follow it, as in a whole `.text`. The rest is data.
pub(super) fn list(encoding: Encoding, code: &[u8], lines: &mut Lines) -> ControlFlow<()> {
    let mut lister = ProgramLister {
        lines,
        base: 0,
        done: 0,
        group: 0,
    };
    let mut program = Program::read(encoding, code);
    loop {
        lister.program(&program)?;
        let (end, next) = (lister.done, lister.done.next_multiple_of(PROGRAM_ALIGNMENT));
        let rest = program
            .code
            .get(next..)
            .filter(|_| is_zero(&program.code[end..next]));
        match rest
            .map(|rest| Program::read(encoding, rest))
            .filter(is_plainly_code)
        {
            Some(following) => {
                lister.gap(&program, next)?;
                (program, lister.base, lister.done) = (following, lister.base + next, 0);
                lister.group = 0;
            }
            None => return lister.data(end..program.code.len()),
        }
    }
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

/// Its offsets count from the start of the program that it is listing, which is at `base`.
struct ProgramLister<'a, 'b> {
    lines: &'a mut Lines<'b>,
    base: usize,
    /// The end of what has been listed.
    done: usize,
    group: u32,
}

impl ProgramLister<'_, '_> {
    fn program(&mut self, program: &Program) -> ControlFlow<()> {
        self.control(program)?;
        for clause in &program.clauses {
            // Where clauses overlap, each byte goes with the first.
            let size = clause.section().instruction_size();
            let skipped = self
                .done
                .saturating_sub(clause.start)
                .next_multiple_of(size);
            let start = clause.start.saturating_add(skipped);
            let length = clause.end.min(program.code.len()).saturating_sub(start) / size * size;
            if length > 0 {
                self.gap(program, start)?;
                self.clause(
                    program,
                    &Clause {
                        start,
                        end: start + length,
                        ..*clause
                    },
                )?;
            }
        }
        ControlFlow::Continue(())
    }

    fn control(&mut self, program: &Program) -> ControlFlow<()> {
        let mut is_target = vec![false; program.control_end / CONTROL_SIZE];
        for target in program.control().filter_map(|(_, it)| it?.target()) {
            if let Some(flag) = is_target.get_mut(target / CONTROL_SIZE) {
                *flag = true;
            }
        }
        // Compilers pad with instructions that never run: up to the first clause, or to 16 bytes.
        let unlisted = program.control_end..=program.code.len();
        let first_clause = program
            .clauses
            .iter()
            .find(|it| unlisted.contains(&it.start));
        let padded = program.control_end.next_multiple_of(2 * CONTROL_SIZE);
        self.done = match (first_clause, program.code.get(program.control_end..padded)) {
            (Some(clause), _) => clause.start,
            (None, Some(padding)) if is_zero(padding) => padded,
            (None, _) => program.control_end,
        };
        for offset in (0..self.done).step_by(CONTROL_SIZE) {
            if is_target.get(offset / CONTROL_SIZE) == Some(&true) {
                label(&mut self.lines.text, self.base + offset);
                self.lines.text.push_byte(b':');
                self.emit(LineKind::Label, offset..offset)?;
            }
            self.single(program.control_at(offset), offset..offset + CONTROL_SIZE)?;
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
        fetches.try_for_each(|(offset, it)| self.single(it, offset..offset + size))
    }

    fn group(&mut self, group: &Group) -> ControlFlow<()> {
        let (base, number) = (self.base, Some(self.group));
        self.group = self.group.wrapping_add(1);
        for offset in group.instructions.clone().step_by(SLOT_SIZE) {
            let Some(member) = group.members.iter().find(|it| it.offset == offset) else {
                self.data(offset..offset + SLOT_SIZE)?;
                continue;
            };
            let surroundings = Surroundings {
                base,
                slot: Some(member.slot),
                literals: &group.literals,
            };
            print(&member.instruction, surroundings, &mut self.lines.text);
            let bytes = base + offset..base + offset + SLOT_SIZE;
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

    fn single(&mut self, instruction: Option<Instruction>, bytes: Range<usize>) -> ControlFlow<()> {
        let Some(instruction) = instruction else {
            return self.data(bytes);
        };
        let surroundings = Surroundings {
            base: self.base,
            ..Surroundings::default()
        };
        print(&instruction, surroundings, &mut self.lines.text);
        self.emit(LineKind::Instruction, bytes)
    }

    /// Lists unreachable bytes up to `end`. Zeros there are padding.
    fn gap(&mut self, program: &Program, end: usize) -> ControlFlow<()> {
        let bytes = self.done..end;
        if bytes.is_empty() || !is_zero(&program.code[bytes.clone()]) {
            return self.data(bytes);
        }
        self.lines.text.push(".zero ");
        self.lines.text.decimal(bytes.len() as u32);
        self.emit(LineKind::Data, bytes)
    }

    fn emit(&mut self, kind: LineKind, bytes: Range<usize>) -> ControlFlow<()> {
        self.lines
            .emit(kind, self.base + bytes.start..self.base + bytes.end)
    }

    fn data(&mut self, bytes: Range<usize>) -> ControlFlow<()> {
        self.lines
            .data(self.base + bytes.start..self.base + bytes.end)
    }
}
