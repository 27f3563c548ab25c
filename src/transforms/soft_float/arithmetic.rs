//! The correctly rounded operations, for any format.

use super::format::{Float, FloatFormat, Rounding, SplitFloat};
use super::word::{IrWord, Wide};

pub(super) fn add<'b>(x: Float<'b>, y: Float<'b>) -> IrWord<'b> {
    let finite = sum(x.unpack(), y.unpack());
    let negative = x.is_infinite().pick(x.negative(), y.negative());
    let invalid = x.is_infinite() & y.is_infinite() & (x.negative() ^ y.negative());
    finish(
        &[x, y],
        finite,
        (x.is_infinite() | y.is_infinite(), negative),
        invalid,
    )
}

pub(super) fn multiply<'b>(x: Float<'b>, y: Float<'b>) -> IrWord<'b> {
    let finite = product(x, y);
    finish(
        &[x, y],
        finite,
        (x.is_infinite() | y.is_infinite(), finite.negative),
        is_zero_times_infinity(x, y),
    )
}

pub(super) fn fused_multiply_add<'b>(x: Float<'b>, y: Float<'b>, z: Float<'b>) -> IrWord<'b> {
    let finite = match x.format {
        FloatFormat::Double => wide_multiply_add(x.unpack(), y.unpack(), z.unpack()),
        FloatFormat::Half | FloatFormat::Single => sum(product(x, y).normalized(), z.unpack()),
    };
    let (infinite, negative) = (
        x.is_infinite() | y.is_infinite(),
        x.negative() ^ y.negative(),
    );
    let invalid =
        is_zero_times_infinity(x, y) | (infinite & z.is_infinite() & (negative ^ z.negative()));
    finish(
        &[x, y, z],
        finite,
        (
            infinite | z.is_infinite(),
            infinite.pick(negative, z.negative()),
        ),
        invalid,
    )
}

/// Long division, one bit in each iteration.
pub(super) fn divide<'b>(x: Float<'b>, y: Float<'b>) -> IrWord<'b> {
    let (dividend, divisor) = (x.unpack(), y.unpack());
    let iterations = x.format.fraction_bits() + 4;
    let [quotient, remainder] = IrWord::repeat(
        iterations,
        [x.bits.long(0), dividend.significand],
        |[quotient, remainder]| {
            let fits = !remainder.below(divisor.significand);
            [
                quotient << 1 | fits,
                fits.pick(remainder - divisor.significand, remainder) << 1,
            ]
        },
    );
    let finite = SplitFloat {
        negative: x.negative() ^ y.negative(),
        exponent: dividend.exponent - divisor.exponent - iterations,
        significand: (!y.is_infinite()).pick(quotient << 1 | remainder.is_set(), 0),
    };
    let invalid = (x.is_zero() & y.is_zero()) | (x.is_infinite() & y.is_infinite());
    finish(
        &[x, y],
        finite,
        (x.is_infinite() | y.is_zero(), finite.negative),
        invalid,
    )
}

/// The digit-by-digit method: two bits of the radicand give one of the root.
pub(super) fn square_root(x: Float<'_>) -> IrWord<'_> {
    let SplitFloat {
        negative,
        exponent,
        significand,
    } = x.unpack();
    let odd = exponent & 1;
    let iterations = x.format.fraction_bits() + 3;
    let zero = x.bits.long(0);
    let [root, remainder, _] = IrWord::repeat(
        iterations,
        [zero, zero, significand << odd],
        |[root, remainder, radicand]| {
            let (remainder, trial) = (remainder << 2 | radicand >> 62, root << 2 | 1);
            let fits = !remainder.below(trial);
            [
                root << 1 | fits,
                fits.pick(remainder - trial, remainder),
                radicand << 2,
            ]
        },
    );
    let halved = exponent >> 1 | (exponent & i64::from(i32::MIN));
    let finite = SplitFloat {
        negative,
        exponent: halved + (31 - iterations),
        significand: root << 1 | remainder.is_set(),
    };
    finish(
        &[x],
        finite,
        (x.is_infinite(), negative),
        negative & !x.is_zero(),
    )
}

/// Rounds `finite`, unless an operand is a NaN, the operation is invalid or the result infinite.
fn finish<'b>(
    operands: &[Float<'b>],
    finite: SplitFloat<'b>,
    (infinite, negative): (IrWord<'b>, IrWord<'b>),
    invalid: IrWord<'b>,
) -> IrWord<'b> {
    let format = operands[0].format;
    let special = operands
        .iter()
        .fold(infinite | invalid, |special, operand| {
            special | operand.is_nan()
        });
    let special_result = || {
        let infinity = invalid.long(format.infinity());
        let result = invalid.pick(
            infinity | format.quiet_bit(),
            format.with_sign(negative, infinity),
        );
        operands
            .iter()
            .rfold(result, |result, operand| operand.nan_or(result))
    };
    special.branch(special_result, || {
        format.round(finite, Rounding::NearestEven)
    })
}

