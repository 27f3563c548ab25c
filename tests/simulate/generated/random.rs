//! From a seed to a kernel.

use std::fmt::Write;

use fastrand::Rng;

use super::host::store;
use super::syntax::*;

const INPUT_LENGTH: usize = 16;

struct Generator {
    rng: Rng,
    reals: &'static [Real],
    names: usize,
    preamble: String,
    bytes: Vec<u8>,
    functions: Vec<Function>,
    /// The rest is of the function that is being made.
    declarations: String,
    writable: Vec<Variable>,
    read_only: Vec<Variable>,
    /// Arrays of structs.
    records: Vec<Variable>,
    is_kernel: bool,
}

/// What may end the statement that is being made.
#[derive(Clone, Copy, Default)]
struct Exits {
    can_break: bool,
    can_continue: bool,
}

/// A kernel that computes with integers and with `reals`.
pub fn kernel(seed: u64, reals: &'static [Real]) -> Kernel {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        reals,
        names: 0,
        preamble: String::new(),
        bytes: Vec::new(),
        functions: Vec::new(),
        declarations: String::new(),
        writable: Vec::new(),
        read_only: Vec::new(),
        records: Vec::new(),
        is_kernel: false,
    };
    (0..generator.rng.usize(..3)).for_each(|_| generator.table());
    (0..generator.rng.usize(..3)).for_each(|_| generator.function());
    generator.finish()
}

fn constant(ty: Type, value: i128) -> Expression {
    Expression {
        ty,
        form: Form::Constant(ty.wrap(value)),
    }
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression {
        ty: left.ty,
        form: Form::Binary(operator, Box::new([left, right])),
    }
}

fn masked(value: Expression, mask: i128) -> Expression {
    let mask = constant(value.ty, mask);
    binary(Operator::And, value, mask)
}

