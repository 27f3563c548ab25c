//! Assignments and control flow of any shape.

use super::{Generator, KINDS, Kind, Profile};
use crate::generated::syntax::{Operator::*, *};

/// What is allowed where a statement is being made.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// How much deeper statements may nest.
    pub nesting: u32,
    pub can_break: bool,
    pub can_continue: bool,
    /// Whether there may be labels and `goto`s.
    pub can_jump: bool,
}

impl Position {
    pub fn outermost(profile: &Profile) -> Position {
        Position {
            nesting: profile.nesting,
            can_jump: profile.has_gotos,
            ..Position::default()
        }
    }
}

impl Generator {
    /// Places the labels that are still awaited.
    pub(super) fn close_region(&mut self, mut body: Vec<Statement>) -> Statement {
        body.extend(self.scope.labels_ahead.drain(..).map(Statement::Label));
        self.scope.labels_behind.clear();
        Statement::Block(body)
    }

    pub(super) fn block(&mut self, position: Position) -> Vec<Statement> {
        let is_outermost = position.nesting == self.profile.nesting;
        let count = match self.is_general() {
            true => self.rng.usize(1..4),
            false if is_outermost => self.rng.usize(2..4),
            false => self.pick(&[1, 1, 2]),
        };
        let (outside, behind) = (self.names, self.scope.labels_behind.len());
        let mut block = Vec::new();
        for _ in 0..count {
            if position.can_jump {
                block.extend(self.label(outside));
            }
            block.extend(self.statement(position));
        }
        if !self.profile.jumps_in {
            self.scope.labels_behind.truncate(behind);
        }
        block
    }

    /// Now and then, a label. Those numbered up to `outside` are awaited from outside the block.
    fn label(&mut self, outside: Label) -> Option<Statement> {
        let awaited = self
            .scope
            .labels_ahead
            .last()
            .is_some_and(|&it| self.profile.jumps_in || it > outside);
        let label = match self.rng.u8(..12) {
            0..4 if awaited => self.scope.labels_ahead.pop()?,
            4 => self.unique(),
            _ => return None,
        };
        self.scope.labels_behind.push(label);
        Some(Statement::Label(label))
    }

    fn statement(&mut self, position: Position) -> Vec<Statement> {
        let Position {
            nesting,
            can_break,
            can_continue,
            can_jump,
        } = position;
        let inner = Position {
            nesting: nesting.saturating_sub(1),
            ..position
        };
        if self.scope.is_kernel
            && let Some(kind) = self.nested_kind()
        {
            return self.idiom(kind);
        }
        // Control flow thins out towards the inside.
        if self.rng.u32(..self.profile.nesting + 2) <= nesting && nesting > 0 {
            return match self.rng.u8(..8) {
                0..3 if self.profile.has_switches => vec![self.switch(inner)],
                3..5 if self.profile.has_loops => self.repeat(inner),
                _ => vec![self.branch(inner)],
            };
        }
        vec![match self.rng.u8(..16) {
            0 if can_break => self.unforeseen(Self::condition).then([Statement::Break]),
            1 if can_continue => self.unforeseen(Self::condition).then([Statement::Continue]),
            2..5 if can_jump => self.goto(),
            5 | 6 if !self.functions.is_empty() => self.call(),
            7 if let Some(array) = self.rng.choice(&self.scope.records).cloned() => {
                Statement::Copy(self.place(&array, 1), self.place(&array, 1))
            }
            8 if self.scope.is_kernel && self.is_general() => self.atomic(),
            _ => self.assignment(),
        }]
    }

    /// Now and then, the kind of an idiom to put among the other statements.
    fn nested_kind(&mut self) -> Option<Kind> {
        let (kind, rarity) = match self.is_general() {
            true => (self.pick(&KINDS).0, 16),
            false => (*self.rng.choice(&self.profile.kinds)?, 5),
        };
        (!matches!(kind, Kind::Branches | Kind::General) && self.one_in(rarity)).then_some(kind)
    }

    pub(super) fn assignment(&mut self) -> Statement {
        let mut variable = self.writable();
        if variable.ty.lanes > 1 && self.rng.bool() {
            variable = variable.lane(self.rng.usize(..variable.ty.lanes));
        }
        let place = self.place(&variable, 1);
        let depth = if self.is_general() {
            self.rng.u32(1..4)
        } else {
            u32::from(self.one_in(3))
        };
        let value = self.expression(variable.ty, depth);
        // Where the old value counts, no earlier mistake is lost. Where it does not, a branch can
        // consist of a mere copy, which compilers treat specially.
        match self.rng.u8(..4) < if self.is_general() { 3 } else { 1 } {
            true if variable.ty.is_float() => place.set(place.get().binary(Add, value)),
            true => place.set(place.get().binary(self.pick(&[Add, Xor]), value)),
            false => place.set(value),
        }
    }

    fn branch(&mut self, inner: Position) -> Statement {
        let (condition, then) = (self.unforeseen(Self::condition), self.block(inner));
        let otherwise = if self.rng.bool() {
            self.block(inner)
        } else {
            Vec::new()
        };
        Statement::If(condition, then, otherwise)
    }

    fn switch(&mut self, inner: Position) -> Statement {
        let values = self.pick(&[4, 6, 8]);
        let selector = self.unforeseen(|it| it.index(values, 1));
        let mut cases = Vec::from_iter((0..values as i128).map(Some));
        self.rng.shuffle(&mut cases);
        cases.truncate(self.rng.usize(2..4));
        if !self.one_in(4) {
            cases.insert(self.rng.usize(..=cases.len()), None);
        }
        let mut body = Vec::new();
        for case in cases {
            body.push(Statement::Case(case));
            body.extend(self.block(Position {
                can_break: true,
                ..inner
            }));
            body.extend(self.rng.bool().then_some(Statement::Break));
        }
        Statement::Switch(selector, body)
    }

    /// A counted loop. Its body cannot assign the counter, so it ends even if a `goto` enters it.
    fn repeat(&mut self, inner: Position) -> Vec<Statement> {
        let ty = if self.one_in(4) {
            self.scalar()
        } else {
            Type::UINT
        };
        let end = match self.one_in(4) {
            true => ty.constant(self.rng.i128(2..5)),
            false => self.varying(ty, 1).with(And, self.pick(&[3, 3, 7])),
        };
        let counter = self.initialized(ty.constant(0));
        self.scope.readable.push(counter.clone());
        let body = self.block(Position {
            can_break: true,
            can_continue: true,
            ..inner
        });
        let repeat = Statement::Loop {
            is_do: self.one_in(4),
            condition: counter.get().compare(Relation::Less, end),
            step: (counter.element(0), counter.get().with(Add, 1)),
            body,
        };
        vec![counter.set(ty.constant(0)), repeat]
    }

    fn goto(&mut self) -> Statement {
        let condition = self.unforeseen(Self::condition);
        if let Some(&label) = self.rng.choice(&self.scope.labels_behind)
            && self.rng.bool()
        {
            let taken = self.initialized(Type::UINT.constant(0));
            let condition = condition.and(taken.get().is(Relation::Less, 2));
            return condition.then([taken.set(taken.get().offset(1)), Statement::Goto(label)]);
        }
        if self.scope.labels_ahead.is_empty() || self.rng.bool() {
            let label = self.unique();
            self.scope.labels_ahead.push(label);
        }
        condition.then([Statement::Goto(
            *self.rng.choice(&self.scope.labels_ahead).unwrap(),
        )])
    }
}
