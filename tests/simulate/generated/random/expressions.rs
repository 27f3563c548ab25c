//! Expressions of any shape. None declares a variable.

use super::Generator;
use super::profile::Precision;
use crate::generated::syntax::{Operator::*, *};

impl Generator {
    pub(super) fn relation(&mut self) -> Relation {
        use Relation::*;
        self.pick(&[
            Less,
            Less,
            LessOrEqual,
            Greater,
            Greater,
            GreaterOrEqual,
            Equal,
            NotEqual,
        ])
    }

    pub(super) fn constant(&mut self, ty: Type) -> Expression {
        ty.constant(self.number(ty))
    }

    /// Has `make` read no variables but `operands`.
    pub(super) fn over<T>(
        &mut self,
        operands: &[&Variable],
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let operands = operands.iter().copied().cloned().collect();
        let all = std::mem::replace(&mut self.scope.readable, operands);
        let made = make(self);
        self.scope.readable = all;
        made
    }

    /// A `uint` below `end`.
    pub(super) fn index(&mut self, end: usize, depth: u32) -> Expression {
        self.varying(Type::UINT, depth).with(Remainder, end as i128)
    }

    /// An element of `variable`. At depth 0 its index is a constant.
    pub(super) fn place(&mut self, variable: &Variable, depth: u32) -> Place {
        match variable.length == 1 || depth == 0 {
            true => variable.element(self.rng.usize(..variable.length)),
            false => variable.at(self.index(variable.length, depth - 1)),
        }
    }

    /// `value`, with as many lanes as `ty` has, and converted.
    pub(super) fn fit(&mut self, value: Expression, ty: Type) -> Expression {
        let (shaped, from) = (value.ty.with_lanes(ty.lanes), value.ty.lanes);
        match from {
            _ if from == ty.lanes => value.to(ty),
            1 => ty.of(Form::Join(vec![value.to(ty.element())])),
            _ => {
                let lanes = (0..ty.lanes).map(|_| self.rng.usize(..from)).collect();
                shaped.of(Form::Swizzle(value.into(), lanes)).to(ty)
            }
        }
    }

    fn read(&mut self, ty: Type, depth: u32) -> Expression {
        // The optimiser would fold `x ^ x` or `x < x` at once, so the last variable is mostly passed over.
        let tries = [(); 3].map(|()| self.rng.choice(&self.scope.readable).unwrap());
        let other = tries.iter().find(|it| Some(it.offset) != self.last_read);
        let variable = (*other.unwrap_or(&tries[0])).clone();
        self.last_read = Some(variable.offset);
        let value = self.place(&variable, depth).get();
        self.fit(value, ty)
    }

