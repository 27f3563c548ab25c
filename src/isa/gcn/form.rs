//! The rows of the generated tables, and the search for the form of a word. td/isa/gcn/formats.td
//! explains each field.

use crate::description::device::Encoding;
use crate::isa::catalog::InstructionInfo;
use crate::isa::generated::gcn_forms::{FORMATS, FORMS, LAYOUTS, OPERANDS, Op, SETTINGS, STRINGS};
use crate::isa::generated::gcn_names::{self, MODIFIERS, Modifier, SYMBOLS, Special};
use crate::isa::table::{BitRange, Encodings, Span};

/// The encodings of GCN, in the order of the tables that are computed for each.
pub(crate) const GENERATIONS: [Encoding; 2] = [Encoding::SouthernIslands, Encoding::SeaIslands];

/// The place of an encoding in `GENERATIONS`.
#[inline]
pub(crate) fn generation(encoding: Encoding) -> Option<usize> {
    GENERATIONS.iter().position(|it| *it == encoding)
}

pub(crate) struct FormatData {
    pub name: Span,
    pub unit: Unit,
    pub words: u8,
    pub prefix: u16,
    pub prefix_width: u8,
    pub opcode: BitRange,
    pub one_scalar: bool,
}

/// The part of the chip that runs a format's instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    ScalarAlu,
    ScalarMemory,
    VectorAlu,
    Interpolation,
    DataShare,
    Buffer,
    Image,
    Flat,
    Export,
}

/// One way to encode an instruction.
pub(crate) struct Form {
    /// What it does, for code that must tell instructions apart.
    pub op: Op,
    /// The mnemonic, and then a suffix of `suffix` bytes.
    pub name: Span,
    pub suffix: u8,
    /// Whether it is the instruction's shortest form.
    pub is_first: bool,
    pub opcode: u16,
    pub layout: u16,
    pub encodings: Encodings,
    pub in_llvm: Encodings,
    pub flow: Flow,
    /// Whether its last operand is the target of a jump.
    pub is_branch: bool,
    /// A scalar register that it reads implicitly.
    pub implied: Option<Special>,
    pub implicit: Implicit,
}

/// A use of registers that an instruction's operands do not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Implicit {
    Nothing,
    WritesExec,
    /// With `glc`, an atomic's result replaces its data, or the first half of that.
    ReturnsInData,
    ReturnsInHalfOfData,
    // `m0` is added to the number of a register.
    IndexesSource,
    IndexesResult,
    IndexesBoth,
}

/// Where control goes after an instruction, besides the target of a branch operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    /// Only to its target.
    Jump,
    /// To an address in registers.
    Indirect,
    /// Elsewhere, and then perhaps to the next instruction.
    Call,
    End,
}

impl Flow {
    pub fn falls_through(self) -> bool {
        matches!(self, Self::Next | Self::Call)
    }
}

/// The layout of a form.
pub(crate) struct FormLayout {
    pub format: u8,
    /// The start and length of a run of `OPERANDS`.
    pub operands: (u16, u8),
    /// Likewise, of `SETTINGS`.
    pub settings: (u16, u8),
    pub setting_bits: u64,
    pub neg_bits: u64,
    pub abs_bits: u64,
    /// The bits that LLVM's assembler can set, and those that it always sets.
    pub spelled_bits: u64,
    pub forced_bits: u64,
}

pub(crate) struct OperandField {
    pub role: FieldRole,
    pub place: BitRange,
    pub base: u16,
    pub shift: u8,
    pub words: u8,
    pub number: NumberType,
    pub written: bool,
    /// The kinds of code that the chip takes here, and those that LLVM's assembler takes too.
    pub kinds: u8,
    pub spelled_kinds: u8,
    pub position: Option<u8>,
}

/// How an operand's field is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldRole {
    /// Registers or a constant, of a fixed size.
    Value,
    /// A lane select.
    Lane,
    /// No, one or two registers, by `idxen`, `offen` and `addr64`.
    BufferAddress,
    /// Absent with `lds`, and one longer with `tfe`.
    BufferResult,
    /// Present only with `glc`.
    FlatResult,
    /// A register for each channel of `dmask`, and one for `tfe`.
    ImageData,
    /// The same, of which LLVM takes only some sizes.
    ImageAtomic,
    /// Four registers, and one for `tfe`.
    Gathered,
    /// Eight registers or, with `r128`, four, of which LLVM still names eight.
    ImageDescriptor,
    /// Present only if its bit of the export's mask is set.
    Exported,
    /// A number, a register or a literal.
    ScalarOffset,
    /// The word after the instruction.
    Constant,
    /// A signed count of words from the next instruction.
    Branch,
    // The rest are numbers, and differ in how they are printed.
    Decimal,
    UnlessZero,
    Hex,
    Counters,
    Message,
    HardwareRegister,
    Attribute,
    Parameter,
    ExportTarget,
}

