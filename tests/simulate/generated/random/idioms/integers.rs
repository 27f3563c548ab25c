//! Integer arithmetic that back ends merge, narrow or replace.

use crate::generated::random::Generator;
use crate::generated::syntax::{Operator::*, Relation::*, *};

impl Generator {
    /// A sum or difference of several limbs, with each carry found in one of the usual ways.
    pub(super) fn carry_chain(&mut self) -> Vec<Statement> {
        let ty = Type::scalar(Class::Unsigned, self.pick(&[16, 32, 32, 32, 32, 64]));
        let (limbs, usual) = (self.rng.usize(2..4), self.pick(&[Add, Add, Subtract]));
        let values = (0..self.profile.grid.items() * 2 * limbs).map(|_| match self.rng.bool() {
            true => ty.wrap(self.rng.i128(-2..3)),
            false => self.number(ty),
        });
        let values = Vec::from_iter(values);
        let operands = self.input_rows(ty, 2 * limbs, &values);
        let (mut body, mut carry) = (Vec::new(), None);
        for limb in 0..limbs {
            let operator = if self.one_in(8) {
                self.pick(&[Add, Subtract])
            } else {
                usual
            };
            let [x, y] =
                [0, 1].map(|side| self.bind(&mut body, operands.element(2 * limb + side).get()));
            let (mut sum, mut out) = self.add_with_carry(&mut body, operator, x, y);
            if let Some(carry) = carry {
                let (total, second) = self.add_with_carry(&mut body, operator, sum, carry);
                // Code that knows its operands looks at only one of the two carries.
                out = match self.rng.u8(..5) {
                    0 => out,
                    1 | 2 => second,
                    _ => out.binary(self.pick(&[Or, Add]), second),
                };
                sum = total;
            }
            body.push(self.result(sum));
            carry = Some(self.bind(&mut body, out));
        }
        body.extend(carry.map(|carry| self.result(carry)));
        body
    }

    /// The sum or difference, and its carry or borrow as 0 or 1.
    fn add_with_carry(
        &mut self,
        body: &mut Vec<Statement>,
        operator: Operator,
        x: Expression,
        y: Expression,
    ) -> (Expression, Expression) {
        let (ty, sum) = (x.ty, self.bind(body, x.clone().binary(operator, y.clone())));
        let carry = match (operator, self.rng.u8(..5)) {
            (_, 0) if ty.bits < 64 => {
                let wide = x.to(Type::ULONG).binary(operator, y.to(Type::ULONG));
                wide.with(ShiftRight, ty.bits.into()).with(And, 1)
            }
            (Add, 1) => sum.clone().compare(Less, y),
            (Add, _) => sum.clone().compare(Less, x),
            (_, 1 | 2) => x.compare(Less, y),
            _ => sum.clone().compare(Greater, x),
        };
        (sum, carry.to(ty))
    }

    /// A division whose operands the compiler can see to be short.
    pub(super) fn division(&mut self) -> Vec<Statement> {
        let ty = self.integer(&[8, 16, 32, 32, 32, 32, 64, 64]);
        let mut short = || {
            let bits = self
                .pick(&[8, 12, 16, 22, 23, 24, 24, 25, 31, 32, 33, 64])
                .min(ty.bits);
            Type {
                bits,
                ..if self.one_in(4) {
                    self.integer(&[8])
                } else {
                    ty
                }
            }
        };
        let dividend = short();
        let shorts = [dividend, [dividend, short()][self.rng.usize(..2)]];
        let values =
            Vec::from_iter((0..self.profile.grid.items()).flat_map(|_| self.hard_division(shorts)));
        let operands = self.input_rows(ty, 2, &values);
        let mut body = Vec::new();
        let [x, mut y] = [0, 1].map(|side| {
            let value = shorten(operands.element(side).get(), shorts[side]);
            self.bind(&mut body, value)
        });
        if self.one_in(5) {
            y = ty.constant(self.number(shorts[1]));
        }
        let mut is_defined = y.clone().is(NotEqual, 0);
        if ty.is_signed() {
            is_defined = is_defined.and(
                x.clone()
                    .is(NotEqual, ty.min())
                    .or(y.clone().is(NotEqual, -1)),
            );
        }
        let operators = self.pick(&[&[Divide][..], &[Remainder], &[Divide, Remainder]]);
        let results = operators
            .iter()
            .map(|&operator| self.result(x.clone().binary(operator, y.clone())));
        body.push(is_defined.then(Vec::from_iter(results)));
        body
    }

    /// A dividend and a divisor: the least number and -1, or a pair whose quotient is nearly whole.
    fn hard_division(&mut self, [dividend, divisor]: [Type; 2]) -> [i128; 2] {
        let y = self.number(divisor);
        match self.rng.u8(..8) {
            0 => [self.pick(&[dividend.min(), dividend.max()]), -1],
            1..6 if y != 0 => {
                let large = self.rng.i128(dividend.max() / 2..=dividend.max());
                [large / y * y - self.rng.i128(0..2), y]
            }
            _ => [self.number(dividend), y],
        }
    }

    pub(super) fn integer_edge(&mut self) -> Vec<Statement> {
        let ty = self
            .integer(&[8, 16, 32, 64])
            .with_lanes(self.pick(&[1, 1, 1, 1, 2, 4]));
        let x = self.unknown(ty);
        let value = match self.rng.u8(..8) {
            0..3 => {
                let count = x.clone().unary(Unary::LeadingZeros, ty);
                let for_zero = ty.constant(self.pick(&[-1, -1, -1, 0, ty.bits.into()]));
                match self.rng.bool() {
                    true => x.is(NotEqual, 0).choose(count, for_zero),
                    false => x.is(Equal, 0).choose(for_zero, count),
                }
            }
            3 => {
                let operator = self.pick(&[
                    AddSaturating,
                    SubtractSaturating,
                    HalfSum,
                    MultiplyHigh,
                    Rotate,
                ]);
                x.binary(operator, self.unknown(ty))
            }
            4 => {
                // A clamp, which may become a saturating conversion or a median.
                let narrow = self.integer(&[8, 16, 32]);
                x.with(Max, narrow.min()).with(Min, narrow.max())
            }
            _ => self.integer_function(x),
        };
        // What follows shows whether the optimiser has the value's range right.
        let value = match self.rng.u8(..4) {
            0 => value.to(self.integer(&[8, 16, 32, 64]).with_lanes(ty.lanes)),
            1 => value.compare(self.relation(), self.constant(ty)),
            _ => value,
        };
        vec![self.result(value)]
    }
}

/// Cuts `value` to the bits of `short`, and extends it again with that type's sign.
fn shorten(value: Expression, short: Type) -> Expression {
    let (ty, unused) = (value.ty, i128::from(value.ty.bits - short.bits));
    match short.is_signed() {
        _ if short.bits.is_power_of_two() => value.to(short).to(ty),
        true => value
            .to(ty.with_class(Class::Signed))
            .with(ShiftLeft, unused)
            .with(ShiftRight, unused)
            .to(ty),
        false => value.with(And, short.max()),
    }
}
