//! Checks that the rows of numbers are rectangular, as wide as the header, and unambiguous.

use std::fmt::Display;

use super::Shape;
use super::cell::{Cells, is_grouped};
use super::row::Row;
use crate::runtime::data::{DataType, NumberKind, excerpt};

const EMPTY: &str = "a cell is empty; fill it in";
const OR_COUNT: &str = "or state the buffer's length to read the numbers as they stand";

/// A line, and what is wrong on it.
type Mistake = (u64, String);

fn mistake<T>(line: u64, why: impl Display) -> Result<T, Mistake> {
    Err((line, why.to_string()))
}

/// The rows of numbers that have been read.
pub(super) struct Sheet {
    ty: DataType,
    shape: Shape,
    delimiter: Option<char>,
    header: Option<Row>,
    first: Option<Row>,
    /// How many rows of numbers there are, and how many numbers each has.
    height: usize,
    width: usize,
    last_line: Option<u64>,
    /// The first of the empty rows since the last numbers.
    empty_row: Option<Row>,
    /// Whether each row would be one number if its comma were a decimal comma.
    may_be_decimals: bool,
    /// The same for a thousands separator.
    may_be_thousands: bool,
    cells: Cells,
}

impl Sheet {
    pub(super) fn new(
        ty: DataType,
        shape: Shape,
        delimiter: Option<char>,
        header: Option<Row>,
    ) -> Sheet {
        let is_scalar = ty.lanes() == 1;
        Sheet {
            ty,
            shape,
            delimiter,
            last_line: header.as_ref().map(|it| it.line),
            header,
            first: None,
            height: 0,
            width: 0,
            empty_row: None,
            may_be_decimals: is_scalar && ty.class == NumberKind::Float && delimiter == Some(','),
            may_be_thousands: is_scalar && matches!(delimiter, None | Some(',')),
            cells: Cells::new(ty),
        }
    }

    pub(super) fn add(&mut self, row: Row) -> Result<(), Mistake> {
        let previous = self.last_line.replace(row.line);
        if row.is_comment() {
            return Ok(());
        }
        if row.words().next().is_none() {
            self.empty_row.get_or_insert(row);
            return Ok(());
        }
        if let Some(empty) = &self.empty_row {
            return mistake(empty.line, format_args!("{EMPTY}, or delete the row"));
        }
        let top = self.header.as_ref().or(self.first.as_ref()).unwrap_or(&row);
        if row.indent() < top.indent() {
            return match self.header {
                Some(_) => mistake(
                    top.line,
                    "the first column has no name, so it may be an index; save the file without one",
                ),
                None => mistake(top.line, EMPTY),
            };
        }
        let cells = row.cells(top.indent());
        if cells.contains(&"") {
            return mistake(row.line, EMPTY);
        }
        let numbers: Vec<_> = row.words().collect();
        for number in &numbers {
            self.cells.add(row.line, number)?;
        }
        if self.shape == Shape::Table {
            self.check_spaces(row.line, &cells)?;
            self.check_row(&row, &numbers, previous)?;
        }
        self.height += 1;
        self.first.get_or_insert(row);
        Ok(())
    }

    /// Between delimiters, spaces may only separate the lanes of a vector.
    fn check_spaces(&self, line: u64, cells: &[&str]) -> Result<(), Mistake> {
        let is_split =
            |cell: &&&str| ![1, self.ty.lanes()].contains(&cell.split_ascii_whitespace().count());
        match self.delimiter.and(cells.iter().find(is_split)) {
            Some(cell) => mistake(
                line,
                format_args!(
                    "the cell `{}` has a space, which may be a thousands separator or a second delimiter; save the numbers without, {OR_COUNT}",
                    excerpt(cell)
                ),
            ),
            None => Ok(()),
        }
    }

