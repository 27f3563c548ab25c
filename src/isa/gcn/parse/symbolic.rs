//! The operands and modifiers that have a syntax of their own. Each gives a plain number.

use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::scanner::{Scanner, numbered};
use crate::isa::gcn::form::{FieldRole, Symbols};
use crate::isa::gcn::print::DEFAULT_DATA_FORMAT;
use crate::isa::generated::gcn_names::{
    EXPORT_COUNT, HARDWARE_FIRST_BIT, HARDWARE_ID, HARDWARE_LAST_BIT, LGKM_COUNT, VM_COUNT,
};
use crate::isa::table::BitRange;

/// Takes the operand of a field with this role, unless it is written as an ordinary one.
#[inline]
pub(super) fn read<'a>(
    role: Option<FieldRole>,
    scanner: &mut Scanner<'a>,
    output: &mut Output<'a>,
) -> Result<Option<u32>> {
    Ok(Some(match role {
        Some(FieldRole::Counters) => return counters(scanner, output),
        Some(FieldRole::HardwareRegister) if scanner.eat("hwreg(") => {
            hardware_register(scanner, output)?
        }
        Some(FieldRole::Message) if scanner.eat("sendmsg(") => message(scanner, output)?,
        Some(FieldRole::Attribute) => attribute(scanner)?,
        Some(FieldRole::Parameter) => named(Symbols::Parameter, "parameter", scanner)?,
        Some(FieldRole::ExportTarget) => named(Symbols::ExportTarget, "export target", scanner)?,
        _ => return Ok(None),
    }))
}

fn named(symbols: Symbols, noun: &str, scanner: &mut Scanner) -> Result<u32> {
    let (at, name) = (scanner.at, scanner.word());
    let found = symbols.all().find(|it| it.0 == name).map(|it| it.1);
    found.ok_or_else(|| Error::unknown(at, noun, name, symbols.all().map(|it| it.0)))
}

/// A counter that is left out is not waited for.
fn counters<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<Option<u32>> {
    let names = [
        ("vmcnt(", VM_COUNT),
        ("expcnt(", EXPORT_COUNT),
        ("lgkmcnt(", LGKM_COUNT),
    ];
    let (start, mut bits) = (
        scanner.at,
        names.iter().fold(0, |all, it| all | it.1.mask()),
    );
    while let Some((_, field)) = names.iter().find(|it| scanner.eat(it.0)) {
        let count = output.constant(scanner, field.max())?;
        bits = bits & !field.mask() | u64::from(count) << field.0;
        scanner.expect(")")?;
        let _ = scanner.eat("&") || scanner.eat(",");
    }
    Ok((scanner.at != start).then_some(bits as u32))
}

fn hardware_register<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<u32> {
    let id = match scanner.starts_with("HW_") {
        true => named(Symbols::HardwareRegister, "hardware register", scanner)?,
        false => output.constant(scanner, HARDWARE_ID.max())?,
    };
    let (mut first, mut width) = (0, HARDWARE_LAST_BIT.max() + 1);
    if scanner.eat(",") {
        first = output.constant(scanner, HARDWARE_FIRST_BIT.max())?;
        scanner.expect(",")?;
        let at = scanner.at;
        width = output.constant(scanner, width)?;
        if width == 0 {
            fail!(at, "the width must be at least 1");
        }
    }
    scanner.expect(")")?;
    Ok(id << HARDWARE_ID.0 | first << HARDWARE_FIRST_BIT.0 | (width - 1) << HARDWARE_LAST_BIT.0)
}

/// A message, an operation and a stream. The tables spell each valid combination.
fn message<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<u32> {
    const PARTS: [BitRange; 3] = [BitRange(0, 4), BitRange(4, 3), BitRange(8, 2)];
    let mut bits = 0;
    for (index, part) in PARTS.into_iter().enumerate() {
        if index > 0 && !scanner.eat(",") {
            break;
        }
        let value = if scanner.peek().is_ascii_uppercase() {
            let (at, name) = (scanner.at, scanner.word());
            let names = || {
                Symbols::Message
                    .all()
                    .filter_map(|it| Some((it.0.split(", ").nth(index)?, it.1)))
            };
            let unknown = || Error::unknown(at, "part of a message", name, names().map(|it| it.0));
            part.get(
                names()
                    .find(|it| it.0 == name)
                    .ok_or_else(unknown)?
                    .1
                    .into(),
            )
        } else {
            output.constant(scanner, part.max())?
        };
        bits |= value << part.0;
    }
    scanner.expect(")").map(|()| bits)
}

