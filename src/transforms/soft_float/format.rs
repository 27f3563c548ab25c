//! IEEE 754 binary formats: taking a number apart, and rounding one into its bits.

use super::word::IrWord;
use crate::llvm::{Kind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FloatFormat {
    Half,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    NearestEven,
    NearestAway,
    TowardZero,
    Up,
    Down,
}

/// The bits of a floating-point number, in a 64-bit word.
#[derive(Clone, Copy)]
pub(super) struct Float<'b> {
    pub format: FloatFormat,
    pub bits: IrWord<'b>,
}

/// The finite number ± `significand` × 2^`exponent`.
///
/// If it stands for an inexact result, the significand's lowest bit is set and lies at least
/// three places below the last bit that rounding keeps.
#[derive(Clone, Copy)]
pub(super) struct SplitFloat<'b> {
    pub negative: IrWord<'b>,
    pub exponent: IrWord<'b>,
    pub significand: IrWord<'b>,
}

/// Below the exponent of any product, so that zero is the lesser operand of every sum.
const EXPONENT_OF_ZERO: i64 = -20_000;

impl FloatFormat {
    /// The format of a scalar or of a vector's lanes.
    pub fn of(ty: Type) -> Option<FloatFormat> {
        match ty.scalar().kind() {
            Kind::LLVMHalfTypeKind => Some(FloatFormat::Half),
            Kind::LLVMFloatTypeKind => Some(FloatFormat::Single),
            Kind::LLVMDoubleTypeKind => Some(FloatFormat::Double),
            _ => None,
        }
    }

    pub fn fraction_bits(self) -> i64 {
        match self {
            FloatFormat::Half => 10,
            FloatFormat::Single => 23,
            FloatFormat::Double => 52,
        }
    }

    pub fn bias(self) -> i64 {
        match self {
            FloatFormat::Half => 15,
            FloatFormat::Single => 127,
            FloatFormat::Double => 1023,
        }
    }

    /// The bits of 2^`exponent`.
    pub fn power_of_two(self, exponent: i64) -> i64 {
        (self.bias() + exponent) << self.fraction_bits()
    }

    pub fn smallest_normal(self) -> i64 {
        1 << self.fraction_bits()
    }

    pub fn infinity(self) -> i64 {
        self.power_of_two(self.bias() + 1)
    }

    pub fn quiet_bit(self) -> i64 {
        self.smallest_normal() >> 1
    }

    pub fn sign_bit(self) -> i64 {
        self.infinity().wrapping_add(self.smallest_normal())
    }

    pub fn with_sign<'b>(self, negative: IrWord<'b>, magnitude: IrWord<'b>) -> IrWord<'b> {
        magnitude | negative.pick(negative.long(self.sign_bit()), 0)
    }

    /// The bits of the number in this format that `number` rounds to.
    pub fn round(self, number: SplitFloat<'_>, rounding: Rounding) -> IrWord<'_> {
        let SplitFloat {
            negative,
            exponent,
            significand,
        } = number;
        let zeros = significand.leading_zeros() & 63;
        let field = exponent - zeros + (63 + self.bias());
        let normal_field = field.at_least(1);
        // Two bits stay below the last place: the round bit and the sticky bit.
        let dropped = normal_field - field + (61 - self.fraction_bits());
        let extended = (significand << zeros).shift_right_sticky(dropped);
        let tail = extended.to_int();
        let away =
            rounding.goes_away_from_zero(negative, (tail & 4).is_set(), tail & 3, tail.int(2));
        // The leading bit, and any carry from rounding, add themselves to the exponent field.
        let magnitude =
            ((normal_field - 1).to_long() << self.fraction_bits()) + (extended >> 2) + away;
        let to_infinity =
            rounding.goes_away_from_zero(negative, tail.flag(true), tail.int(3), tail.int(2));
        let overflowed = tail.long(self.infinity() - 1) + to_infinity;
        let magnitude = field.greater(2 * self.bias()).pick(overflowed, magnitude);
        self.with_sign(negative, significand.is_set().pick(magnitude, 0))
    }
}

impl Rounding {
    /// Whether to add one to a magnitude that lost `rest`, where `half` is half its last place.
    pub fn goes_away_from_zero<'b>(
        self,
        negative: IrWord<'b>,
        odd: IrWord<'b>,
        rest: IrWord<'b>,
        half: IrWord<'b>,
    ) -> IrWord<'b> {
        match self {
            Rounding::NearestEven => (rest + odd).above(half),
            Rounding::NearestAway => !rest.below(half),
            Rounding::TowardZero => rest.flag(false),
            Rounding::Up => rest.is_set() & !negative,
            Rounding::Down => rest.is_set() & negative,
        }
    }
}

impl<'b> Float<'b> {
    pub fn negative(self) -> IrWord<'b> {
        (self.bits & self.format.sign_bit()).is_set()
    }

    pub fn negated(self) -> Self {
        Float {
            bits: self.bits ^ self.format.sign_bit(),
            ..self
        }
    }

    pub fn magnitude(self) -> IrWord<'b> {
        self.bits & self.format.sign_bit().wrapping_sub(1)
    }

    pub fn exponent_field(self) -> IrWord<'b> {
        (self.magnitude() >> self.format.fraction_bits()).to_int()
    }

    pub fn fraction(self) -> IrWord<'b> {
        self.bits & (self.format.smallest_normal() - 1)
    }

    pub fn is_zero(self) -> IrWord<'b> {
        self.magnitude().equals(0)
    }

    pub fn is_infinite(self) -> IrWord<'b> {
        self.magnitude().equals(self.format.infinity())
    }

    pub fn is_nan(self) -> IrWord<'b> {
        self.magnitude().above(self.format.infinity())
    }

    /// This number made quiet if it is a NaN, else `otherwise`.
    pub fn nan_or(self, otherwise: IrWord<'b>) -> IrWord<'b> {
        self.is_nan()
            .pick(self.bits | self.format.quiet_bit(), otherwise)
    }

    /// The value of a finite number, normalised.
    pub fn unpack(self) -> SplitFloat<'b> {
        let (format, field) = (self.format, self.exponent_field());
        let leading_bit = field.is_set().pick(field.long(format.smallest_normal()), 0);
        SplitFloat {
            negative: self.negative(),
            exponent: field.at_least(1) - (format.bias() + format.fraction_bits()),
            significand: self.fraction() | leading_bit,
        }
        .normalized()
    }
}

impl SplitFloat<'_> {
    /// The same value with its leading bit at bit 62, which leaves room for a carry.
    pub fn normalized(self) -> Self {
        let shift = self.significand.leading_zeros() - 1;
        SplitFloat {
            exponent: self
                .significand
                .is_set()
                .pick(self.exponent - shift, EXPONENT_OF_ZERO),
            significand: self.significand << shift,
            ..self
        }
    }
}
