//! The kernels that are generated, as a tree.
//!
//! A work-item writes only memory of its own, apart from atomics and exchanges. So there are no
//! races, and the host can keep all that a work-item sees in one array of bytes.

use std::rc::Rc;

/// The words that atomics work on, in global memory and in each group's local memory.
pub const COUNTERS: usize = 8;

/// What each counter starts as.
pub const COUNTER_START: u32 = 0x7ff0_f00f;

/// The operator of each counter. It has only one, so that the order of work-items does not show.
pub const ATOMICS: [Operator; COUNTERS] = {
    use Operator::*;
    [Add, Subtract, Xor, Or, And, Min, Max, Add]
};

/// Where the host keeps a work-item's ids. No array starts there, so 0 can be the null pointer.
pub const GLOBAL_ID: usize = 0;
pub const LOCAL_ID: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Signed,
    Unsigned,
    /// The host keeps its bits.
    Float,
    /// The host keeps an offset among the work-item's bytes.
    Pointer,
}

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    pub bits: u32,
    pub lanes: usize,
}

impl Type {
    pub const UCHAR: Type = Type::scalar(Class::Unsigned, 8);
    pub const INT: Type = Type::scalar(Class::Signed, 32);
    pub const UINT: Type = Type::scalar(Class::Unsigned, 32);
    pub const LONG: Type = Type::scalar(Class::Signed, 64);
    pub const ULONG: Type = Type::scalar(Class::Unsigned, 64);
    pub const FLOAT: Type = Type::scalar(Class::Float, 32);
    pub const DOUBLE: Type = Type::scalar(Class::Float, 64);
    pub const POINTER: Type = Type::scalar(Class::Pointer, 32);

    pub const fn scalar(class: Class, bits: u32) -> Type {
        Type {
            class,
            bits,
            lanes: 1,
        }
    }

    pub fn with_lanes(self, lanes: usize) -> Type {
        Type { lanes, ..self }
    }

    pub fn with_class(self, class: Class) -> Type {
        Type { class, ..self }
    }

    pub fn element(self) -> Type {
        self.with_lanes(1)
    }

    pub fn unsigned(self) -> Type {
        self.with_class(Class::Unsigned)
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn size(self) -> usize {
        self.bits as usize / 8 * self.lanes.next_power_of_two()
    }

    /// `value` as this type holds it.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        match self.is_signed() {
            true => value << unused >> unused,
            false => ((value as u128) << unused >> unused) as i128,
        }
    }

    pub fn min(self) -> i128 {
        if self.is_signed() { !self.max() } else { 0 }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u32::from(self.is_signed()))) - 1
    }
}

/// Where a variable lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Private,
    /// A work-item's own row of an array in local memory.
    Local,
    /// A work-item's own row of a buffer.
    Global,
    /// A `global const` buffer that all work-items share.
    ReadOnly,
    /// A `constant` buffer.
    Constant,
    /// A `constant` array at program scope.
    Table,
}

impl Space {
    pub fn is_writable(self) -> bool {
        matches!(self, Space::Private | Space::Local | Space::Global)
    }
}

/// A variable, a part of one, or an array of either. Those that share bytes are aliases.
#[derive(Clone, Debug)]
pub struct Variable {
    /// With `#` where the index goes.
    pub spelling: Rc<str>,
    pub ty: Type,
    pub space: Space,
    /// Where the host keeps it, among a work-item's bytes.
    pub offset: usize,
    pub stride: usize,
    pub length: usize,
    /// The offset of a pointer into the array, if indices count from there and not from its start.
    pub pointer: Option<usize>,
}

