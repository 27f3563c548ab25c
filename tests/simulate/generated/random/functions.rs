//! Functions, and calls of them.

use super::statements::Position;
use super::{Generator, variables};
use crate::generated::syntax::*;

impl Generator {
    /// Adds a function that later ones, and the kernel, may call.
    pub(super) fn function(&mut self) {
        self.scope.readable = vec![variables::global_id(), variables::local_id()];
        if self.rng.bool() {
            let (ty, length) = (self.scalar(), self.rng.usize(2..10));
            let table = self.table(ty, length);
            self.scope.readable.push(table);
        }
        let parameters = Vec::from_iter((0..self.rng.usize(1..3)).map(|_| {
            let (name, ty) = (self.name("x"), self.ty());
            self.allocate(name, Space::Private, ty, 1)
        }));
        let ty = self.scalar();
        let pointee = self.allocate("(*pointer)".into(), Space::Private, ty, 1);
        parameters
            .iter()
            .chain([&pointee])
            .for_each(|it| self.publish(it));
        if self.rng.bool() {
            self.any_variable();
        }
        let body = self.block(Position {
            nesting: 1,
            ..Position::outermost(&self.profile)
        });
        let (body, ty) = (self.close_region(body), self.ty());
        let result = self.expression(ty, 2);
        let scope = std::mem::take(&mut self.scope);
        let function = Function {
            name: self.global_name("f"),
            is_inlined: self.rng.bool(),
            parameters,
            pointee,
            declarations: scope.declarations,
            body: [scope.prologue, vec![body]].concat(),
            result,
        };
        self.functions.push(function.into());
    }

    /// A private variable of this type, which is new if there is none.
    fn private_of(&mut self, ty: Type) -> Variable {
        let found = Vec::from_iter(
            self.scope
                .writable
                .iter()
                .filter(|it| it.ty == ty && it.space == Space::Private),
        );
        self.rng.choice(found).cloned().unwrap_or_else(|| {
            let value = self.expression(ty, 0);
            self.variable(value)
        })
    }

    pub(super) fn call(&mut self) -> Statement {
        let function = self.pick(&self.functions.clone());
        let [result, pointee] =
            [function.result.ty, function.pointee.ty].map(|ty| self.private_of(ty));
        Statement::Call {
            arguments: function
                .parameters
                .iter()
                .map(|it| self.expression(it.ty, 1))
                .collect(),
            pointee: self.place(&pointee, 1),
            // The call may change what a variable index would read.
            result: self.place(&result, 0),
            function,
        }
    }
}
