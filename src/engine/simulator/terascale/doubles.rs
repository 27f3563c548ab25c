//! The instructions on doubles, each of which takes several slots.
//!
//! A source has its high word in the first of those slots and its low word in the last, while the
//! result has its low word first (Evergreen manual, pp. 161 and 259).

use rustc_apfloat::Float;

use super::float::{FloatModes, PrecisionMode, float, flushed};
use super::rows::{LaneRow, Rows};
use crate::engine::simulator::float::Real;
use crate::engine::simulator::lanes;
use crate::isa::generated::terascale::{AluType, Opcode};

/// What an invalid operation gives.
const INVALID: f64 = f64::from_bits(0xfff8 << 48);

/// One instruction on doubles.
pub(super) struct DoubleStep {
    pub(super) function: DoubleFunction,
    pub(super) opcode: Opcode,
    pub(super) modes: FloatModes,
    /// The high and the low word of each source.
    pub(super) sources: [[LaneRow; 2]; 3],
    /// The low and the high word of the result.
    pub(super) into: [LaneRow; 2],
    pub(super) scale: Option<f32>,
    pub(super) clamps: bool,
}

#[derive(Clone, Copy)]
pub(super) enum DoubleFunction {
    /// A double, which is flushed and takes the output modifiers.
    Value(fn([f64; 3], PrecisionMode) -> f64),
    /// Plain bits.
    Bits(fn([f64; 3], FloatModes) -> u64),
}

impl DoubleFunction {
    /// The exponent that `FREXP_64` gives beside the fraction.
    pub(super) const EXPONENT: Self = Self::Bits(|[a, ..], _| {
        let exponent = if a.is_finite() { fraction(a).1 } else { -1 };
        u64::from(exponent as u32) << 32
    });

    pub(super) fn of(opcode: Opcode) -> Option<Self> {
        use DoubleFunction::{Bits, Value};
        use Opcode::*;
        Some(match opcode {
            Add64 => Value(|[a, b, _], p| add(a, b, p)),
            Mul64 | Mul64Vector => Value(|[a, b, _], p| {
                let exact = || a.mul_r(b, p.rounding);
                rounded(&[a, b], p, a * b, exact)
            }),
            Fma64 => Value(|[a, b, c], p| {
                let exact = || a.fused_r(b, c, p.rounding);
                rounded(&[a, b, c], p, a.mul_add(b, c), exact)
            }),
            Max64 => Value(|[a, b, _], _| pick(a > b || a == b && b.is_sign_negative(), a, b)),
            Min64 => Value(|[a, b, _], _| pick(a < b || a == b && a.is_sign_negative(), a, b)),
            Fract64 => Value(|[a, ..], p| add(a, -a.floor(), p)),
            Frexp64 => Value(|[a, ..], _| pick(a.is_infinite(), INVALID, fraction(a).0)),
            Ldexp64 => Value(|[a, b, _], p| a.scaled(b as i32, p.rounding)),
            Flt32ToFlt64 | Flt32ToFlt64Vector => Value(|[a, ..], _| a),
            Recip64 => Value(|[a, ..], _| coarse(a.recip())),
            RecipClamped64 => Value(|[a, ..], _| coarse(a.recip().clamp(f64::MIN, f64::MAX))),
            Recipsqrt64 => Value(|[a, ..], _| coarse(a.sqrt().recip())),
            RecipsqrtClamped64 => {
                Value(|[a, ..], _| coarse(a.sqrt().recip().clamp(f64::MIN, f64::MAX)))
            }
            Sqrt64 => Value(|[a, ..], _| coarse(a.sqrt())),
            Cndne64 => Value(|[a, b, c], _| pick(a != 0.0, b, c)),
            Flt64ToFlt32 | Flt64ToFlt32Vector => Bits(|[a, ..], modes| {
                let quiet = f32::NAN.copysign(a as f32).to_bits();
                u64::from(pick(a.is_nan(), quiet, modes.single.narrow(a)))
            }),
            Sete64 => Bits(|[a, b, _], _| pick(a == b, u64::MAX, 0)),
            Setne64 | PredSete64 => Bits(|[a, b, _], _| pick(a != b, u64::MAX, 0)),
            Setgt64 => Bits(|[a, b, _], _| pick(a > b, u64::MAX, 0)),
            Setge64 => Bits(|[a, b, _], _| pick(a >= b, u64::MAX, 0)),
            PredSetgt64 => Bits(|[a, b, _], _| pick(a > b, 0, u64::MAX)),
            PredSetge64 => Bits(|[a, b, _], _| pick(a >= b, 0, u64::MAX)),
            _ => return None,
        })
    }
}

impl DoubleStep {
    pub(super) fn run(&self, rows: &mut Rows, lanes: u64) {
        let (types, precision) = (self.opcode.row().sources(), self.modes.double);
        for lane in lanes::members(lanes) {
            let mut values = [0.0; 3];
            for ((value, kind), source) in values.iter_mut().zip(types).zip(self.sources) {
                let [high, low] = source.map(|row| rows[row][lane]);
                let whole = f64::from_bits(u64::from(high) << 32 | u64::from(low));
                *value = match kind {
                    AluType::Float => float(flushed(high, self.modes.single.keeps_inputs)).into(),
                    AluType::Integer => (high as i32).into(),
                    _ => flushed_double(whole, precision.keeps_inputs),
                };
            }
            let bits = match self.function {
                DoubleFunction::Bits(function) => function(values, self.modes),
                DoubleFunction::Value(function) => self.modified(function(values, precision)),
            };
            rows[self.into[0]][lane] = bits as u32;
            rows[self.into[1]][lane] = (bits >> 32) as u32;
        }
    }

    fn modified(&self, mut value: f64) -> u64 {
        if let Some(scale) = self.scale {
            value *= f64::from(scale);
        }
        if self.clamps {
            value = pick(value > 0.0, value.min(1.0), 0.0);
        }
        flushed_double(value, self.modes.double.keeps_results).to_bits()
    }
}

fn add(a: f64, b: f64, precision: PrecisionMode) -> f64 {
    let exact = || a.add_r(b, precision.rounding);
    rounded(&[a, b], precision, a + b, exact)
}

/// The first NaN among the sources is the result.
fn rounded(
    sources: &[f64],
    precision: PrecisionMode,
    nearest: f64,
    exact: impl Fn() -> f64,
) -> f64 {
    if nearest.is_nan() {
        *sources.iter().find(|it| it.is_nan()).unwrap_or(&INVALID)
    } else if precision.is_nearest() {
        nearest
    } else {
        exact()
    }
}

fn fraction(value: f64) -> (f64, i32) {
    let mut exponent = 0;
    (f64::hard(value.soft().frexp(&mut exponent)), exponent)
}

/// The manual promises only the high word of a reciprocal or a root.
fn coarse(value: f64) -> f64 {
    f64::from_bits(value.to_bits() >> 32 << 32)
}

fn flushed_double(value: f64, is_kept: bool) -> f64 {
    pick(is_kept, value, value.flushed())
}

fn pick<T>(condition: bool, then: T, otherwise: T) -> T {
    if condition { then } else { otherwise }
}
