//! An instruction, decoded into the form that is fastest to execute.

use smallvec::SmallVec;

use super::control::FlowStep;
use super::cross_lane::CrossLaneStep;
use super::lds::LdsStep;
use super::masks::MaskStep;
use super::program::GcnProgram;
use super::registers::{CodeSet, NO_REGISTERS, ScalarPlace, special};
use super::scalar::{ScalarStep, SccRule};
use super::scalar_load::ScalarLoadStep;
use super::vector::VectorStep;
use super::vmem::VmemStep;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{NumberType, OperandField};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::{Content, Operand};
use crate::isa::gcn::semantics::{AddressMode, Domain, Semantics, Unsupported};
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_names::{FILE_SCALAR, FILE_VECTOR, Modifier, Special};
use crate::runtime::Fault;

/// It is kept small, since a long loop streams its steps through the cache.
#[repr(C)]
pub(super) struct GcnStep {
    /// The [digest](CodeSet::digest) of the registers that it reads or writes.
    pub digest: u64,
    /// Its address.
    pub at: u64,
    pub action: GcnAction,
    pub details: Box<StepDetails>,
    /// What it adds to the wave's clock. A [plain](VectorStep::is_plain) one may have 0, and leave that
    /// to the next.
    pub ticks: u8,
    /// The bytes of its instruction.
    size: u8,
    /// Whether a source is computed from other state, as `src_scc` is.
    pub has_derived_source: bool,
}

/// What only decoding, checks and traces need.
pub(super) struct StepDetails {
    pub reads: CodeSet,
    pub writes: CodeSet,
    /// Both of those.
    pub uses: CodeSet,
    pub instruction: Instruction,
}

#[repr(u8)]
pub(super) enum GcnAction {
    Scalar(ScalarStep),
    Masks(MaskStep),
    Control(FlowStep),
    ScalarLoad(ScalarLoadStep),
    Vector(VectorStep),
    CrossLane(CrossLaneStep),
    Vmem(Box<VmemStep>),
    Lds(Box<LdsStep>),
}

impl GcnAction {
    pub fn works_on_lanes(&self) -> bool {
        !matches!(
            self,
            Self::Scalar(_) | Self::Masks(_) | Self::Control(_) | Self::ScalarLoad(_)
        )
    }

    pub fn writes_scc(&self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.rule != SccRule::Kept,
            Self::Masks(masks) => masks.writes_scc,
            _ => false,
        }
    }
}

/// An operand, with the field that holds it.
#[derive(Clone, Copy)]
pub(super) struct DecodedOperand {
    pub field: &'static OperandField,
    pub operand: Operand,
    /// Its registers; none for a constant, or an operand that is left out.
    pub registers: Coded,
    /// Whether a literal here is sign-extended.
    is_signed: bool,
}

impl DecodedOperand {
    pub fn is_vector(&self) -> bool {
        matches!(self.operand, Operand::Vector { .. })
    }

    /// Its scalar registers or its constant value. This is not for VGPRs.
    pub fn place(&self) -> ScalarPlace {
        let is_wide = self.field.words > 1;
        let constant = match self.operand {
            Operand::Integer(integer) => i64::from(integer) as u64,
            Operand::Float(float) if is_wide => f64::from(float).to_bits(),
            Operand::Float(float) => float.to_bits().into(),
            Operand::Literal(word) if is_wide && self.field.number == NumberType::Float => {
                u64::from(word) << 32
            }
            Operand::Literal(word) if self.is_signed => i64::from(word as i32) as u64,
            Operand::Literal(word) => word.into(),
            Operand::Immediate(number) => number.into(),
            _ if self.registers.words == 0 || self.is_vector() => 0,
            _ => return ScalarPlace::of(self.registers),
        };
        ScalarPlace::constant(if is_wide {
            constant
        } else {
            constant & u64::from(u32::MAX)
        })
    }
}

/// The state while an instruction is decoded to a [`GcnStep`].
pub(super) struct Decoding<'a> {
    pub program: &'a GcnProgram<'a>,
    pub instruction: Instruction,
    pub op: Op,
    /// The address of the instruction after it.
    pub next: u64,
    pub results: SmallVec<[DecodedOperand; 2]>,
    pub sources: SmallVec<[DecodedOperand; 4]>,
    /// Its implicit uses and definitions.
    pub also_reads: CodeSet,
    pub also_writes: CodeSet,
}

impl Decoding<'_> {
    pub fn has(&self, modifier: Modifier) -> bool {
        self.instruction.modifier(modifier) != 0
    }

    /// The place of a source, or a constant 0 if there are fewer.
    pub fn source(&self, index: usize) -> ScalarPlace {
        self.sources
            .get(index)
            .map_or(ScalarPlace::NOWHERE, DecodedOperand::place)
    }

    /// The place of its scalar result, if it has one.
    pub fn scalar_result(&self) -> ScalarPlace {
        self.results
            .last()
            .map_or(ScalarPlace::NOWHERE, DecodedOperand::place)
    }

    pub fn vector_result(&self) -> Coded {
        let result = self.results.iter().find(|it| it.is_vector());
        result.map_or(NO_REGISTERS, |it| it.registers)
    }

    pub fn not_simulated(&self, reason: &str) -> Fault {
        Fault::NotSimulated(format!("`{}` ({reason})", self.instruction.form.mnemonic()))
    }

    fn action(&mut self) -> Result<GcnAction, Fault> {
        if self.has(Modifier::Gds) {
            return Err(self.not_simulated(Unsupported::GlobalDataShare.reason()));
        }
        Ok(match self.op.semantics() {
            Semantics::Refused(why) => return Err(self.not_simulated(why.reason())),
            Semantics::ScalarLoad => GcnAction::ScalarLoad(ScalarLoadStep::decode(self)),
            Semantics::Load(address_mode, _)
            | Semantics::Store(address_mode, _)
            | Semantics::Atomic(address_mode, ..)
                if address_mode != AddressMode::Local =>
            {
                GcnAction::Vmem(VmemStep::decode(self, address_mode)?.into())
            }
            _ => {
                let scalar = |it| MaskStep::of(&it).map_or(GcnAction::Scalar(it), GcnAction::Masks);
                let action = (ScalarStep::decode(self).map(scalar))
                    .or_else(|| VectorStep::decode(self).map(GcnAction::Vector))
                    .or_else(|| LdsStep::decode(self).map(|it| GcnAction::Lds(it.into())))
                    .or_else(|| CrossLaneStep::decode(self).map(GcnAction::CrossLane));
                action.map_or_else(|| FlowStep::decode(self).map(GcnAction::Control), Ok)?
            }
        })
    }
}

