//! Declaring what comes from outside a kernel: its parameters, and constant tables.

use std::fmt::Write;
use std::ops::Range;

use super::Generator;
use crate::generated::print::joined;
use crate::generated::syntax::*;

/// A device takes only so many `constant` arguments.
const CONSTANT_ARGUMENTS: usize = 4;

impl Generator {
    pub(super) fn parameter(&mut self, declaration: String, passed: Passed) {
        self.parameters.push(Parameter {
            declaration,
            passed,
        });
    }

    /// Numbers of type `ty` that fill `size` bytes.
    pub(super) fn data(&mut self, ty: Type, size: usize) -> Data {
        let values = Vec::from_iter((0..size / ty.element().size()).map(|_| self.number(ty)));
        Data::new(ty, &values)
    }

    /// Gives `variable` these bytes in every work-item.
    pub(super) fn preset(&mut self, variable: &Variable, data: &Data) {
        self.bytes[variable.offset..][..data.bytes.len()].copy_from_slice(&data.bytes);
    }

    /// A parameter that is passed by value.
    pub(super) fn argument(&mut self, ty: Type, lanes: &[i128]) -> Variable {
        let (name, data) = (self.name("n"), Data::new(ty, lanes));
        let variable = self.allocate(name.clone(), Space::Private, ty, 1);
        self.preset(&variable, &data);
        self.parameter(format!("{ty} {name}"), Passed::Value(ty, data));
        variable
    }

    fn buffer(&mut self, space: Space, element: &str, stem: &str) -> (String, String) {
        let (name, restrict) = (
            self.name(stem),
            if self.profile.has_restrict {
                "restrict "
            } else {
                ""
            },
        );
        (format!("{space} {element} *{restrict}{name}"), name)
    }

    /// How a work-item names its row of a buffer.
    fn row_spelling(&mut self, name: &str, length: usize) -> String {
        match length {
            1 => format!("{name}[gid]"),
            _ if self.one_in(3) => format!("{name}[(int)gid * {length} + #]"),
            _ => format!("({name} + gid * {length})[#]"),
        }
    }

    /// A buffer that has `data`, cut into a row of `length` elements for each work-item.
    fn rows_of(
        &mut self,
        stem: &str,
        element: &str,
        ty: Type,
        length: usize,
        data: Data,
    ) -> Variable {
        let (declaration, name) = self.buffer(Space::Global, element, stem);
        let stride = data.bytes.len() / self.profile.grid.items() / length;
        let spelling = self.row_spelling(&name, length);
        let row = self.allocate_records(spelling, Space::Global, ty, stride, length);
        self.parameter(declaration, Passed::Rows(row.offset, data));
        row
    }

    pub(super) fn rows(
        &mut self,
        element: &str,
        ty: Type,
        stride: usize,
        length: usize,
    ) -> Variable {
        let data = self.data(ty, self.profile.grid.items() * stride * length);
        self.rows_of("g", element, ty, length, data)
    }

    /// A row of `length` words that start as zeros.
    pub(super) fn output(&mut self, length: usize) -> Variable {
        let data = Data::new(Type::UINT, &vec![0; self.profile.grid.items() * length]);
        self.rows_of("out", "uint", Type::UINT, length, data)
    }

    /// A row of `length` elements. `values` has the lanes of all rows.
    pub(super) fn input_rows(&mut self, ty: Type, length: usize, values: &[i128]) -> Variable {
        self.rows_of("in", &ty.to_string(), ty, length, Data::new(ty, values))
    }

    /// A variable that starts with another `value` in each lane of each work-item.
    pub(super) fn input(&mut self, ty: Type, mut value: impl FnMut(&mut Self) -> i128) -> Variable {
        let values = Vec::from_iter((0..self.profile.grid.items() * ty.lanes).map(|_| value(self)));
        let row = self.input_rows(ty, 1, &values);
        self.initialized(row.get())
    }

    /// Any number of this type, which the compiler cannot know. It is mostly divergent.
    pub(super) fn unknown(&mut self, ty: Type) -> Expression {
        match self.one_in(6) {
            true => self.array(Space::ReadOnly, ty, 1).get(),
            false => self.input(ty, |it| it.number(ty)).get(),
        }
    }

    /// A uniform or divergent number in `range`, which the compiler cannot know.
    pub(super) fn unknown_in(&mut self, ty: Type, range: Range<i128>) -> Expression {
        let value = self.rng.i128(range.clone());
        match self.one_in(3) {
            true => self.argument(ty, &[value]).get(),
            false => self.input(ty, |it| it.rng.i128(range.clone())).get(),
        }
    }

    /// Rows that a second parameter also reaches, as elements of type `other`.
    pub(super) fn aliased_rows(&mut self, ty: Type, other: Type, length: usize) -> [Variable; 2] {
        let has_restrict = std::mem::take(&mut self.profile.has_restrict);
        let (index, row) = (self.parameters.len(), self.array(Space::Global, ty, length));
        let (declaration, name) = self.buffer(Space::Global, &other.to_string(), "same");
        self.profile.has_restrict = has_restrict;
        self.parameter(declaration, Passed::Same(index));
        let (stride, length) = (other.size(), length * ty.size() / other.size());
        let spelling = self.row_spelling(&name, length).into();
        [
            Variable {
                spelling,
                ty: other,
                stride,
                length,
                ..row
            },
            row,
        ]
    }

    /// A buffer that every work-item reads.
    pub(super) fn shared(
        &mut self,
        space: Space,
        element: &str,
        ty: Type,
        stride: usize,
        length: usize,
    ) -> Variable {
        let constants = self
            .parameters
            .iter()
            .filter(|it| it.declaration.starts_with("constant"));
        let space = if constants.count() < CONSTANT_ARGUMENTS {
            space
        } else {
            Space::ReadOnly
        };
        let ((declaration, name), data) = (
            self.buffer(space, element, "c"),
            self.data(ty, stride * length),
        );
        let array = self.allocate_records(format!("{name}[#]"), space, ty, stride, length);
        self.preset(&array, &data);
        self.parameter(declaration, Passed::Shared(data));
        array
    }

    /// An array of scalar integers at program scope.
    pub(super) fn table(&mut self, ty: Type, length: usize) -> Variable {
        let (name, data) = (self.global_name("table"), self.data(ty, ty.size() * length));
        let table = self.allocate(format!("{name}[#]"), Space::Table, ty, length);
        self.preset(&table, &data);
        let values = joined(data.values().map(|value| ty.constant(value)), ", ");
        writeln!(self.preamble, "constant {ty} {name}[] = {{{values}}};").unwrap();
        table
    }
}