fn attribute(scanner: &mut Scanner) -> Result<u32> {
    let start = *scanner;
    let parts = scanner
        .symbol()
        .split_once('.')
        .and_then(|(name, channel)| {
            let channel = ["x", "y", "z", "w"].iter().position(|it| *it == channel)?;
            Some(numbered(name, "attr").filter(|&it| it < 64)? * 4 + channel as u32)
        });
    parts.ok_or_else(|| start.expected("an attribute, from `attr0.x` to `attr63.w`"))
}

const DATA_LAYOUT: BitRange = BitRange(0, 4);
const NUMBER_KIND: BitRange = BitRange(4, 3);

fn with(format: u32, part: BitRange, value: u32) -> u32 {
    format & !(part.mask() as u32) | value << part.0
}

/// What follows `format:[`.
pub(super) fn named_format(scanner: &mut Scanner) -> Result<u32> {
    let mut format = DEFAULT_DATA_FORMAT;
    loop {
        format = match scanner.starts_with("BUF_NUM") {
            true => with(
                format,
                NUMBER_KIND,
                named(Symbols::NumberKind, "format", scanner)?,
            ),
            false => with(
                format,
                DATA_LAYOUT,
                named(Symbols::DataLayout, "format", scanner)?,
            ),
        };
        if !scanner.eat(",") {
            return scanner.expect("]").map(|()| format);
        }
    }
}

/// The older `dfmt:4, nfmt:7`.
pub(super) fn split_format<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<u32> {
    let (mut format, mut after) = (DEFAULT_DATA_FORMAT, *scanner);
    let parts = [("dfmt", DATA_LAYOUT), ("nfmt", NUMBER_KIND)];
    while let Some(&(_, part)) = parts.iter().find(|it| after.eat_word(it.0)) {
        after.expect(":")?;
        format = with(format, part, output.constant(&mut after, part.max())?);
        *scanner = after;
        after.eat(",");
    }
    Ok(format)
}

/// What follows `swizzle(` in the offset of `ds_swizzle_b32`: a permutation of each four lanes, or
/// three masks of five bits to `and`, `or` and `xor` with a lane's number.
pub(super) fn swizzle<'a>(scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<u32> {
    const MODES: [&str; 5] = ["QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE"];
    let masks = |and: u32, or: u32, xor: u32| and | or << 5 | xor << 10;
    let (at, mode) = (scanner.at, scanner.word());
    let mut next = |most| {
        scanner
            .expect(",")
            .and_then(|()| output.constant(scanner, most))
    };
    let mut size = |least, most| match next(most)? {
        size if size.is_power_of_two() && size >= least => Ok(size),
        _ => fail!(
            at,
            "the group's size must be a power of two from {least} to {most}"
        ),
    };
    let offset = match mode {
        "QUAD_PERM" => (0..4).try_fold(1 << 15, |all, lane| Ok(all | next(3)? << (2 * lane)))?,
        "BROADCAST" => {
            let size = size(2, 32)?;
            masks(32 - size, next(size - 1)?, 0)
        }
        "SWAP" => masks(31, 0, size(1, 16)?),
        "REVERSE" => masks(31, 0, size(2, 32)? - 1),
        "BITMASK_PERM" => {
            scanner.expect(",")?;
            let letters = scanner.string()?;
            if letters.len() != 5 || !letters.iter().all(|it| b"01pi".contains(it)) {
                fail!(at, "the mask has five of the letters 0, 1, p and i");
            }
            let mask = |set: &[u8]| {
                letters
                    .iter()
                    .fold(0, |all, it| all << 1 | u32::from(set.contains(it)))
            };
            masks(mask(b"pi"), mask(b"1"), mask(b"i"))
        }
        _ => return Err(Error::unknown(at, "swizzle", mode, MODES)),
    };
    scanner.expect(")").map(|()| offset)
}
