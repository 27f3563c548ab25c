//! Finds the extensions that a source needs, by compiling it with more of them until it succeeds.
//!
//! On TeraScale, doubles and halves are enabled only for a source that uses them. Otherwise every
//! literal such as `0.5` would be a double, and every call such as `sqrt(2)` would be ambiguous.
//! While an extension is off, its macro is poisoned. An active pragma, an active test of the macro
//! and a use of the type then all fail, but a comment or a skipped branch does not. clang's errors
//! only choose the order of the attempts: the smallest set of extensions that compiles wins.

use std::collections::{HashSet, VecDeque};

use super::clang::ClangOutput;
use super::extensions::{Extensions, Support};
use crate::common::diagnostic::Diagnostic;
use crate::description::subtarget::Extension;

const POISONED: &str = "poisoned identifier";

/// What clang is to do with a source.
#[derive(Clone, Copy)]
pub(super) enum Run {
    /// Compile it, with the on-demand macros poisoned.
    Compile,
    /// Only preprocess it, with the on-demand macros defined or not.
    Preprocess { defined: bool },
}

impl Extensions {
    /// Returns the first attempt that compiles, or that fails for a reason other than a missing
    /// extension.
    pub(super) fn probe(
        self,
        run: impl Fn(Extensions, Run) -> Result<ClangOutput, Diagnostic>,
    ) -> Result<ClangOutput, Diagnostic> {
        let (mut attempt, mut pending, mut seen) = (self, VecDeque::new(), HashSet::new());
        loop {
            let reply = run(attempt, Run::Compile)?;
            if reply.succeeded {
                return Ok(reply);
            }
            let errors = errors_in(&reply.messages);
            // clang also lexes an `#elif` after a taken branch, so a poisoned macro there may be
            // unused.
            if attempt.poisoned_macros().next().is_some() && only_elifs_are_poisoned(&errors) {
                let text = |defined| run(attempt, Run::Preprocess { defined });
                let (without, with) = (text(false)?, text(true)?);
                if without.succeeded && without.output == with.output {
                    let unpoisoned = attempt
                        .that_are(Support::OnDemand)
                        .fold(attempt, |all, it| all.with(it, Support::Unpoisoned));
                    let reply = run(unpoisoned, Run::Compile)?;
                    if reply.succeeded {
                        return Ok(reply);
                    }
                }
            }
            let next = attempt.after(&errors);
            if next.is_empty() {
                return Ok(reply);
            }
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
            match pending.pop_front() {
                Some(next) => attempt = next,
                None => return Ok(reply),
            }
        }
    }

    /// The sets of extensions to try after these errors, most likely first.
    fn after(self, errors: &[ClangError<'_>]) -> Vec<Extensions> {
        let mentions = |pattern: &&str| errors.iter().any(|error| error.message.contains(pattern));
        let is_needed = |it: &Extension| it.data().error_patterns.iter().any(mentions);
        let (mut wanted, others): (Vec<_>, Vec<_>) =
            self.that_are(Support::OnDemand).partition(is_needed);
        // That error does not say which name was poisoned.
        if mentions(&POISONED) {
            wanted.extend(others);
        }
        if !wanted.is_empty() {
            return wanted
                .into_iter()
                .map(|it| self.with(it, Support::On))
                .collect();
        }
        let lacking = self.that_are(Support::Off).filter(is_needed);
        let next = lacking.fold(self, |all, it| all.with(it, Support::On));
        Vec::from_iter((next != self).then_some(next))
    }
}

/// An error or a note from clang, without its location.
struct ClangError<'a> {
    message: &'a str,
    /// The line of source that it shows.
    excerpt: &'a str,
}

fn only_elifs_are_poisoned(errors: &[ClangError<'_>]) -> bool {
    let is_elif = |error: &ClangError<'_>| {
        let line = error.excerpt.split_once('|').unwrap_or_default().1;
        line.trim_start_matches([' ', '#']).starts_with("elif")
    };
    let mut poisoned = errors
        .iter()
        .filter(|error| error.message.contains(POISONED))
        .peekable();
    poisoned.peek().is_some() && poisoned.all(is_elif)
}

fn errors_in(messages: &str) -> Vec<ClangError<'_>> {
    let is_excerpt = |line: &str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit())
            .starts_with('|')
    };
    let following = messages.lines().skip(1).chain([""]);
    let errors = messages
        .lines()
        .zip(following)
        .filter(|(line, _)| !is_excerpt(line));
    errors
        .filter_map(|(line, excerpt)| {
            let (_, message) = line.split_once("error: ").or(line.split_once("note: "))?;
            Some(ClangError { message, excerpt })
        })
        .collect()
}
