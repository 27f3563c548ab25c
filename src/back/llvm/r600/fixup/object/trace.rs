//! Symbolic execution of a kernel, giving digests that a fix-up must not change.
//!
//! The control flow is walked once from top to bottom. A value is a hash of the instruction that defined it
//! and of its operands, so equal digests mean the same computation. Every array index is one given number.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::isa::generated::terascale::{Opcode, SourceKind, WordField};
use crate::isa::terascale::group::{Group, Member, forwarded_slot};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, RegisterChannel, SOURCE_FIELDS, WINDOW_FIELDS};
use crate::isa::terascale::program::Program;
use crate::isa::terascale::tables::Section;
use crate::object::{CompiledObject, Kernel};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Semantics {
    /// As LLVM intends: one instruction after another, with `PV` and `PS` naming registers.
    Intended,
    /// As the chip runs it: a group reads before it writes, and an indexed write lands one group late.
    Executed,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Tracer<'a> {
    object: &'a CompiledObject,
    kernel: &'a Kernel,
    semantics: Semantics,
    index: u8,
    registers: HashMap<(u8, u8), u64>,
    /// The digests of side effects and branch conditions.
    events: Vec<u64>,
    queue: VecDeque<u64>,
}

/// The digests of a kernel's stores and branches, in order.
pub(super) fn trace(
    object: &CompiledObject,
    kernel: &Kernel,
    semantics: Semantics,
    index: u8,
) -> Vec<u64> {
    let mut tracer = Tracer {
        object,
        kernel,
        semantics,
        index,
        registers: HashMap::new(),
        events: Vec::new(),
        queue: VecDeque::new(),
    };
    let program = Program::read(object.processor().encoding(), kernel.code());
    let is_flow = |it: &Instruction| it.target().is_some() || it.row().pushes + it.row().pops > 0;
    for instruction in program.control().map(|(_, it)| it.unwrap()) {
        match program
            .clause_of(&instruction)
            .map(|it| program.clauses[it])
        {
            Some(mut clause) if clause.section() == Section::Alu => {
                if semantics == Semantics::Executed {
                    clause.end -= clause.uncounted;
                }
                tracer.clause(&instruction, program.groups(&clause));
            }
            Some(clause) => program
                .fetches(&clause)
                .for_each(|(_, it)| tracer.access(&it.unwrap())),
            None => tracer.access(&instruction),
        }
        if is_flow(&instruction) {
            // A target is identified by the number of branches and stores before it.
            let before = program
                .control()
                .take_while(|it| Some(it.0) < instruction.target());
            let marks = before
                .filter_map(|it| it.1)
                .filter(|it| is_flow(it) || it.has(WordField::RwGpr));
            tracer
                .events
                .push(hash((instruction.opcode(), marks.count())));
        }
    }
    tracer.events
}

