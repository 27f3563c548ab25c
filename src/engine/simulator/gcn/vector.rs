//! VALU instructions: applies input modifiers, runs the formula under `exec`, and applies output
//! modifiers.

use rustc_apfloat::Round;
use smallvec::SmallVec;

use super::execute::RunningWave;
use super::float_mode::{FloatMode, LaneReal};
use super::formula::{FormulaOperands, WaveFormula};
use super::registers::{CodeSet, EXEC, GcnWave, ScalarPlace, VCC, row};
use super::step::{DecodedOperand, Decoding};
use super::{compare, division, float, integer};
use crate::engine::simulator::float::{from_half, to_half};
use crate::engine::simulator::lanes::{self, LANES};
use crate::engine::simulator::wave::WaveFault;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{FieldRole, NumberType};
use crate::isa::gcn::semantics::Semantics;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_hazards::DIV_FMAS_HAZARD;
use crate::isa::generated::gcn_names::{KIND_VECTOR, Modifier, Special};

pub(super) struct VectorStep {
    formula: WaveFormula,
    operands: FormulaOperands,
    flags_out: ScalarPlace,
    /// The rare cases, kept together so that most instructions skip them with one test.
    extras: Option<Box<VectorExtras>>,
    /// Replaces the formula when the rounding mode is not to nearest.
    directed: Option<WaveFormula>,
}

struct VectorExtras {
    staged: SmallVec<[StagedSource; 2]>,
    writes_exec: bool,
    finish: Option<OutputModifiers>,
    reads_vcc_late: bool,
}

/// A source with a modifier, or a scalar one after the first. It is put in staging rows beforehand.
struct StagedSource {
    scalar: ScalarPlace,
    /// The first row of a vector source.
    vector: Option<usize>,
    to: usize,
    is_wide: bool,
    /// The bits of its last word that `abs` clears, and that `neg` then flips.
    clear: u32,
    flip: u32,
}

struct OutputModifiers {
    result: Coded,
    number: NumberType,
    scale: u32,
    clamps: bool,
}

impl VectorStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Option<Self> {
        let (op, encoding) = (decoding.op, decoding.program.encoding);
        let (formula, writes_exec) = match op.semantics() {
            Semantics::Compare(relations, domain, exec) => (
                compare::formula(relations, domain, decoding.sources[0].field.words),
                exec,
            ),
            Semantics::Classify(exec) => (compare::class(decoding.sources[0].field.words), exec),
            // Only a vector register can hold its four words.
            _ if op == Op::VMqsadU32U8 && !decoding.sources[2].is_vector() => return None,
            _ => (
                integer::formula(op)
                    .or_else(|| float::formula(op, encoding))
                    .or_else(|| division::formula(op))?,
                false,
            ),
        };
        let reads_vcc_late = decoding.instruction.form.implied == Some(Special::Vcc);
        let result = row(decoding.vector_result());
        let mut operands = FormulaOperands {
            // Accumulating instructions read their destination as a third source.
            sources: [0, 0, result as u16],
            result: result as u16,
            uniform: None,
            flags: if reads_vcc_late {
                VCC
            } else {
                ScalarPlace::NOWHERE
            },
        };
        let mut staged = SmallVec::new();
        for (index, source) in decoding.sources.iter().enumerate() {
            if source.field.kinds & KIND_VECTOR == 0 && source.field.role != FieldRole::Constant {
                operands.flags = source.place();
            } else {
                staged.extend(add_source(&mut operands, index, source, decoding));
            }
        }
        if writes_exec {
            decoding.also_writes.insert(EXEC.registers());
        }
        let (directed, finish) = (float::directed(op), OutputModifiers::decode(decoding));
        let has_extras = !staged.is_empty() || finish.is_some() || writes_exec || reads_vcc_late;
        let extras = VectorExtras {
            staged,
            writes_exec,
            finish,
            reads_vcc_late,
        };
        Some(Self {
            formula,
            operands,
            flags_out: decoding.scalar_result(),
            extras: has_extras.then(|| Box::new(extras)),
            directed,
        })
    }

    /// Stops computing a dead carry-out, if that saves time.
    pub fn drop_carry(&mut self, op: Op) {
        if let Some(formula) = integer::without_carry(op) {
            (self.formula, self.flags_out) = (formula, ScalarPlace::NOWHERE);
        }
    }

    /// The registers of the mask that it writes.
    pub fn mask_result(&self) -> CodeSet {
        CodeSet::of(self.flags_out.registers())
    }

    /// Whether it only writes VGPRs, and cannot fault.
    pub fn is_plain(&self) -> bool {
        self.extras.is_none() && self.flags_out.mask == 0
    }

    /// [`run`](Self::run) for one that is plain, when rounding is to nearest.
    #[inline(always)]
    pub fn run_plain(&self, wave: &mut GcnWave) {
        (self.formula)(wave, &self.operands);
    }

    /// `is_directed` is that of the wave's mode.
    #[inline(always)]
    pub fn run(
        &self,
        running: &mut RunningWave<'_, '_>,
        is_directed: bool,
    ) -> Result<(), WaveFault> {
        let (wave, directed) = (&mut *running.wave, self.directed.as_ref());
        let formula = directed.filter(|_| is_directed).unwrap_or(&self.formula);
        let Some(extras) = &self.extras else {
            self.compute(formula, wave);
            return Ok(());
        };
        if extras.reads_vcc_late {
            let hazard = wave
                .scoreboard
                .check_wait_states(VCC.registers(), DIV_FMAS_HAZARD);
            if let Err(fault) = hazard {
                return Err(running.fault(fault));
            }
        }
        for source in &extras.staged {
            source.stage(wave);
        }
        self.compute(formula, wave);
        if let Some(finish) = &extras.finish {
            finish.apply(wave);
        }
        if extras.writes_exec {
            wave.scalars.set(EXEC, wave.scalars.get(self.flags_out));
            wave.scoreboard.vector_writes(EXEC.code, true);
        }
        Ok(())
    }

    #[inline(always)]
    fn compute(&self, formula: &WaveFormula, wave: &mut GcnWave) {
        let flags = formula(wave, &self.operands);
        if self.flags_out.mask != 0 {
            wave.scalars.set(self.flags_out, flags & wave.exec());
            wave.scoreboard.vector_writes(self.flags_out.code, true);
        }
    }
}

