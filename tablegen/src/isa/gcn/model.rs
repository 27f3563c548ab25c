//! The classes of td/isa/gcn/formats.td as types, checked as they are read.

use crate::Result;
use crate::isa::model::{BitRange, Encodings, boolean, integer, optional_integer, references};
use crate::records::{Record, Records};

/// See `GcnFormat`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub words: u8,
    pub prefix: u16,
    pub prefix_width: u8,
    pub opcode: BitRange,
    pub one_scalar: bool,
    pub shared: BitRange,
}

/// See `GcnOperand`. The kinds are sets of bits.
#[derive(Clone, PartialEq, Eq)]
pub struct Operand<'a> {
    pub role: &'a str,
    pub place: BitRange,
    pub base: u16,
    pub shift: u8,
    pub words: u8,
    pub number: &'a str,
    pub written: bool,
    pub kinds: u8,
    pub unspelled: u8,
    pub position: Option<u8>,
}

/// See `GcnSetting`.
#[derive(Clone, PartialEq, Eq)]
pub struct Setting<'a> {
    pub modifier: &'a str,
    pub place: BitRange,
    pub spelled: u64,
    pub forced: bool,
}

/// The layout of a form, which many share.
#[derive(Clone, PartialEq, Eq)]
pub struct FormLayout<'a> {
    pub format: Format<'a>,
    pub operands: Vec<Operand<'a>>,
    pub settings: Vec<Setting<'a>>,
}

/// A `GcnForm`, with what its `GcnInstruction` says.
pub struct Form<'a> {
    pub mnemonic: &'a str,
    pub suffix: &'a str,
    pub is_first: bool,
    pub opcode: u16,
    pub layout: FormLayout<'a>,
    pub encodings: Encodings,
    pub in_llvm: Encodings,
    pub flow: &'a str,
    pub implied: Option<&'a str>,
    pub implicit: &'a str,
    pub semantics: Vec<&'a str>,
}

fn bit_range(records: &Records, record: Record, field: &str) -> Result<BitRange> {
    BitRange::read(records.resolve(record.get(field)?)?)
}

fn mask(range: BitRange) -> u64 {
    ((1 << range.width) - 1) << range.first
}

impl<'a> Format<'a> {
    pub fn read(records: &Records, record: Record<'a>) -> Result<Self> {
        Ok(Self {
            name: record.text("name")?,
            unit: record.text("unit")?,
            words: integer(record, "words")?,
            prefix: integer(record, "prefix")?,
            prefix_width: integer(record, "prefix_width")?,
            opcode: bit_range(records, record, "opcode")?,
            one_scalar: boolean(record, "one_scalar")?,
            shared: bit_range(records, record, "shared")?,
        })
    }
}

impl<'a> Operand<'a> {
    fn read(records: &Records, record: Record<'a>) -> Result<Self> {
        let kinds = |field| {
            let add = |set, kind| Result::Ok(set | integer::<u8>(kind, "mask")?);
            let members = references(records, record, field)?;
            members.into_iter().try_fold(0, add)
        };
        Ok(Self {
            role: record.text("role")?,
            place: bit_range(records, record, "place")?,
            base: integer(record, "base")?,
            shift: integer(record, "shift")?,
            words: integer(record, "words")?,
            number: record.text("number")?,
            written: boolean(record, "written")?,
            kinds: kinds("kinds")?,
            unspelled: kinds("unspelled")?,
            position: optional_integer(record, "position")?,
        })
    }
}

impl<'a> FormLayout<'a> {
    fn read(records: &'a Records, form: Record) -> Result<Self> {
        let operand = |record| Operand::read(records, record);
        let setting = |record: Record| {
            Ok(Setting {
                modifier: records.resolve(record.get("modifier")?)?.def,
                place: bit_range(records, record, "place")?,
                spelled: integer(record, "spelled")?,
                forced: boolean(record, "forced")?,
            })
        };
        let operands = references(records, form, "operands")?.into_iter();
        let settings = references(records, form, "settings")?.into_iter();
        Ok(Self {
            format: Format::read(records, records.resolve(form.get("format")?)?)?,
            operands: operands.map(operand).collect::<Result<_>>()?,
            settings: settings.map(setting).collect::<Result<_>>()?,
        })
    }

    /// The fields of the format and of the operands.
    fn main_fields(&self) -> impl Iterator<Item = BitRange> {
        let prefix = BitRange {
            first: 32 - self.format.prefix_width,
            width: self.format.prefix_width,
        };
        let operands = self.operands.iter().map(|operand| operand.place);
        operands.chain([prefix, self.format.opcode, self.format.shared])
    }

    fn has_overlap(&self) -> bool {
        let settings = self.settings.iter().map(|setting| setting.place);
        let add = |taken: u64, bits: u64| (taken & bits == 0).then_some(taken | bits);
        let mut masks = self.main_fields().chain(settings).map(mask);
        masks.try_fold(0, add).is_none()
    }

    /// The bits that LLVM's assembler can set.
    pub fn spelled_bits(&self) -> u64 {
        let settings = self.settings.iter().map(|it| it.spelled << it.place.first);
        self.main_fields().map(mask).chain(settings).sum()
    }

    /// The bits of the settings that `choose` picks.
    pub fn setting_bits(&self, choose: impl Fn(&Setting) -> bool) -> u64 {
        let chosen = self.settings.iter().filter(|setting| choose(setting));
        chosen.map(|setting| mask(setting.place)).sum()
    }
}

/// Every form, by format, opcode and encodings.
pub fn forms<'a>(records: &'a Records, formats: &[Format]) -> Result<Vec<Form<'a>>> {
    let mut forms = Vec::new();
    for record in records.of("GcnInstruction")? {
        let implied = record.get("implied")?["def"].as_str();
        let encodings = Encodings::read(records, record, "encodings")?;
        let in_llvm = Encodings::read(records, record, "in_llvm")?;
        let semantics = record.list("semantics")?.iter().flat_map(|it| it.as_str());
        let own = references(records, record, "forms")?;
        for (index, form) in own.into_iter().enumerate() {
            let (opcode, layout) = (integer(form, "opcode")?, FormLayout::read(records, form)?);
            if layout.has_overlap() || opcode >> layout.format.opcode.width != 0 {
                return Err(format!("the fields of {} overlap", record.def).into());
            }
            let known = boolean(form, "in_llvm")?;
            forms.push(Form {
                mnemonic: record.def,
                suffix: form.text("suffix")?,
                is_first: index == 0,
                opcode,
                layout,
                encodings,
                in_llvm: Encodings(if known { in_llvm.0 & encodings.0 } else { 0 }),
                flow: record.text("flow")?,
                implied,
                implicit: record.text("implicit")?,
                semantics: semantics.clone().collect(),
            });
        }
    }
    let place = |form: &Form| {
        let format = formats.iter().position(|it| *it == form.layout.format);
        (format, form.opcode)
    };
    forms.sort_by_key(|form| (place(form), form.encodings.0));
    for [a, b] in forms.array_windows() {
        if place(a) == place(b) && a.encodings.0 & b.encodings.0 != 0 {
            return Err(format!("{} and {} have one opcode", a.mnemonic, b.mnemonic).into());
        }
    }
    Ok(forms)
}
