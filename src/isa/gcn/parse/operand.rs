//! Registers, constants and modifiers, as they are written.

use crate::isa::assembler::error::{Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::scanner::{Scanner, is_float, numbered};
use crate::isa::gcn::form::{FieldRole, RegisterFile, Style};
use crate::isa::gcn::operand::Operand;
use crate::isa::gcn::parse::symbolic;
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, FILE_TRAP, FILE_VECTOR, MODIFIERS, Modifier, SPECIALS, STRINGS,
};

/// An operand, before it is known which form will hold it.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub written: Written,
    pub at: usize,
    pub negated: bool,
    pub absolute: bool,
    /// Whether `lit(…)` rules out an inline constant.
    pub is_literal: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Written {
    Operand(Operand),
    Integer(i64),
    Float(f64),
    /// An expression whose value is not yet known.
    Deferred,
}

type Registers = fn(u8, u8) -> Operand;

const FILES: [(RegisterFile, Registers); 3] = [
    (FILE_VECTOR, |first, count| Operand::Vector { first, count }),
    (FILE_SCALAR, |first, count| Operand::Scalar { first, count }),
    (FILE_TRAP, |first, count| Operand::Trap { first, count }),
];

impl Argument {
    pub fn read<'a>(
        role: Option<FieldRole>,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<Self> {
        let mut argument = Self {
            written: Written::Deferred,
            at: scanner.at,
            negated: false,
            absolute: false,
            is_literal: false,
        };
        if let Some(number) = symbolic::read(role, scanner, output)? {
            argument.written = Written::Operand(Operand::Immediate(number as u16));
            return Ok(argument);
        }
        if let Some(operand) = register(scanner, output)? {
            argument.written = Written::Operand(operand);
            return Ok(argument);
        }
        // A minus before a number is its sign.
        let mut after = *scanner;
        if after.eat("-")
            && (after.peek() == b'|'
                || after.starts_with("abs(")
                || register(&mut { after }, output)?.is_some())
        {
            (argument.negated, *scanner) = (true, after);
        }
        let has_neg = !argument.negated && scanner.eat("neg(");
        let has_bars = scanner.eat("|");
        let has_abs = !has_bars && scanner.eat("abs(");
        argument.is_literal = scanner.eat("lit(");
        argument.negated |= has_neg;
        argument.absolute = has_bars || has_abs;
        argument.written = match register(scanner, output)? {
            Some(_) if argument.is_literal => fail!(argument.at, "`lit` takes a number"),
            Some(operand) => Written::Operand(operand),
            None => {
                argument.at = scanner.at;
                number(has_bars, scanner, output)?
            }
        };
        for (is_open, end) in [
            (argument.is_literal, ")"),
            (has_abs, ")"),
            (has_bars, "|"),
            (has_neg, ")"),
        ] {
            if is_open {
                scanner.expect(end)?;
            }
        }
        Ok(argument)
    }
}

fn number<'a>(
    in_bars: bool,
    scanner: &mut Scanner<'a>,
    output: &mut Output<'a>,
) -> Result<Written> {
    let mut after = *scanner;
    let sign = if after.eat("-") { -1.0 } else { 1.0 };
    let numeral = after.numeral();
    if is_float(numeral) {
        let float: f64 = numeral.parse().map_err(|_| scanner.expected("a float"))?;
        *scanner = after;
        return Ok(Written::Float(sign * float));
    }
    let value = match in_bars {
        true => output.term(scanner)?,
        false => output.expression(scanner)?,
    };
    Ok(value
        .base
        .map_or(Written::Integer(value.number), |_| Written::Deferred))
}

/// Takes the name of registers, or `off`, if one is next.
#[inline]
fn register<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<Option<Operand>> {
    let (at, mut after) = (scanner.at, *scanner);
    let name = after.symbol();
    if name.is_empty() {
        return Ok(None);
    }
    for (file, registers) in FILES {
        let prefix = file.prefix.of(STRINGS);
        let (first, last) = if let Some(number) = numbered(name, prefix) {
            (number, number)
        } else if name == prefix && after.eat("[") {
            let first = output.constant(&mut after, u32::MAX)?;
            let last = after
                .eat(":")
                .then(|| output.constant(&mut after, u32::MAX));
            let last = last.transpose()?.unwrap_or(first);
            after.expect("]")?;
            (first, last)
        } else {
            continue;
        };
        if last >= file.count.into() {
            fail!(
                at,
                "the last of these registers is {prefix}{}",
                file.count - 1
            );
        } else if last < first || last - first >= 16 {
            fail!(at, "an operand has 1 to 16 registers, the lowest first");
        }
        *scanner = after;
        return Ok(Some(registers(first as u8, (last - first + 1) as u8)));
    }
    let is_it = |known: &str| known == name || known.strip_prefix("src_") == Some(name);
    let operand = match SPECIALS.iter().find(|it| is_it(it.name.of(STRINGS))) {
        Some(data) => Operand::Special(data.special),
        None if name == "off" => Operand::Off,
        None => return Ok(None),
    };
    *scanner = after;
    Ok(Some(operand))
}

/// Takes a modifier and its value, if one is next.
#[inline]
pub(super) fn modifier<'a>(
    scanner: &mut Scanner<'a>,
    output: &mut Output<'a>,
) -> Result<Option<(Modifier, u32)>> {
    // Most operands are registers, which this rules out quickly.
    let mut after = *scanner;
    let name = after.symbol();
    if name.len() < 2 || name.as_bytes()[1].is_ascii_digit() && name != "r128" {
        return Ok(None);
    }
    let at = scanner.at;
    let found = if matches!(name, "mul" | "div") && after.eat(":") {
        match (name, output.constant(&mut after, u32::MAX)?) {
            (_, 1) => (Modifier::Omod, 0),
            ("mul", 2) => (Modifier::Omod, 1),
            ("mul", 4) => (Modifier::Omod, 2),
            ("div", 2) => (Modifier::Omod, 3),
            _ => fail!(at, "a result can be scaled by `mul:2`, `mul:4` or `div:2`"),
        }
    } else if matches!(name, "dfmt" | "nfmt") && after.peek() == b':' {
        after = *scanner;
        (
            Modifier::DataFormat,
            symbolic::split_format(&mut after, output)?,
        )
    } else {
        let Some(data) = MODIFIERS.iter().find(|it| it.name.of(STRINGS) == name) else {
            return Ok(None);
        };
        let value = match data.style {
            Style::OnOperands | Style::Scale => return Ok(None),
            Style::Flag => 1,
            _ if !after.eat(":") => return Ok(None),
            Style::DataFormat if after.eat("[") => symbolic::named_format(&mut after)?,
            Style::Decimal if after.eat("swizzle(") => symbolic::swizzle(&mut after, output)?,
            _ => output.constant(&mut after, u32::MAX)?,
        };
        (data.modifier, value)
    };
    *scanner = after;
    Ok(Some(found))
}
