//! Indices that are variable, guarded or negative.

use crate::generated::build::int;
use crate::generated::random::Generator;
use crate::generated::syntax::{Operator::*, Relation::*, *};

impl Generator {
    /// Reads `place`, or writes it if it can be written.
    pub(super) fn access(&mut self, place: Place) -> Statement {
        let ty = place.variable.ty;
        match self.rng.u8(..4) {
            0 if place.variable.space.is_writable() => place.set(self.expression(ty, 1)),
            1 if place.variable.space.is_writable() => {
                place.set(place.get().binary(Add, self.expression(ty, 0)))
            }
            _ => {
                let sum = self.accumulator(ty);
                sum.set(sum.get().binary(Add, place.get()))
            }
        }
    }

    /// A published vector, as an array of its lanes.
    fn vector_lanes(&mut self, lanes: &[usize]) -> Variable {
        let ty = self
            .integer(&[8, 16, 32, 32, 64])
            .with_lanes(self.pick(lanes));
        let value = self.unknown(ty);
        self.variable(value).lanes()
    }

    /// An access whose index is out of bounds whenever its guard fails. The optimiser may move it
    /// above the guard once the array is a vector.
    pub(super) fn guarded_index(&mut self) -> Vec<Statement> {
        let (ty, length) = (
            self.integer(&[8, 16, 32, 32, 32, 64]),
            self.pick(&[2, 3, 4, 5, 8, 10, 16]),
        );
        let array = match self.rng.u8(..6) {
            0 => self.any_array(ty, length),
            1 | 2 => self.vector_lanes(&[2, 4, 8, 16]),
            _ => {
                let (source, array) = (
                    self.array(Space::Global, ty, length),
                    self.records(Space::Private, &ty.to_string(), ty, ty.size(), length),
                );
                self.scope.prologue.extend(
                    (0..length).map(|index| array.element(index).set(source.element(index).get())),
                );
                self.publish(&array);
                array
            }
        };
        let (length, first) = (array.length as i128, self.pick(&[0, 0, 1, 2]));
        let counter = self.one_in(3).then(|| self.temporary(Type::INT));
        let index = match &counter {
            Some(counter) => counter.get(),
            None => {
                let range = self.pick(&[
                    -2..length + 4,
                    length..length + 4,
                    -length..3 * length,
                    -100..300,
                ]);
                self.unknown_in(Type::INT, range)
            }
        };
        let guard = match self.rng.bool() {
            true => index
                .clone()
                .is(GreaterOrEqual, first)
                .and(index.clone().is(Less, first + length)),
            false => index.clone().offset(-first).to(Type::UINT).is(Less, length),
        };
        let place = array.at(index.offset(-first));
        let access = match self.one_in(4) {
            true => {
                let otherwise = self.expression(array.ty, 0);
                self.result(guard.choose(place.get(), otherwise))
            }
            false => guard.then([self.access(place)]),
        };
        match counter {
            Some(counter) => {
                counter.count_to(self.unknown_in(Type::INT, length..length + 6), [access])
            }
            None => vec![access],
        }
    }

    pub(super) fn lane_index(&mut self) -> Vec<Statement> {
        let lanes = self.vector_lanes(&[2, 2, 2, 4, 4, 8]);
        let access = |_| {
            let ty = self.integer(&[8, 32, 32, 64]);
            let index = self
                .unknown_in(ty, 0..100)
                .with(And, lanes.length as i128 - 1);
            self.access(lanes.at(index))
        };
        (0..2).map(access).collect()
    }

    /// An access below the address in a register, which a back end may fold into the instruction.
    pub(super) fn negative_offset(&mut self) -> Vec<Statement> {
        let ty = self.scalar().with_lanes(self.pick(&[1, 1, 1, 2, 4]));
        let length = self.rng.usize(2..6);
        let (array, end) = (self.any_array(ty, length), length as i128);
        let index_ty = self.pick(&[Type::INT, Type::INT, Type::LONG, Type::UINT]);
        if self.rng.bool() {
            let back = self.pick(&[1, 1, 1, 2, 3, 64, 1024, 5000, 1 << 20]);
            let index = self.unknown_in(index_ty, back..back + end).offset(-back);
            return vec![self.access(array.at(index))];
        }
        let (pointer, view) = self.pointer_into(&array);
        let back = self.rng.i128(1..=end);
        let start = self.unknown_in(index_ty, back..end + 1);
        let index = if self.one_in(3) {
            self.unknown_in(Type::INT, -back..0)
        } else {
            int(-back)
        };
        vec![
            pointer.set(array.at(start).address()),
            self.access(view.at(index)),
        ]
    }
}
