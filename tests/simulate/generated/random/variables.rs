//! Declaring variables in private and local memory.

use std::fmt::{Display, Write};

use super::Generator;
use crate::generated::syntax::*;

/// Arrays of a work-item's own go to private memory once this much local memory is taken.
const LOCAL_BYTES: usize = 12 << 10;

fn id(spelling: &str, offset: usize) -> Variable {
    Variable {
        spelling: spelling.into(),
        ty: Type::UINT,
        space: Space::Private,
        offset,
        stride: Type::UINT.size(),
        length: 1,
        pointer: None,
    }
}

pub fn global_id() -> Variable {
    id("gid", GLOBAL_ID)
}

pub fn local_id() -> Variable {
    id("lid", LOCAL_ID)
}

impl Generator {
    /// Finds room among the host's bytes for `length` elements of `stride` bytes.
    pub(super) fn allocate_records(
        &mut self,
        spelling: String,
        space: Space,
        ty: Type,
        stride: usize,
        length: usize,
    ) -> Variable {
        let offset = self.bytes.len();
        self.bytes.resize(offset + stride * length, 0);
        Variable {
            spelling: spelling.into(),
            ty,
            space,
            offset,
            stride,
            length,
            pointer: None,
        }
    }

    pub(super) fn allocate(
        &mut self,
        spelling: String,
        space: Space,
        ty: Type,
        length: usize,
    ) -> Variable {
        self.allocate_records(spelling, space, ty, ty.size(), length)
    }

    pub(super) fn declare(&mut self, declaration: impl Display) {
        writeln!(self.scope.declarations, "  {declaration};").unwrap();
    }

    /// A variable that only its maker uses, and that has no value yet.
    pub(super) fn temporary(&mut self, ty: Type) -> Variable {
        let name = self.name("v");
        self.declare(format!("{ty} {name}"));
        self.allocate(name, Space::Private, ty, 1)
    }

    /// A temporary that has this value when the function starts.
    pub(super) fn initialized(&mut self, value: Expression) -> Variable {
        let variable = self.temporary(value.ty);
        self.scope.prologue.push(variable.set(value));
        variable
    }

    /// Appends to `body` a statement that gives `value` a name.
    pub(super) fn bind(&mut self, body: &mut Vec<Statement>, value: Expression) -> Expression {
        let variable = self.temporary(value.ty);
        body.push(variable.set(value));
        variable.get()
    }

    /// Lets any later statement use a variable, and makes it a result.
    pub(super) fn publish(&mut self, variable: &Variable) {
        self.scope.readable.push(variable.clone());
        self.scope.writable.push(variable.clone());
        // A buffer is compared as it is.
        if variable.space != Space::Global {
            self.scope.results.push(variable.clone());
        }
    }

    /// A published variable, which is new if there is none.
    pub(super) fn writable(&mut self) -> Variable {
        if self.scope.writable.is_empty() {
            self.any_variable();
        }
        self.rng.choice(&self.scope.writable).unwrap().clone()
    }

    /// A result that starts as 0, and that only its maker assigns.
    pub(super) fn accumulator(&mut self, ty: Type) -> Variable {
        let variable = self.initialized(ty.constant(0));
        self.scope.results.push(variable.clone());
        variable
    }

    /// A published variable that starts as `value`.
    pub(super) fn variable(&mut self, value: Expression) -> Variable {
        let variable = self.initialized(value);
        self.publish(&variable);
        variable
    }

    /// A statement that makes `value` a result.
    pub(super) fn result(&mut self, value: Expression) -> Statement {
        self.accumulator(value.ty).set(value)
    }

    /// A pointer into `array`, with no value yet, and the array as it is seen from there.
    pub(super) fn pointer_into(&mut self, array: &Variable) -> (Variable, Variable) {
        let name = self.name("p");
        self.declare(format!("{} {} *{name}", array.space, array.ty));
        let pointer = self.allocate(name.clone(), Space::Private, Type::POINTER, 1);
        let view = Variable {
            spelling: format!("{name}[#]").into(),
            pointer: Some(pointer.offset),
            ..array.clone()
        };
        (pointer, view)
    }

    /// Whether each work-item can have `size` more bytes of local memory.
    pub(super) fn has_local_room(&self, size: usize) -> bool {
        self.local_bytes + self.profile.grid.group_size * size <= LOCAL_BYTES
    }