/// An element of a variable.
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
    ShiftLeft,
    ShiftRight,
    Divide,
    Remainder,
    Min,
    Max,
    Rotate,
    MultiplyHigh,
    AddSaturating,
    SubtractSaturating,
    HalfSum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    LeadingZeros,
    CountOnes,
    /// Of an integer, the result is unsigned.
    Abs,
    Negate,
    Floor,
    Ceil,
    Rint,
    Trunc,
    Convert,
    ConvertSaturating,
    Reinterpret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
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
    /// The high bits of this local array's address, where the `uint` operand has ones. That has
    /// none, so it is 0. Only the back end can fold it, as only that knows how small the address is.
    LateZero(Rc<str>, Box<Expression>),
    Read(Place),
    /// The place may be one past the end.
    Address(Place),
    Unary(Unary, Box<Expression>),
    /// Integers wrap.
    Binary(Operator, Box<[Expression; 2]>),
    /// A sum or difference that does not overflow, which the optimiser may rely on.
    NoWrap(Operator, Box<[Expression; 2]>),
    /// An `int` 1 or 0; of vectors, -1 or 0 in each lane.
    Compare(Relation, Box<[Expression; 2]>),
    /// `&&`
    Both(Box<[Expression; 2]>),
    /// `||`
    Either(Box<[Expression; 2]>),
    /// `?:`. With a scalar condition, only the chosen operand is evaluated.
    Choose(Box<[Expression; 3]>),
    /// Some lanes of a vector.
    Swizzle(Box<Expression>, Vec<usize>),
    /// Scalars and vectors side by side, or one scalar in every lane.
    Join(Vec<Expression>),
    /// The sum, difference or product of two `char`s in half precision, as an `int`.
    InHalves(Operator, Box<[Expression; 2]>),
}

pub type Label = usize;

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(Place, Expression),
    /// A whole struct. The places' `stride` is its size.
    Copy(Place, Place),
    Block(Vec<Statement>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    Loop {
        is_do: bool,
        condition: Expression,
        /// Assigned after each iteration, before the condition.
        step: (Place, Expression),
        body: Vec<Statement>,
    },
    Switch(Expression, Vec<Statement>),
    /// `None` is the default.
    Case(Option<i128>),
    Label(Label),
    Goto(Label),
    Break,
    Continue,
    Call {
        function: Rc<Function>,
        arguments: Vec<Expression>,
        /// What it gets a pointer to.
        pointee: Place,
        result: Place,
    },
    Atomic {
        is_local: bool,
        counter: usize,
        value: Expression,
    },
    /// Each work-item offers a value in the local array, and takes that of the work-item `source`.
    /// It has barriers, so it stands only in the kernel's outermost block.
    Exchange {
        array: String,
        offer: Expression,
        source: Expression,
        result: Place,
    },
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub is_inlined: bool,
    pub parameters: Vec<Variable>,
    /// What its last parameter points to.
    pub pointee: Variable,
    pub declarations: String,
    pub body: Vec<Statement>,
    pub result: Expression,
}

/// Bytes, with the scalar type in which a file lists them.
#[derive(Clone, Debug)]
pub struct Data {
    pub ty: Type,
    pub bytes: Vec<u8>,
}

/// What a kernel's parameter receives.
#[derive(Debug)]
pub enum Passed {
    /// A scalar or a vector of this type.
    Value(Type, Data),
    Struct(Data),
    /// A buffer that all work-items read.
    Shared(Data),
    /// A buffer with a row for each work-item, which the host keeps at this offset.
    Rows(usize, Data),
    /// The buffer of the parameter with this index.
    Same(usize),
    /// This many bytes of local memory.
    Local(usize),
    /// The global counters, and then each group's local ones.
    Counters,
}

#[derive(Debug)]
pub struct Parameter {
    pub declaration: String,
    pub passed: Passed,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub group_size: usize,
    pub groups: usize,
}

impl Grid {
    pub fn items(self) -> usize {
        self.group_size * self.groups
    }

    /// What the buffer of counters starts as.
    pub fn counters(self) -> Data {
        let bytes = COUNTER_START
            .to_le_bytes()
            .repeat((1 + self.groups) * COUNTERS);
        Data {
            ty: Type::UINT,
            bytes,
        }
    }
}

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    pub grid: Grid,
    /// Types and constant tables.
    pub preamble: String,
    pub functions: Vec<Rc<Function>>,
    pub parameters: Vec<Parameter>,
    pub declarations: String,
    pub body: Vec<Statement>,
    /// What each work-item's bytes start as, but for its ids and its rows.
    pub bytes: Vec<u8>,
}
