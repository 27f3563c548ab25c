//! Loops that work-items leave at different times.

use crate::generated::build::int;
use crate::generated::host::arithmetic;
use crate::generated::random::Generator;
use crate::generated::random::profile::Precision;
use crate::generated::syntax::{Operator::*, Relation::*, *};

impl Generator {
    /// A value that is uniform inside a loop differs among the work-items after it.
    pub(super) fn uniform_after_loop(&mut self) -> Vec<Statement> {
        let ty = self.pick(&[Type::UINT, Type::UINT, Type::UINT, Type::INT, Type::ULONG]);
        let start = self.rng.i128(1..9);
        let start = self.argument(ty, &[start]);
        let limit = self.input(ty, |it| it.rng.i128(0..60) << it.rng.u32(..3));
        let (uniform, divergent) = (self.temporary(ty), self.temporary(ty));
        let mut statements = vec![uniform.set(start.get()), divergent.set(self.unknown(ty))];

        let grown = match self.rng.u8(..4) {
            0 => uniform.get().binary(Add, start.get()).with(Add, 7),
            _ => uniform
                .get()
                .with(Multiply, self.rng.i128(2..6))
                .with(Add, 1),
        };
        let mut body = vec![uniform.set(grown)];
        for _ in 0..self.rng.usize(1..3) {
            let (condition, other) =
                self.over(&[&divergent], |it| (it.condition(), it.varying(ty, 1)));
            body.push(match self.rng.u8(..6) {
                0 => self.assignment(),
                1 => divergent.set(self.over(&[&uniform, &divergent], |it| it.varying(ty, 2))),
                2 => divergent.set(condition.choose(other, uniform.get())),
                _ => divergent.set(condition.choose(uniform.get(), other)),
            });
        }
        if self.one_in(4) {
            let exit = self
                .over(&[&divergent, &limit], Self::condition)
                .then([Statement::Break]);
            body.insert(self.rng.usize(..=body.len()), exit);
        }
        let rounds = self.initialized(int(0));
        statements.push(Statement::Loop {
            is_do: !self.one_in(4),
            condition: uniform.get().compare(Less, limit.get()),
            step: (rounds.element(0), rounds.get().with(Add, 1)),
            body,
        });

        let wide = self.pick(&[Type::ULONG, Type::ULONG, Type::LONG, ty]);
        let [product, last] = [&divergent, &uniform].map(|it| it.get().to(wide));
        let product = product.binary(Multiply, start.get().to(wide));
        let value = match self.rng.u8(..4) {
            0 => self
                .over(&[&uniform, &divergent, &rounds], |it| it.varying(wide, 2))
                .binary(Add, last),
            1 => product.binary(self.pick(&[Subtract, Xor, Or, Min, Max, Multiply]), last),
            _ => product.binary(Add, last),
        };
        statements.push(self.result(value));
        statements
    }

    /// A loop that the optimiser may turn into a bit count, a vector comparison or a library call.
    pub(super) fn search_loop(&mut self) -> Vec<Statement> {
        let ty = self.integer(&[8, 16, 32, 32, 32, 64]);
        let counter_ty = self.pick(&[Type::UINT, Type::UINT, Type::INT, Type::ULONG]);
        let counter = self.temporary(counter_ty);
        let mut statements = match self.rng.u8(..5) {
            0 => self.count_bits(&counter, ty.unsigned()),
            1 | 2 => {
                let bit = ty.constant(1).binary(ShiftLeft, counter.get().to(ty));
                let is_set = self
                    .unknown(ty)
                    .binary(And, bit)
                    .is(self.pick(&[NotEqual, NotEqual, Equal]), 0);
                self.search(&counter, ty.bits as usize, is_set)
            }
            _ => {
                let length = self.pick(&[3, 4, 8, 16]);
                let element = self.any_array(ty, length).at(counter.get()).get();
                let wanted = match self.rng.u8(..3) {
                    0 => ty.constant(0),
                    1 => self.any_array(ty, length).at(counter.get()).get(),
                    _ => self.unknown(ty),
                };
                let is_found = element.compare(self.relation(), wanted);
                self.search(&counter, length, is_found)
            }
        };
        statements.push(self.result(counter.get()));
        statements
    }

