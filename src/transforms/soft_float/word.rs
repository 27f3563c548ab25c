//! Integer expressions that build their own IR, so that the routines read as arithmetic.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use crate::llvm::{Builder, Opcode, Predicate, Value};

/// An integer of 1, 32 or 64 bits in the function being built.
///
/// The right operand of an operator takes the width of the left. `>>` shifts zeros in.
#[derive(Clone, Copy)]
pub(super) struct IrWord<'b> {
    builder: &'b Builder,
    pub value: Value,
}

/// A word or a literal.
pub(super) trait Operand<'b> {
    fn sized_like(self, other: IrWord<'b>) -> IrWord<'b>;
}

impl<'b> Operand<'b> for IrWord<'b> {
    fn sized_like(self, other: IrWord<'b>) -> IrWord<'b> {
        self.with(
            self.builder
                .resize_lanes(self.value, other.value.ty().bits(), false),
        )
    }
}

impl<'b> Operand<'b> for i64 {
    fn sized_like(self, other: IrWord<'b>) -> IrWord<'b> {
        other.with(other.value.ty().splat(self))
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident $opcode:ident,)*) => {$(
        impl<'b, T: Operand<'b>> $Trait<T> for IrWord<'b> {
            type Output = Self;
            fn $method(self, right: T) -> Self {
                self.with(self.builder.binary(Opcode::$opcode, self.value, right.sized_like(self).value))
            }
        }
    )*};
}

operators! {
    Add add LLVMAdd,
    Sub sub LLVMSub,
    Mul mul LLVMMul,
    BitAnd bitand LLVMAnd,
    BitOr bitor LLVMOr,
    BitXor bitxor LLVMXor,
    Shl shl LLVMShl,
    Shr shr LLVMLShr,
}

impl Not for IrWord<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ -1
    }
}

impl Neg for IrWord<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        0.sized_like(self) - self
    }
}

impl<'b> IrWord<'b> {
    pub fn new(builder: &'b Builder, value: Value) -> Self {
        IrWord { builder, value }
    }

    fn with(self, value: Value) -> Self {
        IrWord { value, ..self }
    }

    /// A 32-bit constant.
    pub fn int(self, value: i64) -> Self {
        self.with(self.builder.int(32).constant(value))
    }

    /// A 64-bit constant.
    pub fn long(self, value: i64) -> Self {
        self.with(self.builder.int(64).constant(value))
    }

    /// A truth value.
    pub fn flag(self, value: bool) -> Self {
        self.with(self.builder.int(1).constant(value.into()))
    }

    pub fn to_int(self) -> Self {
        self.sized_like(self.int(0))
    }

    pub fn to_long(self) -> Self {
        self.sized_like(self.long(0))
    }

    fn compare(self, predicate: Predicate, right: impl Operand<'b>) -> Self {
        self.with(
            self.builder
                .compare(predicate, self.value, right.sized_like(self).value),
        )
    }

    pub fn equals(self, right: impl Operand<'b>) -> Self {
        self.compare(Predicate::LLVMIntEQ, right)
    }

    pub fn is_set(self) -> Self {
        self.compare(Predicate::LLVMIntNE, 0)
    }

    /// Unsigned `<`.
    pub fn below(self, right: impl Operand<'b>) -> Self {
        self.compare(Predicate::LLVMIntULT, right)
    }

    /// Unsigned `>`.
    pub fn above(self, right: impl Operand<'b>) -> Self {
        self.compare(Predicate::LLVMIntUGT, right)
    }

    /// Signed `<`.
    pub fn less(self, right: impl Operand<'b>) -> Self {
        self.compare(Predicate::LLVMIntSLT, right)
    }

    /// Signed `>`.
    pub fn greater(self, right: impl Operand<'b>) -> Self {
        self.compare(Predicate::LLVMIntSGT, right)
    }

    /// `then` where this truth value holds.
    pub fn pick(self, then: Self, otherwise: impl Operand<'b>) -> Self {
        self.with(
            self.builder
                .select(self.value, then.value, otherwise.sized_like(then).value),
        )
    }

