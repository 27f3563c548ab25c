//! Upgrades the syntax of LLVM 3.0 to 3.6 to one that LLVM still parses. Every line keeps its number.

use super::tokens::Tokens;

const ORDERINGS: [&str; 5] = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// No type or operand of a real module is longer; the bound keeps the rewrite linear.
const MAX_SCAN: usize = 4096;

pub(super) fn upgrade(tokens: &mut Tokens<'_>) {
    let mut in_metadata = false;
    for index in 0..tokens.len() {
        if index == 0 || tokens.0[index].starts_line() {
            in_metadata = tokens.at(index).starts_with('!');
        }
        match tokens.at(index) {
            "load" => name_pointee(tokens, skip(tokens, index + 1, &["atomic", "volatile"])),
            "getelementptr" => name_pointee(tokens, skip(tokens, index + 1, &["inbounds", "("])),
            "volatile" if matches!(tokens.at(index + 1), "load" | "store") => {
                let operation = format!("{} volatile", tokens.at(index + 1));
                let is_load = operation.starts_with("load");
                tokens.set(index, "");
                tokens.set(index + 1, operation);
                if is_load {
                    name_pointee(tokens, index + 2);
                }
            }
            "bitcast" => cast_between_spaces(tokens, index),
            "byval" | "sret" if tokens.at(index + 1) != "(" => name_attribute_type(tokens, index),
            "cmpxchg" => add_failure_ordering(tokens, index),
            "call" => strip_callee_pointer(tokens, index),
            // It used to follow the address space, and now comes before it.
            "addrspace" if tokens.at(index + 4) == "unnamed_addr" => {
                tokens.set(index, "unnamed_addr addrspace");
                tokens.set(index + 4, "");
            }
            "metadata" if in_metadata => tokens.set(index, ""),
            "linker_private" | "linker_private_weak" => tokens.set(index, "private"),
            // LLVM can no longer read debug information of that age.
            "!dbg" if index > 0 && tokens.at(index - 1) == "," => {
                tokens.clear(index - 1..index + 2)
            }
            "deplibs" | "@llvm.dbg.declare" | "@llvm.dbg.value" => {
                tokens.clear(line(tokens, index))
            }
            _ => {}
        }
    }
}

fn skip(tokens: &Tokens<'_>, mut index: usize, words: &[&str]) -> usize {
    while words.contains(&tokens.at(index)) {
        index += 1;
    }
    index
}

/// The tokens of the line that holds `index`.
fn line(tokens: &Tokens<'_>, index: usize) -> std::ops::Range<usize> {
    let starts = |at: &usize| tokens.0[*at].starts_line();
    let (first, last) = (
        index.saturating_sub(MAX_SCAN),
        tokens.len().min(index + MAX_SCAN),
    );
    (first..=index).rfind(starts).unwrap_or(first)..(index + 1..last).find(starts).unwrap_or(last)
}

/// The index after the token at `start` or, if that opens a bracket, after its partner.
fn group_end(tokens: &Tokens<'_>, start: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &super::tokens::Token<'_>| {
        depth += token.depth_change();
        depth <= 0
    };
    Some(
        start
            + 1
            + tokens
                .0
                .get(start..)?
                .iter()
                .take(MAX_SCAN)
                .position(closes)?,
    )
}

/// A typed pointer as it stands in the text.
struct Pointer {
    pointee_end: usize,
    end: usize,
    space: u32,
}

/// Reads the type that starts at `start`, if it is a typed pointer.
fn pointer(tokens: &Tokens<'_>, start: usize) -> Option<Pointer> {
    let (mut index, mut last) = (group_end(tokens, start)?, None);
    while index < start + MAX_SCAN {
        let space = tokens.address_space(index);
        let star = if space.is_some() { index + 4 } else { index };
        if tokens.at(star) == "*" {
            last = Some(Pointer {
                pointee_end: index,
                end: star + 1,
                space: space.unwrap_or(0),
            });
            index = star + 1;
        } else if tokens.at(index) == "(" {
            index = group_end(tokens, index)?;
        } else {
            break;
        }
    }
    last.filter(|pointer| pointer.end == index)
}