    /// An expression that is no plain constant.
    pub(super) fn varying(&mut self, ty: Type, depth: u32) -> Expression {
        match self.expression(ty, depth) {
            Expression {
                form: Form::Constant(_),
                ..
            } => self.read(ty, 0),
            value => value,
        }
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Expression {
        let below = match depth.checked_sub(1) {
            Some(below) if !self.one_in(5) => below,
            _ if self.one_in(5) => return self.constant(ty),
            _ => return self.read(ty, depth),
        };
        if ty.is_float() {
            return self.float_operation(ty, below);
        }
        match self.rng.u8(..13) {
            0 => self.choice(ty, below),
            1 if ty.lanes > 1 => {
                let first = ty.lanes.next_power_of_two() / 2;
                let halves = [first, ty.lanes - first]
                    .map(|lanes| self.expression(ty.with_lanes(lanes), below));
                ty.of(Form::Join(halves.into()))
            }
            1 | 2 => {
                let other = self.scalar().with_lanes(ty.lanes);
                self.expression(other, depth).to(ty)
            }
            3 if self.is_general() => {
                let operand = self.expression(ty, below);
                self.integer_function(operand)
            }
            4 if self.is_general() && ty.lanes == 1 => self.through_floats(below).to(ty),
            _ => self.operation(ty, below),
        }
    }

    fn choice(&mut self, ty: Type, depth: u32) -> Expression {
        let [x, y, then, otherwise] = [(); 4].map(|()| self.expression(ty, depth));
        x.compare(self.relation(), y).choose(then, otherwise)
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Expression {
        let (left, right) = (self.varying(ty, depth), self.expression(ty, depth));
        match *self.rng.choice(&self.profile.operators).unwrap() {
            // These take many instructions a lane.
            Divide | Remainder | MultiplyHigh if ty.lanes > 2 => left.binary(Add, right),
            shift @ (ShiftLeft | ShiftRight) => {
                left.binary(shift, right.with(And, i128::from(ty.bits) - 1))
            }
            division @ (Divide | Remainder) => {
                let mask = ty.max() >> self.rng.u32(..ty.bits - 1);
                left.binary(division, right.with(And, mask).with(Or, 1))
            }
            operator => left.binary(operator, right),
        }
    }

    /// A built-in of one operand, with a result of the same type.
    pub(super) fn integer_function(&mut self, operand: Expression) -> Expression {
        let ty = operand.ty;
        match self.rng.u8(..4) {
            0 => operand.unary(Unary::LeadingZeros, ty),
            1 => operand.unary(Unary::CountOnes, ty),
            2 => operand.unary(Unary::Abs, ty.unsigned()).to(ty),
            _ => {
                let other = self.integer(&[8, 16, 32, 64]).with_lanes(ty.lanes);
                operand.unary(Unary::ConvertSaturating, other).to(ty)
            }
        }
    }

    /// A scalar that is computed in floating point.
    fn through_floats(&mut self, depth: u32) -> Expression {
        if self.profile.precision == Precision::Half {
            let operands = [(); 2].map(|()| self.expression(Type::scalar(Class::Signed, 8), depth));
            return Type::INT.of(Form::InHalves(
                self.pick(&[Add, Subtract, Multiply]),
                operands.into(),
            ));
        }
        let ty = self.float();
        self.float_operation(ty, depth)
    }

    pub(super) fn float_operation(&mut self, ty: Type, depth: u32) -> Expression {
        use Unary::*;
        let (x, y) = (self.varying(ty, depth), self.expression(ty, depth));
        match self.rng.u8(..8) {
            0 | 1 => x.unary(
                self.pick(&[Abs, Negate, Negate, Floor, Ceil, Rint, Trunc]),
                ty,
            ),
            // Of two zeros either may come out, so the sum makes them one.
            2 => x.binary(self.pick(&[Min, Max]), y).with(Add, 0),
            3 => self.choice(ty, depth),
            4 => y.binary(Subtract, x),
            _ => x.binary(self.pick(&[Add, Subtract, Multiply]), y),
        }
    }

    /// Mostly has `make` read only inputs, so that the optimiser cannot settle a branch on it.
    pub(super) fn unforeseen(&mut self, make: impl FnOnce(&mut Self) -> Expression) -> Expression {
        let inputs = self.scope.inputs.clone();
        match inputs.is_empty() || self.one_in(3) {
            true => make(self),
            false => self.over(&Vec::from_iter(&inputs), make),
        }
    }

    /// A scalar that is about as likely true as false.
    pub(super) fn condition(&mut self) -> Expression {
        let (ty, depth) = (
            self.scalar(),
            u32::from(self.is_general() || self.one_in(4)),
        );
        let x = self.varying(ty, depth);
        match self.rng.u8(..12) {
            0..3 => x
                .with(And, self.pick(&[1, 2, 3, 4, 6]))
                .is(self.pick(&[Relation::Equal, Relation::NotEqual]), 0),
            3..6 => {
                let modulus = self.rng.i128(2..7);
                x.to(Type::UINT)
                    .with(Remainder, modulus)
                    .is(Relation::Equal, self.rng.i128(0..modulus))
            }
            6 => self.condition().and(self.condition()),
            7 => self.condition().or(self.condition()),
            8 => x
                .with(And, 7)
                .compare(self.relation(), self.expression(ty, depth).with(And, 7)),
            _ => x.compare(self.relation(), self.expression(ty, depth)),
        }
    }
}