impl GcnStep {
    pub fn decode(
        instruction: Instruction,
        address: u64,
        program: &GcnProgram<'_>,
    ) -> Result<Self, Fault> {
        let (op, size) = (instruction.form.op, instruction.size() as u64);
        let mut decoding = Decoding {
            program,
            instruction,
            op,
            next: address.wrapping_add(size),
            results: SmallVec::new(),
            sources: SmallVec::new(),
            also_reads: CodeSet::default(),
            also_writes: CodeSet::default(),
        };
        let is_signed = matches!(op.semantics(), Semantics::Compare(_, Domain::Signed, _))
            || matches!(op, Op::SAshrI64 | Op::SBfeI64 | Op::SFlbitI32I64);
        let mut has_derived_source = false;
        for (field, operand) in instruction.fields().iter().zip(instruction.operands()) {
            let registers = match (operand, field.read(instruction.bits)) {
                (
                    Operand::Special(
                        it @ (Special::Vccz | Special::Execz | Special::Scc | Special::LdsDirect),
                    ),
                    _,
                ) => {
                    has_derived_source = true;
                    special(it)
                }
                (
                    Operand::Scalar { .. } | Operand::Vector { .. } | Operand::Special(_),
                    Content::Coded(coded),
                ) => coded,
                _ => NO_REGISTERS,
            };
            let decoded = DecodedOperand {
                field,
                operand,
                registers,
                is_signed,
            };
            if field.written {
                decoding.results.push(decoded)
            } else {
                decoding.sources.push(decoded)
            }
        }
        let action = decoding.action()?;
        instruction
            .operands()
            .try_for_each(|operand| program.check_allocated(operand))?;
        let (mut reads, mut writes) = (decoding.also_reads, decoding.also_writes);
        decoding
            .sources
            .iter()
            .for_each(|it| reads.insert(it.registers));
        decoding
            .results
            .iter()
            .for_each(|it| writes.insert(it.registers));
        instruction
            .form
            .implied
            .into_iter()
            .for_each(|it| reads.insert(special(it)));
        if action.works_on_lanes() {
            reads.insert(special(Special::Exec));
        }
        let uses = reads.combine(&writes, |a, b| a | b);
        Ok(Self {
            digest: uses.digest(),
            at: address,
            ticks: 1,
            action,
            details: Box::new(StepDetails {
                reads,
                writes,
                uses,
                instruction,
            }),
            size: size as u8,
            has_derived_source,
        })
    }

    /// The address of the instruction after it.
    #[inline(always)]
    pub fn next(&self) -> u64 {
        self.at.wrapping_add(self.size.into())
    }
}

impl GcnProgram<'_> {
    fn check_allocated(&self, operand: Operand) -> Result<(), Fault> {
        match operand {
            Operand::Vector { first, count } => self.vectors(first.into(), count).map(drop),
            Operand::Scalar { first, count } => self.scalars(first.into(), count).map(drop),
            Operand::Trap { .. }
            | Operand::Special(
                Special::Tba
                | Special::TbaLo
                | Special::TbaHi
                | Special::Tma
                | Special::TmaLo
                | Special::TmaHi,
            ) => Err(Fault::InvalidCode(
                "it uses a register that only a trap handler has".into(),
            )),
            _ => Ok(()),
        }
    }

    /// The VGPRs from number `first` on, if they are allocated.
    pub fn vectors(&self, first: u64, words: u8) -> Result<Coded, Fault> {
        let first = within(first, words, self.vector_registers, 'v')?;
        Ok(Coded {
            code: FILE_VECTOR.first + first,
            words,
        })
    }

    /// The same for SGPRs.
    pub fn scalars(&self, first: u64, words: u8) -> Result<Coded, Fault> {
        let allocated = self.scalar_registers.min(FILE_SCALAR.count.into());
        Ok(Coded {
            code: FILE_SCALAR.first + within(first, words, allocated, 's')?,
            words,
        })
    }
}

/// Faults on an unallocated register, where the chip would read register 0 or drop the write.
fn within(first: u64, words: u8, allocated: u32, prefix: char) -> Result<u16, Fault> {
    let last = first + u64::from(words.max(1)) - 1;
    if last >= allocated.into() {
        let highest = allocated - 1;
        return Err(Fault::InvalidCode(format!(
            "it uses {prefix}{last}, and the wave's registers end at {prefix}{highest}"
        )));
    }
    Ok(first as u16)
}
