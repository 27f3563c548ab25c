//! Encodes an instruction from its `Op`, as the code generator does.
#![cfg_attr(not(feature = "_llvm"), allow(dead_code))]

use crate::description::device::Encoding;
use crate::isa::gcn::encode::{EncodeError, encode};
use crate::isa::gcn::form::{self, Form};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::Operand;
use crate::isa::generated::gcn_forms::{FORMS, Op};
use crate::isa::generated::gcn_names::Modifier;

/// For each `Op`, the places in `FORMS` of its short form and of any other.
static BY_OP: [[u16; 2]; FORMS.len()] = {
    let mut table = [[u16::MAX; _]; _];
    let mut index = 0;
    while index < FORMS.len() {
        table[FORMS[index].op as usize][!FORMS[index].is_first as usize] = index as u16;
        index += 1;
    }
    table
};

impl Op {
    /// Its shortest form.
    pub(crate) fn form(self) -> &'static Form {
        &FORMS[usize::from(BY_OP[self as usize][0])]
    }

    pub(crate) fn mnemonic(self) -> &'static str {
        self.form().mnemonic()
    }

    pub(crate) fn exists_on(self, encoding: Encoding) -> bool {
        self.form().encodings.contains(encoding)
    }
}

impl Instruction {
    /// As [`Instruction::new`], without the search for a mnemonic.
    pub(crate) fn of_op(
        encoding: Encoding,
        op: Op,
        operands: &[Operand],
        modifiers: &[(Modifier, u32)],
    ) -> Result<Self, EncodeError> {
        let generation = form::generation(encoding).filter(|_| op.exists_on(encoding));
        let generation = generation.ok_or(EncodeError::UnknownMnemonic)?;
        encode(generation, op.form(), operands, modifiers).or_else(|refusal| {
            let long = FORMS.get(usize::from(BY_OP[op as usize][1]));
            encode(generation, long.ok_or(refusal)?, operands, modifiers)
        })
    }

    /// The same branch, with another distance.
    pub(crate) fn with_branch(mut self, words: i16) -> Self {
        let field = self.fields().last().filter(|_| self.form.is_branch);
        let bits = field.and_then(|it| it.place.set(self.bits, (words as u16).into()));
        self.bits = bits.expect("it is a branch");
        self
    }

    /// The same instruction, with another value of its literal.
    pub(crate) fn with_literal(mut self, word: u32) -> Self {
        assert!(self.words().len() > self.form.layout().format().words.into());
        self.bits = self.bits & u64::from(u32::MAX) | u64::from(word) << 32;
        self
    }
}
