//! One cell of a table: a name, or a number with a decimal point or a decimal comma.

use crate::runtime::data::{DataType, excerpt};
use crate::runtime::number::{Syntax, parse_float};

/// What R, pandas, Julia and databases write in place of a number.
const NO_NUMBER: [&str; 14] = [
    "NA", "N/A", "n/a", "na", "<NA>", "NULL", "null", "None", "missing", "\\N", "TRUE", "FALSE",
    "True", "False",
];

/// Whether `text` starts with a name: not a number, a mistyped number or a marker of a missing
/// value.
pub(super) fn is_name(text: &str) -> bool {
    let mut words = text.split([',', ';', '"', ' ', '\t']);
    let word = words.find(|it| !it.is_empty()).unwrap_or_default();
    // A spreadsheet's errors, such as `#DIV/0!`.
    let is_error = (word.strip_prefix('#')).is_some_and(|it| it.starts_with(char::is_uppercase));
    let first = text.chars().find(|it| it.is_alphanumeric());
    first.is_some_and(char::is_alphabetic)
        && !(is_error || NO_NUMBER.contains(&word) || parse_float(word).is_some())
}

/// Whether `text` is meant as a number, valid or not.
pub(super) fn is_value(text: &str) -> bool {
    text.contains(char::is_alphanumeric) && !is_name(text)
}

/// Whether `text` is a number with `mark` as its thousands separator, such as `-12,345.6`.
pub(super) fn is_grouped(text: &str, mark: char) -> bool {
    let whole = match text.split_once('.') {
        Some((_, fraction)) if fraction.contains(',') => return false,
        Some((whole, _)) if mark != '.' => whole,
        _ => text,
    };
    let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(mark) else {
        return false;
    };
    let is_digits = |group: &str| group.bytes().all(|it| it.is_ascii_digit());
    (is_digits(first) && (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && rest.split(mark).all(|it| it.len() == 3 && is_digits(it))
}

/// The numbers of one table, which must all have the same decimal mark.
pub(super) struct Cells {
    ty: DataType,
    lanes: Vec<u64>,
    /// The first number that has a decimal mark, with its line and that mark.
    marked: Option<(u64, String, char)>,
    /// Whether each such mark could also be a thousands separator.
    may_be_thousands: bool,
}

impl Cells {
    pub(super) fn new(ty: DataType) -> Cells {
        Cells {
            ty,
            lanes: Vec::new(),
            marked: None,
            may_be_thousands: true,
        }
    }

    /// An error comes with its line.
    pub(super) fn add(&mut self, line: u64, number: &str) -> Result<(), (u64, String)> {
        let wrong = |why: &str| Err((line, format!("`{}` {why}", excerpt(number))));
        let mut marks = number.chars().filter(|it| [',', '.'].contains(it));
        let mark = marks.next();
        if marks.next().is_some() && number.contains(',') || number.contains(['\u{a0}', '\u{202f}'])
        {
            return wrong("has a thousands separator; save the numbers without");
        }
        let plain = number.replace(',', ".").replace('\u{2212}', "-");
        let lane = self.ty.parse_lane(&plain, Syntax::Plain);
        self.lanes.push(lane.map_err(|error| (line, error.0))?);
        if let Some(mark) = mark {
            self.may_be_thousands &= is_grouped(number, mark);
            let (_, other, first) =
                (self.marked).get_or_insert_with(|| (line, excerpt(number), mark));
            if mark != *first {
                return wrong(&format!(
                    "and `{other}` have different decimal marks, or one has a thousands separator; use decimal points alone"
                ));
            }
        }
        Ok(())
    }

    /// A point is a decimal point, unless the caller `doubts_points`.
    pub(super) fn finish(self, doubts_points: bool) -> Result<Vec<u64>, (u64, String)> {
        let is_doubtful = |mark| mark == ',' || doubts_points;
        match self.marked {
            Some((line, number, mark)) if self.may_be_thousands && is_doubtful(mark) => Err((
                line,
                format!(
                    "`{number}` may have a thousands separator or three decimals; save the numbers without separators, or with another count of decimals"
                ),
            )),
            _ => Ok(self.lanes),
        }
    }
}