impl Tracer<'_> {
    fn place(&self, register: RegisterChannel) -> (u8, u8) {
        (
            register.number + self.index * u8::from(register.relative),
            register.channel,
        )
    }

    fn read(&self, place: (u8, u8)) -> u64 {
        self.registers.get(&place).copied().unwrap_or(hash(place))
    }

    fn access(&mut self, instruction: &Instruction) {
        let mut value = hash(
            [WordField::Buffer, WordField::Offset, WordField::Format].map(|it| instruction.get(it)),
        );
        for used in instruction.register_uses() {
            // No memory operation reads Z here, except the comparand that the fix-up copies there.
            let skips_z = instruction.opcode() == Opcode::MemRat;
            let is_exchange = matches!(instruction.rat_operation(), Some(Opcode::RatXchgRtn));
            let channels = if is_exchange {
                1
            } else {
                used.channels & !(u8::from(skips_z) << 2)
            };
            for channel in (0..4).filter(|channel| channels >> channel & 1 != 0) {
                let place = (used.numbers.start as u8, channel);
                if used.written {
                    self.registers.insert(place, hash((value, channel)));
                } else {
                    value = hash((value, self.read(place)));
                }
            }
        }
        if instruction.has(WordField::RwGpr) {
            self.events.push(value);
        }
    }

    fn clause(&mut self, control: &Instruction, groups: impl Iterator<Item = Group>) {
        let (mut previous, mut forwarded, mut late) = (Group::default(), [0; 5], Vec::new());
        // The address register and the predicate, which a clause does not inherit.
        let (mut address, mut predicate) = (0, 0);
        for group in groups {
            let (mut results, mut writes) = ([0; 5], Vec::new());
            for member in &group.members {
                let instruction = &member.instruction;
                let operands = instruction
                    .sources()
                    .zip(&SOURCE_FIELDS)
                    .map(|(source, fields)| {
                        let value = match (forwarded_slot(source), self.semantics) {
                            (Some(slot), Semantics::Executed) => forwarded[usize::from(slot)],
                            (Some(slot), Semantics::Intended) => {
                                let written = previous.in_slot(slot).unwrap().destination();
                                written.map_or(forwarded[usize::from(slot)], |it| {
                                    self.read(self.place(it))
                                })
                            }
                            (None, _) => self.source(control, &group, source),
                        };
                        (
                            value,
                            instruction.get(fields.negate),
                            fields.absolute.map(|it| instruction.get(it)),
                        )
                    });
                let operands: Vec<_> = operands.collect();
                let state = (
                    instruction.reads_address().then_some(address),
                    instruction.is_set(WordField::PredSel).then_some(predicate),
                );
                let value = hash((instruction.opcode(), operands, state));
                results[usize::from(member.slot)] = value;
                address = if instruction.loads_address() {
                    value
                } else {
                    address
                };
                predicate = if instruction.is_set(WordField::UpdatePred) {
                    value
                } else {
                    predicate
                };
                self.finish(member, value, &mut writes);
            }
            if group.queue_reads().1 {
                self.queue.pop_front();
            }
            self.registers.extend(late.drain(..));
            let (indexed, direct): (Vec<_>, Vec<_>) =
                writes.into_iter().partition(|it| it.0.relative);
            late.extend(
                indexed
                    .into_iter()
                    .map(|(it, value)| (self.place(it), value)),
            );
            for (register, value) in direct {
                let place = self.place(register);
                late.retain(|it| it.0 != place);
                self.registers.insert(place, value);
            }
            (previous, forwarded) = (group, results);
        }
        self.registers.extend(late);
        self.queue.clear();
    }

    fn finish(&mut self, member: &Member, value: u64, writes: &mut Vec<(RegisterChannel, u64)>) {
        let instruction = &member.instruction;
        if instruction.is_set(WordField::UpdateExecMask) || instruction.has(WordField::IdxOffset0) {
            self.events.push(value);
        }
        if instruction.row().queued > 0 {
            self.queue.push_back(value);
        }
        match (instruction.destination(), self.semantics) {
            (Some(written), Semantics::Intended) => {
                _ = self.registers.insert(self.place(written), value)
            }
            (Some(written), Semantics::Executed) => writes.push((written, value)),
            (None, _) => {}
        }
    }

    fn source(&self, control: &Instruction, group: &Group, source: AluSource) -> u64 {
        match source.kind().unwrap() {
            SourceKind::Gpr => self.read(self.place(source.register().unwrap())),
            SourceKind::QueuePop => hash(self.queue.front()),
            SourceKind::Literal => self.literal(group, source.channel.into()),
            SourceKind::Cache => {
                let window = WINDOW_FIELDS[source.row.unwrap().value as usize];
                hash((
                    window.map(|it| control.get(it)),
                    source.select,
                    source.channel,
                ))
            }
            _ => hash(source.select),
        }
    }

    /// The address of a table is identified by the bytes that it points to.
    fn literal(&self, group: &Group, index: usize) -> u64 {
        let Some(&literal) = group.literals.get(index) else {
            return 0;
        };
        let section = &self.object.sections()[self.kernel.section()];
        let offset = self.kernel.entry_offset() + (group.instructions.end + 4 * index) as u64;
        let relocation = section
            .relocations()
            .iter()
            .find(|it| it.offset() == offset);
        match relocation.and_then(|it| it.target()) {
            Some((_, base)) => hash(&section.bytes()[base as usize + literal as usize..]),
            None => hash(literal),
        }
    }
}
