//! Tables of numbers in text, as a person types them or a spreadsheet saves them.
//!
//! One delimiter separates the cells. The last row of names above the numbers is the header, and
//! anything above that is a title. Every row is as wide as the first. Ambiguous input is refused.
//!
//! - `row`: finds the header.
//! - `rules`: checks the rows below it.
//! - `cell`: parses each number.

mod cell;
mod row;
mod rules;

use csv::StringRecord;

use crate::runtime::data::{DataError, DataType};
use cell::is_value;
use row::{Row, find_header};
use rules::Sheet;

/// The most rows of title, comments and header.
const MAX_HEAD_ROWS: usize = 10_000;

/// How the numbers of a text must be arranged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// In a table, whose shape is the only evidence that none is lost or split.
    Table,
    /// In any way, because they were typed on one line or their count is known.
    List,
}

impl Shape {
    pub(super) fn of_typed(text: &[u8]) -> Shape {
        match text.trim_ascii().contains(&b'\n') {
            true => Shape::Table,
            false => Shape::List,
        }
    }
}

/// NumPy's comments, and the line by which Excel names the delimiter.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ") || line.starts_with("sep=")
}

/// `None` if only white space separates the numbers.
fn delimiter(text: &str) -> Option<char> {
    let lines = || text.lines().filter(|it| !is_comment(it) && is_value(it));
    let has = |mark: &str| lines().any(|line| line.trim().contains(mark));
    if text.starts_with("sep=;") || has(";") {
        Some(';')
    } else if has("\t") && !has(",\t") {
        Some('\t')
    } else {
        has(",").then_some(',')
    }
}

/// The bits of each number, row by row.
pub(super) fn read(ty: DataType, text: &str, shape: Shape) -> Result<Vec<u64>, DataError> {
    let delimiter = delimiter(text);
    let mut body = String::with_capacity(text.len() + 1);
    for line in text.lines() {
        // A quote in a comment must not open a cell.
        let line = if is_comment(line) { "#" } else { line };
        let is_padding = |c: char| c.is_whitespace() && Some(c) != delimiter;
        body.extend([line.trim_end_matches(is_padding), "\n"]);
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(',') as u8)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::Fields)
        .from_reader(body.as_bytes());
    let mut rows = std::iter::from_fn(|| {
        let mut record = StringRecord::new();
        let is_read = reader.read_record(&mut record);
        let is_read = is_read.expect("the text is UTF-8, and rows may have any length");
        // A record's own position lies before the blank lines that precede it.
        let line = reader.position().line() - 1;
        is_read.then_some(Row { line, record })
    })
    .peekable();

    let mut head = Vec::new();
    while let Some(row) = rows.next_if(|it| head.len() < MAX_HEAD_ROWS && !it.starts_with_a_value())
    {
        head.push(row);
    }
    let header = rows.peek().and_then(|first| find_header(&head, first));
    let below = head.split_off(header.map_or(0, |index| index + 1));
    let mut sheet = Sheet::new(ty, shape, delimiter, head.pop());
    let read = below
        .into_iter()
        .chain(rows)
        .try_for_each(|it| sheet.add(it));
    read.and_then(|()| sheet.finish())
        .map_err(|(line, why)| match text.contains('\n') {
            true => DataError(format!("line {line}: {why}")),
            false => DataError(why),
        })
}