fn element(variable: &Variable, index: usize) -> Place {
    Place {
        variable: variable.clone(),
        index: Box::new(constant(Type::UINT, index as i128)),
    }
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.rng.choice(choices).unwrap().clone()
    }

    fn scalar(&mut self) -> Type {
        Type {
            bits: self.pick(&[8, 16, 32, 32, 64]),
            signed: self.rng.bool(),
            lanes: 1,
        }
    }

    fn ty(&mut self) -> Type {
        let lanes = self.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 4, 8, 16]);
        let ty = self.scalar().with_lanes(lanes);
        // The widest would leave TeraScale no registers.
        if ty.size() > 32 && self.rng.u8(..8) > 0 {
            Type { bits: 8, ..ty }
        } else {
            ty
        }
    }

    /// Small numbers, numbers at the edges, and any others.
    fn number(&mut self, ty: Type) -> i128 {
        ty.wrap(match self.rng.u8(..4) {
            0 => self.rng.i128(-4..9),
            1 => (1 << self.rng.u32(..ty.bits)) - self.rng.i128(0..2),
            _ => self.rng.i128(..),
        })
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn allocate(&mut self, spelling: String, ty: Type, length: usize) -> Variable {
        let (offset, stride) = (self.bytes.len(), ty.size());
        self.bytes.resize(offset + stride * length, 0);
        Variable {
            spelling,
            ty,
            offset,
            stride,
            length,
        }
    }

    /// An array that no kernel changes, with its values.
    fn filled(&mut self, name: &str, ty: Type, length: usize) -> Vec<i128> {
        let table = self.allocate(format!("{name}[#]"), ty, length);
        let values: Vec<_> = (0..length).map(|_| self.number(ty)).collect();
        for (index, &value) in values.iter().enumerate() {
            store(
                &mut self.bytes[table.offset + index * table.stride..],
                ty,
                &[value],
            );
        }
        self.read_only.push(table);
        values
    }

    fn table(&mut self) {
        let (name, ty, length) = (self.name("table"), self.scalar(), self.rng.usize(2..10));
        let values = self.filled(&name, ty, length).into_iter();
        let values: Vec<_> = values
            .map(|value| constant(ty, value).to_string())
            .collect();
        writeln!(
            self.preamble,
            "constant {ty} {name}[] = {{{}}};",
            values.join(", ")
        )
        .unwrap();
    }

    /// Declares a variable of any shape, and gives the statements that fill it.
    fn declare(&mut self) -> Vec<Statement> {
        let name = self.name("v");
        let (declaration, parts) = match self.rng.u8(..10) {
            0 | 1 => {
                let (ty, length) = (
                    self.scalar().with_lanes(self.pick(&[1, 1, 1, 2])),
                    self.rng.usize(2..7),
                );
                (
                    format!("{ty} {name}[{length}];"),
                    vec![self.allocate(format!("{name}[#]"), ty, length)],
                )
            }
            2 => self.declare_structs(&name),
            3 => self.declare_union(&name),
            _ => {
                let ty = self.ty();
                (format!("{ty} {name};"), vec![self.allocate(name, ty, 1)])
            }
        };
        writeln!(self.declarations, "{declaration}").unwrap();
        let places = parts
            .iter()
            .flat_map(|part| (0..part.length).map(|index| element(part, index)));
        let fill = places.map(|place| {
            let value = self.expression(place.variable.ty, 1);
            Statement::Assign(place, value)
        });
        let fill = fill.collect();
        self.writable.extend(parts);
        fill
    }

    fn declare_structs(&mut self, name: &str) -> (String, Vec<Variable>) {
        let (length, offset) = (self.rng.usize(1..4), self.bytes.len());
        let (mut members, mut parts, mut stride) = (String::new(), Vec::new(), 0);
        for member in 0..self.rng.usize(2..4) {
            let ty = self.scalar().with_lanes(self.pick(&[1, 1, 1, 2, 3]));
            write!(members, " {ty} m{member};").unwrap();
            let spelling = format!("{name}[#].m{member}");
            parts.push(Variable {
                spelling,
                ty,
                offset: offset + stride,
                stride: 0,
                length,
            });
            stride += ty.size();
        }
        parts.iter_mut().for_each(|part| part.stride = stride);
        self.bytes.resize(offset + stride * length, 0);
        self.records.push(Variable {
            spelling: format!("{name}[#]"),
            ..parts[0].clone()
        });
        (format!("struct {{{members} }} {name}[{length}];"), parts)
    }

    fn declare_union(&mut self, name: &str) -> (String, Vec<Variable>) {
        let whole = self.allocate(format!("{name}.whole"), Type::LONG, 1);
        let ty = Type {
            bits: self.pick(&[8, 16, 32]),
            ..self.scalar()
        };
        let (spelling, stride, length) = (format!("{name}.parts[#]"), ty.size(), 8 / ty.size());
        let parts = Variable {
            spelling,
            ty,
            stride,
            length,
            ..whole
        };
        (
            format!("union {{ long whole; {ty} parts[{length}]; }} {name};"),
            vec![parts, whole],
        )
    }

    fn place(&mut self, variables: &[Variable], depth: u32) -> Place {
        let variable = self.pick(variables);
        if variable.length == 1 || depth == 0 {
            return element(&variable, self.rng.usize(..variable.length));
        }
        Place {
            variable,
            index: Box::new(self.expression(Type::UINT, depth - 1)),
        }
    }

    /// `value`, with as many lanes as `ty` has, and converted.
    fn fit(&mut self, value: Expression, ty: Type) -> Expression {
        let (shaped, from) = (value.ty.with_lanes(ty.lanes), value.ty.lanes);
        let form = match from {
            _ if from == ty.lanes => value.form,
            1 => Form::Join(vec![value; ty.lanes]),
            _ => Form::Swizzle(
                value.into(),
                (0..ty.lanes).map(|_| self.rng.usize(..from)).collect(),
            ),
        };
        let value = Expression { ty: shaped, form };
        if shaped == ty {
            value
        } else {
            Expression {
                ty,
                form: Form::Convert(value.into()),
            }
        }
    }

    fn leaf(&mut self, ty: Type, depth: u32) -> Expression {
        let readable = [&self.writable[..], &self.writable, &self.read_only].concat();
        let (from, form) = match self.rng.u8(..8) {
            0 => (Type::UINT, Form::LocalId),
            1 => (Type::UINT, Form::GlobalId),
            choice if choice == 2 || readable.is_empty() => return constant(ty, self.number(ty)),
            _ => {
                let place = self.place(&readable, depth);
                (place.variable.ty, Form::Read(place))
            }
        };
        self.fit(Expression { ty: from, form }, ty)
    }

    fn expression(&mut self, ty: Type, depth: u32) -> Expression {
        let Some(below) = depth.checked_sub(1) else {
            return self.leaf(ty, 0);
        };
        let form = match self.rng.u8(..16) {
            0..3 => return self.leaf(ty, depth),
            3 => Form::Choose(Box::new([(); 4].map(|()| self.expression(ty, below)))),
            4 if self.rng.bool() => Form::LeadingZeros(self.expression(ty, below).into()),
            4 => Form::CountOnes(self.expression(ty, below).into()),
            5 if ty.lanes > 1 => {
                let first = ty.lanes.next_power_of_two() / 2;
                let halves = [first, ty.lanes - first]
                    .map(|lanes| self.expression(ty.with_lanes(lanes), below));
                Form::Join(halves.into())
            }
            5 | 6 => {
                let other = self.scalar().with_lanes(ty.lanes);
                let value = self.expression(other, depth);
                return self.fit(value, ty);
            }
            7 if ty.lanes == 1 => {
                let operator = self.pick(&[Operator::Add, Operator::Subtract, Operator::Multiply]);
                let operands = Box::new([(); 2].map(|()| self.expression(Type::LONG, below)));
                let form = Form::Rounded(self.pick(self.reals), operator, operands);
                return self.fit(
                    Expression {
                        ty: Type::LONG,
                        form,
                    },
                    ty,
                );
            }
            _ => return self.operation(ty, below),
        };
        Expression { ty, form }
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Expression {
        use Operator::*;
        let cheap = [
            Add,
            Add,
            Subtract,
            Multiply,
            And,
            Or,
            Xor,
            Xor,
            ShiftLeft,
            ShiftRight,
            Min,
            Max,
            Rotate,
            AddSaturating,
        ];
        // These take many instructions a lane.
        let costly = [Divide, Remainder, MultiplyHigh];
        let operator =
            self.pick(&[&cheap[..], &costly[..if ty.lanes <= 2 { 3 } else { 0 }]].concat());
        let (left, right) = (self.expression(ty, depth), self.expression(ty, depth));
        let right = match operator {
            ShiftLeft | ShiftRight => masked(right, i128::from(ty.bits) - 1),
            Divide | Remainder => binary(
                Or,
                masked(right, ty.max() >> self.rng.u32(..ty.bits - 1)),
                constant(ty, 1),
            ),
            _ => right,
        };
        binary(operator, left, right)
    }

    fn block(&mut self, depth: u32, exits: Exits) -> Vec<Statement> {
        (0..self.rng.usize(1..4))
            .map(|_| self.statement(depth, exits))
            .collect()
    }

    fn condition(&mut self) -> [Expression; 2] {
        // Narrow sides make both outcomes likely.
        let (ty, mask) = (self.scalar(), self.pick(&[3, 15, -1]));
        [(); 2].map(|()| masked(self.expression(ty, 1), mask))
    }

    fn statement(&mut self, depth: u32, exits: Exits) -> Statement {
        let writable = self.writable.clone();
        let place = self.place(&writable, 1);
        let ty = place.variable.ty;
        match self.rng.u8(..20) {
            0..3 if depth > 0 => {
                let (condition, then) = (self.condition(), self.block(depth - 1, exits));
                let otherwise = if self.rng.bool() {
                    self.block(depth - 1, exits)
                } else {
                    Vec::new()
                };
                Statement::If(condition, then, otherwise)
            }
            3..6 if depth > 0 => self.repeat(depth - 1),
            6 if depth > 0 => {
                let (selector, exits) = (
                    masked(self.expression(Type::UINT, 1), 7),
                    Exits {
                        can_break: true,
                        ..exits
                    },
                );
                let cases = (0..self.rng.usize(2..5)).map(|_| {
                    let statement = self.statement(depth - 1, exits);
                    [statement]
                        .into_iter()
                        .chain((self.rng.u8(..3) > 0).then_some(Statement::Break))
                        .collect()
                });
                Statement::Switch(selector, cases.collect())
            }
            7 | 8 if exits.can_break => {
                Statement::If(self.condition(), vec![Statement::Break], Vec::new())
            }
            9 | 10 if exits.can_continue => {
                Statement::If(self.condition(), vec![Statement::Continue], Vec::new())
            }
            11 if !self.records.is_empty() => {
                let records = [self.pick(&self.records.clone())];
                Statement::Copy(self.place(&records, 1), self.place(&records, 1))
            }
            12 if self.is_kernel => Statement::Atomic {
                is_local: self.rng.bool(),
                counter: self.rng.usize(..COUNTERS),
                value: self.expression(Type::UINT, 1),
            },
            13 | 14 if let Some(call) = self.call(&writable) => call,
            15 if ty.lanes > 1 => {
                let lane = self.rng.usize(..ty.lanes);
                Statement::AssignLane(place, lane, self.expression(ty.with_lanes(1), 2))
            }
            _ => {
                let depth = self.rng.u32(1..4);
                let (old, new) = (
                    Expression {
                        ty,
                        form: Form::Read(place.clone()),
                    },
                    self.expression(ty, depth),
                );
                // Mostly the old value counts too, so that no earlier mistake is lost.
                let value = if self.rng.u8(..4) > 0 {
                    binary(self.pick(&[Operator::Add, Operator::Xor]), old, new)
                } else {
                    new
                };
                Statement::Assign(place, value)
            }
        }
    }

    fn repeat(&mut self, depth: u32) -> Statement {
        let name = self.name("i");
        writeln!(self.declarations, "uint {name};").unwrap();
        let counter = self.allocate(name, Type::UINT, 1);
        let turns = masked(self.expression(Type::UINT, 1), self.pick(&[3, 3, 7]));
        self.read_only.push(counter.clone());
        let body = self.block(
            depth,
            Exits {
                can_break: true,
                can_continue: true,
            },
        );
        self.read_only.pop();
        Statement::Loop {
            counter,
            turns,
            is_do: self.rng.u8(..4) == 0,
            body,
        }
    }

    /// `None` unless there is a function, and two variables of the types that it gives back.
    fn call(&mut self, writable: &[Variable]) -> Option<Statement> {
        let number = self.rng.choice(0..self.functions.len())?;
        let function = &self.functions[number];
        let types: Vec<_> = function
            .parameters
            .iter()
            .map(|parameter| parameter.ty)
            .collect();
        let of_type = |ty| {
            writable
                .iter()
                .filter(|variable| variable.ty == ty)
                .cloned()
                .collect::<Vec<_>>()
        };
        let (results, pointees) = (of_type(function.result.ty), of_type(function.pointee.ty));
        if results.is_empty() || pointees.is_empty() {
            return None;
        }
        // The call may change what the result's index would read.
        let (result, pointee) = (self.place(&results, 0), self.place(&pointees, 1));
        let arguments = types.into_iter().map(|ty| self.expression(ty, 1)).collect();
        Some(Statement::Call(number, result, pointee, arguments))
    }

    /// Starts a function or the kernel with one variable of each type that a call needs.
    fn open(&mut self, variables: usize) -> Vec<Statement> {
        let mut body = Vec::new();
        let needed = self
            .functions
            .iter()
            .flat_map(|it| [it.result.ty, it.pointee.ty]);
        for ty in needed.chain([Type::UINT]).collect::<Vec<_>>() {
            if self.writable.iter().all(|variable| variable.ty != ty) {
                let name = self.name("v");
                writeln!(self.declarations, "{ty} {name};").unwrap();
                let variable = self.allocate(name, ty, 1);
                body.push(Statement::Assign(
                    element(&variable, 0),
                    self.expression(ty, 1),
                ));
                self.writable.push(variable);
            }
        }
        body.extend((0..variables).flat_map(|_| self.declare()));
        body
    }

    fn function(&mut self) {
        let parameters: Vec<_> = (0..self.rng.usize(1..3))
            .map(|index| {
                let ty = self.ty();
                self.allocate(format!("p{index}"), ty, 1)
            })
            .collect();
        let ty = self.scalar();
        let pointee = self.allocate("(*pointer)".into(), ty, 1);
        self.writable = parameters.iter().chain([&pointee]).cloned().collect();
        let variables = self.rng.usize(..2);
        let mut body = self.open(variables);
        body.extend(self.block(1, Exits::default()));
        let ty = self.ty();
        let function = Function {
            is_inlined: self.rng.bool(),
            parameters,
            pointee,
            result: self.expression(ty, 2),
            declarations: std::mem::take(&mut self.declarations),
            body,
        };
        self.functions.push(function);
        self.writable.clear();
        self.records.clear();
    }

    fn finish(mut self) -> Kernel {
        self.is_kernel = true;
        let input = self.filled("input", Type::UINT, INPUT_LENGTH);
        let variables = self.rng.usize(1..4);
        let mut body = self.open(variables);
        for _ in 0..self.rng.usize(1..3) {
            body.extend(self.block(3, Exits::default()));
            if self.rng.bool() {
                let place = self.place(&self.writable.clone(), 1);
                let values = [
                    self.expression(place.variable.ty, 1),
                    self.expression(Type::UINT, 1),
                ];
                body.push(Statement::Exchange(place, values));
            }
        }
        Kernel {
            preamble: self.preamble,
            functions: self.functions,
            declarations: self.declarations,
            body,
            results: self.writable,
            bytes: self.bytes,
            input,
        }
    }
}
