//! The rows from which an instruction takes its sources, with their modifiers applied.

use super::ClauseLowering;
use super::graphics::is_graphics;
use super::pool::{SourceModifiers, Uniform};
use crate::engine::simulator::terascale::arithmetic::{
    ABSOLUTE, FLUSH, FLUSH_NEGATED, NEGATE, NEGATIVE, flushes_own_sources,
};
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::step::{
    AluAction, ConstantWindow, FileConstant, IndexedConstant, IndexedRegister, WaveState,
};
use crate::engine::simulator::terascale::unsupported::{
    GRAPHICS, UNDOCUMENTED, invalid, not_simulated,
};
use crate::engine::simulator::wave::POISON;
use crate::isa::generated::terascale::{AluType, Opcode, SourceKind, WordField};
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES, forwarded_slot};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, CACHE_LINE, RegisterChannel, SOURCE_FIELDS};
use crate::isa::terascale::tables::SourceRow;
use crate::runtime::Fault;

enum SourceValue {
    /// The same in every lane and every wave.
    Known(u32),
    /// In a constant buffer.
    Cached(IndexedConstant),
    In(LaneRow),
}

/// Whether it may pass source number `n` through unchanged as its result.
pub(super) fn passes_on(opcode: Opcode, n: usize) -> bool {
    use Opcode::*;
    match opcode {
        Cnde | Cndgt | Cndge => n > 0,
        _ => matches!(opcode, Max | Min | MaxDx10 | MinDx10),
    }
}