/// How an operand's bits are understood.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberType {
    Integer,
    Half,
    Float,
}

pub(crate) struct Setting {
    pub modifier: Modifier,
    pub place: BitRange,
}

pub(crate) struct ModifierData {
    pub modifier: Modifier,
    pub name: Span,
    pub style: Style,
}

/// How a modifier is printed.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    OnOperands,
    Flag,
    Decimal,
    Hex,
    Scale,
    DataFormat,
}

pub(crate) struct RegisterFile {
    pub prefix: Span,
    pub first: u16,
    pub count: u16,
}

pub(crate) struct SpecialData {
    pub special: Special,
    pub name: Span,
    pub code: u16,
    /// 0 if it serves for any size.
    pub words: u8,
    pub kind: u8,
    pub encodings: Encodings,
    pub reserves: u8,
}

/// See `GcnHazard` in td/isa/gcn/hazards.td.
#[derive(Clone, Copy)]
pub(crate) struct Hazard {
    pub wait_states: u8,
    pub required: Encodings,
    pub guarded: Encodings,
}

/// A set of named values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbols {
    DataLayout,
    ExportTarget,
    HardwareRegister,
    Message,
    NumberKind,
    Parameter,
}

impl Symbols {
    pub fn name(self, value: u32) -> Option<&'static str> {
        self.all().find(|it| it.1 == value).map(|it| it.0)
    }

    pub fn all(self) -> impl Iterator<Item = (&'static str, u32)> {
        let symbols = SYMBOLS.iter().filter(move |it| it.0 == self);
        symbols.map(|it| (it.2.of(gcn_names::STRINGS), it.1.into()))
    }
}

impl Modifier {
    /// Its name in a listing.
    pub fn name(self) -> &'static str {
        MODIFIERS[self as usize].name.of(gcn_names::STRINGS)
    }
}

impl Form {
    pub fn mnemonic(&self) -> &'static str {
        Span(self.name.0, self.name.1 - self.suffix).of(STRINGS)
    }

    #[inline]
    pub const fn layout(&self) -> &'static FormLayout {
        &LAYOUTS[self.layout as usize]
    }

    pub fn is_image(&self) -> bool {
        let mut fields = self.layout().operands().iter();
        fields.any(|it| it.role == FieldRole::ImageDescriptor)
    }

    /// Its format's prefix and its opcode, in their places.
    pub const fn fixed_bits(&self) -> u32 {
        let format = &FORMATS[self.layout().format as usize];
        (format.prefix as u32) << (32 - format.prefix_width)
            | (self.opcode as u32) << format.opcode.0
    }

    pub fn info(&self) -> InstructionInfo {
        InstructionInfo {
            name: self.mnemonic(),
            format: self.layout().format().name.of(STRINGS),
            opcode: self.opcode,
        }
    }
}

impl FormLayout {
    #[inline]
    pub fn format(&self) -> &'static FormatData {
        &FORMATS[usize::from(self.format)]
    }

    #[inline]
    pub fn operands(&self) -> &'static [OperandField] {
        &OPERANDS[self.operands.0.into()..][..self.operands.1.into()]
    }

    #[inline]
    pub fn settings(&self) -> &'static [Setting] {
        &SETTINGS[self.settings.0.into()..][..self.settings.1.into()]
    }
}

/// Every instruction of an encoding, in its shortest form.
pub(crate) fn instructions(encoding: Encoding) -> impl Iterator<Item = InstructionInfo> {
    let wanted = move |form: &&Form| form.is_first && form.encodings.contains(encoding);
    FORMS.iter().filter(wanted).map(Form::info)
}

/// The forms that a mnemonic names, with or without a suffix, in either case. The shortest is first.
#[inline]
pub(crate) fn named(encoding: Encoding, name: &str) -> impl Iterator<Item = &'static Form> {
    let stem = match name.as_bytes() {
        [stem @ .., b'_', b'e' | b'E', b'3', b'2'] | [stem @ .., b'_', b'e' | b'E', b'6', b'4'] => {
            stem
        }
        whole => whole,
    };
    let entries = BY_MNEMONIC[hash(stem)..].iter();
    let forms = entries.map_while(|&index| FORMS.get(usize::from(index)));
    forms.filter(move |form| {
        // LLVM lets the only form of an instruction have the suffix of its size.
        let suffix = [b"32", b"64"][usize::from(form.layout().format().words) - 1];
        form.mnemonic().as_bytes().eq_ignore_ascii_case(stem)
            && (stem.len() == name.len() || name.as_bytes().ends_with(suffix))
            && form.encodings.contains(encoding)
    })
}

