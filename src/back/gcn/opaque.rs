//! Calls, returns and inline assembly: instructions that the passes know only by their constraints.

use std::ops::Range;

use super::registers::{Bank, CALL_TEMPORARY, PReg};

#[derive(Clone, Debug)]
pub(crate) struct Opaque {
    pub body: OpaqueBody,
    pub results: Vec<Constraint>,
    pub inputs: Vec<Constraint>,
    pub clobbers: Vec<Range<PReg>>,
}

#[derive(Clone, Debug)]
pub(crate) enum OpaqueBody {
    /// Its first input is the callee's address. If the caller's frame `has_grown`, the second is by how
    /// many bytes for a wave.
    Call {
        has_grown: bool,
    },
    /// A kernel's has no inputs. Another function's first is the return address.
    Return,
    Assembly(Vec<TemplatePiece>),
}

#[derive(Clone, Debug)]
pub(crate) enum TemplatePiece {
    Text(String),
    /// An index among the results and then the inputs.
    Operand(usize),
}

/// Where an operand must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub bank: Bank,
    pub words: usize,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Any,
    /// From this register on.
    Fixed(PReg),
    /// For an input: the registers of this result.
    Tied(usize),
    /// For a result: none of an input's registers.
    EarlyClobber,
}

impl Constraint {
    pub fn any(bank: Bank, words: usize) -> Constraint {
        Constraint {
            bank,
            words,
            place: Place::Any,
        }
    }

    pub fn fixed(first: PReg, words: usize) -> Constraint {
        Constraint {
            bank: first.bank(),
            words,
            place: Place::Fixed(first),
        }
    }
}

fn ranges(constraints: &[Constraint]) -> impl Iterator<Item = Range<usize>> {
    constraints.iter().scan(0, |end, it| {
        *end += it.words;
        Some(*end - it.words..*end)
    })
}

/// The text of inline assembly, with the name of each operand: its results, and then its inputs.
pub(crate) fn filled(pieces: &[TemplatePiece], names: &[String]) -> String {
    String::from_iter(pieces.iter().map(|piece| match piece {
        TemplatePiece::Text(text) => text.as_str(),
        TemplatePiece::Operand(index) => &names[*index],
    }))
}

impl Opaque {
    /// Whether it asks for a register that a function with a frame keeps for that.
    pub fn names_frame_registers(&self) -> bool {
        let fixed = self
            .inputs
            .iter()
            .chain(&self.results)
            .filter_map(|it| match it.place {
                Place::Fixed(register) => Some(register),
                _ => None,
            });
        fixed
            .chain(self.clobbers.iter().map(|it| it.start))
            .any(|it| it < CALL_TEMPORARY)
    }

    /// The words of each input, among all.
    pub fn input_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        ranges(&self.inputs)
    }

    pub fn result_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        ranges(&self.results)
    }
}

/// The constraint of each word.
pub(super) fn by_word(constraints: &[Constraint]) -> impl Iterator<Item = Constraint> {
    constraints.iter().flat_map(|&it| {
        (0..it.words).map(move |word| match it.place {
            Place::Fixed(first) => Constraint::fixed(first.plus(word), it.words),
            _ => it,
        })
    })
}
