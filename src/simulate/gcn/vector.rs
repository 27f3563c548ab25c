//! The vector unit's arithmetic: sources and their modifiers go in, and results come out under `exec`.

use rustc_apfloat::Round;
use smallvec::SmallVec;

use super::execute::WaveTurn;
use super::formula::{FormulaInput, WaveFormula};
use super::real::{FloatMode, LaneReal};
use super::registers::{EXEC, GcnWave, STAGING_ROWS, ScalarPlace, UNIFORM_ROWS, VCC, row};
use super::step::{Decoding, Named};
use super::{compare, division, float, integer};
use crate::generated::isa::gcn_forms::Op;
use crate::generated::isa::gcn_names::{KIND_VECTOR, Modifier, Special};
use crate::generated::isa::gcn_state::GAP_BEFORE_DIV_FMAS;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{FieldRole, NumberType};
use crate::isa::gcn::meaning::GcnMeaning;
use crate::simulate::float::{from_half, to_half};
use crate::simulate::lanes::{self, LANES};
use crate::simulate::wave::WaveFault;

pub(super) struct VectorStep {
    formula: WaveFormula,
    sources: [usize; 3],
    staged: SmallVec<[StagedSource; 1]>,
    flags_in: ScalarPlace,
    result: Coded,
    flags_out: ScalarPlace,
    writes_exec: bool,
    /// What takes the formula's place unless floats round to the nearest.
    directed: Option<WaveFormula>,
    finish: Option<OutputModifiers>,
    reads_vcc_late: bool,
}

/// A source that is scalar or has a modifier, and so is first put in staging rows.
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
    number: NumberType,
    scale: u32,
    clamps: bool,
}

impl VectorStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Option<Self> {
        let (op, encoding) = (decoding.op, decoding.program.encoding);
        let (formula, writes_exec) = match op.meaning() {
            GcnMeaning::Compare(relations, domain, exec) => (
                compare::formula(relations, domain, decoding.sources[0].field.words),
                exec,
            ),
            GcnMeaning::Classify(exec) => (compare::class(decoding.sources[0].field.words), exec),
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
        let mut step = Self {
            formula,
            sources: [0; 3],
            staged: SmallVec::new(),
            flags_in: if reads_vcc_late {
                VCC
            } else {
                ScalarPlace::NOWHERE
            },
            result: decoding.vector_result(),
            flags_out: decoding.scalar_result(),
            writes_exec,
            directed: float::directed(op),
            finish: OutputModifiers::decode(decoding),
            reads_vcc_late,
        };
        // Those that add to their result read it as a third source.
        step.sources[2] = row(step.result);
        for (index, source) in decoding.sources.iter().enumerate() {
            if source.field.kinds & KIND_VECTOR == 0 && source.field.role != FieldRole::Constant {
                step.flags_in = source.place();
            } else {
                step.add_source(index, source, decoding);
            }
        }
        if writes_exec {
            decoding.also_writes.insert(EXEC.registers());
        }
        Some(step)
    }

    fn add_source(&mut self, index: usize, source: &Named, decoding: &Decoding<'_>) {
        let sign: u32 = if source.field.number == NumberType::Half {
            1 << 15
        } else {
            1 << 31
        };
        let bit = |modifier| sign * (decoding.instruction.modifier(modifier) >> index & 1);
        let (clear, flip) = (bit(Modifier::Abs), bit(Modifier::Neg));
        let vector = source.is_vector().then(|| row(source.registers));
        self.sources[index] = match vector {
            Some(first) if clear | flip == 0 || source.field.words > 2 => first,
            _ => {
                let is_wide = source.field.words > 1;
                let staging = match vector {
                    None if !is_wide => {
                        let choices = UNIFORM_ROWS / 3;
                        STAGING_ROWS + index * choices + source.place().digest() % choices
                    }
                    _ => 2 * index,
                };
                let to = decoding.program.vector_registers as usize + staging;
                self.staged.push(StagedSource {
                    scalar: source.place(),
                    vector,
                    to,
                    is_wide,
                    clear,
                    flip,
                });
                to
            }
        };
    }

    #[inline(always)]
    pub fn run(&self, turn: &mut WaveTurn<'_, '_>) -> Result<(), WaveFault> {
        if self.reads_vcc_late {
            let gap = turn
                .wave
                .waits
                .check_gap(VCC.registers(), GAP_BEFORE_DIV_FMAS);
            gap.map_err(|fault| turn.fault(fault))?;
        }
        let wave = &mut *turn.wave;
        for source in &self.staged {
            source.stage(wave);
        }
        let active = wave.exec();
        let input = FormulaInput {
            host: turn.program.host,
            mode: &wave.floats,
            rows: &wave.rows,
            sources: &self.sources,
            flags: wave.scalars.get(self.flags_in),
            active,
        };
        let formula = match &self.directed {
            Some(directed) if wave.floats.is_directed => directed,
            _ => &self.formula,
        };
        let flags = formula(&input, &mut wave.results) & active;
        if let Some(finish) = &self.finish {
            finish.apply(wave, self.result.words);
        }
        wave.keep_results(self.result, active);
        if self.flags_out.mask != 0 {
            wave.scalars.set(self.flags_out, flags);
            wave.waits.vector_writes(self.flags_out.code, true);
            if self.writes_exec {
                wave.scalars.set(EXEC, flags);
                wave.waits.vector_writes(EXEC.code, true);
            }
        }
        Ok(())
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
                wave.rows[self.to + 1].0 = [modify((value >> 32) as u32); LANES];
            } else if wave.rows[self.to].0[0] != modify(value as u32) {
                wave.rows[self.to].0 = [modify(value as u32); LANES];
            }
        }
    }
}

impl OutputModifiers {
    /// They do nothing to an integer.
    fn decode(decoding: &Decoding<'_>) -> Option<Self> {
        let (scale, clamps) = (
            decoding.instruction.modifier(Modifier::Omod),
            decoding.has(Modifier::Clamp),
        );
        let number = decoding.results.first()?.field.number;
        (number != NumberType::Integer && (scale != 0 || clamps)).then_some(Self {
            number,
            scale,
            clamps,
        })
    }

    #[inline(never)]
    fn apply(&self, wave: &mut GcnWave, words: u8) {
        let (mode, [low, high, ..]) = (&wave.floats, &mut wave.results);
        for (low, high) in low.0.iter_mut().zip(&mut high.0) {
            if self.number == NumberType::Half {
                *low =
                    self.on_half(*low as u16, mode) | self.on_half((*low >> 16) as u16, mode) << 16;
            } else if words == 1 {
                *low = self.on(f32::from_bits(*low), mode).to_bits();
            } else {
                let bits = self
                    .on(
                        f64::from_bits(u64::from(*high) << 32 | u64::from(*low)),
                        mode,
                    )
                    .to_bits();
                (*low, *high) = (bits as u32, (bits >> 32) as u32);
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
