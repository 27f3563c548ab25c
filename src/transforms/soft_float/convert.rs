//! Conversions between formats and integers, and rounding to a whole number.

use super::format::{Float, FloatFormat, Rounding, SplitFloat};
use super::word::IrWord;

pub(super) fn to_format(x: Float<'_>, to: FloatFormat, rounding: Rounding) -> IrWord<'_> {
    let gained = to.fraction_bits() - x.format.fraction_bits();
    let payload = x.fraction() << gained.max(0) >> (-gained).max(0);
    let special = x.is_nan().pick(payload | to.quiet_bit(), 0) | to.infinity();
    let finite = x.magnitude().below(x.format.infinity());
    finite.branch(
        || to.round(x.unpack(), rounding),
        || to.with_sign(x.negative(), special),
    )
}

pub(super) fn from_integer(
    integer: IrWord<'_>,
    signed: bool,
    to: FloatFormat,
    rounding: Rounding,
) -> IrWord<'_> {
    let negative = integer.less(0) & i64::from(signed);
    let significand = negative.pick(-integer, integer);
    let number = SplitFloat {
        negative,
        exponent: integer.int(0),
        significand,
    };
    integer
        .is_set()
        .branch(|| to.round(number, rounding), || integer)
}

/// Rounds toward zero and saturates; a NaN gives 0.
pub(super) fn to_integer(x: Float<'_>, bits: u32, signed: bool) -> IrWord<'_> {
    let SplitFloat {
        negative,
        exponent,
        significand,
    } = x.unpack();
    let whole = exponent.greater(0).pick(
        significand << 1,
        significand >> (-exponent).at_least(0).at_most(63),
    );
    let all_ones = u64::MAX >> (64 - bits);
    let (lowest, highest) = if signed {
        (all_ones / 2 + 1, all_ones / 2)
    } else {
        (0, all_ones)
    };
    let limit = negative.pick(whole.long(lowest as i64), highest as i64);
    let magnitude = (exponent.greater(1) | x.is_infinite() | whole.above(limit)).pick(limit, whole);
    x.is_nan()
        .branch(|| whole.long(0), || negative.pick(-magnitude, magnitude))
}

pub(super) fn to_whole_number(x: Float<'_>, rounding: Rounding) -> IrWord<'_> {
    let (format, magnitude) = (x.format, x.magnitude());
    let fraction_bits = -x.exponent_field() + (format.bias() + format.fraction_bits());
    // Under 1 the whole magnitude is the fraction, and the step up is to the bits of 1.0.
    let under_one = fraction_bits.greater(format.fraction_bits());
    let last_place = magnitude.long(1) << (fraction_bits & 63);
    let step = under_one.pick(magnitude.long(format.power_of_two(0)), last_place);
    let half = under_one.pick(magnitude.long(format.power_of_two(-1)), last_place >> 1);
    let rest = under_one.pick(magnitude, magnitude & (last_place - 1));
    let kept = magnitude - rest;
    let away = rounding.goes_away_from_zero(x.negative(), (kept & step).is_set(), rest, half);
    let rounded = format.with_sign(x.negative(), kept + away.pick(step, 0));
    fraction_bits
        .greater(0)
        .branch(|| rounded, || x.nan_or(x.bits))
}