    /// Finds the first or the last value of `counter` below `length` for which `is_found` holds.
    fn search(
        &mut self,
        counter: &Variable,
        length: usize,
        is_found: Expression,
    ) -> Vec<Statement> {
        let end = match self.one_in(3) {
            true => counter.ty.constant(length as i128),
            false => self.unknown_in(counter.ty, length as i128 / 2..length as i128 + 1),
        };
        let action = match self.rng.u8(..6) {
            0 => vec![self.result(counter.get())],
            1 => vec![self.result(counter.get()), Statement::Break],
            _ => vec![Statement::Break],
        };
        counter.count_to(end, [is_found.then(action)])
    }

    /// Counts the steps that take a number to 0.
    fn count_bits(&mut self, counter: &Variable, ty: Type) -> Vec<Statement> {
        let rest = self.temporary(ty);
        let next = match self.rng.u8(..3) {
            0 => rest.get().binary(And, rest.get().with(Subtract, 1)),
            1 => rest.get().with(ShiftLeft, 1),
            _ => rest.get().with(ShiftRight, 1),
        };
        vec![
            rest.set(self.unknown(ty)),
            counter.set(counter.ty.constant(0)),
            counter.repeat(
                rest.get().is(NotEqual, 0),
                counter.get().offset(1),
                [rest.set(next)],
            ),
        ]
    }

    /// A loop whose variable starts as a constant that no 32-bit literal can hold.
    pub(super) fn loop_constant(&mut self) -> Vec<Statement> {
        let has_doubles = self.profile.precision == Precision::Double;
        let ty = if has_doubles && !self.one_in(3) {
            Type::DOUBLE
        } else {
            self.integer(&[64])
        };
        let bits = match self.rng.u8(..3) {
            0 if !ty.is_float() => self.number(ty) << self.pick(&[0, 31, 32]),
            _ => arithmetic::bits(
                Type::DOUBLE,
                self.pick(&[1000.0, -3.0, 0.1, 1e10, 1.0, f64::INFINITY]),
            ),
        };
        let (seen, counter) = (self.temporary(ty), self.temporary(Type::INT));
        let mut statements = vec![seen.set(ty.constant(bits)), counter.set(int(0))];
        let space = self.pick(&[Space::ReadOnly, Space::ReadOnly, Space::Global]);
        let element = self.array(space, ty, 4).at(counter.get()).get();
        let body = if self.rng.bool() {
            let operator = self.pick(&[Add, Subtract, Multiply]);
            vec![seen.set(seen.get().binary(operator, element))]
        } else {
            // The same bits again, as an integer that only the back end knows to be constant.
            let anchor = self.name("anchor");
            self.declare(format!("local uchar {anchor}[1]"));
            let mask = self.argument(Type::UINT, &[0]).get();
            let zero = Type::UINT.of(Form::LateZero(anchor.into(), mask.into()));
            let marker = zero.to(Type::LONG).with(Add, bits);
            let marker = self.bind(&mut statements, marker);
            vec![
                self.array(Space::Global, Type::LONG, 1).set(marker.clone()),
                seen.get()
                    .compare(NotEqual, marker.unary(Unary::Reinterpret, ty))
                    .then([Statement::Break]),
                seen.set(element),
            ]
        };
        statements.push(Statement::Loop {
            is_do: !self.one_in(4),
            condition: counter
                .get()
                .compare(Less, self.unknown_in(Type::INT, 0..5)),
            step: (counter.element(0), counter.get().offset(1)),
            body,
        });
        statements.push(self.result(counter.get()));
        if self.rng.bool() {
            statements.push(self.result(seen.get()));
        }
        statements
    }
}
