//! Text in columns.

use std::fmt;

use anstyle::Style;

/// `style` under `{:#}`, and no style otherwise.
pub(super) fn styled(f: &fmt::Formatter<'_>, style: Style) -> Style {
    if f.alternate() { style } else { Style::new() }
}

pub(super) fn heading(f: &fmt::Formatter<'_>) -> Style {
    styled(f, Style::new().bold())
}

/// A heading, after an empty line.
pub(super) fn section(f: &mut fmt::Formatter<'_>, title: &str) -> fmt::Result {
    let style = heading(f);
    writeln!(f, "\n{style}{title}{style:#}")
}

/// Left-aligned columns under a row of headings.
#[derive(Debug)]
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut table = Self(Vec::new());
        table.row(headings);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.0
            .push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            let cells = self.0.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.0[0].len()).map(width).collect();
        for (index, row) in self.0.iter().enumerate() {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&widths) {
                line += cell;
                line += &" ".repeat(width + 2 - cell.chars().count());
            }
            let style = if index == 0 { heading(f) } else { Style::new() };
            writeln!(f, "{style}{}{style:#}", line.trim_end())?;
        }
        Ok(())
    }
}

/// The items with commas between, or `none`.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        "none".into()
    } else {
        items.join(", ")
    }
}

/// Writes a labelled field, wrapping a long list over several lines.
pub(super) fn field(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    value: impl fmt::Display,
) -> fmt::Result {
    const WIDTH: usize = 80;
    let value = value.to_string();
    // Wrap between items, which may themselves contain spaces.
    let separator = if value.contains("; ") { "; " } else { ", " };
    let mut lines = vec![String::new()];
    for item in value.split_inclusive(separator) {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() <= WIDTH => *line += item,
            _ => lines.push(item.into()),
        }
    }
    for (index, line) in lines.iter().enumerate() {
        writeln!(
            f,
            "  {:<15}{}",
            if index == 0 { label } else { "" },
            line.trim_end()
        )?;
    }
    Ok(())
}

pub(super) fn size(bytes: u32) -> String {
    if bytes > 0 && bytes.is_multiple_of(1 << 20) {
        format!("{} MiB", bytes >> 20)
    } else if bytes > 0 && bytes.is_multiple_of(1024) {
        format!("{} KiB", bytes / 1024)
    } else {
        format!("{bytes} B")
    }
}
