//! The disassembler's fast path. It decodes, checks and prints, with hardly a branch, the
//! instructions that have no modifier and whose operands are all registers or constants of one or
//! two words. Those are four in five of a compiler's, and get the same text as from `print`.

use crate::isa::gcn::codes::{CodeIndex, Coded};
use crate::isa::gcn::form::{self, FieldRole, Form, GENERATIONS, NumberType};
use crate::isa::gcn::print;
use crate::isa::gcn::spelling::FROM_SCALAR_UNIT;
use crate::isa::generated::gcn_forms::{FORMATS, FORMS, LAYOUTS, OPERANDS, STRINGS};
use crate::isa::generated::gcn_names::{KIND_LITERAL, KIND_VECTOR, LITERAL_CODE};
use crate::isa::text::Text;

const MAX_OPERANDS: usize = 5;

/// The indices of operands of one or two words lie below this.
const INDICES: usize = Coded { code: 0, words: 3 }.index().0 as usize;

const SEPARATOR: &str = ", ";

/// All that the fast path needs to know of a `Form`.
#[derive(Clone, Copy)]
struct Plan {
    /// Bits that must be 0.
    other_bits: u64,
    /// A bit for each generation on which it has a fast path.
    generations: u8,
    /// The same for a branch whose only operand is its target.
    branch_generations: u8,
    /// Those of its format, without a literal.
    words: u8,
    /// Whether a literal follows whatever its operands are.
    has_constant: bool,
    count: u8,
    most_scalars: u8,
    /// With the space after it.
    name: Piece<32>,
    operands: [Step; MAX_OPERANDS],
}

#[derive(Clone, Copy)]
struct Step {
    first_bit: u8,
    mask: u16,
    /// What the field's 0 stands for, as an index into `SPELLINGS`.
    base: u16,
    kinds: u8,
    /// The kinds that count towards `most_scalars`.
    scalar_kinds: u8,
}

/// Text that is copied whole, since a copy of a fixed size is faster.
#[derive(Clone, Copy)]
struct Piece<const N: usize> {
    bytes: [u8; N],
    length: u8,
}

/// An operand with the separator after it, then its length, and its kind or 0 if it has no fast path.
/// One move copies it all.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Spelling([u8; 16]);

impl Spelling {
    const LENGTH: usize = 14;
    const KIND: usize = 15;

    const fn of(name: Piece<16>, kind: u8) -> Self {
        let mut bytes = name.bytes;
        let fits = name.length as usize <= Self::LENGTH;
        (bytes[Self::LENGTH], bytes[Self::KIND]) = (name.length, if fits { kind } else { 0 });
        Self(bytes)
    }
}

static PLANS: [Plan; FORMS.len()] = {
    let mut plans = [Plan::NONE; _];
    let mut index = 0;
    while index < plans.len() {
        plans[index] = Plan::of(&FORMS[index]);
        index += 1;
    }
    plans
};

/// By generation and `CodeIndex`. The last is for an operand that only fills a plan.
static SPELLINGS: [[Spelling; INDICES + 1]; GENERATIONS.len()] = {
    let mut table = [[Spelling::of(Piece::EMPTY, KIND_VECTOR); _]; _];
    let mut step = 0;
    while step < GENERATIONS.len() * INDICES {
        let (generation, code) = (step / INDICES, CodeIndex((step % INDICES) as u16));
        let name = code.name().bytes.split_at(code.name().length() as usize).0;
        table[generation][code.0 as usize] = match Piece::of(name, SEPARATOR) {
            Some(name) => Spelling::of(name, code.kind(generation)),
            None => Spelling::of(Piece::EMPTY, 0),
        };
        step += 1;
    }
    table
};

impl<const N: usize> Piece<N> {
    const EMPTY: Self = Self {
        bytes: [0; N],
        length: 0,
    };

    const fn of(text: &[u8], after: &str) -> Option<Self> {
        let (mut bytes, length) = ([0; N], text.len() + after.len());
        let Some((used, _)) = bytes.split_at_mut_checked(length) else {
            return None;
        };
        let (first, second) = used.split_at_mut(text.len());
        first.copy_from_slice(text);
        second.copy_from_slice(after.as_bytes());
        Some(Self {
            bytes,
            length: length as u8,
        })
    }
}

