//! Inline assembly, with the constraints and the templates of LLVM's AMDGPU target.

use std::ops::Range;

use super::function::FunctionTranslator;
use crate::back::from_llvm::{Translated, shape, unsupported};
use crate::back::gcn::opaque::{Constraint, Opaque, OpaqueBody, Place, TemplatePiece, filled};
use crate::back::gcn::registers::{Bank, PReg};
use crate::back::isel::integer::WideValue;
use crate::description::device::Chip;
use crate::isa::Assembler;
use crate::isa::gcn::Special;
use crate::isa::generated::gcn_names::SPECIALS;
use crate::llvm::{Layout, Type, Value};

/// The most words of all inputs, and of all results.
const MAX_WORDS: usize = 32;

/// A call of inline assembly, apart from its operands' values.
pub(super) struct Assembly {
    pub opaque: Opaque,
    /// The arguments that are in registers. The others are in the text.
    arguments: Vec<Value>,
    results: Vec<Type>,
}

/// The registers that a name such as `v1`, `s[4:5]` or `vcc` stands for.
fn registers_named(name: &str) -> Option<Range<PReg>> {
    if let Some(data) = SPECIALS.iter().find(|it| it.special.name() == name) {
        return Some(
            PReg::special(data.special)..PReg::special(data.special).plus(data.words.into()),
        );
    }
    let (bank, numbers) = match name.split_at_checked(1)? {
        ("v", rest) => (Bank::Vector, rest),
        ("s", rest) => (Bank::Scalar, rest),
        _ => return None,
    };
    let numbers = numbers.trim_start_matches('[').trim_end_matches(']');
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let [first, last] = [first, last].map(|it| {
        Some(PReg::new(bank, it.parse::<u8>().ok()?.into()))
            .filter(|it| it.number().is_some() && it.bank() == bank)
    });
    Some(first?..last?.plus(1)).filter(|it| !it.is_empty())
}

fn constraint_of(code: &str, words: usize) -> Option<Constraint> {
    match code {
        "v" => Some(Constraint::any(Bank::Vector, words)),
        "s" | "r" => Some(Constraint::any(Bank::Scalar, words)),
        _ => {
            let registers = registers_named(code.strip_prefix('{')?.strip_suffix('}')?)?;
            let is_allocatable = registers.start.number().is_some()
                || [Special::Vcc, Special::M0]
                    .map(PReg::special)
                    .contains(&registers.start);
            (is_allocatable && registers.end == registers.start.plus(words))
                .then(|| Constraint::fixed(registers.start, words))
        }
    }
}

impl Assembly {
    /// Whether our assembler takes the text by itself. LLVM's also has macros, and symbols that other
    /// statements define.
    pub fn assembles(&self, chip: Chip) -> bool {
        let Opaque {
            body: OpaqueBody::Assembly(pieces),
            results,
            inputs,
            ..
        } = &self.opaque
        else {
            return false;
        };
        let name = |it: &Constraint| match it.place {
            Place::Fixed(register) => register.name(it.words),
            _ => PReg::new(it.bank, 0).name(it.words),
        };
        let text = filled(
            pieces,
            &Vec::from_iter(results.iter().chain(inputs).map(name)),
        );
        Assembler::new(chip).verify(false).code(&text).is_ok()
    }

