//! The floating-point mode: rounding, and the flushing of subnormal sources and results.

use rustc_apfloat::Round;

use super::formula::{LaneResult, LaneSource};
use crate::engine::simulator::float::{ROUNDINGS, Real};
use crate::isa::generated::gcn_state::{
    MODE_CLAMPS_NAN, MODE_DOUBLE_ROUNDING, MODE_DOUBLE_SUBNORMALS, MODE_IEEE, MODE_SINGLE_ROUNDING,
    MODE_SINGLE_SUBNORMALS,
};
use crate::isa::table::BitRange;

#[derive(Clone, Copy)]
pub(super) struct FloatMode {
    single: WidthMode,
    double: WidthMode,
    /// Whether either precision has a rounding mode other than to nearest.
    pub is_directed: bool,
    /// Whether a signalling NaN passes through a minimum or maximum.
    pub is_ieee: bool,
    /// Whether `clamp` turns NaN into 0.
    pub clamps_nan: bool,
}

#[derive(Clone, Copy)]
struct WidthMode {
    rounding: Round,
    /// All ones where subnormal values are flushed, and else 0.
    flush_sources: i32,
    flush_results: i32,
}

impl FloatMode {
    pub fn of(mode: u32) -> Self {
        let get = |bits: BitRange| bits.get(mode.into());
        let precision = |rounding, subnormals| WidthMode {
            rounding: ROUNDINGS[get(rounding) as usize],
            flush_sources: (get(subnormals) & 1) as i32 - 1,
            flush_results: (get(subnormals) >> 1) as i32 - 1,
        };
        Self {
            single: precision(MODE_SINGLE_ROUNDING, MODE_SINGLE_SUBNORMALS),
            double: precision(MODE_DOUBLE_ROUNDING, MODE_DOUBLE_SUBNORMALS),
            is_directed: get(MODE_SINGLE_ROUNDING) | get(MODE_DOUBLE_ROUNDING) != 0,
            is_ieee: get(MODE_IEEE) != 0,
            clamps_nan: get(MODE_CLAMPS_NAN) != 0,
        }
    }
}

/// A float that is read or written as it is, whatever the mode.
#[derive(Clone, Copy)]
pub(super) struct Unflushed<T>(pub T);

/// A float as an operand.
pub(super) trait LaneReal: Real + LaneSource + LaneResult {
    fn rounding(mode: &FloatMode) -> Round;
    fn flushes_results(mode: &FloatMode) -> bool;
}

macro_rules! real {
    ($float:ident, $bits:ident, $precision:ident) => {
        impl LaneReal for $float {
            fn rounding(mode: &FloatMode) -> Round {
                mode.$precision.rounding
            }

            fn flushes_results(mode: &FloatMode) -> bool {
                mode.$precision.flush_results != 0
            }
        }

        impl LaneSource for Unflushed<$float> {
            const IS_WIDE: bool = <$bits as LaneSource>::IS_WIDE;

            #[inline(always)]
            fn read(low: u32, high: u32, mode: &FloatMode) -> Self {
                Self($float::from_bits($bits::read(low, high, mode)))
            }
        }

        impl LaneResult for Unflushed<$float> {
            const WORDS: usize = <$bits as LaneResult>::WORDS;

            #[inline(always)]
            fn words(self, mode: &FloatMode) -> [u32; 2] {
                self.0.to_bits().words(mode)
            }
        }

        impl LaneSource for $float {
            const IS_WIDE: bool = <$bits as LaneSource>::IS_WIDE;

            #[inline(always)]
            fn read(low: u32, high: u32, mode: &FloatMode) -> Self {
                let value = Unflushed::<Self>::read(low, high, mode).0;
                value.flushed_if(mode.$precision.flush_sources)
            }
        }

        impl LaneResult for $float {
            const WORDS: usize = <$bits as LaneResult>::WORDS;

            #[inline(always)]
            fn words(self, mode: &FloatMode) -> [u32; 2] {
                Unflushed(self.flushed_if(mode.$precision.flush_results)).words(mode)
            }
        }
    };
}
real!(f32, u32, single);
real!(f64, u64, double);

/// The minimum or the maximum. A number wins over a NaN, and -0 is less than +0.
#[inline(always)]
pub(super) fn extreme<T: Real>(a: T, b: T, is_greatest: bool, is_ieee: bool) -> T {
    let a_is_less = (a < b) | (a == b) & a.is_negative();
    let chosen = if b.is_nan() | !a.is_nan() & (a_is_less != is_greatest) {
        a
    } else {
        b
    };
    let signalling = if a.is_signalling() { a } else { b };
    if is_ieee & signalling.is_signalling() {
        signalling.quieted()
    } else {
        chosen
    }
}