impl Plan {
    const NONE: Self = Self {
        other_bits: 0,
        generations: 0,
        branch_generations: 0,
        words: 0,
        has_constant: false,
        count: 0,
        most_scalars: 0,
        name: Piece::EMPTY,
        operands: [Step {
            first_bit: 0,
            mask: 0,
            base: INDICES as u16,
            kinds: !0,
            scalar_kinds: 0,
        }; _],
    };

    const fn of(form: &Form) -> Self {
        let layout = &LAYOUTS[form.layout as usize];
        let format = &FORMATS[layout.format as usize];
        let own_bits = u64::MAX >> (64 - 32 * format.words);
        let most_scalars = if format.one_scalar { 1 } else { u8::MAX };
        let mut plan = Self {
            other_bits: own_bits & !layout.spelled_bits | layout.setting_bits,
            words: format.words,
            count: layout.operands.1,
            most_scalars: most_scalars - form.implied.is_some() as u8,
            ..Self::NONE
        };
        let mut index = 0;
        while index < plan.count as usize {
            plan.has_constant |= OPERANDS[layout.operands.0 as usize + index].base == LITERAL_CODE;
            index += 1;
        }
        let name = STRINGS.as_bytes().split_at(form.name.0 as usize).1;
        match Piece::of(name.split_at(form.name.1 as usize).0, " ") {
            Some(name) if plan.count != 0 && layout.forced_bits == 0 => plan.name = name,
            _ => return plan,
        }
        let (mut generations, mut index) = (0, 0);
        while index < GENERATIONS.len() {
            generations |= (form.in_llvm.contains(GENERATIONS[index]) as u8) << index;
            index += 1;
        }
        if form.is_branch && plan.count == 1 {
            plan.branch_generations = generations;
            return plan;
        }
        index = 0;
        while index < plan.count as usize {
            let field = &OPERANDS[layout.operands.0 as usize + index];
            let (code, words) = (field.base, field.words);
            let is_coded = matches!(field.role, FieldRole::Value | FieldRole::Constant);
            if !is_coded
                || field.shift != 0
                || words > 2
                || matches!(field.number, NumberType::Half) && !field.written
            {
                return plan;
            }
            plan.operands[index] = Step {
                first_bit: field.place.0,
                mask: field.place.max() as u16,
                base: Coded { code, words }.index().0,
                kinds: field.spelled_kinds,
                scalar_kinds: if field.written { 0 } else { FROM_SCALAR_UNIT },
            };
            index += 1;
        }
        plan.generations = generations;
        plan
    }
}

/// The forms that the words of some code would have, found for a run of words at once. In the
/// listing's loop, each mispredicted branch would be followed by this chain of loads.
pub(super) struct Forms<'a> {
    generation: usize,
    words: &'a [[u8; 4]],
    /// The number of the run in `indices`.
    run: usize,
    indices: [u16; 64],
}

impl<'a> Forms<'a> {
    pub(super) fn new(generation: usize, code: &'a [u8]) -> Self {
        Self {
            generation,
            words: code.as_chunks().0,
            run: usize::MAX,
            indices: [0; _],
        }
    }

    /// The index in `FORMS` for the word at `offset`.
    #[inline(always)]
    pub(super) fn at(&mut self, offset: usize) -> usize {
        let (run, place) = (
            offset / 4 / self.indices.len(),
            offset / 4 % self.indices.len(),
        );
        if run != self.run {
            self.find(run);
        }
        self.indices[place].into()
    }

    #[inline(never)]
    fn find(&mut self, run: usize) {
        self.run = run;
        let words = &self.words[run * self.indices.len()..];
        for (index, word) in self.indices.iter_mut().zip(words) {
            *index = form::find_index(self.generation, u32::from_le_bytes(*word)) as u16;
        }
    }
}

