//! The limit on how deeply text nests. LLVM's parser recurses, and has no limit of its own.

use std::collections::HashMap;

use super::tokens::Tokens;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::toolchain::arguments::MAX_NESTING;

pub(super) fn check(name: &str, tokens: &Tokens<'_>) -> Result<(), Diagnostic> {
    let refuse = |what: &str, help: &str| {
        let message = format!("{name}: {what} nest deeper than the limit of {MAX_NESTING}");
        Err(Diagnostic::error(Cause::Input, message).with_help(help))
    };
    if bracket_depth(tokens) > MAX_NESTING {
        return refuse("brackets", "name the inner types and constants");
    }
    if named_type_depth(tokens) > MAX_NESTING {
        return refuse("named types", "flatten them");
    }
    Ok(())
}

fn bracket_depth(tokens: &Tokens<'_>) -> usize {
    let depths = tokens.0.iter().scan(0usize, |depth, token| {
        *depth = depth.saturating_add_signed(token.depth_change());
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// The longest chain of types that each name the next. Those on a cycle, as typed pointers make, do
/// not count.
fn named_type_depth(tokens: &Tokens<'_>) -> usize {
    let (mut unresolved, mut holders) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    let mut defining = None;
    let mut brackets = 0;
    for (index, token) in tokens.0.iter().enumerate() {
        let text = &*token.text;
        if (tokens.at(index + 1), tokens.at(index + 2)) == ("=", "type") {
            (defining, brackets) = (Some(text), 0);
            unresolved.insert(text, 0usize);
        } else if brackets <= 0 && token.starts_line() {
            defining = None;
        } else if let Some(holder) = defining.filter(|_| text.starts_with('%')) {
            *unresolved.entry(holder).or_default() += 1;
            holders.entry(text).or_default().push(holder);
        }
        brackets += token.depth_change();
    }

    let innermost = unresolved.iter().filter(|(_, members)| **members == 0);
    let (mut level, mut depth) = (innermost.map(|(name, _)| *name).collect::<Vec<_>>(), 0);
    while !level.is_empty() {
        depth += 1;
        level = level
            .into_iter()
            .flat_map(|name| holders.remove(name).unwrap_or_default())
            .filter(|holder| {
                let members = unresolved.entry(holder).or_default();
                *members = members.wrapping_sub(1);
                *members == 0
            })
            .collect();
    }
    depth
}