fn spelling(tokens: &Tokens<'_>, range: std::ops::Range<usize>) -> String {
    range
        .map(|index| tokens.at(index))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `T* %p` becomes `T, T* %p`.
fn name_pointee(tokens: &mut Tokens<'_>, start: usize) {
    if let Some(pointer) = pointer(tokens, start).filter(|pointer| tokens.at(pointer.end) != ",") {
        let before = format!(
            "{} {},",
            tokens.at(start - 1),
            spelling(tokens, start..pointer.pointee_end)
        );
        tokens.set(start - 1, before);
    }
}

/// `T* byval` becomes `T* byval(T)`.
fn name_attribute_type(tokens: &mut Tokens<'_>, attribute: usize) {
    let mut depth = 0;
    let opens_parameter = |&index: &usize| {
        depth += tokens.0[index].depth_change();
        depth > 0 || depth == 0 && tokens.at(index) == ","
    };
    let Some(start) = (attribute.saturating_sub(MAX_SCAN)..attribute)
        .rfind(opens_parameter)
        .map(|index| index + 1)
    else {
        return;
    };
    if let Some(pointer) = pointer(tokens, start) {
        let typed = format!(
            "{}({})",
            tokens.at(attribute),
            spelling(tokens, start..pointer.pointee_end)
        );
        tokens.set(attribute, typed);
    }
}

/// A `bitcast` could change the address space, as only `addrspacecast` now may.
fn cast_between_spaces(tokens: &mut Tokens<'_>, cast: usize) {
    let spaces = || {
        let from = pointer(tokens, skip(tokens, cast + 1, &["("]))?;
        let mut groups =
            std::iter::successors(Some(from.end), |&index| group_end(tokens, index)).take(8);
        Some((
            from.space,
            pointer(tokens, groups.find(|&index| tokens.at(index) == "to")? + 1)?.space,
        ))
    };
    if spaces().is_some_and(|(from, to)| from != to) {
        tokens.set(cast, "addrspacecast");
    }
}

/// The old `cmpxchg` had one ordering and gave the old value alone, not a pair.
fn add_failure_ordering(tokens: &mut Tokens<'_>, operation: usize) {
    let end = line(tokens, operation).end;
    let Some(ordering) = (operation..end).find(|&index| ORDERINGS.contains(&tokens.at(index)))
    else {
        return;
    };
    let start = skip(tokens, operation + 1, &["volatile"]);
    let Some(pointer) =
        pointer(tokens, start).filter(|_| !ORDERINGS.contains(&tokens.at(ordering + 1)))
    else {
        return;
    };
    let mut text = format!("{} monotonic", tokens.at(ordering));
    if operation >= 2 && tokens.at(operation - 1) == "=" {
        let (result, pair) = (
            tokens.at(operation - 2),
            format!("%cmpxchg.pair.{operation}"),
        );
        text += &format!(
            " {result} = extractvalue {{ {}, i1 }} {pair}, 0",
            spelling(tokens, start..pointer.pointee_end)
        );
        tokens.set(operation - 2, pair);
    }
    tokens.set(ordering, text);
}

/// Old IR gave a variadic call a pointer to the function's type, as in `call i32 (i8*, ...)* @f(`.
fn strip_callee_pointer(tokens: &mut Tokens<'_>, call: usize) {
    let is_star = |&index: &usize| {
        tokens.at(index) == "*" && tokens.at(index - 1) == ")" && tokens.at(index - 2) == "..."
    };
    let before_callee = |index: &usize| {
        is_star(index)
            && tokens.at(index + 1).starts_with(['@', '%'])
            && tokens.at(index + 2) == "("
    };
    if let Some(star) = (call + 2..line(tokens, call).end).find(before_callee) {
        tokens.set(star, "");
    }
}