/// False if no instruction of 64 bits starts with this word.
#[inline]
pub(super) fn may_be_long(generation: usize, word: [u8; 4]) -> bool {
    // A field that can name the literal starts at one of the two low bytes.
    let plan = PLANS.get(form::find_index(generation, u32::from_le_bytes(word)));
    word[..2].contains(&(LITERAL_CODE as u8))
        || plan.is_some_and(|it| it.words > 1 || it.has_constant)
}

/// The target of the instruction at `offset`, if it is a plain branch.
#[inline]
pub(super) fn branch(generation: usize, form: usize, bits: u64, offset: usize) -> Option<i64> {
    let plan = PLANS.get(form)?;
    let is_plain = bits & plan.other_bits == 0 && plan.branch_generations >> generation & 1 != 0;
    let words = is_plain.then(|| FORMS[form].layout().operands()[0].place.get(bits) as i16)?;
    Some(offset as i64 + 4 + 4 * i64::from(words))
}

/// Prints all of such a branch but its target.
#[inline]
pub(super) fn print_branch(form: usize, text: &mut Text) {
    text.push_padded(&PLANS[form].name.bytes, PLANS[form].name.length);
}

/// Prints the instruction that starts in the low bits, and returns its size. If it has no fast path,
/// `text` holds garbage, and the error is its size without a literal, or 0 if it has no form.
#[inline(always)]
pub(super) fn print(
    generation: usize,
    form: usize,
    bits: u64,
    text: &mut Text,
) -> Result<usize, usize> {
    let (plan, spellings) = (PLANS.get(form).ok_or(0_usize)?, &SPELLINGS[generation]);
    let declined = 4 * usize::from(plan.words);
    if bits & plan.other_bits != 0 || plan.generations >> generation & 1 == 0 {
        return Err(declined);
    }
    text.push_padded(&plan.name.bytes, plan.name.length);
    let (mut size, mut scalars) = (declined, 0);
    // A macro, since the compiler would neither unroll a loop nor inline a closure.
    macro_rules! print_operand {
        ($index:expr) => {
            let step = &plan.operands[$index];
            let code = step.base + ((bits >> step.first_bit) as u16 & step.mask);
            let Spelling(spelling) = spellings.get(usize::from(code)).ok_or(declined)?;
            let kind = spelling[Spelling::KIND] & step.kinds;
            scalars += u8::from(kind & step.scalar_kinds != 0);
            match kind {
                0 => return Err(declined),
                KIND_LITERAL => {
                    core::hint::cold_path();
                    size = 8;
                    print::literal(
                        &FORMS[form].layout().operands()[$index],
                        (bits >> 32) as u32,
                        text,
                    );
                    text.push(SEPARATOR);
                }
                _ => text.push_padded(spelling, spelling[Spelling::LENGTH]),
            }
        };
    }
    // Absent ones are printed too, as empty text, since a test would be mispredicted.
    print_operand!(0);
    print_operand!(1);
    print_operand!(2);
    print_operand!(3);
    if usize::from(plan.count) == MAX_OPERANDS {
        core::hint::cold_path();
        print_operand!(4);
    }
    text.pop(SEPARATOR.len() as u8);
    (scalars <= plan.most_scalars)
        .then_some(size)
        .ok_or(declined)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::gcn::instruction::Instruction;

    #[test]
    fn every_long_instruction_is_suspected() {
        let (mut random, mut long) = (fastrand::Rng::with_seed(1), 0);
        for (generation, encoding) in GENERATIONS.into_iter().enumerate() {
            for form in (0..64).flat_map(|_| &FORMS) {
                let others = random.u32(..) & form.layout().spelled_bits as u32 & random.u32(..);
                let literal = random
                    .choice([0, 0xff, 0xff00, 0xff << 9, 0xff << 16])
                    .unwrap();
                let word = form.fixed_bits() | others | literal;
                let decoded = Instruction::decode(encoding, &u64::from(word).to_le_bytes());
                if decoded.is_ok_and(|it| it.size() > 4) {
                    assert!(may_be_long(generation, word.to_le_bytes()), "{word:#x}");
                    long += 1;
                }
            }
        }
        assert!(long > 10_000, "{long}");
    }
}
