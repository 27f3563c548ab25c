//! The kernels that are generated, as a tree. No tree has undefined behaviour.

/// Work-items in a group: more than a wave, and no multiple of one.
pub const GROUP: usize = 80;
pub const GROUPS: usize = 2;

/// The words that atomics work on, in global memory and in each group's local memory.
pub const COUNTERS: usize = 8;

/// An integer, or a vector of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
    pub lanes: usize,
}

impl Type {
    pub const UINT: Type = Type {
        bits: 32,
        signed: false,
        lanes: 1,
    };
    pub const LONG: Type = Type {
        bits: 64,
        signed: true,
        lanes: 1,
    };

    pub fn with_lanes(self, lanes: usize) -> Type {
        Type { lanes, ..self }
    }

    pub fn size(self) -> usize {
        self.bits as usize / 8 * self.lanes.next_power_of_two()
    }

    /// `value` as this type holds it.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        match self.signed {
            true => value << unused >> unused,
            false => ((value as u128) << unused >> unused) as i128,
        }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u32::from(self.signed))) - 1
    }
}

/// A variable, a member of one, or an array of either. Those that share bytes are a union.
#[derive(Clone, Debug)]
pub struct Variable {
    /// With `#` where the index goes.
    pub spelling: String,
    pub ty: Type,
    /// Where the host keeps it, among a work-item's bytes.
    pub offset: usize,
    pub stride: usize,
    pub length: usize,
}

/// An element of a variable. The index is taken modulo the length.
#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Variable,
    pub index: Box<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// The count is under the width.
    ShiftLeft,
    ShiftRight,
    /// The divisor is positive.
    Divide,
    Remainder,
    Min,
    Max,
    Rotate,
    MultiplyHigh,
    AddSaturating,
}

#[derive(Clone, Copy, Debug)]
pub enum Real {
    Half,
    Float,
    Double,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub ty: Type,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// In every lane.
    Constant(i128),
    LocalId,
    GlobalId,
    Read(Place),
    Binary(Operator, Box<[Expression; 2]>),
    LeadingZeros(Box<Expression>),
    CountOnes(Box<Expression>),
    Convert(Box<Expression>),
    /// Some lanes of a vector.
    Swizzle(Box<Expression>, Vec<usize>),
    /// Scalars and vectors, side by side.
    Join(Vec<Expression>),
    /// Lane by lane, the third if the first is less than the second, and else the fourth.
    Choose(Box<[Expression; 4]>),
    /// Two `long`s are cut small and converted; their sum, difference or product is a `long` again.
    Rounded(Real, Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(Place, Expression),
    AssignLane(Place, usize, Expression),
    /// A whole struct, to another of its array. The places' `stride` is its size.
    Copy(Place, Place),
    /// If the first is less than the second.
    If([Expression; 2], Vec<Statement>, Vec<Statement>),
    /// The body cannot assign the counter. A `do` loop runs at least once.
    Loop {
        counter: Variable,
        turns: Expression,
        is_do: bool,
        body: Vec<Statement>,
    },
    /// The last case is the default, and each falls into the next.
    Switch(Expression, Vec<Vec<Statement>>),
    Break,
    Continue,
    /// Of the function with this number. The third is what it gets a pointer to.
    Call(usize, Place, Place, Vec<Expression>),
    /// Each counter has one operator, so that the order of work-items does not show.
    Atomic {
        is_local: bool,
        counter: usize,
        value: Expression,
    },
    /// Each work-item offers the first value in local memory, and takes that of the work-item
    /// that the second names. Every work-item must get here.
    Exchange(Place, [Expression; 2]),
}

/// The operator of each counter.
pub const ATOMICS: [Operator; COUNTERS] = {
    use Operator::*;
    [Add, Subtract, Xor, Or, And, Min, Max, Add]
};

/// What each counter starts as.
pub const COUNTER_START: u32 = 0x7ff0_f00f;

#[derive(Debug)]
pub struct Function {
    pub is_inlined: bool,
    pub parameters: Vec<Variable>,
    /// What its last parameter points to.
    pub pointee: Variable,
    pub declarations: String,
    pub body: Vec<Statement>,
    pub result: Expression,
}

#[derive(Debug)]
pub struct Kernel {
    /// Types and constant tables.
    pub preamble: String,
    pub functions: Vec<Function>,
    pub declarations: String,
    pub body: Vec<Statement>,
    /// Those whose values make up the result.
    pub results: Vec<Variable>,
    /// What each work-item's bytes start as: the tables and the input.
    pub bytes: Vec<u8>,
    /// The `constant` argument.
    pub input: Vec<i128>,
}
