//! A TeraScale program in JSON, with the parts of [`view::Program`].

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::description::device::Chip;
use crate::isa::terascale::Instruction;
use crate::isa::terascale::view::{self, AluInstruction, Channel, Clause, Link, Operand, Source};

#[derive(Serialize, JsonSchema)]
pub(super) struct ProgramReport<'a> {
    #[serde(serialize_with = "serialize_control")]
    #[schemars(with = "Vec<ControlReport>")]
    control: &'a [view::ControlFlow],
    #[serde(serialize_with = "serialize_clauses")]
    #[schemars(with = "Vec<ClauseReport>")]
    clauses: &'a [Clause],
}

#[derive(Serialize, JsonSchema)]
struct InstructionReport {
    mnemonic: &'static str,
    /// Each field that is not 0, as it is encoded.
    fields: BTreeMap<&'static str, u32>,
}

#[derive(Serialize, JsonSchema)]
struct ControlReport {
    #[serde(flatten)]
    instruction: InstructionReport,
    /// The index in `control` to which it may go.
    target: Option<usize>,
    /// The index in `clauses` of the clause that it runs.
    clause: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ClauseReport {
    Alu {
        groups: Vec<Vec<AluReport>>,
    },
    Fetch {
        instructions: Vec<InstructionReport>,
    },
}

#[derive(Serialize, JsonSchema)]
struct AluReport {
    slot: char,
    #[serde(flatten)]
    instruction: InstructionReport,
    /// Null if it writes no register.
    destination: Option<DestinationReport>,
    sources: Vec<SourceReport>,
}

#[derive(Serialize, JsonSchema)]
struct DestinationReport {
    register: u8,
    channel: char,
    /// Whether the index that `INDEX_MODE` names is added.
    relative: bool,
}

#[derive(Serialize, JsonSchema)]
struct SourceReport {
    #[serde(flatten)]
    operand: OperandReport,
    negated: bool,
    absolute: bool,
    relative: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum OperandReport {
    Register {
        index: u8,
        channel: char,
    },
    Cached {
        window: u8,
        index: u8,
        channel: char,
    },
    Constant {
        index: u8,
        channel: char,
    },
    Parameter {
        index: u8,
        channel: char,
    },
    Inline {
        bits: u32,
    },
    Literal {
        bits: u32,
    },
    PreviousVector {
        channel: char,
    },
    PreviousScalar,
    Special {
        name: &'static str,
    },
    Reserved {
        select: u16,
    },
}

pub(super) fn serialize_program<S: Serializer>(
    (chip, code): &(Chip, &[u8]),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let program = view::Program::decode(chip.processor().encoding(), code).ok();
    let report = program.as_ref().map(|it| ProgramReport {
        control: it.control(),
        clauses: it.clauses(),
    });
    report.serialize(serializer)
}

fn serialize_control<S: Serializer>(
    control: &[view::ControlFlow],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(control.iter().map(|it| ControlReport {
        instruction: it.instruction().into(),
        target: if let Link::Target(index) = it.link() {
            Some(index)
        } else {
            None
        },
        clause: if let Link::Clause(index) = it.link() {
            Some(index)
        } else {
            None
        },
    }))
}

fn serialize_clauses<S: Serializer>(clauses: &[Clause], serializer: S) -> Result<S::Ok, S::Error> {
    let group = |it: &view::Group| it.instructions().iter().map(AluReport::from).collect();
    serializer.collect_seq(clauses.iter().map(|clause| match clause {
        Clause::Alu(groups) => ClauseReport::Alu {
            groups: groups.iter().map(group).collect(),
        },
        Clause::Fetch(fetches) => ClauseReport::Fetch {
            instructions: fetches.iter().map(|&it| it.into()).collect(),
        },
    }))
}

fn letter(channel: Channel) -> char {
    ['x', 'y', 'z', 'w'][channel as usize]
}

impl From<Instruction> for InstructionReport {
    fn from(instruction: Instruction) -> Self {
        Self {
            mnemonic: instruction.info().name(),
            fields: instruction.fields().filter(|it| it.1 != 0).collect(),
        }
    }
}

impl From<&AluInstruction> for AluReport {
    fn from(alu: &AluInstruction) -> Self {
        Self {
            slot: alu.slot().letter(),
            instruction: alu.instruction().into(),
            destination: alu.destination().map(|it| DestinationReport {
                register: it.register(),
                channel: letter(it.channel()),
                relative: it.is_relative(),
            }),
            sources: alu.sources().map(SourceReport::from).collect(),
        }
    }
}

impl From<Source> for SourceReport {
    fn from(source: Source) -> Self {
        use OperandReport as Report;
        let operand = match source.operand() {
            Operand::Register(index, it) => Report::Register {
                index,
                channel: letter(it),
            },
            Operand::Cached(window, index, it) => Report::Cached {
                window,
                index,
                channel: letter(it),
            },
            Operand::Constant(index, it) => Report::Constant {
                index,
                channel: letter(it),
            },
            Operand::Parameter(index, it) => Report::Parameter {
                index,
                channel: letter(it),
            },
            Operand::Inline(bits) => Report::Inline { bits },
            Operand::Literal(bits) => Report::Literal { bits },
            Operand::PreviousVector(it) => Report::PreviousVector {
                channel: letter(it),
            },
            Operand::PreviousScalar => Report::PreviousScalar,
            Operand::Special(name) => Report::Special { name },
            Operand::Reserved(select) => Report::Reserved { select },
        };
        Self {
            operand,
            negated: source.is_negated(),
            absolute: source.is_absolute(),
            relative: source.is_relative(),
        }
    }
}
