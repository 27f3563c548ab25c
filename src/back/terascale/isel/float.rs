//! Floats of 32 bits. The chips flush subnormal ones to zero, as OpenCL allows.

use std::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI, TAU};

use super::{ONES, SIGN, Selector, ZERO};
use crate::back::ir::Operand;
use crate::isa::generated::terascale::Opcode::{self, *};

pub(super) const FRACTION_BITS: u32 = 23;
pub(super) const BIAS: u32 = 127;
const INFINITY: u32 = f32::INFINITY.to_bits();
const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();
const QUIET_NAN: u32 = 0x7fc0_0000;

/// The outcomes of comparing two floats. A comparison holds for a set of them.
const EQUAL: u32 = 1;
const GREATER: u32 = 2;
const LESS: u32 = 4;
const UNORDERED: u32 = 8;

impl Selector {
    pub fn negate(&mut self, x: Operand) -> Operand {
        self.op(XorInt, [x, SIGN.into()])
    }

    pub fn absolute(&mut self, x: Operand) -> Operand {
        self.op(AndInt, [x, (!SIGN).into()])
    }

    pub fn copy_sign(&mut self, magnitude: Operand, sign: Operand) -> Operand {
        self.op(BfiInt, [SIGN.into(), sign, magnitude])
    }

    pub fn float_difference(&mut self, x: Operand, y: Operand) -> Operand {
        let negated = self.negate(y);
        self.op(Add, [x, negated])
    }

    /// The reciprocal of a divisor above 2^126 would be flushed to zero, so that one is scaled.
    pub fn float_quotient(&mut self, x: Operand, y: Operand) -> Operand {
        const HUGE: f32 = 1.0 / f32::MIN_POSITIVE;
        if x == 1f32.into()
            || y.constant()
                .is_some_and(|it| f32::from_bits(it).abs() <= HUGE)
        {
            return self.approximate_quotient(x, y);
        }
        let magnitude = self.absolute(y);
        let is_huge = self.compare_floats(GREATER, magnitude, HUGE.into());
        let scale = self.select_word(is_huge, 0.25.into(), 1.0.into());
        let [x, y] = [x, y].map(|it| self.op(MulIeee, [it, scale]));
        self.approximate_quotient(x, y)
    }

    pub fn approximate_quotient(&mut self, x: Operand, y: Operand) -> Operand {
        let reciprocal = match y.constant() {
            Some(bits) => f32::from_bits(bits).recip().into(),
            None => self.op(RecipIeee, [y]),
        };
        match x == 1f32.into() {
            true => reciprocal,
            false => self.op(MulIeee, [x, reciprocal]),
        }
    }

    /// As LLVM's back end has it, which is exact only while the quotient is small.
    pub fn float_remainder(&mut self, x: Operand, y: Operand) -> Operand {
        let quotient = self.float_quotient(x, y);
        let whole = self.op(Trunc, [quotient]);
        let negated = self.negate(whole);
        self.op(Fma, [negated, y, x])
    }

    /// Returns a mask. `outcomes` is numbered as LLVM's `fcmp` predicates are: from bit 0, equal,
    /// greater, less and unordered.
    pub fn compare_floats(&mut self, outcomes: u32, x: Operand, y: Operand) -> Operand {
        let mut both = |join: Opcode, test: Opcode, first: [Operand; 2], second: [Operand; 2]| {
            let masks = [first, second].map(|it| self.op(test, it));
            self.op(join, masks)
        };
        match outcomes {
            0 => ZERO,
            _ if outcomes == LESS | GREATER => both(OrInt, SetgtDx10, [x, y], [y, x]),
            _ if outcomes == LESS | GREATER | EQUAL => both(AndInt, SeteDx10, [x, x], [y, y]),
            EQUAL => self.op(SeteDx10, [x, y]),
            GREATER => self.op(SetgtDx10, [x, y]),
            LESS => self.op(SetgtDx10, [y, x]),
            _ if outcomes == GREATER | EQUAL => self.op(SetgeDx10, [x, y]),
            _ if outcomes == LESS | EQUAL => self.op(SetgeDx10, [y, x]),
            _ if outcomes == UNORDERED | LESS | GREATER => self.op(SetneDx10, [x, y]),
            _ => {
                let opposite = self.compare_floats(!outcomes & (UNORDERED - 1), x, y);
                self.not(opposite)
            }
        }
    }

