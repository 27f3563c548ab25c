//! The text of one instruction: its mnemonic, its operands, and then each other field that is not 0.

use core::fmt;

use crate::isa::generated::terascale::{
    AluType, FIELD_NAMES, OPCODES, OpcodeRole, SourceKind, WordField, WordFormat,
};
use crate::isa::terascale::group::{Group, SLOT_NAMES, TRANS};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{
    CACHE_LINE, LDS_OFFSET_FIELDS, LOCK_LOOP_INDEX, SOURCE_FIELDS, WINDOW_FIELDS,
};
use crate::isa::terascale::ports;
use crate::isa::terascale::program::Clause;
use crate::isa::terascale::tables::{Placement, Section};
use crate::isa::text::Text;

/// What a listing knows about an instruction besides its bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// Where its program begins.
    pub base: usize,
    pub slot: Option<u8>,
    pub literals: &'a [u32],
    /// Whether the listing has no label for its clause or target.
    pub lacks_label: bool,
    /// Whether its group reads through a port twice, so that the assembler would change a bank
    /// swizzle that is left out.
    pub has_conflict: bool,
}

/// The letters of the values of a swizzle's selector.
pub(super) const SELECTS: &[u8; 8] = b"xyzw01?_";

/// No field is begun past this column, since a line is short. Only damaged code gets there.
const LAST_FIELD_COLUMN: usize = 200;

/// Returns whether the text is complete.
pub(super) fn print(
    instruction: &Instruction,
    surroundings: Surroundings,
    text: &mut Text,
) -> bool {
    text.push(instruction.row().name());
    let mut printer = InstructionPrinter {
        instruction,
        surroundings,
        text,
        shown: [false; _],
        has_operand: false,
    };
    match instruction.section() {
        Section::Control => printer.control(),
        Section::Alu => printer.alu(),
        Section::Fetch => printer.fetch(),
    }
    printer.other_fields()
}

/// The name of a place to which control flow jumps, or of a clause.
pub(super) fn label(text: &mut Text, offset: usize) {
    text.push(".L");
    text.hex(offset.try_into().unwrap_or(u32::MAX), 4);
}

impl Group {
    /// A member as a listing shows it, with its slot and its literals.
    #[cfg(feature = "emulate")]
    pub(crate) fn text_of(&self, member: &super::group::Member) -> alloc::string::String {
        let surroundings = Surroundings {
            slot: Some(member.slot),
            literals: &self.literals,
            ..Surroundings::default()
        };
        let mut text = Text::new();
        print(&member.instruction, surroundings, &mut text);
        text.as_str().into()
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::new();
        print(self, Surroundings::default(), &mut text);
        f.pad(text.as_str())
    }
}

/// Its opcode, if its name stands for a later instruction's. Only some doubles share a name.
fn other_opcode(instruction: &Instruction) -> Option<u16> {
    let (row, encoding) = (instruction.row(), instruction.encoding());
    let mut later = OPCODES[row.opcode as usize + 1..].iter();
    let is_shadowed = row.needs_doubles
        && later.any(|it| it.name() == row.name() && it.number(encoding).is_some());
    row.number(encoding).filter(|_| is_shadowed)
}

struct InstructionPrinter<'a> {
    instruction: &'a Instruction,
    surroundings: Surroundings<'a>,
    text: &'a mut Text,
    /// The fields that the text has accounted for.
    shown: [bool; FIELD_NAMES.len()],
    has_operand: bool,
}