fn is_zero_times_infinity<'b>(x: Float<'b>, y: Float<'b>) -> IrWord<'b> {
    (x.is_zero() & y.is_infinite()) | (x.is_infinite() & y.is_zero())
}

/// The sum of two normalised numbers.
fn sum<'b>(x: SplitFloat<'b>, y: SplitFloat<'b>) -> SplitFloat<'b> {
    let gap = x.exponent - y.exponent;
    let swap = gap.less(0) | (gap.equals(0) & x.significand.below(y.significand));
    let greater = swap.pick(y.significand, x.significand);
    let lesser = swap
        .pick(x.significand, y.significand)
        .shift_right_sticky(swap.pick(-gap, gap));
    let significand = greater + (x.negative ^ y.negative).pick(-lesser, lesser);
    SplitFloat {
        negative: significand
            .is_set()
            .pick(swap.pick(y.negative, x.negative), x.negative & y.negative),
        exponent: swap.pick(y.exponent, x.exponent),
        significand,
    }
}

/// Exact for the formats narrower than a double.
fn product<'b>(x: Float<'b>, y: Float<'b>) -> SplitFloat<'b> {
    let (format, x, y) = (x.format, x.unpack(), y.unpack());
    let significand = match format {
        FloatFormat::Double => {
            let Wide { high, low } = Wide::product(x.significand, y.significand);
            high | low.is_set()
        }
        FloatFormat::Half | FloatFormat::Single => (x.significand >> 32) * (y.significand >> 32),
    };
    SplitFloat {
        negative: x.negative ^ y.negative,
        exponent: x.exponent + y.exponent + 64,
        significand,
    }
}

/// `x × y + z` in 128 bits, with both terms' leading bits at or next to bit 125.
fn wide_multiply_add<'b>(
    x: SplitFloat<'b>,
    y: SplitFloat<'b>,
    z: SplitFloat<'b>,
) -> SplitFloat<'b> {
    let product = Wide::product(x.significand, y.significand);
    let addend = Wide {
        high: z.significand >> 1,
        low: z.significand.long(0),
    };
    let (product_exponent, addend_exponent) = (x.exponent + y.exponent, z.exponent - 63);
    let product_negative = x.negative ^ y.negative;

    let gap = product_exponent - addend_exponent;
    let swap = gap.less(0);
    let shifted = Wide::pick(swap, product, addend).shift_right_sticky(swap.pick(-gap, gap));
    let total =
        Wide::pick(swap, addend, product).plus(shifted.negated_if(product_negative ^ z.negative));
    let flipped = total.high.less(0);
    let total = total.negated_if(flipped);

    let excess = gap.int(64) - total.high.leading_zeros();
    let significand = total.shift_right_sticky(excess).low;
    let negative = swap.pick(z.negative, product_negative) ^ flipped;
    SplitFloat {
        negative: significand
            .is_set()
            .pick(negative, product_negative & z.negative),
        exponent: swap.pick(addend_exponent, product_exponent) + excess,
        significand,
    }
}
