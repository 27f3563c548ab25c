//! Structs whose size and alignment are no multiple of a word.

use std::fmt::Write;

use crate::generated::random::Generator;
use crate::generated::syntax::*;

/// A struct without padding: an array `m`, or packed members `m0`, `m1` and so on.
struct Record {
    name: String,
    /// A type that has the struct's alignment.
    unit: Type,
    members: Vec<Type>,
    is_packed: bool,
}

impl Record {
    fn size(&self) -> usize {
        self.members.iter().map(|ty| ty.size()).sum()
    }

    fn member(&self, of: &Variable, index: usize) -> Variable {
        match self.is_packed {
            true => of.members(&self.members).swap_remove(index),
            false => of.part(&format!(".m[{index}]"), self.unit, index * self.unit.size()),
        }
    }
}

impl Generator {
    /// Defines a struct. If it is an array, it has about one of these sizes.
    fn record(&mut self, sizes: &[usize]) -> Record {
        let (name, is_packed) = (self.global_name("Record"), self.one_in(4));
        let unit = if is_packed {
            Type::UCHAR
        } else {
            self.integer(&[8, 8, 8, 16, 16, 32, 64])
        };
        let members = match is_packed {
            true => (0..self.rng.usize(2..6))
                .map(|_| self.integer(&[8, 16, 32, 64]))
                .collect(),
            false => vec![unit; self.pick(sizes).div_ceil(unit.size()) + self.rng.usize(..3)],
        };
        let definition = match is_packed {
            true => {
                let members = members
                    .iter()
                    .enumerate()
                    .map(|(index, ty)| format!("{ty} m{index}; "));
                format!(
                    "__attribute__((packed)) {{ {}}}",
                    String::from_iter(members)
                )
            }
            false => format!("{{ {unit} m[{}]; }}", members.len()),
        };
        writeln!(self.preamble, "typedef struct {definition} {name};").unwrap();
        Record {
            name,
            unit,
            members,
            is_packed,
        }
    }

    fn record_array(&mut self, record: &Record, spaces: &[Space], length: usize) -> Variable {
        let space = self.pick(spaces);
        self.records(space, &record.name, record.unit, record.size(), length)
    }

    /// Copies a struct from one buffer to another, perhaps by way of private or local memory.
    pub(super) fn struct_copy(&mut self) -> Vec<Statement> {
        use Space::*;
        // LLVM copies more than 1,024 bytes in a loop. That takes long in a large grid.
        let is_large = self.profile.grid.items() < 32 && self.one_in(3);
        let record = self.record(if is_large {
            &[255, 1023, 1025, 1100, 2049]
        } else {
            &[2, 5, 11, 15, 31, 63]
        });
        let length = self.rng.usize(1..3);
        let source = self.record_array(&record, &[Global, Global, ReadOnly, Constant], length);
        let (mut from, mut statements) = (self.place(&source, 1), Vec::new());
        // LLVM takes a minute over a private struct of a kilobyte, which it splits into scalars.
        let spaces = match record.size() {
            ..300 => &[Private, Local][..],
            size if self.has_local_room(size) => &[Local],
            _ => &[],
        };
        if !spaces.is_empty() && self.one_in(if is_large { 4 } else { 2 }) {
            let between = self.record_array(&record, spaces, 1);
            statements.push(Statement::Copy(between.element(0), from));
            let member = record.member(&between, self.rng.usize(..record.members.len()));
            statements.push(self.access(member.element(0)));
            from = between.element(0);
        }
        let destination = self.record_array(&record, &[Global], length);
        statements.push(Statement::Copy(self.place(&destination, 1), from));
        statements
    }

    /// Makes results of some narrow arguments, which put the next one at an odd offset.
    fn narrow_arguments(&mut self) -> Vec<Statement> {
        let count = self.rng.usize(..3);
        let argument = |_| {
            let ty = self
                .integer(&[8, 16])
                .with_lanes(self.pick(&[1, 1, 1, 1, 2, 4]));
            let lanes = Vec::from_iter((0..ty.lanes).map(|_| self.number(ty)));
            let argument = self.argument(ty, &lanes);
            self.result(argument.get())
        };
        (0..count).map(argument).collect()
    }

    pub(super) fn struct_argument(&mut self) -> Vec<Statement> {
        let mut statements = self.narrow_arguments();
        let (record, name) = (self.record(&[1, 3, 6, 8, 14, 30]), self.name("s"));
        let argument =
            self.allocate_records(name.clone(), Space::Private, record.unit, record.size(), 1);
        let data = self.data(record.unit, record.size());
        self.preset(&argument, &data);
        self.parameter(format!("{} {name}", record.name), Passed::Struct(data));
        statements.extend(self.narrow_arguments());

        let count = record.members.len();
        for _ in 0..self.rng.usize(1..4) {
            let member = record.member(&argument, self.rng.usize(..count));
            statements.push(self.result(member.get()));
        }
        match self.rng.u8(..3) {
            0 => {
                let destination = self.record_array(&record, &[Space::Global], 1);
                statements.push(Statement::Copy(destination.element(0), argument.element(0)));
            }
            1 if !record.is_packed => {
                let (stride, part) = (record.unit.size(), argument.part(".m[#]", record.unit, 0));
                let place = self.place(
                    &Variable {
                        stride,
                        length: count,
                        ..part
                    },
                    1,
                );
                statements.push(self.result(place.get()));
            }
            _ => {}
        }
        statements
    }
}