const BUCKETS: usize = 4096;

const fn hash(mut name: &[u8]) -> usize {
    let mut hash = 0u32;
    while let [byte, rest @ ..] = name {
        (hash, name) = (
            (hash ^ (*byte | 0x20) as u32).wrapping_mul(0x9e37_79b1),
            rest,
        );
    }
    (hash >> (32 - BUCKETS.ilog2())) as usize
}

/// A hash table of places in `FORMS`, with linear probing. A mnemonic's forms keep their order.
static BY_MNEMONIC: [u16; BUCKETS + 32] = {
    let mut table = [u16::MAX; _];
    let mut index = 0;
    while index < FORMS.len() {
        let Form { name, suffix, .. } = FORMS[index];
        let from_name = STRINGS.as_bytes().split_at(name.0 as usize).1;
        let mut bucket = hash(from_name.split_at((name.1 - suffix) as usize).0);
        while table[bucket] != u16::MAX {
            bucket += 1;
        }
        table[bucket] = index as u16;
        index += 1;
    }
    table
};

/// The longest prefix of a format.
const PREFIX_WIDTH: u8 = 9;

/// Where each format's opcodes start in a row of `FORM_INDEX`, whose first entry is for no format.
const fn first_slot(format: usize) -> usize {
    match format {
        0 => 1,
        _ => first_slot(format - 1) + (1 << FORMATS[format - 1].opcode.1),
    }
}

/// For each value of a word's highest bits, its format's first slot and opcode field.
static BY_PREFIX: [(u16, BitRange); 1 << PREFIX_WIDTH] = {
    let mut table = [(0, BitRange(0, 0)); _];
    let mut longest = [0; 1 << PREFIX_WIDTH];
    let mut index = 0;
    while index < FORMATS.len() {
        let format = &FORMATS[index];
        let spare = PREFIX_WIDTH - format.prefix_width;
        let mut bits = (format.prefix as usize) << spare;
        while bits >> spare == format.prefix as usize {
            if format.prefix_width > longest[bits] {
                longest[bits] = format.prefix_width;
                table[bits] = (first_slot(index) as u16, format.opcode);
            }
            bits += 1;
        }
        index += 1;
    }
    table
};

/// For each generation and slot, a place in `FORMS` or one past its end.
static FORM_INDEX: [[u16; first_slot(FORMATS.len())]; GENERATIONS.len()] = {
    let mut table = [[u16::MAX; _]; _];
    let mut step = 0;
    while step < FORMS.len() * GENERATIONS.len() {
        let (index, generation) = (step / GENERATIONS.len(), step % GENERATIONS.len());
        let form = &FORMS[index];
        if form.encodings.contains(GENERATIONS[generation]) {
            let slot = first_slot(form.layout().format as usize) + form.opcode as usize;
            table[generation][slot] = index as u16;
        }
        step += 1;
    }
    table
};

/// The form of the instruction that starts with `word`.
#[inline]
pub(crate) fn find(generation: usize, word: u32) -> Option<&'static Form> {
    FORMS.get(find_index(generation, word))
}

/// The index of that form in `FORMS`, which is past the end if there is none.
#[inline]
pub(super) fn find_index(generation: usize, word: u32) -> usize {
    let (first, opcode) = BY_PREFIX[(word >> (32 - PREFIX_WIDTH)) as usize];
    let slot = usize::from(first) + opcode.get(word.into()) as usize;
    FORM_INDEX[generation][slot].into()
}

/// Whether a word may be a branch. This is faster than `find`, and has few false positives.
#[inline]
pub(crate) fn may_be_branch(word: u32) -> bool {
    static BY_PREFIX: [bool; 1 << PREFIX_WIDTH] = {
        let mut table = [false; _];
        let mut index = 0;
        while index < FORMS.len() {
            let form = &FORMS[index];
            // No branch has an operand among its highest bits.
            if form.is_branch {
                table[(form.fixed_bits() >> (32 - PREFIX_WIDTH)) as usize] = true;
            }
            index += 1;
        }
        table
    };
    BY_PREFIX[(word >> (32 - PREFIX_WIDTH)) as usize]
}
