//! The operands of vector instructions. One instruction can read one scalar value, over the *constant
//! bus*, and only a form of one word can have a literal.

use smallvec::{SmallVec, smallvec};

use super::Selection;
use super::scalar::is_literal;
use crate::back::gcn::chip::{OperandType, inline_pair};
use crate::back::gcn::machine::{MachineOp, Words};
use crate::back::gcn::registers::Bank;
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::{Op, SIGN};
use crate::isa::gcn::form::NumberType;
use crate::isa::generated::gcn_forms::Op as Opcode;

/// A source, in the new registers.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    pub words: SmallVec<[Operand; 2]>,
    pub negate: bool,
    pub absolute: bool,
}

impl Source {
    pub fn of(words: &[Operand]) -> Source {
        Source {
            words: words.into(),
            negate: false,
            absolute: false,
        }
    }

    pub fn is_plain(&self) -> bool {
        !self.negate && !self.absolute
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.words[..], [word] if is_literal(word))
    }
}

impl From<Operand> for Source {
    fn from(word: Operand) -> Source {
        Source {
            words: smallvec![word],
            negate: false,
            absolute: false,
        }
    }
}

impl Selection<'_> {
    /// Generic words as a floating-point source, with changes of their sign as its modifiers.
    pub(super) fn with_modifiers(&mut self, words: &[Operand], has_absolute: bool) -> Source {
        let (mut source, last) = (Source::of(words), words.len() - 1);
        if let Some((Op::Xor, [inner, Constant(SIGN), _])) = self.def(source.words[last]) {
            (source.words[last], source.negate) = (inner, true);
        }
        if let Some((Op::And, [inner, Constant(0x7fff_ffff), _])) =
            self.def(source.words[last]).filter(|_| has_absolute)
        {
            (source.words[last], source.absolute) = (inner, true);
        }
        source.words.iter_mut().for_each(|it| *it = self.word(*it));
        source
    }

    /// The generic operands of `op`, word by word, as its sources.
    pub(super) fn sources(&mut self, op: Opcode, mut inputs: &[Operand]) -> SmallVec<[Source; 3]> {
        // A second result lies where the bits for absolute values otherwise are.
        let has_absolute = op.result_types().count() == 1;
        let source = |ty: OperandType| {
            let words = inputs
                .split_off(..ty.generic_words())
                .expect("the verifier counts them");
            match ty.number {
                _ if ty.is_mask => Source::of(&self.mask(words[0])),
                NumberType::Float => self.with_modifiers(words, has_absolute),
                NumberType::Integer | NumberType::Half => Source::of(&self.words(words)),
            }
        };
        op.source_types().map(source).collect()
    }

    pub(super) fn is_in_vectors(&self, source: &Source) -> bool {
        source
            .words
            .iter()
            .all(|&it| self.function.bank_of(it) == Some(Bank::Vector))
    }

    /// Moves to registers what `op` cannot read where it is.
    pub(super) fn legalize(&mut self, op: Opcode, sources: &mut [Source]) {
        let types: SmallVec<[_; 4]> = op.source_types().collect();
        let is_inline = |source: &Source, ty: &OperandType| match source.words[..] {
            _ if ty.is_mask || ty.number == NumberType::Half => false,
            [Constant(low), Constant(high)] => {
                inline_pair([low, high], ty.number == NumberType::Float).is_some()
            }
            [Constant(_)] => !source.is_literal(),
            _ => false,
        };
        let is_scalar = |it: &Source| {
            it.words
                .iter()
                .all(|&it| self.function.bank_of(it) != Some(Bank::Vector))
        };
        // The latest value stays on the bus, since moving another is more likely to leave a loop.
        let on_bus =
            (sources.iter().zip(&types)).filter(|(it, ty)| is_scalar(it) && !is_inline(it, ty));
        let kept = on_bus.map(|it| it.0).max_by_key(|it| it.words[0].vreg());
        // The first two sources of a scaling must be seen to be the same.
        let is_bus_taken = types.iter().any(|it| it.is_mask)
            || op.result_types().count() > 1 && !op.has_short_form();
        let kept = kept.filter(|_| !is_bus_taken).map(|it| it.words.clone());
        let mut pending = SmallVec::<[usize; 3]>::new();
        for (index, (source, ty)) in sources.iter_mut().zip(&types).enumerate() {
            if Some(&source.words) == kept.as_ref() {
                pending.push(index);
            } else if !is_inline(source, ty) {
                let bank = if ty.is_mask {
                    Bank::Scalar
                } else {
                    Bank::Vector
                };
                source.words = self.in_bank(bank, &source.words)[..].into();
            }
        }
        let takes_literal = match (&pending[..], &*sources) {
            _ if !op.has_short_form() || !sources.iter().all(Source::is_plain) => false,
            ([_], [_]) => true,
            ([0], [_, other]) => self.is_in_vectors(other),
            ([1], [other, _]) => self.is_in_vectors(other) && op.commuted().is_some(),
            _ => false,
        };
        for index in pending {
            if !(takes_literal && sources[index].is_literal()) {
                sources[index].words = self.in_bank(Bank::Scalar, &sources[index].words)[..].into();
            }
        }
    }

    pub(super) fn vector(&mut self, op: Opcode, sources: &mut [Source]) -> Words {
        self.legalize(op, sources);
        self.emit_vector(MachineOp::Vector(op), op, sources)
    }

    /// `op` gives the types of the results.
    pub(super) fn emit_vector(&mut self, kind: MachineOp, op: Opcode, sources: &[Source]) -> Words {
        let inputs: SmallVec<[&[Operand]; 4]> = sources.iter().map(|it| &it.words[..]).collect();
        let tuple = |it: OperandType| {
            (
                if it.is_mask {
                    Bank::Scalar
                } else {
                    Bank::Vector
                },
                it.words,
            )
        };
        let results = self.emit(
            kind,
            &inputs,
            &op.result_types().map(tuple).collect::<SmallVec<[_; 2]>>(),
        );
        let inst = self.function.blocks[self.block]
            .insts
            .last_mut()
            .expect("it was just built");
        for (tuple, source) in inst.input_tuples().zip(sources) {
            let first = &mut inst.inputs[tuple.start];
            (first.negate, first.absolute) = (source.negate, source.absolute);
        }
        results
    }
}
