//! Prints an instruction in LLVM's syntax.

use core::fmt;

use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{FieldRole, Form, NumberType, OperandField, Setting, Style, Symbols};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::Content;
use crate::isa::generated::gcn_forms::STRINGS;
use crate::isa::generated::gcn_names::{
    EXPORT_COUNT, HARDWARE_FIRST_BIT, HARDWARE_ID, HARDWARE_LAST_BIT, INLINE_FLOATS, KIND_INLINE,
    LEAST_INLINE, LGKM_COUNT, LITERAL_CODE, MODIFIERS, MOST_INLINE, Modifier, VM_COUNT,
};
use crate::isa::text::Text;

/// The data format that LLVM's assembler takes when none is written.
pub(super) const DEFAULT_DATA_FORMAT: u32 = 1;

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::new();
        self.print(None, &mut text);
        f.pad(text.as_str())
    }
}

/// A place to which a branch jumps.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub scope: u32,
    pub offset: usize,
}

impl Label {
    pub fn print(self, text: &mut Text) {
        text.push(".L");
        if self.scope != 0 {
            text.decimal(self.scope);
            text.push_byte(b'_');
        }
        text.hex(self.offset as u32, 1);
    }
}

impl Form {
    #[inline]
    pub(super) fn print_name(&self, text: &mut Text) {
        if let Some(padded) = STRINGS.as_bytes()[self.name.0.into()..].first_chunk::<32>() {
            text.push_padded(padded, self.name.1);
        }
    }
}

impl Instruction {
    /// A branch names `target`, if that is given.
    #[inline]
    pub(super) fn print(&self, target: Option<Label>, text: &mut Text) {
        self.form.print_name(text);
        let layout = self.form.layout();
        let set = self.bits & layout.setting_bits;
        let on_operands = set & (layout.neg_bits | layout.abs_bits);
        let mut separator = (b"  ", 1);
        for field in layout.operands() {
            let content = field.read(self.bits);
            if field.role != FieldRole::Value && is_left_out(field.role, content) {
                continue;
            }
            text.push_padded(separator.0, separator.1);
            separator = (b", ", 2);
            match content {
                Content::Coded(coded) if coded.code == LITERAL_CODE => {
                    literal(field, self.literal(), text);
                }
                Content::Coded(coded) if field.role == FieldRole::ImageDescriptor => {
                    self.whole(field, coded).unwrap_or(coded).print(text);
                }
                Content::Coded(coded) if on_operands == 0 => coded.print(text),
                Content::Coded(coded) => self.print_modified(field, coded, text),
                Content::Off => text.push("off"),
                Content::Number(value) => {
                    match target.filter(|_| field.role == FieldRole::Branch) {
                        Some(label) => label.print(text),
                        None => number(field.role, value.into(), text),
                    }
                    if field.role == FieldRole::ExportTarget {
                        separator = (b"  ", 1);
                    }
                }
            }
        }
        // A data format of 0 is not the default, and so is printed.
        if set != on_operands || layout.settings().first().is_some_and(is_data_format) {
            for (modifier, value) in self.modifiers() {
                if value != 0 || modifier == Modifier::DataFormat {
                    print_modifier(modifier, value, text);
                }
            }
        }
    }

    fn print_modified(&self, field: &OperandField, coded: Coded, text: &mut Text) {
        let applies = |modifier| {
            let mask = self.modifier(modifier);
            field.position.is_some_and(|bit| mask >> bit & 1 != 0)
        };
        let is_constant = coded.kind(self.generation.into()) == KIND_INLINE;
        // A minus before a constant would make another constant.
        let (before, after) = match (applies(Modifier::Neg), applies(Modifier::Abs)) {
            (false, false) => ("", ""),
            (false, true) => ("|", "|"),
            (true, true) => ("-|", "|"),
            (true, false) if is_constant => ("neg(", ")"),
            (true, false) => ("-", ""),
        };
        text.push(before);
        coded.print(text);
        text.push(after);
    }
}

fn is_data_format(setting: &Setting) -> bool {
    setting.modifier == Modifier::DataFormat
}

fn is_left_out(role: FieldRole, content: Content) -> bool {
    matches!(
        (role, content),
        (
            FieldRole::BufferResult | FieldRole::FlatResult,
            Content::Off
        ) | (FieldRole::UnlessZero, Content::Number(0))
    )
}

fn hex(number: u32, text: &mut Text) {
    text.push("0x");
    text.hex(number, 1);
}

