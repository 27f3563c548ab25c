//! Numbers in text, as a person types them or a spreadsheet saves them.

use std::collections::HashSet;

use super::data::{DataError, DataType, NumberKind, excerpt};
use super::number::{Syntax, parse_float};

/// What a text holds.
#[derive(Default)]
pub(super) struct Sheet {
    /// The bits of each number, row by row.
    pub lanes: Vec<u64>,
    /// Set if its commas may as well be part of its numbers.
    pub doubt: Option<String>,
}

pub(super) fn read(ty: DataType, text: &str, syntax: Syntax) -> Result<Sheet, DataError> {
    // NumPy's comments, and Excel's name of the delimiter.
    let is_preface = |line: &&str| line.starts_with("# ") || line.starts_with("sep=");
    let preface = text.split_inclusive('\n').take_while(is_preface);
    let (preface, body) = text.split_at(preface.map(str::len).sum());
    let delimiter = [';', ',', '\t']
        .into_iter()
        .find(|&mark| body.contains(mark))
        .unwrap_or(',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::Fields)
        .from_reader(body.as_bytes());

    let (mut sheet, mut has_header) = (Sheet::default(), false);
    // A comma at a line's end, or a second tab, may be only layout. It is a gap if it fills a row.
    let (mut gaps, mut full_widths) = (Vec::new(), HashSet::new());
    let (mut with_comma, mut may_be_thousands) = (None, true);
    for row in reader.records() {
        let row = row.map_err(|error| DataError(error.to_string()))?;
        let start = preface.len() + row.position().map_or(0, |it| it.byte() as usize);
        let wrong = |why: &dyn std::fmt::Display| on_line(text, start, why);
        if row.iter().all(str::is_empty) {
            continue;
        }
        if sheet.lanes.is_empty() && !has_header && is_header(&row) && body.lines().nth(1).is_some()
        {
            if row[0].is_empty() {
                return Err(wrong(
                    &"the first column has no name, so it may be an index; save the file without one",
                ));
            }
            has_header = true;
            full_widths.insert(row.iter().filter(|name| !name.is_empty()).count());
            continue;
        }
        match row.iter().position(str::is_empty) {
            None => _ = full_widths.insert(row.len()),
            Some(at) if delimiter == '\t' || at + 1 == row.len() => gaps.push((start, row.len())),
            Some(_) => return Err(wrong(&EMPTY)),
        }
        for number in row.iter().flat_map(str::split_ascii_whitespace) {
            let lane = lane(ty, number, syntax).map_err(|error| wrong(&error))?;
            sheet.lanes.push(lane);
            if let Some((_, decimals)) = number.split_once(',') {
                may_be_thousands &= decimals.len() == 3;
                with_comma.get_or_insert_with(|| excerpt(number));
            }
        }
    }
    if let Some(&(start, _)) = gaps.iter().find(|(_, width)| full_widths.contains(width)) {
        return Err(on_line(text, start, &EMPTY));
    }
    if let Some(number) = with_comma.filter(|_| may_be_thousands) {
        sheet.doubt = Some(format!(
            "`{number}` is read with a decimal comma; if that is a thousands separator, save the numbers without"
        ));
    } else if delimiter == ',' && !has_header && !body.contains('"') {
        sheet.doubt = doubt(ty, body);
    }
    Ok(sheet)
}

const EMPTY: &str = "a cell is empty; fill it in";

/// `start` is where the reader began the row, which is before any blank lines.
fn on_line(text: &str, start: usize, why: &dyn std::fmt::Display) -> DataError {
    let (before, rest) = text.split_at(start);
    let skipped = rest.lines().take_while(|it| it.is_empty());
    match (
        before.lines().count() + skipped.count() + 1,
        text.contains('\n'),
    ) {
        (_, false) => DataError(why.to_string()),
        (line, true) => DataError(format!("line {line}: {why}")),
    }
}

/// A row of names: it has no number, and nothing that starts like a mistyped one.
fn is_header(row: &csv::StringRecord) -> bool {
    let is_name = |cell: &str| {
        !cell.starts_with(|c: char| c.is_ascii_digit() || "+-.#".contains(c))
            && cell
                .split_whitespace()
                .next()
                .and_then(parse_float)
                .is_none()
    };
    row.iter().all(is_name)
}

/// A comma that is left in a cell, between quotes or semicolons, can only be a decimal one.
fn lane(ty: DataType, number: &str, syntax: Syntax) -> Result<u64, DataError> {
    let marks = number.matches([',', '.']).count();
    if marks > 1 && number.contains(',') || number.contains(['\u{a0}', '\u{202f}']) {
        return Err(DataError(format!(
            "`{}` has a thousands separator; save the numbers without",
            excerpt(number)
        )));
    }
    if ty.class == NumberKind::Float {
        return ty.parse_lane(&number.replace(',', "."), syntax);
    }
    // NumPy's `savetxt` spells even integers as floats.
    let whole = parse_float(number).filter(|it| it.fract() == 0.0 && it.abs() < 2f64.powi(53));
    match whole.filter(|_| number.contains("e+")) {
        Some(whole) => ty.parse_lane(&whole.to_string(), syntax),
        None => ty.parse_lane(number, syntax),
    }
}

fn doubt(ty: DataType, text: &str) -> Option<String> {
    let words = || text.split_ascii_whitespace();
    let is_grouped = |word: &&str| {
        let whole = word.split('.').next().unwrap_or_default();
        let mut groups = whole.split(',').skip(1);
        groups.clone().all(|it| it.len() == 3) && groups.any(|it| it.starts_with('0'))
    };
    let is_decimal =
        |word: &str| !word.contains('.') && word.matches(',').count() <= 1 && !word.ends_with(',');
    let has_fractions = ty.class == NumberKind::Float && ty.lanes() == 1;
    let (word, kind) = match words().find(is_grouped) {
        Some(word) => (word, "thousands separator, save the numbers without"),
        None if has_fractions && words().all(is_decimal) => (
            words().find(|word| word.contains(','))?,
            "decimal comma, save the numbers with points",
        ),
        None => return None,
    };
    Some(format!(
        "`{}` is read as separate numbers; if that is a {kind}",
        excerpt(word)
    ))
}
