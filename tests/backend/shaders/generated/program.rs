//! A shader as a syntax tree, and the generator that makes one from a seed.

use fastrand::Rng;

use super::operations::{APPROXIMATE, NATIVE, Operation, PLAIN, RICH, Type};

/// Variables 0 to 3 are floats and start as register 1, and 4 to 7 are integers from register 2.
pub const VARIABLES: usize = 8;
/// The constants in each of the three constant buffers. Buffer 2 holds integers.
pub const CONSTANTS: u32 = 128;
/// The exports: four floats, four integers, and four approximate results.
pub const EXPORTS: usize = 3;

pub enum Expression {
    Constant(Type, u64),
    Variable(usize),
    Apply(&'static Operation, Vec<Expression>),
    /// A buffer and a word of it.
    Uniform(usize, u32),
    /// A buffer, and the index of a word. Like each index here, it is taken modulo the length.
    UniformAt(usize, Box<Expression>),
    Element(usize, Box<Expression>),
    Table(Box<Expression>),
    /// A channel of the texel at x and y, from a mipmap level if one is given.
    Texel(usize, Box<[Expression; 2]>, Option<Box<Expression>>),
}

pub enum Statement {
    Assign(usize, Expression),
    /// An array, an index and a value.
    Store(usize, Expression, Expression),
    /// Replaces a float variable with its derivative, in y or else in x.
    Derive(usize, bool),
    If(Expression, [Vec<Statement>; 2]),
    /// It runs from 0 to 7 times, by the low bits of the expression.
    Loop(Expression, Vec<Statement>),
    Break,
    Continue,
    Discard(Expression),
    Export(usize, [Expression; 4]),
    Return,
}

pub struct Program {
    pub is_pixel: bool,
    /// The length of each private array of integers. Element n starts as n plus variable 4.
    pub arrays: Vec<u32>,
    /// The table's integers, which have `table_bits` bits.
    pub table: Vec<u32>,
    pub table_bits: u32,
    pub body: Vec<Statement>,
}

pub fn type_of(variable: usize) -> Type {
    if variable < 4 { Type::Float } else { Type::Int }
}

pub fn random_float(random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 => random
            .choice([0f32, 1.0, 0.5, -1.0, 2.0])
            .unwrap()
            .to_bits(),
        _ => (8.0 * random.f32() - 4.0).to_bits(),
    }
}

pub fn random_int(random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 => random
            .choice([0, 1, 31, 32, 255, 1 << 31, u32::MAX >> 1, u32::MAX])
            .unwrap(),
        1 => random.u32(..) >> random.u8(..32),
        _ => random.u32(..),
    }
}

struct Generator {
    random: Rng,
    program: Program,
    /// Whether it may use what only the direct back end has on every chip.
    is_rich: bool,
    /// How many more statements may hold others.
    nests: u32,
    has_branched: bool,
}

impl Program {
    pub fn of(seed: u64) -> Program {
        let mut random = Rng::with_seed(seed);
        let is_rich = random.bool();
        // The longest needs all four channels of its registers.
        let lengths = [3, 8, 20, 150]
            .into_iter()
            .filter(|_| is_rich && random.u8(..5) == 0);
        let (arrays, table_bits) = (lengths.collect(), 8 << random.u8(..3));
        let table = (0..random.u8(1..40))
            .map(|_| random.u32(..) >> (32 - table_bits))
            .collect();
        let program = Program {
            is_pixel: random.u8(..3) > 0,
            arrays,
            table,
            table_bits,
            body: Vec::new(),
        };
        let mut generator = Generator {
            nests: random.u32(..6),
            random,
            program,
            is_rich,
            has_branched: false,
        };
        let mut body = generator.statements(0, false);
        body.extend(generator.ending());
        Program {
            body,
            ..generator.program
        }
    }
}