    /// `None` if it has an operand or a constraint that this back end lacks.
    pub fn of(layout: Layout, call: Value) -> Option<Assembly> {
        let called = call.called()?;
        let words_of = |ty: Type| {
            let leaves = shape::leaves(layout, ty).ok().filter(|_| ty.bits() != 1)?;
            leaves
                .last()
                .map(|it| (it.first_bit + it.bits).div_ceil(32) as usize)
        };
        let result_types = match call.ty().member_count() {
            Some(_) => call.ty().members(),
            None => Vec::from_iter(Some(call.ty()).filter(|it| !it.is_void())),
        };
        let mut opaque = Opaque {
            body: OpaqueBody::Return,
            results: Vec::new(),
            inputs: Vec::new(),
            clobbers: Vec::new(),
        };
        let (mut arguments, mut given, mut operands) =
            (Vec::new(), call.inputs().into_iter(), Vec::new());
        for code in called
            .assembly_constraints()
            .split(',')
            .filter(|it| !it.is_empty())
        {
            if let Some(name) = code.strip_prefix("~{").and_then(|it| it.strip_suffix('}')) {
                opaque.clobbers.extend(registers_named(name));
            } else if let Some(code) = code.strip_prefix('=') {
                let mut constraint = constraint_of(
                    code.trim_start_matches('&'),
                    words_of(*result_types.get(opaque.results.len())?)?,
                )?;
                if code.starts_with('&') && constraint.place == Place::Any {
                    constraint.place = Place::EarlyClobber;
                }
                operands.push(TemplatePiece::Operand(opaque.results.len()));
                opaque.results.push(constraint);
            } else if matches!(code, "i" | "n" | "I" | "J" | "A" | "B" | "C") {
                operands.push(TemplatePiece::Text(given.next()?.as_int()?.to_string()));
            } else {
                let argument = given.next()?;
                let words = words_of(argument.ty())?;
                opaque.inputs.push(match code.parse::<usize>() {
                    Ok(index) => match *opaque.results.get(index).filter(|it| it.words == words)? {
                        fixed @ Constraint {
                            place: Place::Fixed(_),
                            ..
                        } => fixed,
                        result => Constraint {
                            place: Place::Tied(index),
                            ..result
                        },
                    },
                    Err(_) => constraint_of(code, words)?,
                });
                operands.push(TemplatePiece::Operand(
                    opaque.results.len() + arguments.len(),
                ));
                arguments.push(argument);
            }
        }
        opaque.body = OpaqueBody::Assembly(template(&called.assembly()?, &operands)?);
        let fits = |all: &[Constraint]| all.iter().map(|it| it.words).sum::<usize>() <= MAX_WORDS;
        (fits(&opaque.inputs)
            && fits(&opaque.results)
            && opaque.results.len() == result_types.len())
        .then_some(Assembly {
            opaque,
            arguments,
            results: result_types,
        })
    }
}

/// Splits `text` at each `$0` or `${0}`.
fn template(mut text: &str, operands: &[TemplatePiece]) -> Option<Vec<TemplatePiece>> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('$') {
        pieces.push(TemplatePiece::Text(before.into()));
        let name;
        (name, text) = match rest.strip_prefix('{') {
            Some(rest) => rest.split_once('}')?,
            None if rest.starts_with('$') => rest.split_at(1),
            None => rest.split_at(
                rest.find(|it: char| !it.is_ascii_digit())
                    .unwrap_or(rest.len()),
            ),
        };
        pieces.push(match name {
            "$" => TemplatePiece::Text(name.into()),
            // Each statement is assembled alone, so its labels are its own.
            ":uid" => TemplatePiece::Text("0".into()),
            _ => operands.get(name.parse::<usize>().ok()?)?.clone(),
        });
    }
    pieces.push(TemplatePiece::Text(text.into()));
    Some(pieces)
}

impl FunctionTranslator<'_, '_> {
    pub fn inline_assembly(&mut self, call: Value) -> Translated<Vec<WideValue>> {
        let Assembly {
            opaque,
            arguments,
            results,
        } = Assembly::of(self.layout, call)
            .ok_or_else(|| unsupported("inline assembly with these constraints"))?;
        let mut inputs = Vec::new();
        for argument in arguments {
            inputs.extend(self.joined(argument)?.words);
        }
        let ranges = Vec::from_iter(opaque.result_ranges());
        let (words, mut leaves) = (self.isel.opaque(opaque, &inputs).words, Vec::new());
        for (ty, range) in results.into_iter().zip(ranges) {
            let whole = WideValue::of_words(words[range].iter().copied());
            leaves.extend(
                shape::leaves(self.layout, ty)?
                    .into_iter()
                    .map(|it| self.isel.extract(&whole, it.first_bit, it.bits)),
            );
        }
        Ok(leaves)
    }
}