    fn check_row(
        &mut self,
        row: &Row,
        numbers: &[&str],
        previous: Option<u64>,
    ) -> Result<(), Mistake> {
        match &self.first {
            None => {
                self.width = numbers.len();
                self.check_header(row)?;
            }
            Some(first) if numbers.len() != self.width => {
                let short = if numbers.len() < self.width {
                    row
                } else {
                    first
                };
                if short.record.len() == numbers.len().max(self.width) {
                    return mistake(short.line, EMPTY);
                }
                return mistake(
                    row.line,
                    format_args!(
                        "the row's width is {}, but that of line {} is {}; make the table rectangular, with decimal points, {OR_COUNT}",
                        numbers.len(),
                        first.line,
                        self.width
                    ),
                );
            }
            Some(first) if self.height == 1 && self.may_be_numbered(first, numbers[0]) => {
                return mistake(
                    first.line,
                    format_args!(
                        "the row may be a header that numbers the columns, as pandas writes; delete it or name the columns, {OR_COUNT}"
                    ),
                );
            }
            Some(_) => {}
        }
        let is_inside = self.header.is_some() || self.first.is_some();
        if let Some(previous) =
            previous.filter(|&it| is_inside && self.width == 1 && it + 1 < row.line)
        {
            return mistake(
                previous + 1,
                format_args!("the line is blank, so a cell is empty; fill it in, {OR_COUNT}"),
            );
        }
        // A quoted comma is part of its number, so the others are not.
        let joined = Some(numbers)
            .filter(|it| it.len() == 2 && !it.iter().any(|it| it.contains(',')))
            .map(|it| it.join(","));
        self.may_be_decimals &= joined.as_ref().is_some_and(|it| {
            it.trim_start_matches('-')
                .chars()
                .all(|c| c.is_ascii_digit() || ",eE+-".contains(c))
                && numbers[1].starts_with(|c: char| c.is_ascii_digit())
        });
        self.may_be_thousands &= joined.as_deref().is_some_and(|it| is_grouped(it, ','));
        // A leading zero, as in `1,000,000`, is evidence of a separator in a row of any width.
        let is_padded = numbers[1..].iter().any(|it| it.starts_with('0'));
        if is_padded && self.lacks_names() && is_grouped(&numbers.join(","), ',') {
            return self.refuse_joined(row, "thousands separator");
        }
        Ok(())
    }

    fn check_header(&self, row: &Row) -> Result<(), Mistake> {
        let Some(header) = self.header.as_ref().filter(|_| !self.lacks_names()) else {
            return Ok(());
        };
        let indent = header.indent();
        let (names, columns) = match self.delimiter {
            None if self.width > 1 => (header.words().count(), self.width),
            None => (header.cells(indent).join(";").split([';', '\t']).count(), 1),
            Some(_) => (header.cells(indent).len(), row.cells(indent).len()),
        };
        if names == columns {
            return Ok(());
        }
        if names > columns && names == row.record.len() - indent {
            return mistake(row.line, EMPTY);
        }
        mistake(
            row.line,
            format_args!(
                "the row's width is {columns}, but that of the header on line {} is {names}; name each column and use decimal points, {OR_COUNT}",
                header.line
            ),
        )
    }

    /// Whether there is no header, or just a title: one cell of several words above several columns.
    fn lacks_names(&self) -> bool {
        self.header.as_ref().is_none_or(|header| {
            let is_phrase = header.cells(header.indent()).len() == 1 && header.words().count() > 1;
            is_phrase && self.delimiter.is_some()
        })
    }

    /// Whether `first` is 0, 1, 2 and so on, and the `next` number does not continue the sequence.
    fn may_be_numbered(&self, first: &Row, next: &str) -> bool {
        let counts = |(index, cell): (usize, &str)| cell == index.to_string();
        (self.header.is_none() && self.delimiter.is_some() && self.width > 1)
            && first.words().enumerate().all(counts)
            && next.parse() != Ok(self.width as f64)
    }

    fn refuse_joined(&self, row: &Row, mark: &str) -> Result<(), Mistake> {
        let numbers = Vec::from_iter(row.words()).join(&self.delimiter.unwrap_or(' ').to_string());
        mistake(
            row.line,
            format_args!(
                "`{}` may be one number with a {mark}; save the numbers with decimal points and no separators, or name the columns, {OR_COUNT}",
                excerpt(&numbers)
            ),
        )
    }

    pub(super) fn finish(self) -> Result<Vec<u64>, Mistake> {
        // Spreadsheets leave empty rows at the end, but only a missing value is written as `""`.
        if let Some(row) = self.empty_row.as_ref().filter(|it| it.record.len() == 1) {
            return mistake(row.line, EMPTY);
        }
        if let Some(first) = &self.first {
            if self.height == 1 && self.header.is_none() && first.indent() > 0 {
                return mistake(first.line, EMPTY);
            }
            if self.shape == Shape::Table && self.lacks_names() {
                if self.may_be_thousands {
                    self.refuse_joined(first, "thousands separator")?;
                } else if self.may_be_decimals {
                    self.refuse_joined(first, "decimal comma")?;
                }
            }
        }
        // Locales that delimit with semicolons use a point as the thousands separator.
        let doubts_points = self.delimiter == Some(';') && self.shape == Shape::Table;
        self.cells
            .finish(doubts_points || self.ty.class != NumberKind::Float)
    }
}