    /// Returns a mask. `classes` is as for `llvm.is.fpclass`: a bit each for signalling and quiet
    /// NaNs, and then for each class from negative to positive infinity.
    pub fn is_in_classes(&mut self, x: Operand, classes: u32) -> Operand {
        let magnitude = self.absolute(x);
        let finite = [
            (INFINITY, INFINITY + 1),
            (LEAST_NORMAL, INFINITY),
            (1, LEAST_NORMAL),
            (0, 1),
        ];
        let nans = [(INFINITY + 1, QUIET_NAN), (QUIET_NAN, SIGN)];
        let has = |bit: u32| classes >> bit & 1 != 0;
        let nans = (0..)
            .zip(nans)
            .map(|(bit, range)| (has(bit), has(bit), range));
        let numbers = (2..)
            .zip(finite)
            .map(|(bit, it)| (has(bit), has(11 - bit), it));
        nans.chain(numbers).fold(ZERO, |any, class| {
            let (negative, positive, (start, end)) = class;
            let (tested, first) = match (negative, positive) {
                (false, false) => return any,
                (true, true) => (magnitude, start),
                (true, false) => (x, start | SIGN),
                (false, true) => (x, start),
            };
            let offset = self.op(SubInt, [tested, first.into()]);
            let is_within = self.op(SetgtUint, [(end - start).into(), offset]);
            self.op(OrInt, [any, is_within])
        })
    }

    /// `maxnum` or `minnum`, which ignore a NaN. The instructions compare flushed values but return
    /// an operand unflushed, as libclc's authors found on Turks.
    pub fn float_minnum_maxnum(&mut self, x: Operand, y: Operand, greater: bool) -> Operand {
        let bound = self.op(if greater { MaxDx10 } else { MinDx10 }, [x, y]);
        // A graphics API lets a subnormal pass.
        match self.is_shader() || self.is_flushed(x) && self.is_flushed(y) {
            true => bound,
            false => self.op(MulIeee, [bound, 1.0.into()]),
        }
    }

    /// Whether a float is known not to be subnormal.
    fn is_flushed(&self, x: Operand) -> bool {
        let is_computed = |opcode| {
            matches!(
                opcode,
                Add | MulIeee | MuladdIeee | Fma | IntToFlt | UintToFlt
            )
        };
        (x.constant()).is_some_and(|it| !f32::from_bits(it).is_subnormal())
            || self.def(x).is_some_and(|it| is_computed(it.0))
    }

    /// The maximum or minimum, with -0 less than +0. `nan_wins` says whether a NaN propagates.
    pub fn float_minimum_maximum(
        &mut self,
        x: Operand,
        y: Operand,
        greater: bool,
        nan_wins: bool,
    ) -> Operand {
        let (opcode, of_zeros) = if greater {
            (MaxDx10, AndInt)
        } else {
            (MinDx10, OrInt)
        };
        let (plain, merged) = (self.op(opcode, [x, y]), self.op(of_zeros, [x, y]));
        let is_tie = self.compare_floats(EQUAL, x, y);
        let ordered = self.select_word(is_tie, merged, plain);
        let ordered = self.op(MulIeee, [ordered, 1.0.into()]);
        let has_nan = self.compare_floats(if nan_wins { UNORDERED } else { 0 }, x, y);
        self.select_word(has_nan, QUIET_NAN.into(), ordered)
    }

    /// Rounds to the nearest integer, with ties away from zero.
    fn round(&mut self, x: Operand) -> Operand {
        let whole = self.op(Trunc, [x]);
        let fraction = self.float_difference(x, whole);
        let fraction = self.absolute(fraction);
        let step = self.op(Setge, [fraction, 0.5.into()]);
        let step = self.copy_sign(step, x);
        self.op(Add, [whole, step])
    }

