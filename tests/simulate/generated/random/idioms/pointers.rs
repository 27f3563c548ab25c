//! Pointers that are compared, and pointers that alias.

use crate::generated::build::{int, null};
use crate::generated::random::Generator;
use crate::generated::syntax::{Operator::*, Relation::*, *};

impl Generator {
    /// The first element of a buffer may lie at address 0, and must not be taken for null.
    pub(super) fn pointer_comparison(&mut self) -> Vec<Statement> {
        let (ty, length) = (self.scalar(), self.rng.usize(2..6));
        let array = self.any_array(ty, length);
        let (pointer, view) = self.pointer_into(&array);
        let [start, last] = [(); 2].map(|()| self.unknown_in(Type::INT, 0..length as i128));
        let [start, end] = [start, last.clone().offset(1)].map(|index| array.at(index).address());
        let first = array.element(0).address();
        let is_set = pointer.get().compare(NotEqual, null());
        match self.rng.u8(..6) {
            0 | 1 => {
                let counter = self.temporary(Type::INT);
                let candidate = array.at(counter.get());
                let is_better = candidate.get().compare(self.relation(), view.get());
                let keep = pointer
                    .get()
                    .compare(Equal, null())
                    .or(is_better)
                    .then([pointer.set(candidate.address())]);
                let best = self.result(is_set.choose(view.get(), ty.constant(-1)));
                [
                    vec![pointer.set(null())],
                    counter.count_to(last, [keep]),
                    vec![best],
                ]
                .concat()
            }
            2 => vec![
                pointer.set(self.condition().choose(start, null())),
                Statement::If(
                    is_set,
                    vec![self.access(view.element(0))],
                    vec![self.assignment()],
                ),
            ],
            3 => {
                let goes_on = pointer.get().compare(self.pick(&[Less, NotEqual]), end);
                let body = [self.access(view.element(0))];
                vec![
                    pointer.set(first),
                    pointer.repeat(goes_on, view.element(1).address(), body),
                ]
            }
            4 => {
                let goes_on = pointer.get().compare(Greater, self.pick(&[first, start]));
                let body = [self.access(view.at(int(-1)))];
                vec![
                    pointer.set(end),
                    pointer.repeat(goes_on, view.at(int(-1)).address(), body),
                ]
            }
            _ => {
                let order = pointer.get().compare(self.relation(), end);
                vec![
                    pointer.set(self.condition().choose(start, first)),
                    self.result(order),
                ]
            }
        }
    }

    /// Reads and writes by turns through two parameters that get one buffer.
    pub(super) fn overlap(&mut self) -> Vec<Statement> {
        let (ty, length) = (
            self.integer(&[8, 16, 32, 32, 32, 64]),
            self.pick(&[1, 1, 2, 4]),
        );
        // C lets only these types alias it.
        let other = self.pick(&[ty, ty, ty, ty.unsigned(), Type::UCHAR]);
        let mut rows = self.aliased_rows(ty, other, length);
        self.rng.shuffle(&mut rows);
        let depth = self.rng.u32(..2);
        let mut body = Vec::new();
        for row in rows.iter().cycle().take(self.rng.usize(2..6)) {
            let place = self.place(row, depth);
            body.push(match self.rng.u8(..4) {
                0 => self.result(place.get()),
                1 => self.access(place),
                _ => place.set(self.over(&[&rows[0], &rows[1]], |it| it.expression(row.ty, 1))),
            });
        }
        let place = self.place(&rows[0], depth);
        body.push(self.result(place.get()));
        if !self.one_in(4) {
            return body;
        }
        let end = self.varying(Type::UINT, 0).with(And, 3);
        let end = self.initialized(end);
        self.temporary(Type::UINT).count_to(end.get(), body)
    }
}
