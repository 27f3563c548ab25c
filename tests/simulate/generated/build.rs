//! Short ways to write the trees of `syntax`.

use super::syntax::*;

impl Type {
    pub fn of(self, form: Form) -> Expression {
        Expression { ty: self, form }
    }

    /// For a float, `value` is its bits.
    pub fn constant(self, value: i128) -> Expression {
        self.of(Form::Constant(self.wrap(value)))
    }
}

pub fn int(value: impl TryInto<i32>) -> Expression {
    Type::INT.constant(value.try_into().ok().expect("an int holds it").into())
}

pub fn null() -> Expression {
    Type::POINTER.constant(0)
}

impl Expression {
    pub fn unary(self, operator: Unary, ty: Type) -> Expression {
        ty.of(Form::Unary(operator, self.into()))
    }

    /// Converts it to a type with as many lanes. Floats saturate, as they have no other defined way.
    pub fn to(self, ty: Type) -> Expression {
        match self.ty.is_float() && !ty.is_float() {
            _ if self.ty == ty => self,
            true => self.unary(Unary::ConvertSaturating, ty),
            false => self.unary(Unary::Convert, ty),
        }
    }

    pub fn binary(self, operator: Operator, right: Expression) -> Expression {
        assert_eq!(self.ty, right.ty);
        self.ty.of(Form::Binary(operator, Box::new([self, right])))
    }

    /// With a constant on the right.
    pub fn with(self, operator: Operator, right: i128) -> Expression {
        let right = self.ty.constant(right);
        self.binary(operator, right)
    }

    /// Adds a constant, where that cannot overflow.
    pub fn offset(self, by: i128) -> Expression {
        let operator = if by < 0 {
            Operator::Subtract
        } else {
            Operator::Add
        };
        match (self.ty, by) {
            (_, 0) => self,
            (ty, _) => ty.of(Form::NoWrap(
                operator,
                Box::new([self, ty.constant(by.abs())]),
            )),
        }
    }

    pub fn compare(self, relation: Relation, right: Expression) -> Expression {
        assert_eq!(self.ty, right.ty);
        let ty = match self.ty.lanes {
            1 => Type::INT,
            _ => self.ty.with_class(Class::Signed),
        };
        ty.of(Form::Compare(relation, Box::new([self, right])))
    }

    /// Compares it with a constant.
    pub fn is(self, relation: Relation, right: i128) -> Expression {
        let right = self.ty.constant(right);
        self.compare(relation, right)
    }

    pub fn and(self, right: Expression) -> Expression {
        Type::INT.of(Form::Both(Box::new([self, right])))
    }

    pub fn or(self, right: Expression) -> Expression {
        Type::INT.of(Form::Either(Box::new([self, right])))
    }

    pub fn choose(self, then: Expression, otherwise: Expression) -> Expression {
        assert_eq!(then.ty, otherwise.ty);
        then.ty.of(Form::Choose(Box::new([self, then, otherwise])))
    }

    /// An `if` without an `else`.
    pub fn then(self, body: impl Into<Vec<Statement>>) -> Statement {
        Statement::If(self, body.into(), Vec::new())
    }
}

impl Variable {
    pub fn at(&self, index: Expression) -> Place {
        Place {
            variable: self.clone(),
            index: index.into(),
        }
    }

    pub fn element(&self, index: usize) -> Place {
        self.at(int(index))
    }

    /// The value of a variable that is no array.
    pub fn get(&self) -> Expression {
        self.element(0).get()
    }

    pub fn set(&self, value: Expression) -> Statement {
        self.element(0).set(value)
    }

    /// The part of each element that `suffix` names, `offset` bytes in.
    pub fn part(&self, suffix: &str, ty: Type, offset: usize) -> Variable {
        Variable {
            spelling: format!("{}{suffix}", self.spelling).into(),
            ty,
            offset: self.offset + offset,
            ..self.clone()
        }
    }

    /// The members `m0`, `m1` and so on of each struct, which the host keeps without padding.
    pub fn members(&self, types: &[Type]) -> Vec<Variable> {
        let offset = |index| types[..index].iter().map(|ty| ty.size()).sum();
        (0..types.len())
            .map(|index| self.part(&format!(".m{index}"), types[index], offset(index)))
            .collect()
    }

    pub fn lane(&self, lane: usize) -> Variable {
        let ty = self.ty.element();
        self.part(&format!(".s{lane:x}"), ty, lane * ty.size())
    }

    /// A vector, as an array of its lanes.
    pub fn lanes(&self) -> Variable {
        let ty = self.ty.element();
        Variable {
            stride: ty.size(),
            length: self.ty.lanes,
            ..self.part("[#]", ty, 0)
        }
    }

    /// A loop that goes on while `condition` holds, and gives this variable `next` after each iteration.
    pub fn repeat(
        &self,
        condition: Expression,
        next: Expression,
        body: impl Into<Vec<Statement>>,
    ) -> Statement {
        Statement::Loop {
            is_do: false,
            condition,
            step: (self.element(0), next),
            body: body.into(),
        }
    }

    /// A loop in which this variable counts from 0 to below `end`.
    pub fn count_to(&self, end: Expression, body: impl Into<Vec<Statement>>) -> Vec<Statement> {
        let condition = self.get().compare(Relation::Less, end);
        vec![
            self.set(self.ty.constant(0)),
            self.repeat(condition, self.get().offset(1), body),
        ]
    }
}

impl Place {
    pub fn get(&self) -> Expression {
        self.variable.ty.of(Form::Read(self.clone()))
    }

    pub fn set(&self, value: Expression) -> Statement {
        assert_eq!(self.variable.ty, value.ty);
        Statement::Assign(self.clone(), value)
    }

    pub fn address(self) -> Expression {
        Type::POINTER.of(Form::Address(self))
    }
}
