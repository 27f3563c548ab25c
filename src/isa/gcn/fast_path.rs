//! The disassembler's fast path. It decodes, checks and prints, with hardly a branch, the
//! instructions that have no modifier and whose operands are all registers or constants of one or
//! two words. Those are four in five of a compiler's, and get the same text as from `print`.

use crate::isa::gcn::codes::{CodeIndex, Coded};
use crate::isa::gcn::form::{self, FieldRole, Form, FormLayout, GENERATIONS, NumberType};
use crate::isa::gcn::print;
use crate::isa::gcn::spelling::FROM_SCALAR_UNIT;
use crate::isa::generated::gcn_forms::{FORMATS, LAYOUTS, OPERANDS};
use crate::isa::generated::gcn_names::KIND_LITERAL;
use crate::isa::text::Text;

/// This many operands are always printed, as empty text if absent, since a loop would be
/// mispredicted.
const USUAL_OPERANDS: usize = 3;
const MAX_OPERANDS: usize = 5;

/// What the fast path precomputes from a `FormLayout`.
#[derive(Clone, Copy)]
struct Plan {
    operands: [Step; MAX_OPERANDS],
    count: u8,
    words: u8,
    most_scalars: u8,
    /// Bits that must be 0. All are, for a layout that has no fast path.
    other_bits: u64,
}

#[derive(Clone, Copy)]
struct Step {
    first_bit: u8,
    mask: u16,
    /// What the field's 0 stands for.
    base: CodeIndex,
    kinds: u8,
    /// The kinds that count towards `most_scalars`.
    scalar_kinds: u8,
    /// All ones, or 0 for an operand that only fills the plan.
    shown: u8,
}

static PLANS: [Plan; LAYOUTS.len()] = {
    let mut plans = [Plan::NONE; _];
    let mut index = 0;
    while index < plans.len() {
        plans[index] = Plan::of(&LAYOUTS[index]);
        index += 1;
    }
    plans
};

impl Plan {
    const NONE: Self = Self {
        // An operand that is always valid.
        operands: [Step {
            first_bit: 0,
            mask: 0,
            base: Coded { code: 0, words: 1 }.index(),
            kinds: !0,
            scalar_kinds: 0,
            shown: 0,
        }; _],
        count: 0,
        words: 0,
        most_scalars: 0,
        other_bits: !0,
    };

    const fn of(layout: &FormLayout) -> Self {
        let format = &FORMATS[layout.format as usize];
        let own_bits = u64::MAX >> (64 - 32 * format.words);
        let mut plan = Self {
            count: layout.operands.1,
            words: format.words,
            most_scalars: if format.one_scalar { 1 } else { u8::MAX },
            other_bits: own_bits & !layout.spelled_bits | layout.setting_bits,
            ..Self::NONE
        };
        if plan.count == 0 || layout.forced_bits != 0 {
            return Self::NONE;
        }
        let mut index = 0;
        while index < plan.count as usize {
            let field = &OPERANDS[layout.operands.0 as usize + index];
            let (code, words) = (field.base, field.words);
            let is_coded = matches!(field.role, FieldRole::Value | FieldRole::Constant);
            if !is_coded
                || field.shift != 0
                || words > 2
                || matches!(field.number, NumberType::Half) && !field.written
            {
                return Self::NONE;
            }
            plan.operands[index] = Step {
                first_bit: field.place.0,
                mask: field.place.max() as u16,
                base: Coded { code, words }.index(),
                kinds: field.spelled_kinds,
                scalar_kinds: if field.written { 0 } else { FROM_SCALAR_UNIT },
                shown: !0,
            };
            index += 1;
        }
        plan
    }
}

/// Prints the instruction at the start of `code` and returns its size. On `None`, `text` holds
/// garbage.
#[inline]
pub(super) fn print(generation: usize, code: &[u8], text: &mut Text) -> Option<usize> {
    let bits = u64::from_le_bytes(*code.first_chunk()?);
    let form = form::find(generation, bits as u32)?;
    let plan = &PLANS[usize::from(form.layout)];
    if bits & plan.other_bits != 0 || !form.in_llvm.contains(GENERATIONS[generation]) {
        return None;
    }
    form.print_name(text);
    let mut tally = Tally {
        is_valid: plan.count > 0,
        scalars: form.implied.is_some().into(),
        words: plan.words,
    };
    for index in 0..USUAL_OPERANDS {
        print_operand(generation, form, index, bits, &mut tally, text);
    }
    for index in USUAL_OPERANDS..plan.count.into() {
        print_operand(generation, form, index, bits, &mut tally, text);
    }
    (tally.is_valid && tally.scalars <= plan.most_scalars).then_some(4 * usize::from(tally.words))
}

/// The totals over the operands so far.
struct Tally {
    is_valid: bool,
    scalars: u8,
    words: u8,
}

#[inline(always)]
fn print_operand(
    generation: usize,
    form: &Form,
    index: usize,
    bits: u64,
    tally: &mut Tally,
    text: &mut Text,
) {
    let step = &PLANS[usize::from(form.layout)].operands[index];
    let code = step.base.plus((bits >> step.first_bit) as u16 & step.mask);
    let kind = code.kind(generation) & step.kinds;
    tally.is_valid &= kind != 0;
    tally.scalars += u8::from(kind & step.scalar_kinds != 0);
    match index {
        0 => text.push_byte(b' '),
        _ => text.push_padded(b", ", 2 & step.shown),
    }
    if kind == KIND_LITERAL {
        tally.words = 2;
        let field = &form.layout().operands()[index];
        print::literal(field, (bits >> 32) as u32, text);
    } else {
        let name = code.name();
        text.push_padded(&name.bytes, name.length() & step.shown);
    }
}
