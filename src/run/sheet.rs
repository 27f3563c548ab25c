//! Tables of numbers in text, as a person types them or a spreadsheet saves them.
//!
//! One delimiter parts the cells. The last row of names above the numbers is the header, and what
//! stands above that is a title. Every row is as wide as the first. What could be read in two ways
//! is refused. `cell` reads each number.

use std::fmt::Display;

use csv::StringRecord;

use super::cell::{Cells, is_grouped, is_name};
use super::data::{DataError, DataType, NumberKind, excerpt};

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

const EMPTY: &str = "a cell is empty; fill it in";
const OR_COUNT: &str = "or state the buffer's length to read the numbers as they stand";

struct Row {
    line: u64,
    record: StringRecord,
}

impl Row {
    fn is_comment(&self) -> bool {
        self.record.len() == 1 && &self.record[0] == "#"
    }

    /// The number of empty cells before the first that is not.
    fn indent(&self) -> usize {
        self.record.iter().take_while(|it| it.is_empty()).count()
    }

    /// Its cells from `indent` to the last that is not empty.
    fn cells(&self, indent: usize) -> Vec<&str> {
        let mut cells: Vec<_> = self.record.iter().skip(indent).collect();
        while cells.pop_if(|it| it.is_empty()).is_some() {}
        cells
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.record.iter().flat_map(str::split_ascii_whitespace)
    }

    fn starts_with_a_value(&self) -> bool {
        self.record.get(self.indent()).is_some_and(is_value)
    }

    fn is_names(&self) -> bool {
        self.record.iter().any(is_name) && !self.record.iter().any(is_value)
    }
}

fn is_value(text: &str) -> bool {
    text.contains(char::is_alphanumeric) && !is_name(text)
}

/// NumPy's comments, and the line by which Excel names the delimiter.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ") || line.starts_with("sep=")
}

/// `None` if only white space parts the numbers.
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
        body.extend([line.trim_end(), "\n"]);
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
    while let Some(row) = rows.next_if(|it| !it.starts_with_a_value()) {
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

/// Its index in `head`, which has the rows above `first`, the first row of numbers.
fn find_header(head: &[Row], first: &Row) -> Option<usize> {
    let last = head.iter().rposition(Row::is_names)?;
    // In one column, a word below a word, or a line such as `about 2`, is a bad value below the
    // header, and not a header below a title.
    let is_word = |row: &Row| row.words().count() == 1;
    let is_bad_value = |&index: &usize| {
        let [above, row] = [&head[index - 1], &head[index]];
        let is_adjacent = above.is_names() && above.line + 1 == row.line;
        is_adjacent
            && is_word(first)
            && (is_word(above) && is_word(row) || row.words().any(is_value))
    };
    (1..=last).rfind(|it| !is_bad_value(it)).or(Some(0))
}

/// A line, and what is wrong on it.
type Mistake = (u64, String);

fn mistake<T>(line: u64, why: impl Display) -> Result<T, Mistake> {
    Err((line, why.to_string()))
}

/// The rows of numbers that have been read.
struct Sheet {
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
    fn new(ty: DataType, shape: Shape, delimiter: Option<char>, header: Option<Row>) -> Sheet {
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

    fn add(&mut self, row: Row) -> Result<(), Mistake> {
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

    /// Between delimiters, spaces may only part the lanes of a vector.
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
        // No one pads a number with zeros to just three digits, after one that is not padded.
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

    /// Whether `first` is 0, 1, 2 and so on, and the `next` number does not count on.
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

    fn finish(self) -> Result<Vec<u64>, Mistake> {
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
        // Semicolons come from where a point sets off thousands.
        let doubts_points = self.delimiter == Some(';') && self.shape == Shape::Table;
        self.cells
            .finish(doubts_points || self.ty.class != NumberKind::Float)
    }
}
