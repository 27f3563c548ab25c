//! One row of a table, and which row is the header.

use csv::StringRecord;

use super::cell::{is_name, is_value};

pub(super) struct Row {
    pub line: u64,
    pub record: StringRecord,
}

impl Row {
    pub(super) fn is_comment(&self) -> bool {
        self.record.len() == 1 && &self.record[0] == "#"
    }

    /// The number of empty cells before the first that is not.
    pub(super) fn indent(&self) -> usize {
        self.record.iter().take_while(|it| it.is_empty()).count()
    }

    /// Its cells from `indent` to the last that is not empty.
    pub(super) fn cells(&self, indent: usize) -> Vec<&str> {
        let mut cells: Vec<_> = self.record.iter().skip(indent).collect();
        while cells.pop_if(|it| it.is_empty()).is_some() {}
        cells
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.record.iter().flat_map(str::split_ascii_whitespace)
    }

    pub(super) fn starts_with_a_value(&self) -> bool {
        self.record.get(self.indent()).is_some_and(is_value)
    }

    fn is_names(&self) -> bool {
        self.record.iter().any(is_name) && !self.record.iter().any(is_value)
    }
}

/// Its index in `head`, which has the rows above `first`, the first row of numbers.
pub(super) fn find_header(head: &[Row], first: &Row) -> Option<usize> {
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