    /// `SIN` and `COS` take their angle in revolutions, and are most accurate from -0.5 to 0.5. On
    /// R600 they take radians, from -π to π.
    fn circular(&mut self, opcode: Opcode, radians: Operand) -> Operand {
        let turns = self.op(MuladdIeee, [radians, TAU.recip().into(), 0.5.into()]);
        let turns = self.op(Fract, [turns]);
        let angle = match self.chip.limits.takes_radians {
            true => self.op(MuladdIeee, [turns, TAU.into(), (-PI).into()]),
            false => self.float_difference(turns, 0.5.into()),
        };
        self.op(opcode, [angle])
    }

    fn exponential(&mut self, x: Operand, log2_of_base: Operand) -> Operand {
        let scaled = self.op(MulIeee, [x, log2_of_base]);
        self.op(ExpIeee, [scaled])
    }

    fn logarithm(&mut self, x: Operand, log_of_2: f32) -> Operand {
        let binary = self.op(LogIeee, [x]);
        self.op(MulIeee, [binary, log_of_2.into()])
    }

    /// A function of C's maths library, with the accuracy of the chip's instructions.
    pub fn float_function(&mut self, name: &str, arguments: &[Operand]) -> Option<Operand> {
        Some(match (name, arguments) {
            ("floor", &[x]) => self.op(Floor, [x]),
            ("ceil", &[x]) => self.op(Ceil, [x]),
            ("trunc", &[x]) => self.op(Trunc, [x]),
            ("rint" | "nearbyint" | "roundeven", &[x]) => self.op(Rndne, [x]),
            ("round", &[x]) => self.round(x),
            ("canonicalize", &[x]) => self.op(MulIeee, [x, 1.0.into()]),
            ("sqrt", &[x]) => self.op(SqrtIeee, [x]),
            ("sin", &[x]) => self.circular(Sin, x),
            ("cos", &[x]) => self.circular(Cos, x),
            ("exp2", &[x]) => self.op(ExpIeee, [x]),
            ("exp", &[x]) => self.exponential(x, LOG2_E.into()),
            ("exp10", &[x]) => self.exponential(x, LOG2_10.into()),
            ("log2", &[x]) => self.op(LogIeee, [x]),
            ("log", &[x]) => self.logarithm(x, LN_2),
            ("log10", &[x]) => self.logarithm(x, LOG10_2),
            ("minnum" | "maxnum", &[x, y]) => self.float_minnum_maxnum(x, y, name == "maxnum"),
            ("minimum" | "maximum" | "minimumnum" | "maximumnum", &[x, y]) => {
                self.float_minimum_maximum(x, y, name.starts_with("max"), !name.ends_with("num"))
            }
            ("ldexp", &[x, exponent]) => self.scale(x, exponent),
            ("fmuladd", &[x, y, z]) => self.op(MuladdIeee, [x, y, z]),
            ("fma", &[x, y, z]) => self.op(Fma, [x, y, z]),
            _ => return None,
        })
    }

    /// The float 2^`exponent`, which must be a normal one.
    pub(super) fn power_of_two(&mut self, exponent: Operand) -> Operand {
        let biased = self.op(AddInt, [exponent, BIAS.into()]);
        self.op(LshlInt, [biased, FRACTION_BITS.into()])
    }

    /// `ldexp`. Three factors are enough to scale the least float past the greatest.
    fn scale(&mut self, mut x: Operand, mut exponent: Operand) -> Operand {
        for _ in 0..3 {
            let part = self.op(MinInt, [exponent, BIAS.into()]);
            let part = self.op(MaxInt, [part, 1u32.wrapping_sub(BIAS).into()]);
            let factor = self.power_of_two(part);
            x = self.op(MulIeee, [x, factor]);
            exponent = self.op(SubInt, [exponent, part]);
        }
        x
    }

    /// `frexp`: the fraction, from 0.5 up to 1, and the exponent.
    pub fn split_float(&mut self, x: Operand) -> [Operand; 2] {
        let biased = self.op(BfeUint, [x, FRACTION_BITS.into(), 8.into()]);
        let below = self.op(AddInt, [biased, ONES]);
        let is_normal = self.op(SetgtUint, [(2 * BIAS).into(), below]);
        let fraction = self.op(BfiInt, [INFINITY.into(), 0.5.into(), x]);
        let exponent = self.op(SubInt, [biased, (BIAS - 1).into()]);
        [
            self.select_word(is_normal, fraction, x),
            self.op(AndInt, [is_normal, exponent]),
        ]
    }
}