/// Records a source in `operands`, and returns the staging that it needs, if any.
fn add_source(
    operands: &mut FormulaOperands,
    index: usize,
    source: &DecodedOperand,
    decoding: &Decoding<'_>,
) -> Option<StagedSource> {
    let sign: u32 = if source.field.number == NumberType::Half {
        1 << 15
    } else {
        1 << 31
    };
    let bit = |modifier| sign * (decoding.instruction.modifier(modifier) >> index & 1);
    let (clear, flip) = (bit(Modifier::Abs), bit(Modifier::Neg));
    let vector = source.is_vector().then(|| row(source.registers));
    match vector {
        Some(first) if clear | flip == 0 || source.field.words > 2 => {
            operands.sources[index] = first as u16;
            None
        }
        None if clear | flip == 0 && index == 0 => {
            operands.uniform = Some(source.place());
            None
        }
        _ => {
            operands.sources[index] = decoding.program.vector_registers as u16 + 2 * index as u16;
            Some(StagedSource {
                scalar: source.place(),
                vector,
                to: operands.sources[index].into(),
                is_wide: source.field.words > 1,
                clear,
                flip,
            })
        }
    }
}

impl StagedSource {
    #[inline(always)]
    fn stage(&self, wave: &mut GcnWave) {
        let last = usize::from(self.is_wide);
        let modify = |word: u32| word & !self.clear ^ self.flip;
        if let Some(first) = self.vector {
            let (own, staging) = wave.rows.split_at_mut(self.to);
            if self.is_wide {
                staging[0].0 = own[first].0;
            }
            let words = &own[first + last].0;
            staging[last].0 = lanes::each(|lane| modify(words[lane]));
        } else {
            let value = wave.scalars.get(self.scalar);
            if self.is_wide {
                wave.rows[self.to].0 = [value as u32; LANES];
            }
            wave.rows[self.to + last].0 = [modify((value >> (32 * last)) as u32); LANES];
        }
    }
}

impl OutputModifiers {
    /// Output modifiers have no effect on an integer result.
    fn decode(decoding: &Decoding<'_>) -> Option<Self> {
        let (scale, clamps) = (
            decoding.instruction.modifier(Modifier::Omod),
            decoding.has(Modifier::Clamp),
        );
        let number = decoding.results.first()?.field.number;
        (number != NumberType::Integer && (scale != 0 || clamps)).then_some(Self {
            result: decoding.vector_result(),
            number,
            scale,
            clamps,
        })
    }

    #[inline(never)]
    fn apply(&self, wave: &mut GcnWave) {
        let (first, words, mode) = (row(self.result), self.result.words, &{ wave.floats });
        for lane in lanes::members(wave.exec()) {
            let bits = wave.lane_value(first, words, lane);
            let bits = if self.number == NumberType::Half {
                let [low, high] = [0, 16].map(|shift| self.on_half((bits >> shift) as u16, mode));
                (low | high << 16).into()
            } else if words == 1 {
                self.on(f32::from_bits(bits as u32), mode).to_bits().into()
            } else {
                self.on(f64::from_bits(bits), mode).to_bits()
            };
            for index in 0..usize::from(words) {
                wave.rows[first + index].0[lane] = (bits >> (32 * index)) as u32;
            }
        }
    }

    /// The scale is ignored where results may be subnormal, and in the IEEE mode.
    fn on<T: LaneReal>(&self, mut value: T, mode: &FloatMode) -> T {
        if self.scale != 0 && T::flushes_results(mode) && !mode.is_ieee {
            value = (value * T::from([1.0, 2.0, 4.0, 0.5][self.scale as usize])).flushed();
        }
        match value {
            _ if !self.clamps || value.is_nan() && !mode.clamps_nan => value,
            _ if value > T::from(1.0) => T::from(1.0),
            _ if value > T::from(0.0) => value,
            _ => T::from(0.0),
        }
    }

    /// Halves are never flushed, and so never scaled.
    fn on_half(&self, half: u16, mode: &FloatMode) -> u32 {
        let clamp = Self { scale: 0, ..*self };
        to_half(clamp.on(from_half(half), mode), Round::TowardZero)
    }
}
