//! Physical registers, and the calling convention.
//!
//! No other compiler's code calls or is called, so the convention is this back end's own. A function
//! gets its arguments from `v0` on and the launch's values from `s8` on, and returns results from `v0`
//! on. It may overwrite any SGPR and the lowest VGPRs, and preserves the others.

use std::fmt::{self, Display, Formatter};

use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::{self, Special};
use crate::isa::generated::gcn_names::{FILE_SCALAR, FILE_VECTOR};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Bank {
    Scalar,
    #[default]
    Vector,
}

impl Bank {
    pub const ALL: [Bank; 2] = [Bank::Scalar, Bank::Vector];

    /// What the first register of a tuple must be a multiple of.
    pub fn alignment(self, words: usize) -> usize {
        match self {
            Bank::Scalar => words.next_power_of_two().min(4),
            Bank::Vector => 1,
        }
    }
}

/// A register, by its code as an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PReg(pub u16);

/// The descriptor of scratch memory, with the wave's offset added to its base.
pub(super) const SCRATCH: PReg = PReg::new(Bank::Scalar, 0);
/// The start of the function's frame, in bytes for a wave.
pub(super) const FRAME: PReg = PReg::new(Bank::Scalar, 4);
/// Free on both sides of a call.
pub(crate) const CALL_TEMPORARY: PReg = PReg::new(Bank::Scalar, 5);
pub(crate) const RETURN_ADDRESS: PReg = PReg::new(Bank::Scalar, 6);
pub(crate) const FIRST_SCALAR_ARGUMENT: PReg = PReg::new(Bank::Scalar, 8);

/// How many VGPRs a callee need not preserve, if functions can have `limit`.
pub(crate) fn caller_saved(limit: u32) -> u32 {
    (limit / 2).min(32)
}

impl PReg {
    /// One more than the highest code.
    pub const END: usize = (FILE_VECTOR.first + FILE_VECTOR.count) as usize;

    pub const fn new(bank: Bank, number: u32) -> PReg {
        PReg(
            number as u16
                + if matches!(bank, Bank::Vector) {
                    FILE_VECTOR.first
                } else {
                    FILE_SCALAR.first
                },
        )
    }

    pub fn special(special: Special) -> PReg {
        PReg(special.data().code)
    }

    pub fn bank(self) -> Bank {
        if self.0 >= FILE_VECTOR.first {
            Bank::Vector
        } else {
            Bank::Scalar
        }
    }

    /// `None` for a special register.
    pub fn number(self) -> Option<u32> {
        let coded = Coded {
            code: self.0,
            words: 1,
        };
        FILE_VECTOR
            .number(coded)
            .or(FILE_SCALAR.number(coded))
            .map(u32::from)
    }

    pub fn plus(self, words: usize) -> PReg {
        PReg(self.0 + words as u16)
    }

    /// This register and those after it.
    pub fn operand(self, words: usize) -> gcn::Operand {
        let count = words as u8;
        match (self.number().map(|it| it as u8), self.bank()) {
            (Some(first), Bank::Vector) => gcn::Operand::Vector { first, count },
            (Some(first), Bank::Scalar) => gcn::Operand::Scalar { first, count },
            (None, _) => {
                let special = Coded {
                    code: self.0,
                    words: count,
                }
                .special();
                gcn::Operand::Special(special.expect("the code is a register's").special)
            }
        }
    }

    /// In assembly.
    pub fn name(self, words: usize) -> String {
        let (letter, first) = match self.operand(words) {
            gcn::Operand::Special(special) => return special.name().into(),
            gcn::Operand::Scalar { first, .. } => ('s', usize::from(first)),
            _ => ('v', usize::from(self.0 - FILE_VECTOR.first)),
        };
        match words {
            1 => format!("{letter}{first}"),
            _ => format!("{letter}[{first}:{}]", first + words - 1),
        }
    }
}

impl Display for PReg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name(1))
    }
}