impl ClauseLowering<'_> {
    pub(super) fn sources(
        &mut self,
        member: &Member,
        group: &Group,
    ) -> Result<[LaneRow; 3], Fault> {
        let (instruction, mut rows) = (&member.instruction, [LaneRow::UNDEFINED; 3]);
        for (n, &kind) in instruction.row().sources().iter().enumerate() {
            let fields = &SOURCE_FIELDS[n];
            let is_absolute = fields.absolute.is_some_and(|it| instruction.is_set(it));
            let is_negated = instruction.is_set(fields.negate);
            let flushes = kind == AluType::Float
                && !self.modes.single.keeps_inputs
                && !flushes_own_sources(instruction.opcode())
                && !passes_on(instruction.opcode(), n);
            // The modifiers change the sign bit of an integer too, and LLVM relies on that.
            let modifiers = SourceModifiers {
                is_absolute,
                is_negated,
                flushes,
            };
            rows[n] = match self.source(instruction, instruction.source(n), group)? {
                SourceValue::Known(bits) => self.constant_row(modifiers.apply(bits)),
                SourceValue::Cached(constant) => self.cached_row(constant, modifiers)?,
                SourceValue::In(row) => self.modified(row, modifiers),
            };
        }
        Ok(rows)
    }

    fn cached_row(
        &mut self,
        constant: IndexedConstant,
        modifiers: SourceModifiers,
    ) -> Result<LaneRow, Fault> {
        let window = constant.window;
        if !constant.by_loop && !window.follows_loop && window.buffer_index == 0 {
            let index = u32::from(window.line) * CACHE_LINE + u32::from(constant.index);
            let uniform = Uniform {
                buffer: window.buffer.into(),
                word: 4 * index + u32::from(constant.channel),
            };
            if let Some(row) = self.pool.uniform(self.setup, uniform, modifiers)? {
                return Ok(row);
            }
        }
        let row = self.loaded(|row| AluAction::Constant(row, constant));
        Ok(self.modified(row, modifiers))
    }

    fn modified(&mut self, row: LaneRow, modifiers: SourceModifiers) -> LaneRow {
        let SourceModifiers {
            is_absolute,
            is_negated,
            flushes,
        } = modifiers;
        let flushes = flushes && !self.normal.contains(&row);
        let signed = match (is_absolute, is_negated) {
            (false, false) => row,
            (false, true) if flushes => return self.compute(FLUSH_NEGATED, &[row]),
            (false, true) => self.compute(NEGATE, &[row]),
            (true, false) => self.compute(ABSOLUTE, &[row]),
            (true, true) => self.compute(NEGATIVE, &[row]),
        };
        if flushes {
            self.compute(FLUSH, &[signed])
        } else {
            signed
        }
    }

    pub(super) fn constant_row(&mut self, value: u32) -> LaneRow {
        let kept = self.pool.constant(value);
        kept.unwrap_or_else(|| self.loaded(|row| AluAction::Fill(row, value)))
    }

    fn loaded(&mut self, action: impl FnOnce(LaneRow) -> AluAction) -> LaneRow {
        let row = self.temp_row();
        self.emit(action(row));
        row
    }

    fn source(
        &mut self,
        instruction: &Instruction,
        source: AluSource,
        group: &Group,
    ) -> Result<SourceValue, Fault> {
        let Some(row) = source.row else {
            return Err(invalid(format!("source {} is reserved", source.select)));
        };
        if let Some(register) = source.register() {
            return self.register(instruction, register).map(SourceValue::In);
        } else if let Some(slot) = forwarded_slot(source).map(usize::from) {
            return self.forwarded[slot].map(SourceValue::In).ok_or_else(|| {
                let (name, slot) = (row.name(), SLOT_NAMES[slot]);
                invalid(format!(
                    "it reads {name}, but no group just before it in the clause has a result in slot {slot}"
                ))
            });
        }
        let literal = |n: usize| group.literals.get(n).copied().unwrap_or(0);
        Ok(match row.kind {
            SourceKind::Inline => SourceValue::Known(row.value),
            SourceKind::Literal => SourceValue::Known(literal(source.channel.into())),
            SourceKind::Cache => self.cached(instruction, source, row.value as usize)?,
            SourceKind::Queue | SourceKind::QueuePop => SourceValue::In(self.queue_head(row)?),
            SourceKind::Direct => {
                let state = WaveState::DirectAddress(literal(row.value as usize));
                let address = self.loaded(|row| AluAction::State(row, state));
                SourceValue::In(self.read_directly(address))
            }
            SourceKind::State => self.state(row)?,
            SourceKind::File => self.file(instruction, source)?,
            // Such an instruction finds the parameter's three values itself.
            SourceKind::Parameter if is_graphics(instruction.opcode()) => {
                SourceValue::Known(POISON)
            }
            _ if self.setup.shader.is_some() => {
                return Err(not_simulated(
                    "PARAM outside an interpolation",
                    UNDOCUMENTED,
                ));
            }
            _ => return Err(not_simulated(row.name(), GRAPHICS)),
        })
    }

    fn register(
        &mut self,
        instruction: &Instruction,
        register: RegisterChannel,
    ) -> Result<LaneRow, Fault> {
        if register.relative {
            let indexed = self.indexed(instruction, register)?;
            return Ok(self.loaded(|row| AluAction::Gather(row, indexed)));
        } else if !self.setup.is_temporary(register.number.into()) {
            self.setup.register(register.number.into())?;
        } else if !self.defined.contains(&register.into()) {
            return Err(invalid(format!(
                "it reads {register}, a clause temporary that this clause has not written"
            )));
        }
        Ok(register.into())
    }

    pub(super) fn indexed(
        &self,
        instruction: &Instruction,
        base: RegisterChannel,
    ) -> Result<IndexedRegister, Fault> {
        if instruction.indexes_shared_registers() {
            let reason = "of which no driver sets any aside";
            return Err(not_simulated("a register that waves share", reason));
        }
        self.setup.register(base.number.into())?;
        let by_loop = !instruction.indexes_by_address();
        if !by_loop {
            self.address(0)?;
            if !self.may_index_registers {
                return Err(invalid(
                    "on this chip only MOVA_GPR_INT can index registers",
                ));
            }
        }
        Ok(IndexedRegister { base, by_loop })
    }

    /// The row of a channel of `AR`.
    pub(super) fn address(&self, channel: u32) -> Result<LaneRow, Fault> {
        let row = LaneRow::ADDRESS.plus(channel as u16);
        if !self.defined.contains(&row) {
            return Err(invalid("it uses AR, which this clause has not loaded"));
        }
        Ok(row)
    }

    /// The constant file is constant buffer 0.
    fn file(&mut self, instruction: &Instruction, source: AluSource) -> Result<SourceValue, Fault> {
        let (number, channel) = (source.index(), source.channel);
        if !source.relative {
            let window = ConstantWindow {
                line: (number / CACHE_LINE) as u8,
                constants: CACHE_LINE as u8,
                ..ConstantWindow::default()
            };
            return Ok(SourceValue::Cached(IndexedConstant {
                window,
                index: (number % CACHE_LINE) as u8,
                channel,
                by_loop: false,
            }));
        }
        let index = (instruction.indexes_by_address())
            .then(|| self.address(instruction.get(WordField::IndexMode) % 4));
        let constant = FileConstant {
            base: number as u8,
            channel,
            index: index.transpose()?,
        };
        let row = self.loaded(|row| AluAction::FileConstant(row, constant));
        Ok(SourceValue::In(row))
    }

    /// A kernel cannot write its constant buffers, so most constants are folded here.
    fn cached(
        &mut self,
        instruction: &Instruction,
        source: AluSource,
        number: usize,
    ) -> Result<SourceValue, Fault> {
        let (window, index) = (self.windows[number], source.index());
        if index >= window.constants.into() {
            let locked = window.constants;
            return Err(invalid(format!(
                "it reads KC{number}[{index}], but {locked} constants are locked there"
            )));
        } else if source.relative && instruction.indexes_by_address() {
            return Err(invalid("only the loop index can be added to a constant's"));
        }
        Ok(SourceValue::Cached(IndexedConstant {
            window,
            index: index as u8,
            channel: source.channel,
            by_loop: source.relative,
        }))
    }

    fn state(&mut self, row: &SourceRow) -> Result<SourceValue, Fault> {
        let state = match row.name() {
            "MASK_LO" => WaveState::Mask(0),
            "MASK_HI" => WaveState::Mask(32),
            "TIME_LO" => WaveState::Time(0),
            "TIME_HI" => WaveState::Time(32),
            "HW_WAVE_ID" => WaveState::WaveId,
            "SE_ID" => WaveState::EngineId,
            "WAVE_ID_IN_GRP" => WaveState::WaveInGroup,
            "NUM_THREADGRP_WAVES" => WaveState::GroupWaves,
            "LOOP_IDX" => WaveState::LoopIndex,
            other => return Err(Fault::NotSimulated(format!("the source {other}"))),
        };
        let row = self.loaded(|row| AluAction::State(row, state));
        Ok(SourceValue::In(row))
    }
}
