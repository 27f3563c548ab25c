//! Floats of 32 bits. The chips flush subnormal ones to zero, as OpenCL allows.

use std::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI, TAU};

use super::{ONES, SIGN, Selector, ZERO};
use crate::back::ir::Operand;
use crate::back::isel::Op::{self, *};
use crate::back::isel::float::{BIAS, EQUAL, FRACTION_BITS, GREATER, LESS, QUIET_NAN, UNORDERED};
use crate::back::isel::integer::WideValue;
use crate::isa::generated::terascale::Opcode;

const INFINITY: u32 = f32::INFINITY.to_bits();
const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();

impl Selector {
    /// Returns a mask. `outcomes` is numbered as LLVM's `fcmp` predicates are: from bit 0, equal,
    /// greater, less and unordered.
    pub fn compare_floats(&mut self, outcomes: u32, x: Operand, y: Operand) -> Operand {
        let mut both = |join: Op, test: Op, first: [Operand; 2], second: [Operand; 2]| {
            let masks = [first, second].map(|it| self.op(test, it));
            self.op(join, masks)
        };
        match outcomes {
            0 => ZERO,
            _ if outcomes == LESS | GREATER => both(Or, FGt, [x, y], [y, x]),
            _ if outcomes == LESS | GREATER | EQUAL => both(And, FEq, [x, x], [y, y]),
            EQUAL => self.op(FEq, [x, y]),
            GREATER => self.op(FGt, [x, y]),
            LESS => self.op(FGt, [y, x]),
            _ if outcomes == GREATER | EQUAL => self.op(FGe, [x, y]),
            _ if outcomes == LESS | EQUAL => self.op(FGe, [y, x]),
            _ if outcomes == UNORDERED | LESS | GREATER => self.op(FNe, [x, y]),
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
            let offset = self.op(Sub, [tested, first.into()]);
            let is_within = self.op(UGt, [(end - start).into(), offset]);
            self.op(Or, [any, is_within])
        })
    }

    /// `maxnum` or `minnum`, which ignore a NaN. The instructions compare flushed values but return
    /// an operand unflushed, as libclc's authors found on Turks.
    pub fn float_minnum_maxnum(&mut self, x: Operand, y: Operand, greater: bool) -> Operand {
        let bound = self.op(if greater { FMax } else { FMin }, [x, y]);
        // A graphics API lets a subnormal pass.
        match self.is_shader() || self.is_flushed(x) && self.is_flushed(y) {
            true => bound,
            false => self.op(FMul, [bound, 1.0.into()]),
        }
    }

    /// Whether a float is known not to be subnormal.
    fn is_flushed(&self, x: Operand) -> bool {
        (x.constant()).is_some_and(|it| !f32::from_bits(it).is_subnormal())
            || self.def(x).is_some_and(|it| it.0.gives_canonical_float())
    }

    /// The maximum or minimum, with -0 less than +0. `nan_wins` says whether a NaN propagates.
    pub fn float_minimum_maximum(
        &mut self,
        x: Operand,
        y: Operand,
        greater: bool,
        nan_wins: bool,
    ) -> Operand {
        let (opcode, of_zeros) = if greater { (FMax, And) } else { (FMin, Or) };
        let (plain, merged) = (self.op(opcode, [x, y]), self.op(of_zeros, [x, y]));
        let is_tie = self.compare_floats(EQUAL, x, y);
        let ordered = self.select_word(is_tie, merged, plain);
        let ordered = self.op(FMul, [ordered, 1.0.into()]);
        let has_nan = self.compare_floats(if nan_wins { UNORDERED } else { 0 }, x, y);
        self.select_word(has_nan, QUIET_NAN.into(), ordered)
    }

    /// Rounds to the nearest integer, with ties away from zero.
    fn round(&mut self, x: Operand) -> Operand {
        let whole = self.op(Trunc, [x]);
        let fraction = self.float_difference(x, whole);
        let fraction = self.absolute(fraction);
        let step = self.own(Opcode::Setge, [fraction, 0.5.into(), ZERO]);
        let step = self.copy_sign(step, x);
        self.op(FAdd, [whole, step])
    }

    /// `SIN` and `COS` take their angle in revolutions, and are most accurate from -0.5 to 0.5. On
    /// R600 they take radians, from -π to π.
    fn circular(&mut self, opcode: Op, radians: Operand) -> Operand {
        let turns = self.op(FMad, [radians, TAU.recip().into(), 0.5.into()]);
        let turns = self.op(Fract, [turns]);
        let angle = match self.target.chip.limits.takes_radians {
            true => self.op(FMad, [turns, TAU.into(), (-PI).into()]),
            false => self.float_difference(turns, 0.5.into()),
        };
        self.op(opcode, [angle])
    }

    /// A function of C's maths library, with the accuracy of the chip's instructions.
    pub fn float_function(&mut self, name: &str, arguments: &[Operand]) -> Option<Operand> {
        Some(match (name, arguments) {
            ("floor", &[x]) => self.op(Floor, [x]),
            ("ceil", &[x]) => self.op(Ceil, [x]),
            ("trunc", &[x]) => self.op(Trunc, [x]),
            ("rint" | "nearbyint" | "roundeven", &[x]) => self.op(RoundEven, [x]),
            ("round", &[x]) => self.round(x),
            ("canonicalize", &[x]) => self.op(FMul, [x, 1.0.into()]),
            ("sqrt", &[x]) => self.op(Sqrt, [x]),
            ("sin", &[x]) => self.circular(Sin, x),
            ("cos", &[x]) => self.circular(Cos, x),
            ("exp2", &[x]) => self.op(Exp2, [x]),
            ("exp", &[x]) => self.exponential(x, LOG2_E.into()),
            ("exp10", &[x]) => self.exponential(x, LOG2_10.into()),
            ("log2", &[x]) => self.op(Log2, [x]),
            ("log", &[x]) => self.logarithm(x, LN_2),
            ("log10", &[x]) => self.logarithm(x, LOG10_2),
            ("minnum" | "maxnum", &[x, y]) => self.float_minnum_maxnum(x, y, name == "maxnum"),
            ("minimum" | "maximum" | "minimumnum" | "maximumnum", &[x, y]) => {
                self.float_minimum_maximum(x, y, name.starts_with("max"), !name.ends_with("num"))
            }
            ("ldexp", &[x, exponent]) => self.scale(x, exponent),
            ("fmuladd", &[x, y, z]) => self.op(FMad, [x, y, z]),
            ("fma", &[x, y, z]) => self.op(Fma, [x, y, z]),
            _ => return None,
        })
    }

    /// `ldexp`. Three factors are enough to scale the least float past the greatest.
    fn scale(&mut self, mut x: Operand, mut exponent: Operand) -> Operand {
        for _ in 0..3 {
            let part = self.op(SMin, [exponent, BIAS.into()]);
            let part = self.op(SMax, [part, 1u32.wrapping_sub(BIAS).into()]);
            let factor = self.power_of_two(part);
            x = self.op(FMul, [x, factor]);
            exponent = self.op(Sub, [exponent, part]);
        }
        x
    }

    /// `frexp`: the fraction, from 0.5 up to 1, and the exponent.
    pub fn split_float(&mut self, x: Operand) -> [Operand; 2] {
        let biased = self.op(UBfe, [x, FRACTION_BITS.into(), 8.into()]);
        let below = self.op(Add, [biased, ONES]);
        let is_normal = self.op(UGt, [(2 * BIAS).into(), below]);
        let fraction = self.op(Bfi, [INFINITY.into(), 0.5.into(), x]);
        let exponent = self.op(Sub, [biased, (BIAS - 1).into()]);
        [
            self.select_word(is_normal, fraction, x),
            self.op(And, [is_normal, exponent]),
        ]
    }

    /// The manuals do not say how the instruction rounds, so the value is rounded beforehand.
    pub fn float_to_half(&mut self, x: Operand) -> WideValue {
        const DROPPED_BITS: u32 = FRACTION_BITS - 10;
        let power = |exponent: i32| Operand::from(2f32.powi(exponent));
        let leading = self.op(And, [x, f32::INFINITY.into()]);
        let leading = self.op(UMax, [leading, power(-14)]);
        let leading = self.op(UMin, [leading, power(15)]);
        // Adding this rounds to the precision of a half.
        let large = self.op(Add, [leading, (DROPPED_BITS << FRACTION_BITS).into()]);
        let magnitude = self.absolute(x);
        let sum = self.op(FAdd, [magnitude, large]);
        let rounded = self.float_difference(sum, large);
        // Values too large for a half overflow to infinity.
        let raised = self.op(FMul, [rounded, power(112)]);
        let lowered = self.op(FMul, [raised, power(-112)]);
        let signed = self.copy_sign(lowered, x);
        let half = self.op(FloatToHalf, [signed]);
        self.clear_high_bits(WideValue::narrow(16, half))
    }
}
