//! Floating-point forms that become one instruction, which may differ at zeros, infinities and NaNs.

use crate::generated::host::arithmetic;
use crate::generated::random::Generator;
use crate::generated::syntax::{Operator::*, *};

impl Generator {
    pub(super) fn float_edge(&mut self) -> Vec<Statement> {
        let ty = self.float().with_lanes(self.pick(&[1, 1, 1, 1, 1, 2, 4]));
        let (mut body, mut value) = (Vec::new(), self.unknown(ty));
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let x = self.temporary(ty);
            body.push(x.set(value));
            value = self.float_form(&x);
        }
        if self.one_in(5) {
            value = value.to(self.integer(&[8, 16, 32, 32, 64]).with_lanes(ty.lanes));
        }
        body.push(self.result(value));
        body
    }

    /// Another operand: mostly a variable or a zero.
    fn float_operand(&mut self, ty: Type) -> Expression {
        match self.rng.u8(..5) {
            0 | 1 => self.unknown(ty),
            2 | 3 => ty.constant(arithmetic::bits(ty, self.pick(&[0.0, 0.0, -0.0, 1.0]))),
            _ => self.constant(ty),
        }
    }

    fn float_form(&mut self, variable: &Variable) -> Expression {
        let (x, ty) = (variable.get(), variable.ty);
        match self.rng.u8(..12) {
            0..4 => {
                let mut pair = [x, self.float_operand(ty)];
                self.rng.shuffle(&mut pair);
                let condition = pair[0].clone().compare(self.relation(), pair[1].clone());
                self.rng.shuffle(&mut pair);
                let [then, otherwise] = pair;
                condition.choose(then, otherwise)
            }
            4 => self
                .float_operand(ty)
                .binary(self.pick(&[Subtract, Subtract, Add, Multiply]), x),
            5 | 6 => self.fraction(x),
            7 => {
                // No zero is among the bounds, so the sign of a zero is defined.
                let [low, high] = [self.pick(&[-1.0, 0.5]), self.pick(&[1.0, 255.0])]
                    .map(|it| arithmetic::bits(ty, it));
                match self.rng.bool() {
                    true => x.with(Max, low).with(Min, high),
                    false => x.with(Min, high).with(Max, low),
                }
            }
            8 => {
                let integer = self.integer(&[32, 64, 64]).with_lanes(ty.lanes);
                self.unknown(integer).to(ty)
            }
            9 => {
                let rounded = x.unary(
                    self.pick(&[Unary::Floor, Unary::Ceil, Unary::Rint, Unary::Trunc]),
                    ty,
                );
                rounded.to(self.float().with_lanes(ty.lanes)).to(ty)
            }
            _ => {
                let other = self.float_operand(ty);
                let other = self.initialized(other);
                self.over(&[variable, &other], |it| it.float_operation(ty, 1))
            }
        }
    }

    /// `x - floor(x)`, with some of the guards that `fract` has.
    fn fraction(&mut self, x: Expression) -> Expression {
        let ty = x.ty;
        let mut value = x
            .clone()
            .binary(Subtract, x.clone().unary(Unary::Floor, ty));
        if !self.one_in(5) {
            value = value.with(Min, arithmetic::bits(ty, 1.0) - 1);
        }
        if !self.one_in(3) {
            value = x
                .clone()
                .compare(Relation::NotEqual, x.clone())
                .choose(x.clone(), value);
        }
        if self.one_in(4) {
            let is_infinite = x
                .unary(Unary::Abs, ty)
                .is(Relation::Equal, arithmetic::bits(ty, f64::INFINITY));
            value = is_infinite.choose(ty.constant(0), value);
        }
        value
    }
}