    /// Declares `length` elements for each work-item in local memory, and gives the array's name.
    pub(super) fn local_array(
        &mut self,
        element: impl Display,
        size: usize,
        length: usize,
    ) -> String {
        let (name, count) = (self.name("l"), self.profile.grid.group_size * length);
        self.local_bytes += count * size;
        match self.rng.bool() {
            true => self.declare(format!("local {element} {name}[{count}]")),
            false => self.parameter(
                format!("local {element} *{name}"),
                Passed::Local(count * size),
            ),
        }
        name
    }

    /// An array of elements of `stride` bytes. In private and local memory they have no values yet.
    pub(super) fn records(
        &mut self,
        space: Space,
        element: &str,
        ty: Type,
        stride: usize,
        length: usize,
    ) -> Variable {
        match space {
            Space::Global => self.rows(element, ty, stride, length),
            Space::ReadOnly | Space::Constant => self.shared(space, element, ty, stride, length),
            Space::Table => self.table(ty, length),
            Space::Local if self.has_local_room(stride * length) => {
                let name = self.local_array(element, stride, length);
                self.allocate_records(
                    format!("({name} + lid * {length})[#]"),
                    space,
                    ty,
                    stride,
                    length,
                )
            }
            Space::Local | Space::Private => {
                let name = self.name("a");
                self.declare(format!("{element} {name}[{length}]"));
                self.allocate_records(format!("{name}[#]"), Space::Private, ty, stride, length)
            }
        }
    }

    /// An array that has values when the function starts.
    pub(super) fn array(&mut self, space: Space, ty: Type, length: usize) -> Variable {
        let array = self.records(space, &ty.to_string(), ty, ty.size(), length);
        if matches!(space, Space::Private | Space::Local) {
            self.fill(&array);
        }
        array
    }

    /// An array in any memory. It is a result if it can be written.
    pub(super) fn any_array(&mut self, ty: Type, length: usize) -> Variable {
        use Space::*;
        let space = self.pick(&[
            Private, Local, Global, Global, ReadOnly, ReadOnly, Constant, Table,
        ]);
        let array = self.array(
            if space == Table && ty.lanes > 1 {
                Constant
            } else {
                space
            },
            ty,
            length,
        );
        if array.space.is_writable() {
            self.publish(&array);
        }
        array
    }

    fn fill(&mut self, variable: &Variable) {
        for index in 0..variable.length {
            let value = self.varying(variable.ty, self.is_general().into());
            self.scope.prologue.push(variable.element(index).set(value));
        }
    }

    /// Declares and publishes a variable. Only general kernels have aggregates.
    pub(super) fn any_variable(&mut self) {
        let parts = match self.rng.u8(..10) {
            0 | 1 if self.is_general() => {
                let ty = self.scalar().with_lanes(self.pick(&[1, 1, 1, 2]));
                let length = self.rng.usize(2..7);
                vec![self.records(Space::Private, &ty.to_string(), ty, ty.size(), length)]
            }
            2 if self.is_general() => self.structs(),
            3 if self.is_general() => self.union(),
            _ => {
                let ty = self.ty();
                vec![self.temporary(ty)]
            }
        };
        parts.iter().for_each(|part| self.fill(part));
        parts.iter().for_each(|part| self.publish(part));
    }

    /// Declares an array of structs, and gives the members.
    fn structs(&mut self) -> Vec<Variable> {
        let types = Vec::from_iter(
            (0..self.rng.usize(2..4))
                .map(|_| self.scalar().with_lanes(self.pick(&[1, 1, 1, 2, 3]))),
        );
        let members = String::from_iter(
            types
                .iter()
                .enumerate()
                .map(|(index, ty)| format!("{ty} m{index}; ")),
        );
        let (size, length) = (types.iter().map(|ty| ty.size()).sum(), self.rng.usize(1..4));
        let array = self.records(
            Space::Private,
            &format!("struct {{ {members}}}"),
            Type::UCHAR,
            size,
            length,
        );
        self.scope.records.push(array.clone());
        array.members(&types)
    }

    fn union(&mut self) -> Vec<Variable> {
        let (name, ty) = (self.name("u"), self.integer(&[8, 16, 32]));
        let (stride, length) = (ty.size(), Type::LONG.size() / ty.size());
        self.declare(format!(
            "union {{ long whole; {ty} parts[{length}]; }} {name}"
        ));
        let whole = self.allocate(format!("{name}.whole"), Space::Private, Type::LONG, 1);
        let parts = Variable {
            spelling: format!("{name}.parts[#]").into(),
            ty,
            stride,
            length,
            ..whole
        };
        vec![parts, whole]
    }
}
