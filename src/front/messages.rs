//! Parses clang's stderr into diagnostics.

use crate::common::diagnostic::{Cause, Diagnostic, Location, Severity};

const MARKS: [(&str, Severity); 4] = [
    ("fatal error: ", Severity::Error),
    ("error: ", Severity::Error),
    ("warning: ", Severity::Warning),
    ("note: ", Severity::Note),
];

/// One diagnostic for each error or warning. Its message includes the source excerpt, notes and
/// include stack that clang prints with it.
pub(super) fn diagnostics(printed: &str) -> Vec<Diagnostic> {
    let mut found: Vec<(Severity, Option<Location>, String)> = Vec::new();
    // The include stack precedes the message that it belongs to.
    let mut includes = Vec::new();
    for line in printed.lines().filter(|line| !is_count(line)) {
        if line.starts_with("In file included from ") {
            includes.push(line);
            continue;
        }
        let head = headline(line).filter(|(severity, ..)| *severity != Severity::Note);
        match (head, found.last_mut()) {
            (Some((severity, location, message)), _) => {
                let lines: Vec<_> = [message].into_iter().chain(includes.drain(..)).collect();
                found.push((severity, location, lines.join("\n")));
            }
            (None, Some((.., message))) => {
                for line in includes.drain(..).chain([line]) {
                    message.extend(["\n", line]);
                }
            }
            (None, None) => found.push((Severity::Warning, None, line.into())),
        }
    }
    let finish = |(severity, location, message): (_, _, String)| {
        Diagnostic::new(severity, Cause::Source, message).at(location)
    };
    found.into_iter().map(finish).collect()
}

/// `FILE:LINE:COLUMN: error: MESSAGE`, `clang: error: MESSAGE` or `error: MESSAGE`.
fn headline(line: &str) -> Option<(Severity, Option<Location>, &str)> {
    let is_excerpt =
        (line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit())).starts_with('|');
    if is_excerpt {
        return None;
    }
    // A file name may contain `: `, so try each split until the left side parses as a location.
    let mut splits = line
        .match_indices(": ")
        .map(|(at, _)| (&line[..at], &line[at + 2..]));
    let located = splits.clone().find_map(|(place, rest)| {
        let (severity, message) = marked(rest)?;
        Some((severity, Some(location(place)?), message))
    });
    located.or_else(|| {
        let (severity, message) = marked(line).or_else(|| marked(splits.next()?.1))?;
        Some((severity, None, message))
    })
}

fn marked(text: &str) -> Option<(Severity, &str)> {
    let mut marks = MARKS.iter();
    marks.find_map(|&(mark, severity)| Some((severity, text.strip_prefix(mark)?)))
}

fn location(place: &str) -> Option<Location> {
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some(Location::new(file.into(), line.parse().ok()?).in_column(column.parse().ok()?))
}

/// Matches a summary such as `1 warning and 2 errors generated.`
fn is_count(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit())
        && line.ends_with(" generated.")
        && !line.contains(['|', ':'])
}
