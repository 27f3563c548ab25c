//! The registers that an instruction reads and writes, whether or not it names them.

use core::fmt;
use core::ops::Deref;

use super::Rules;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{Implicit, RegisterFile, Unit};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::Content;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, FILE_VECTOR, KIND_INLINE, KIND_LITERAL, KIND_STATUS, Modifier, Special,
};
use crate::isa::text::Text;

/// A range of operand codes. `Display` names the first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Registers {
    pub start: u16,
    pub end: u16,
}

impl Registers {
    pub const NONE: Self = Self { start: 0, end: 0 };

    pub fn one(code: u16) -> Self {
        Coded { code, words: 1 }.into()
    }

    pub fn len(self) -> u16 {
        self.end - self.start
    }

    pub fn is_vector(self) -> bool {
        self.start >= FILE_VECTOR.first
    }

    /// Those that are in both, if any are.
    #[inline]
    pub fn shared(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        (start < end).then_some(Self { start, end })
    }

    /// All of the file that they are in.
    fn whole_file(self) -> Self {
        let RegisterFile { first, count, .. } = match self.is_vector() {
            true => FILE_VECTOR,
            false => FILE_SCALAR,
        };
        Self {
            start: first,
            end: first + count,
        }
    }
}

impl From<Coded> for Registers {
    #[inline]
    fn from(Coded { code, words }: Coded) -> Self {
        Self {
            start: code,
            end: code + u16::from(words.max(1)),
        }
    }
}

impl From<Special> for Registers {
    #[inline]
    fn from(special: Special) -> Self {
        special.coded().into()
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, code) = (Text::new(), self.start);
        Coded { code, words: 1 }.print(&mut text);
        f.write_str(text.as_str())
    }
}

#[derive(Default)]
pub(crate) struct RegisterList {
    items: [Registers; 8],
    count: usize,
}

impl RegisterList {
    #[inline]
    fn push(&mut self, registers: impl Into<Registers>) {
        self.items[self.count] = registers.into();
        self.count += 1;
    }

    #[inline]
    pub fn shared(&self, registers: Registers) -> Option<Registers> {
        self.iter().find_map(|it| it.shared(registers))
    }
}

impl Deref for RegisterList {
    type Target = [Registers];

    #[inline]
    fn deref(&self) -> &[Registers] {
        &self.items[..self.count]
    }
}

pub(crate) struct Effects<'a> {
    pub instruction: &'a Instruction,
    pub rules: Rules,
    pub unit: Unit,
    /// Its operands come first, in their order. Flags such as `src_vccz` count as registers.
    pub reads: RegisterList,
    pub writes: RegisterList,
    /// What a vector memory access stores.
    pub data: Registers,
}

impl<'a> Effects<'a> {
    #[inline]
    pub fn of(instruction: &'a Instruction, rules: Rules) -> Self {
        let mut this = Self {
            instruction,
            rules,
            unit: instruction.form.layout().format().unit,
            reads: RegisterList::default(),
            writes: RegisterList::default(),
            data: Registers::NONE,
        };
        for field in instruction.fields() {
            let Content::Coded(coded) = field.read(instruction.bits) else {
                continue;
            };
            match coded.kind(instruction.generation.into()) {
                KIND_INLINE | KIND_LITERAL => {}
                KIND_STATUS => this.reads.push(Registers::one(coded.code)),
                _ if field.written => this.writes.push(coded),
                _ => this.reads.push(coded),
            }
        }
        this.data = match (this.unit, &*this.reads) {
            (Unit::Buffer | Unit::Image, &[data, ..]) if !instruction.fields()[0].written => data,
            (Unit::Flat, &[_, data]) => data,
            _ => Registers::NONE,
        };
        if instruction.form.implicit != Implicit::Nothing {
            this.add_implicit();
        }
        this.add_implied_reads();
        this
    }

    pub fn op(&self) -> Op {
        self.instruction.form.op
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.instruction.modifier(modifier) != 0
    }

    /// The registers of its operand with this index.
    pub fn operand(&self, index: usize) -> Registers {
        let field = self.instruction.fields().get(index);
        match field.map(|it| it.read(self.instruction.bits)) {
            Some(Content::Coded(coded)) => coded.into(),
            _ => Registers::NONE,
        }
    }

    /// The operand of a SOPP or SOPK instruction.
    pub fn immediate(&self) -> u64 {
        (self.instruction.bits as u16).into()
    }

    fn add_implicit(&mut self) {
        let implicit = self.instruction.form.implicit;
        match implicit {
            Implicit::Nothing => {}
            Implicit::WritesExec => self.writes.push(Special::Exec),
            Implicit::ReturnsInData | Implicit::ReturnsInHalfOfData => {
                let mut result = self.data;
                if implicit == Implicit::ReturnsInHalfOfData {
                    result.end -= result.len() / 2;
                }
                if self.has(Modifier::Glc) {
                    self.writes.push(result);
                }
            }
            Implicit::IndexesSource | Implicit::IndexesResult | Implicit::IndexesBoth => {
                let rules = self.rules;
                let index = |list: &mut RegisterList| {
                    list.items[0] = match rules {
                        Rules::Required => Registers::NONE,
                        Rules::Guarded => list.items[0].whole_file(),
                    };
                };
                if implicit != Implicit::IndexesResult {
                    index(&mut self.reads);
                }
                if implicit != Implicit::IndexesSource {
                    index(&mut self.writes);
                }
                self.reads.push(Special::M0);
            }
        }
    }

    #[inline]
    fn add_implied_reads(&mut self) {
        if let Some(implied) = self.instruction.form.implied {
            self.reads.push(implied);
        }
        match self.unit {
            Unit::ScalarAlu => match self.op() {
                Op::SCbranchVccz | Op::SCbranchVccnz => self.reads.push(Special::Vcc),
                Op::SCbranchExecz | Op::SCbranchExecnz => self.reads.push(Special::Exec),
                Op::SSendmsg | Op::SSendmsghalt | Op::STtracedata => self.reads.push(Special::M0),
                _ => {}
            },
            Unit::DataShare | Unit::Interpolation => self.reads.push(Special::M0),
            Unit::Flat => self.reads.push(Special::FlatScratch),
            // The length of the address follows from the descriptor.
            Unit::Image if self.rules == Rules::Guarded => {
                let address = self.operand(1);
                let end = address.whole_file().end;
                self.reads.push(Registers { end, ..address });
            }
            _ => {}
        }
    }
}