/// `lit()` keeps the assembler from choosing an inline constant.
pub(super) fn literal(field: &OperandField, word: u32, text: &mut Text) {
    let is_small = |integer: i32| (LEAST_INLINE..=MOST_INLINE).contains(&integer);
    let is_float = |bits: fn(f32) -> u32| INLINE_FLOATS.iter().any(|it| bits(it.0) == word);
    let has_short_form = match (field.number, field.words) {
        _ if field.role != FieldRole::Value => false,
        (NumberType::Half, _) => is_small((word as i16).into()) || is_float(half_bits),
        (_, 1) => is_small(word as i32) || is_float(f32::to_bits),
        (NumberType::Integer, _) => word <= MOST_INLINE as u32,
        _ => word <= MOST_INLINE as u32 || is_float(|it| (f64::from(it).to_bits() >> 32) as u32),
    };
    if has_short_form {
        text.push("lit(");
        hex(word, text);
        text.push(")");
    } else {
        hex(word, text);
    }
}

/// The 16-bit form of a power of two.
pub(super) fn half_bits(float: f32) -> u32 {
    let (sign, exponent) = (float.to_bits() >> 31, float.to_bits() >> 23 & 0xff);
    sign << 15 | (exponent + 15 - 127) << 10
}

fn number(role: FieldRole, value: u32, text: &mut Text) {
    let symbol = |symbols: Symbols, unnamed, text: &mut Text| match symbols.name(value) {
        Some(name) => text.push(name),
        None => {
            text.push(unnamed);
            text.decimal(value);
        }
    };
    match role {
        FieldRole::Hex | FieldRole::ScalarOffset => hex(value, text),
        FieldRole::Branch => {
            let words = value as i16;
            text.push(if words < 0 { "-" } else { "" });
            text.decimal(words.unsigned_abs().into());
        }
        FieldRole::Counters => counters(value, text),
        FieldRole::HardwareRegister => hardware_register(value, text),
        FieldRole::Message => match Symbols::Message.name(value) {
            Some(name) => ["sendmsg(", name, ")"].iter().for_each(|it| text.push(it)),
            None => hex(value, text),
        },
        FieldRole::Attribute => {
            text.push("attr");
            text.decimal(value / 4);
            text.push([".x", ".y", ".z", ".w"][value as usize % 4]);
        }
        FieldRole::Parameter => symbol(Symbols::Parameter, "invalid_param_", text),
        FieldRole::ExportTarget => symbol(Symbols::ExportTarget, "invalid_target_", text),
        _ => text.decimal(value),
    }
}

/// A counter at its largest value is not waited for, and is left out.
fn counters(value: u32, text: &mut Text) {
    let bits = u64::from(value);
    let named = VM_COUNT.mask() | EXPORT_COUNT.mask() | LGKM_COUNT.mask();
    if bits & !named != 0 {
        return hex(value, text);
    }
    let mut separator = 0;
    for (name, length, field) in [
        (b"vmcnt(  ", 6, VM_COUNT),
        (b"expcnt( ", 7, EXPORT_COUNT),
        (b"lgkmcnt(", 8, LGKM_COUNT),
    ] {
        if field.get(bits) != field.max() || bits == named {
            text.push_padded(b" ", separator);
            text.push_padded(name, length);
            text.decimal(field.get(bits));
            text.push(")");
            separator = 1;
        }
    }
}

fn hardware_register(value: u32, text: &mut Text) {
    let [id, first, last] =
        [HARDWARE_ID, HARDWARE_FIRST_BIT, HARDWARE_LAST_BIT].map(|it| it.get(value.into()));
    text.push("hwreg(");
    match Symbols::HardwareRegister.name(id) {
        Some(name) => text.push(name),
        None => text.decimal(id),
    }
    if (first, last) != (0, HARDWARE_LAST_BIT.max()) {
        for number in [first, last + 1] {
            text.push(", ");
            text.decimal(number);
        }
    }
    text.push(")");
}

#[inline]
fn print_modifier(modifier: Modifier, value: u32, text: &mut Text) {
    let style = MODIFIERS[modifier as usize].style;
    let mut name = |after: &str| {
        text.push_byte(b' ');
        text.push(modifier.name());
        text.push(after);
    };
    match (style, value) {
        (Style::DataFormat, DEFAULT_DATA_FORMAT) => {}
        (Style::DataFormat, _) => {
            name(":[");
            text.push(Symbols::DataLayout.name(value % 16).unwrap_or_default());
            text.push(",");
            text.push(Symbols::NumberKind.name(value / 16).unwrap_or_default());
            text.push("]");
        }
        (Style::OnOperands, _) => {}
        (Style::Flag, _) => name(""),
        (Style::Decimal, _) => {
            name(":");
            text.decimal(value);
        }
        (Style::Hex, _) => {
            name(":");
            hex(value, text);
        }
        (Style::Scale, 1) => text.push(" mul:2"),
        (Style::Scale, 2) => text.push(" mul:4"),
        (Style::Scale, _) => text.push(" div:2"),
    }
}
