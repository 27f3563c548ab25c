//! Loose name matching, and "did you mean" suggestions.

use smallvec::SmallVec;

/// The bytes of a name in lower case, without spaces, `-` or `_`.
fn significant(name: &str) -> impl Iterator<Item = u8> {
    name.trim()
        .bytes()
        .filter(|byte| !matches!(byte, b' ' | b'-' | b'_'))
        .map(|byte| byte.to_ascii_lowercase())
}

pub(crate) fn same(left: &str, right: &str) -> bool {
    significant(left).eq(significant(right))
}

/// The candidate that `typed` most likely meant, if any is close.
pub(crate) fn nearest(
    typed: &str,
    candidates: impl IntoIterator<Item = &'static str>,
) -> Option<&'static str> {
    nearest_of(typed, &mut candidates.into_iter())
}

/// Not generic, so that it is compiled once.
fn nearest_of(
    typed: &str,
    candidates: &mut dyn Iterator<Item = &'static str>,
) -> Option<&'static str> {
    const LONGEST: usize = 32;
    let typed: SmallVec<[u8; LONGEST]> = significant(typed).take(LONGEST).collect();
    let score = |candidate: &'static str| {
        let known: SmallVec<[u8; LONGEST]> = significant(candidate).collect();
        let edits = distance(&typed, &known);
        let close = edits <= typed.len().max(known.len()) / 3;
        let begun = typed.len() >= 3 && known.starts_with(&typed);
        (close || begun).then_some((edits, candidate))
    };
    let best = candidates.filter_map(score).min_by_key(|(edits, _)| *edits);
    best.map(|(_, candidate)| candidate)
}

/// Edit distance, counting a transposition of adjacent bytes as one edit.
fn distance(left: &[u8], right: &[u8]) -> usize {
    type Row = SmallVec<[usize; 32]>;
    let mut older = Row::new();
    let mut last: Row = (0..=right.len()).collect();
    for (i, a) in left.iter().enumerate() {
        let mut row: Row = smallvec::smallvec![i + 1];
        for (j, b) in right.iter().enumerate() {
            let mut edits = (last[j] + usize::from(a != b))
                .min(last[j + 1] + 1)
                .min(row[j] + 1);
            if i > 0 && j > 0 && *a == right[j - 1] && *b == left[i - 1] {
                edits = edits.min(older[j - 1] + 1);
            }
            row.push(edits);
        }
        older = core::mem::replace(&mut last, row);
    }
    last[right.len()]
}
