//! Finding the extensions that a source needs, by having clang try.
//!
//! One that is done in software is on only for a source that asks for it. Otherwise each literal such
//! as `0.5` would be a double, and each call such as `sqrt(2)` ambiguous. While it is off its macro is
//! poisoned, so a live pragma, a live test of the macro and a use of the type all fail, and a comment
//! or a skipped branch does not. clang's errors only order the tries: the fewest that compile win.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;

use super::clang::Reply;
use super::extensions::{EXTENSIONS, Extensions, Support};
use crate::diagnostic::Diagnostic;

impl Extensions {
    /// clang's arguments for these.
    pub(super) fn switches(self) -> impl Iterator<Item = OsString> {
        let changed = EXTENSIONS
            .iter()
            .zip(self.0)
            .filter(|(_, support)| *support != Support::Native);
        changed.flat_map(|(extension, support)| {
            let sign = if support == Support::On { '+' } else { '-' };
            let switch = move |name| ["-Xclang".into(), format!("-cl-ext={sign}{name}").into()];
            extension.macros.iter().flat_map(switch)
        })
    }

    /// The macros whose mention must be an error, so that it is noticed.
    pub(super) fn watched(self) -> impl Iterator<Item = &'static str> {
        self.indices(Support::OnDemand)
            .flat_map(|index| EXTENSIONS[index].macros)
            .copied()
    }

    fn indices(self, support: Support) -> impl Iterator<Item = usize> {
        (0..EXTENSIONS.len()).filter(move |&index| self.0[index] == support)
    }

    fn with(mut self, index: usize) -> Extensions {
        self.0[index] = Support::On;
        self
    }

    /// The first success of `compile`, or else the first failure that misses no extension.
    pub(super) fn negotiate(
        self,
        mut compile: impl FnMut(Extensions) -> Result<Reply, Diagnostic>,
    ) -> Result<Reply, Diagnostic> {
        let (mut attempt, mut pending, mut seen) = (self, VecDeque::new(), HashSet::new());
        let mut plain_failure = None;
        loop {
            let reply = compile(attempt)?;
            if reply.bitcode.is_some() {
                return Ok(reply);
            }
            let errors = errors_in(&reply.messages);
            let says = |sign: &&str| errors.iter().any(|error| error.contains(sign));
            let is_missed = |&index: &usize| EXTENSIONS[index].signs.iter().any(says);
            let (missed, others): (Vec<_>, Vec<_>) =
                attempt.indices(Support::OnDemand).partition(is_missed);
            let asks = !missed.is_empty() || !others.is_empty() && says(&"poisoned identifier");
            let lacking = attempt
                .indices(Support::Lacking)
                .filter(is_missed)
                .fold(attempt, Extensions::with);
            let is_plain = !asks && lacking == attempt;
            // Even a plain failure may be cured: only doubles have `M_PI`.
            let next: Vec<_> = if asks || is_plain {
                missed
                    .into_iter()
                    .chain(others)
                    .map(|index| attempt.with(index))
                    .collect()
            } else {
                vec![lacking]
            };
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
            match pending.pop_front() {
                Some(next) => attempt = next,
                None => return Ok(plain_failure.unwrap_or(reply)),
            }
            if is_plain {
                plain_failure.get_or_insert(reply);
            }
        }
    }
}

/// What clang's errors and notes say, without their places and the lines of source that they show.
fn errors_in(messages: &str) -> Vec<&str> {
    let is_excerpt = |line: &&str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit())
            .starts_with('|')
    };
    messages
        .lines()
        .filter(|line| !is_excerpt(line))
        .filter_map(|line| line.split_once("error: ").or(line.split_once("note: ")))
        .map(|(_, message)| message)
        .collect()
}