    /// As [`pick`](Self::pick), with a branch.
    ///
    /// Every routine that rounds, and `min` and `max`, has one, to end its block: the r600 back end can take
    /// time exponential in the length of a chain of selects within one block.
    pub fn branch(self, then: impl FnOnce() -> Self, otherwise: impl FnOnce() -> Self) -> Self {
        let builder = self.builder;
        let [yes, no, after] = [(); 3].map(|()| builder.function().append_block());
        builder.branch(self.value, yes, no);
        let close = |result: Self| {
            builder.jump(after);
            (result.value, builder.block())
        };
        builder.move_to(yes);
        let first = close(then());
        builder.move_to(no);
        let second = close(otherwise());
        builder.move_to(after);
        let phi = builder.phi(first.0.ty());
        [first, second]
            .into_iter()
            .for_each(|(value, from)| phi.add_incoming(value, from));
        self.with(phi)
    }

    /// Signed minimum.
    pub fn at_most(self, limit: i64) -> Self {
        self.less(limit).pick(self, limit)
    }

    /// Signed maximum.
    pub fn at_least(self, limit: i64) -> Self {
        self.greater(limit).pick(self, limit)
    }

    /// Leading zero bits, as a 32-bit word.
    pub fn leading_zeros(self) -> Self {
        let arguments = [self.value, self.flag(false).value];
        self.with(
            self.builder
                .intrinsic("ctlz", &[self.value.ty()], &arguments),
        )
        .to_int()
    }

    /// Shifts right by any count, and sets the lowest bit if a set bit is lost.
    pub fn shift_right_sticky(self, count: Self) -> Self {
        let count = count.at_most(63);
        let kept = self >> count;
        kept | !(kept << count).equals(self)
    }

    /// Applies `step` to `state` in a loop of `times` iterations.
    pub fn repeat<const N: usize>(
        times: i64,
        state: [Self; N],
        step: impl FnOnce([Self; N]) -> [Self; N],
    ) -> [Self; N] {
        let (any, builder) = (state[0], state[0].builder);
        let before = builder.block();
        let (body, after) = (
            builder.function().append_block(),
            builder.function().append_block(),
        );
        builder.jump(body);
        builder.move_to(body);
        let carried = |first: Self| {
            let phi = builder.phi(first.value.ty());
            phi.add_incoming(first.value, before);
            any.with(phi)
        };
        let (iterations, state) = (carried(any.int(times)), state.map(carried));
        let (remaining, next) = (iterations - 1, step(state));
        for (phi, value) in state.into_iter().zip(next).chain([(iterations, remaining)]) {
            phi.value.add_incoming(value.value, body);
        }
        builder.branch(remaining.is_set().value, body, after);
        builder.move_to(after);
        next
    }
}

/// 128 bits, which the r600 back end has no type for.
#[derive(Clone, Copy)]
pub(super) struct Wide<'b> {
    pub high: IrWord<'b>,
    pub low: IrWord<'b>,
}

impl<'b> Wide<'b> {
    /// The product of two words below 2^63.
    pub fn product(x: IrWord<'b>, y: IrWord<'b>) -> Self {
        let halves = |word: IrWord<'b>| (word >> 32, word & 0xffff_ffff);
        let ((x1, x0), (y1, y0)) = (halves(x), halves(y));
        let (lowest, middle) = (x0 * y0, x1 * y0 + x0 * y1);
        let low = lowest + (middle << 32);
        Wide {
            high: x1 * y1 + (middle >> 32) + low.below(lowest),
            low,
        }
    }

    pub fn pick(condition: IrWord<'b>, then: Self, otherwise: Self) -> Self {
        Wide {
            high: condition.pick(then.high, otherwise.high),
            low: condition.pick(then.low, otherwise.low),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let low = self.low + other.low;
        Wide {
            high: self.high + other.high + low.below(self.low),
            low,
        }
    }

    pub fn negated_if(self, condition: IrWord<'b>) -> Self {
        let negated = Wide {
            high: -self.high - self.low.is_set(),
            low: -self.low,
        };
        Wide::pick(condition, negated, self)
    }

    /// As [`IrWord::shift_right_sticky`].
    pub fn shift_right_sticky(self, count: IrWord<'b>) -> Self {
        let count = count.at_most(127);
        let by_a_word = Wide {
            high: count.long(0),
            low: self.high | self.low.is_set(),
        };
        let Wide { high, low } = Wide::pick(count.greater(63), by_a_word, self);
        let count = count & 63;
        Wide {
            high: high >> count,
            low: low.shift_right_sticky(count) | (high << 1 << (count ^ 63)),
        }
    }
}
