//! The operands of ALU instructions.

use crate::description::device::Encoding;
use crate::isa::generated::terascale::SourceKind;
use crate::isa::terascale::operand::AluSource;
use crate::isa::terascale::tables::SourceRow;

/// One of the four 32-bit parts of a register or constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Channel {
    X,
    Y,
    Z,
    W,
}

impl Channel {
    pub(super) fn of(number: u8) -> Self {
        [Self::X, Self::Y, Self::Z, Self::W][usize::from(number)]
    }
}

/// What a source reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// A general-purpose register, such as `R2.y`.
    Register(u8, Channel),
    /// A window of the constant cache, and a constant in it, such as `KC0[2].y`.
    Cached(u8, u8, Channel),
    /// A constant of the constant file of R600 and R700, such as `C[2].y`.
    Constant(u8, Channel),
    /// A pixel shader's parameter, for interpolation.
    Parameter(u8, Channel),
    /// The bits of an inline constant.
    Inline(u32),
    /// The bits of a literal.
    Literal(u32),
    /// `PV`: the result of a vector slot of the previous group.
    PreviousVector(Channel),
    /// `PS`: the result of the previous group's trans slot.
    PreviousScalar,
    /// Any other source, by its name in a listing, such as `LDS_OQ_A_POP`.
    Special(&'static str),
    /// A value of `SRC_SEL` that stands for nothing.
    Reserved(u16),
}

/// An operand with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub(super) operand: Operand,
    pub(super) is_negated: bool,
    pub(super) is_absolute: bool,
    pub(super) is_relative: bool,
}

/// The register that an instruction writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Destination {
    pub(super) register: u8,
    pub(super) channel: Channel,
    pub(super) is_relative: bool,
}

impl From<Operand> for Source {
    fn from(operand: Operand) -> Self {
        Self {
            operand,
            is_negated: false,
            is_absolute: false,
            is_relative: false,
        }
    }
}

impl Source {
    /// What it reads.
    pub fn operand(self) -> Operand {
        self.operand
    }

    /// Whether its sign bit is flipped, after any absolute value is taken.
    pub fn is_negated(self) -> bool {
        self.is_negated
    }

    /// Whether its sign bit is cleared.
    pub fn is_absolute(self) -> bool {
        self.is_absolute
    }

    /// Whether the index that the instruction's `INDEX_MODE` names is added to its number.
    pub fn is_relative(self) -> bool {
        self.is_relative
    }

    /// Sets [`is_negated`](Self::is_negated).
    #[must_use]
    pub fn negated(self, is_negated: bool) -> Self {
        Self { is_negated, ..self }
    }

    /// Sets [`is_absolute`](Self::is_absolute).
    #[must_use]
    pub fn absolute(self, is_absolute: bool) -> Self {
        Self {
            is_absolute,
            ..self
        }
    }

    /// Sets [`is_relative`](Self::is_relative).
    #[must_use]
    pub fn relative(self, is_relative: bool) -> Self {
        Self {
            is_relative,
            ..self
        }
    }
}

impl Destination {
    /// A channel of a general-purpose register.
    pub fn new(register: u8, channel: Channel) -> Self {
        Self {
            register,
            channel,
            is_relative: false,
        }
    }

    /// The register's number.
    pub fn register(self) -> u8 {
        self.register
    }

    /// Its channel.
    pub fn channel(self) -> Channel {
        self.channel
    }

    /// As [`Source::is_relative`].
    pub fn is_relative(self) -> bool {
        self.is_relative
    }

    /// Sets [`is_relative`](Self::is_relative).
    #[must_use]
    pub fn relative(self, is_relative: bool) -> Self {
        Self {
            is_relative,
            ..self
        }
    }
}

impl Operand {
    pub(super) fn of(source: AluSource, literal: Option<u32>) -> Self {
        let Some(row) = source.row else {
            return Self::Reserved(source.select);
        };
        let (index, channel) = (source.index() as u8, Channel::of(source.channel));
        match row.kind {
            SourceKind::Gpr => Self::Register(index, channel),
            SourceKind::Cache => Self::Cached(row.value as u8, index, channel),
            SourceKind::File => Self::Constant(index, channel),
            SourceKind::Parameter => Self::Parameter(index, channel),
            SourceKind::Inline => Self::Inline(row.value),
            SourceKind::Literal => Self::Literal(literal.unwrap_or(0)),
            SourceKind::PreviousVector => Self::PreviousVector(channel),
            SourceKind::PreviousScalar => Self::PreviousScalar,
            _ => Self::Special(row.name()),
        }
    }

    /// Its `SRC_SEL` and `SRC_CHAN`, if the encoding has it.
    pub(super) fn fields(self, encoding: Encoding) -> Option<(u16, u8)> {
        let (index, channel, literal) = match self {
            Self::Register(index, channel)
            | Self::Cached(_, index, channel)
            | Self::Constant(index, channel)
            | Self::Parameter(index, channel) => (index.into(), channel as u8, None),
            Self::PreviousVector(channel) => (0, channel as u8, None),
            Self::Literal(bits) => (0, 0, Some(bits)),
            Self::Reserved(select) => return Some((select, 0)),
            _ => (0, 0, None),
        };
        let rows = SourceRow::all(encoding).filter(|row| index < row.count);
        let sources = rows.map(|row| AluSource {
            select: row.first + index,
            row: Some(row),
            channel,
            relative: false,
        });
        // Halves of doubles are inline zeros too, and the plain one comes after them.
        let found = sources.filter(|&it| Self::of(it, literal) == self).last()?;
        Some((found.select, channel))
    }
}