impl InstructionPrinter<'_> {
    /// A field's value, which the caller is about to show.
    fn take(&mut self, field: WordField) -> u32 {
        self.shown[field as usize] = true;
        self.instruction.get(field)
    }

    fn operand(&mut self) {
        self.text.push(if self.has_operand { ", " } else { " " });
        self.has_operand = true;
    }

    fn figure(&mut self, name: &str, value: u32) {
        self.text.push_byte(b' ');
        self.text.push(name);
        self.text.push_byte(b'(');
        self.text.decimal(value);
        self.text.push_byte(b')');
    }

    fn channel(&mut self, channel: u32) {
        self.text
            .push_padded(&[b'.', SLOT_NAMES[channel as usize] as u8], 2);
    }

    fn placement(&self, field: WordField) -> Option<&'static Placement> {
        let mut all = self
            .instruction
            .format()
            .placements(self.instruction.encoding());
        all.find(|it| it.field == field)
    }

    fn value(&mut self, field: WordField) {
        let value = self.take(field);
        match self.placement(field).and_then(|it| it.value_name(value)) {
            Some(name) => self.text.push(name),
            None => self.text.decimal(value),
        }
    }

    fn control(&mut self) {
        let instruction = self.instruction;
        let runs_clause = Clause::named_by(instruction, 0).is_some();
        if self.surroundings.lacks_label {
            let address = self.take(WordField::Addr);
            self.figure("ADDR", address);
        } else if runs_clause || instruction.target().is_some() {
            self.operand();
            self.take(WordField::Addr);
            label(
                self.text,
                instruction.address().saturating_add(self.surroundings.base),
            );
        }
        if runs_clause {
            self.take(WordField::Count);
            self.take(WordField::Count3);
            self.figure("COUNT", instruction.clause_length() as u32);
        }
        match instruction.format() {
            WordFormat::AluClause | WordFormat::AluExtension => self.windows(),
            WordFormat::Export | WordFormat::BufferExport | WordFormat::Rat => self.export(),
            WordFormat::WaveSync => {
                self.operand();
                self.value(WordField::GwsOpcode);
            }
            _ => {}
        }
    }

    fn windows(&mut self) {
        for (window, [mode, bank, line]) in WINDOW_FIELDS.into_iter().enumerate() {
            let count = self.instruction.locked_constants(window);
            if count > 0 {
                let (bank, first) = (self.take(bank), self.take(line) * CACHE_LINE);
                let index = if self.take(mode) == LOCK_LOOP_INDEX {
                    "+AL"
                } else {
                    ""
                };
                let last = first + count - 1;
                let locked = format_args!(" KC{window}(CB{bank}:{first}-{last}{index})");
                let _ = fmt::write(self.text, locked);
            }
        }
    }

    fn export(&mut self) {
        if let Some(operation) = self.instruction.rat_operation() {
            self.take(WordField::RatInst);
            self.text.push_byte(b' ');
            self.text.push(operation.row().name());
            self.operand();
            self.text.push("RAT");
            self.value(WordField::RatId);
        }
        if self.instruction.format() == WordFormat::Export {
            self.operand();
            self.value(WordField::Type);
            self.text.push_byte(b'[');
            self.value(WordField::ArrayBase);
            self.text.push_byte(b']');
            self.register(WordField::RwGpr, Some(WordField::RwRel));
            self.swizzle(WordField::SrcSel);
            return;
        }
        self.register(WordField::RwGpr, Some(WordField::RwRel));
        self.text.push_byte(b'.');
        self.mask(WordField::CompMask);
        if self.instruction.get(WordField::Type) & 1 != 0 {
            self.register(WordField::IndexGpr, None);
        }
    }

    fn fetch(&mut self) {
        let instruction = self.instruction;
        if instruction.has(WordField::SemanticId) {
            self.operand();
            self.text.push("SEM");
            self.value(WordField::SemanticId);
        } else if instruction.has(WordField::DstGpr) {
            self.register(WordField::DstGpr, Some(WordField::DstRel));
        }
        self.swizzle(WordField::DstSel);
        self.register(WordField::SrcGpr, Some(WordField::SrcRel));
        self.swizzle(WordField::SrcSel);
        if instruction.has(WordField::SrcChan) {
            let channel = self.take(WordField::SrcChan);
            self.channel(channel);
        }
        for field in [WordField::Buffer, WordField::Resource, WordField::Sampler] {
            if instruction.has(field) {
                let value = self.take(field);
                self.figure(field.name(), value);
            }
        }
    }

    /// A whole register, to which the loop index may be added.
    fn register(&mut self, number: WordField, relative: Option<WordField>) {
        self.operand();
        self.text.push_byte(b'R');
        let number = self.take(number);
        self.text.decimal(number);
        if relative.is_some_and(|field| self.take(field) != 0) {
            self.text.push("[AL]");
        }
    }

    fn swizzle(&mut self, field: WordField) {
        if self.instruction.has(field) {
            self.take(field);
            self.text.push_byte(b'.');
            for select in self.instruction.swizzle(field) {
                self.text.push_byte(SELECTS[select as usize]);
            }
        }
    }

    fn mask(&mut self, field: WordField) {
        let mask = self.take(field);
        for (channel, letter) in (0..).zip(*b"xyzw") {
            self.text.push_byte(if mask >> channel & 1 != 0 {
                letter
            } else {
                b'_'
            });
        }
    }

    fn alu(&mut self) {
        let instruction = self.instruction;
        let is_alone = self.surroundings.slot.is_none();
        if !is_alone {
            self.take(WordField::Last);
        }
        self.result();
        for n in 0..instruction.row().sources().len() {
            self.source(n);
        }
        let bits = LDS_OFFSET_FIELDS.into_iter().rev();
        let offset = bits.fold(0, |high, field| high << 1 | self.take(field));
        if let Some(number) = other_opcode(instruction) {
            self.figure("ALU_INST", number.into());
        }
        if offset != 0 {
            self.figure("IDX_OFFSET", offset);
        }
        let (slot, swizzle) = (
            self.surroundings.slot,
            instruction.get(WordField::BankSwizzle),
        );
        let cycles = slot.and_then(|slot| ports::swizzles(slot).get(swizzle as usize));
        if let Some(cycles) = cycles.filter(|_| swizzle != 0 || self.surroundings.has_conflict) {
            self.take(WordField::BankSwizzle);
            self.text.push(if slot == Some(TRANS) {
                " SCL_"
            } else {
                " VEC_"
            });
            self.text.push_padded(&cycles.map(|cycle| b'0' + cycle), 3);
        }
    }

    fn result(&mut self) {
        let instruction = self.instruction;
        let is_address = instruction.role() == OpcodeRole::Address;
        let has_result = instruction.row().result != AluType::None;
        if let Some(destination) = instruction
            .destination()
            .filter(|_| has_result || is_address)
        {
            self.take(WordField::WriteMask);
            self.register(WordField::DstGpr, None);
            self.index(WordField::DstRel);
            self.take(WordField::DstChan);
            self.channel(destination.channel.into());
            return;
        }
        if instruction.has(WordField::MovaDst) {
            self.operand();
            self.value(WordField::MovaDst);
        } else if is_address {
            self.operand();
            self.text.push("AR");
            let channel = self.take(WordField::DstChan);
            self.channel(channel);
        } else if has_result {
            self.operand();
            self.text.push("____");
        }
        // A listing has the slot, which is all that the channel still decides.
        let implied = self.surroundings.slot.map(|slot| u32::from(slot % TRANS));
        if implied == Some(instruction.get(WordField::DstChan)) {
            self.take(WordField::DstChan);
        }
    }

    fn index(&mut self, relative: WordField) {
        if self.take(relative) != 0 {
            self.text.push_byte(b'[');
            self.value(WordField::IndexMode);
            self.text.push_byte(b']');
        }
    }

    fn source(&mut self, n: usize) {
        let (fields, source) = (&SOURCE_FIELDS[n], self.instruction.source(n));
        self.operand();
        // `-1` would be another constant.
        let is_one = source
            .row
            .is_some_and(|it| it.kind == SourceKind::Inline && it.value == 1);
        if !is_one && self.take(fields.negate) != 0 {
            self.text.push_byte(b'-');
        }
        let absolute = fields.absolute.is_some_and(|field| self.take(field) != 0);
        let bar = if absolute { "|" } else { "" };
        self.text.push(bar);
        self.take(fields.select);
        let literal = self.surroundings.literals.get(usize::from(source.channel));
        match (source.row, literal) {
            (Some(row), Some(&literal)) if row.kind == SourceKind::Literal => {
                let first = self
                    .surroundings
                    .literals
                    .iter()
                    .position(|&it| it == literal);
                if first == Some(source.channel.into()) {
                    self.take(fields.channel);
                }
                self.text.push("0x");
                self.text.hex(literal, 1);
                if self.instruction.row().sources()[n] == AluType::Float {
                    let _ = fmt::write(self.text, format_args!("({:?})", f32::from_bits(literal)));
                }
            }
            (Some(row), _) => {
                self.text.push(row.name());
                if row.kind == SourceKind::Gpr {
                    self.text.decimal(source.index());
                } else if row.count > 1 {
                    self.text.push_byte(b'[');
                    self.text.decimal(source.index());
                    self.text.push_byte(b']');
                }
                if row.count > 1 {
                    self.index(fields.relative);
                }
                if row.has_channels() {
                    self.take(fields.channel);
                    self.channel(source.channel.into());
                }
            }
            (None, _) => {
                self.text.push("RESERVED_");
                self.text.decimal(source.select.into());
            }
        }
        self.text.push(bar);
    }

    fn other_fields(&mut self) -> bool {
        let instruction = self.instruction;
        for placement in instruction.format().placements(instruction.encoding()) {
            let field = placement.field;
            if self.shown[field as usize] || instruction.read(placement.bits) == 0 {
                continue;
            } else if self.text.as_bytes().len() > LAST_FIELD_COLUMN {
                self.text.push(" ...");
                return false;
            }
            self.text.push_byte(b' ');
            self.text.push(field.name());
            if placement.bits.1 > 1 {
                self.text.push_byte(b'(');
                match field {
                    WordField::CompMask | WordField::Normalized => self.mask(field),
                    _ => self.value(field),
                }
                self.text.push_byte(b')');
            }
        }
        let reserved = instruction.reserved_bits();
        if reserved != 0 && self.text.as_bytes().len() > LAST_FIELD_COLUMN {
            self.text.push(" ...");
            return false;
        } else if reserved != 0 {
            let _ = fmt::write(self.text, format_args!(" RESERVED_BITS({reserved:#x})"));
        }
        true
    }
}