impl Generator {
    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn statements(&mut self, depth: u32, is_in_loop: bool) -> Vec<Statement> {
        let count = self.random.u8(1..if depth == 0 { 9 } else { 4 });
        let mut statements = Vec::from_iter((0..count).map(|_| self.statement(depth, is_in_loop)));
        match self.random.u8(..8) {
            0 | 1 if is_in_loop => statements.push(Statement::Break),
            2 if is_in_loop => statements.push(Statement::Continue),
            3 if depth > 0 => statements.extend(self.ending()),
            _ => {}
        }
        statements
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> Statement {
        let (variable, arrays) = (self.random.usize(..VARIABLES), self.program.arrays.len());
        match self.random.u8(..16) {
            kind @ ..6 if self.nests > 0 => {
                (self.nests, self.has_branched) = (self.nests - 1, true);
                if kind < 2 {
                    let count = self.expression(Type::Int, 1);
                    let mut body = vec![self.statement(depth + 1, true)];
                    body.extend((0..self.random.u8(1..4)).map(|_| self.statement(depth + 1, true)));
                    return Statement::Loop(count, body);
                }
                let arms = [true, kind < 4].map(|it| {
                    if it {
                        self.statements(depth + 1, is_in_loop)
                    } else {
                        Vec::new()
                    }
                });
                Statement::If(self.expression(Type::Bool, 2), arms)
            }
            6 | 7 if arrays > 0 => {
                let [index, value] = [1, 2].map(|it| self.expression(Type::Int, it));
                Statement::Store(self.random.usize(..arrays), index, value)
            }
            8 if self.program.is_pixel && self.one_in(2) => {
                Statement::Discard(self.expression(Type::Bool, 2))
            }
            // Only before the first branch is it sure that the whole quad is still running.
            9 if self.program.is_pixel && self.is_rich && !self.has_branched => {
                Statement::Derive(variable % 4, self.random.bool())
            }
            10 if self.one_in(3) => self.export(variable / 4),
            _ => Statement::Assign(variable, self.expression(type_of(variable), 3)),
        }
    }

    fn ending(&mut self) -> Vec<Statement> {
        let count = self.random.usize(2..=EXPORTS);
        (0..count)
            .map(|it| self.export(it))
            .chain([Statement::Return])
            .collect()
    }

    fn export(&mut self, number: usize) -> Statement {
        let lane = |lane| match number {
            2 if lane < 2 => {
                let choices = if self.is_rich && self.one_in(4) {
                    APPROXIMATE.len()
                } else {
                    NATIVE
                };
                let operation = &APPROXIMATE[self.random.usize(..choices)];
                let inputs = operation.inputs.iter().map(|&it| self.expression(it, 1));
                Expression::Apply(operation, inputs.collect())
            }
            2 => Expression::Constant(Type::Float, f32::from(lane == 3).to_bits().into()),
            _ if self.one_in(4) => self.expression(type_of(4 * number), 1),
            _ => Expression::Variable(4 * number + lane),
        };
        Statement::Export(number, std::array::from_fn(lane))
    }

    fn expression(&mut self, ty: Type, depth: u32) -> Expression {
        let has_leaves = matches!(ty, Type::Float | Type::Int);
        if has_leaves && (depth == 0 || self.one_in(5)) {
            return self.leaf(ty);
        } else if has_leaves && self.one_in(7) {
            return self.read(ty, depth - 1);
        } else if ty == Type::Long && depth == 0 && self.one_in(4) {
            return Expression::Constant(ty, self.random.u64(..) >> self.random.u8(..64));
        }
        let is_rich = ty == Type::Long || self.is_rich && self.one_in(3);
        let all = if is_rich { RICH } else { PLAIN };
        let suits = |it: &&Operation| it.result == ty && (depth > 0 || !it.inputs.contains(&ty));
        let operation = self
            .random
            .choice(Vec::from_iter(all.iter().filter(suits)))
            .unwrap();
        let inputs = operation
            .inputs
            .iter()
            .map(|&it| self.expression(it, depth.saturating_sub(1)));
        Expression::Apply(operation, inputs.collect())
    }

    fn buffer(&mut self, ty: Type) -> usize {
        if ty == Type::Int {
            2
        } else {
            self.random.usize(..2)
        }
    }

    fn leaf(&mut self, ty: Type) -> Expression {
        match self.random.u8(..6) {
            0 if ty == Type::Int => Expression::Constant(ty, random_int(&mut self.random).into()),
            0 => Expression::Constant(ty, random_float(&mut self.random).into()),
            1 => {
                let end = if self.one_in(4) { 4 * CONSTANTS } else { 16 };
                Expression::Uniform(self.buffer(ty), self.random.u32(..end))
            }
            _ => Expression::Variable(self.random.usize(..4) + 4 * usize::from(ty == Type::Int)),
        }
    }

    /// A read of memory or of the texture, at a computed place.
    fn read(&mut self, ty: Type, depth: u32) -> Expression {
        let (index, arrays) = (
            Box::new(self.expression(Type::Int, depth)),
            self.program.arrays.len(),
        );
        match (ty, self.random.u8(..4)) {
            (Type::Int, 1..) if arrays > 0 && !self.one_in(3) => {
                Expression::Element(self.random.usize(..arrays), index)
            }
            (Type::Int, 1..) if self.is_rich => Expression::Table(index),
            (Type::Float, 1..) => {
                let level =
                    (self.is_rich && self.random.bool()).then(|| Box::new(self.leaf(Type::Int)));
                Expression::Texel(
                    self.random.usize(..4),
                    Box::new([*index, self.leaf(Type::Int)]),
                    level,
                )
            }
            _ if self.is_rich => Expression::UniformAt(self.buffer(ty), index),
            _ => self.leaf(ty),
        }
    }
}
