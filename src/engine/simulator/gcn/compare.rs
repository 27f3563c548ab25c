//! The vector unit's comparisons.

use super::float_mode::Unflushed;
use super::formula::{LaneSource, WaveFormula, narrow2, wide2};
use crate::engine::simulator::float::Real;
use crate::isa::gcn::semantics::Domain;

pub(super) fn formula(relations: u8, domain: Domain, words: u8) -> WaveFormula {
    match (domain, words) {
        (Domain::Signed, 1) => of_type::<i32>(relations),
        (Domain::Signed, _) => of_type::<i64>(relations),
        (Domain::Unsigned, 1) => of_type::<u32>(relations),
        (Domain::Unsigned, _) => of_type::<u64>(relations),
        (Domain::Floats, 1) => of_type::<f32>(relations),
        (Domain::Floats, _) => of_type::<f64>(relations),
    }
}

/// A comparison that is true for unordered operands is the inverse of an ordered one.
fn of_type<T: LaneSource + PartialOrd>(relations: u8) -> WaveFormula {
    let is_inverted = relations & 8 != 0;
    let test = match if is_inverted {
        !relations & 7
    } else {
        relations
    } {
        0 => narrow2(|_: T, _: T| ((), false)),
        1 => wide2(|a: T, b: T| ((), a < b)),
        2 => wide2(|a: T, b: T| ((), a == b)),
        3 => wide2(|a: T, b: T| ((), a <= b)),
        4 => wide2(|a: T, b: T| ((), a > b)),
        5 => wide2(|a: T, b: T| ((), (a < b) | (a > b))),
        6 => wide2(|a: T, b: T| ((), a >= b)),
        _ => wide2(|a: T, b: T| ((), (a < b) | (a >= b))),
    };
    if is_inverted {
        Box::new(move |wave, operands| !test(wave, operands))
    } else {
        test
    }
}

pub(super) fn class(words: u8) -> WaveFormula {
    match words {
        1 => narrow2(|Unflushed(a): Unflushed<f32>, classes: u32| {
            ((), classes >> class_of(a) & 1 != 0)
        }),
        _ => narrow2(|Unflushed(a): Unflushed<f64>, classes: u32| {
            ((), classes >> class_of(a) & 1 != 0)
        }),
    }
}

/// The bit of `v_cmp_class`: the two kinds of NaN, then the other classes from minus infinity up.
fn class_of<T: Real>(value: T) -> u32 {
    let size = match value {
        _ if value.is_nan() => return (!value.is_signalling()).into(),
        _ if value.is_zero() => 0,
        _ if value.exponent() == 0 => 1,
        _ if value.is_finite() => 2,
        _ => 3,
    };
    if value.is_negative() {
        5 - size
    } else {
        6 + size
    }
}
