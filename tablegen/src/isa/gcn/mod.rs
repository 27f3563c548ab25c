//! The tables of GCN. `model` reads the instructions, which this file writes out; `names` writes
//! the registers, modifiers and other named things, `hazards` the hazards, and `state` what only the
//! simulator needs.

mod hazards;
mod model;
mod names;
mod state;

use std::fmt::Write;

use crate::Result;
use crate::isa::model::Strings;
use crate::records::Records;
use model::{Form, FormLayout, Format, Operand, Setting};

/// The name and text of each of its modules in src/isa/generated/.
pub fn modules(records: &Records) -> Result<Vec<(&'static str, String)>> {
    let formats = records.of("GcnFormat")?.into_iter();
    let formats = formats.map(|record| Format::read(records, record));
    let formats = formats.collect::<Result<Vec<_>>>()?;
    let all = model::forms(records, &formats)?;
    Ok(vec![
        ("gcn_forms", forms(&formats, &all)?),
        ("gcn_hazards", hazards::module(records)?),
        ("gcn_names", names::module(records)?),
        ("gcn_state", state::module(records, &all)?),
    ])
}

/// `v_add_f32` as `VAddF32`.
fn camel_case(name: &str) -> String {
    let word = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(word).collect()
}

fn table(name: &str, element: &str, rows: &[String]) -> String {
    let count = rows.len();
    let rows: String = rows.iter().map(|row| format!("    {row},\n")).collect();
    format!("\npub(crate) static {name}: [{element}; {count}] = [\n{rows}];\n")
}

/// The place in `pool` at which `run` stands, after adding it if need be.
fn intern<T: PartialEq + Clone>(pool: &mut Vec<T>, run: &[T]) -> usize {
    let found = (0..=pool.len()).find(|&start| pool[start..].starts_with(run));
    found.unwrap_or_else(|| {
        pool.extend_from_slice(run);
        pool.len() - run.len()
    })
}

fn forms(formats: &[Format], forms: &[Form]) -> Result<String> {
    let mut strings = Strings::default();
    let mut text = String::from(
        "use crate::isa::generated::gcn_names::{Modifier, Special};
use crate::isa::gcn::form::{Flow, Form, FormatData, Implicit, NumberType, OperandField, FieldRole, Setting, FormLayout, Unit};
use crate::isa::table::{BitRange, Encodings, Span};

/// An instruction, whatever its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
",
    );
    let first_forms = forms.iter().filter(|form| form.is_first);
    let ops: Vec<_> = first_forms.map(|form| camel_case(form.mnemonic)).collect();
    for line in ops.chunks(4) {
        writeln!(text, "    {},", line.join(", "))?;
    }
    text += "}\n";

    let rows = formats.iter().map(|it| format_row(it, &mut strings));
    text += &table("FORMATS", "FormatData", &rows.collect::<Result<Vec<_>>>()?);

    let (mut layouts, mut rows) = (Vec::new(), Vec::new());
    for form in forms {
        let layout = intern(&mut layouts, &[&form.layout]);
        rows.push(form_row(form, layout, &mut strings)?);
    }
    text += &table("FORMS", "Form", &rows);
    text += &layout_tables(&layouts, formats)?;
    // The printer copies 32 bytes from the start of any name.
    strings.add(&" ".repeat(32))?;
    Ok(text + "\n" + &strings.constant("STRINGS"))
}

fn format_row(format: &Format, strings: &mut Strings) -> Result<String> {
    Ok(format!(
        "FormatData {{ name: {}, unit: Unit::{}, words: {}, prefix: {:#b}, prefix_width: {}, \
         opcode: {}, one_scalar: {} }}",
        strings.add(format.name)?,
        format.unit,
        format.words,
        format.prefix,
        format.prefix_width,
        format.opcode,
        format.one_scalar,
    ))
}

fn form_row(form: &Form, layout: usize, strings: &mut Strings) -> Result<String> {
    let is_branch = form.layout.operands.iter().any(|it| it.role == "Branch");
    let special = |def| format!("Some(Special::{})", names::variant(def));
    let implied = form.implied.map_or("None".into(), special);
    Ok(format!(
        "Form {{ op: Op::{}, name: {}, suffix: {}, is_first: {}, opcode: {}, layout: \
         {layout}, encodings: {}, in_llvm: {}, flow: Flow::{}, is_branch: {is_branch}, \
         implied: {implied}, implicit: Implicit::{} }}",
        camel_case(form.mnemonic),
        strings.add(&format!("{}{}", form.mnemonic, form.suffix))?,
        form.suffix.len(),
        form.is_first,
        form.opcode,
        form.encodings,
        form.in_llvm,
        form.flow,
        form.implicit,
    ))
}

fn layout_tables(layouts: &[&FormLayout], formats: &[Format]) -> Result<String> {
    let (mut operands, mut settings, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for layout in layouts {
        let format = formats.iter().position(|it| *it == layout.format);
        let bits_of = |modifier| layout.setting_bits(|it| it.modifier == modifier);
        rows.push(format!(
            "FormLayout {{ format: {}, operands: ({}, {}), settings: ({}, {}), setting_bits: {:#x}, \
             neg_bits: {:#x}, abs_bits: {:#x}, spelled_bits: {:#x}, forced_bits: {:#x} }}",
            format.ok_or("a form has an unnamed format")?,
            intern(&mut operands, &layout.operands),
            layout.operands.len(),
            intern(&mut settings, &layout.settings),
            layout.settings.len(),
            layout.setting_bits(|_| true),
            bits_of("GcnNeg"),
            bits_of("GcnAbs"),
            layout.spelled_bits(),
            layout.setting_bits(|it| it.forced),
        ));
    }
    let operands: Vec<_> = operands.iter().map(operand_row).collect();
    let settings: Vec<_> = settings.iter().map(setting_row).collect();
    Ok(table("LAYOUTS", "FormLayout", &rows)
        + &table("OPERANDS", "OperandField", &operands)
        + &table("SETTINGS", "Setting", &settings))
}

fn operand_row(operand: &Operand) -> String {
    format!(
        "OperandField {{ role: FieldRole::{}, place: {}, base: {}, shift: {}, words: {}, number: \
         NumberType::{}, written: {}, kinds: {:#04x}, spelled_kinds: {:#04x}, position: {:?} }}",
        operand.role,
        operand.place,
        operand.base,
        operand.shift,
        operand.words,
        operand.number,
        operand.written,
        operand.kinds,
        operand.kinds & !operand.unspelled,
        operand.position,
    )
}

fn setting_row(setting: &Setting) -> String {
    let modifier = names::variant(setting.modifier);
    let place = setting.place;
    format!("Setting {{ modifier: Modifier::{modifier}, place: {place} }}")
}
