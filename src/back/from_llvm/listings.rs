//! Turns the listings of the direct back end's passes into notes, for `Options::print_after`.

use crate::back::passes::{Instrumentation, Pass};
use crate::common::diagnostic::{Cause, Diagnostic, Severity};
use crate::common::program::Settings;
use crate::transforms::stage::ALL;

fn is_named(name: &str, settings: &Settings) -> bool {
    settings.print_after.iter().any(|it| it == name)
}

pub(super) fn instrumentation(settings: &Settings) -> Instrumentation {
    let is_asked = |pass: &Pass| is_named(pass.name(), settings) || is_named(ALL, settings);
    Instrumentation {
        print_after: Pass::ALL.into_iter().filter(is_asked).collect(),
        listings: Vec::new(),
    }
}

/// A note for each listing, and one for each pass that was asked for by name and did not run.
pub(super) fn notes(
    kernel: &str,
    passes: &Instrumentation,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let listings = passes.listings.iter().map(|(pass, text)| {
        format!(
            "the IR of `{kernel}` after `{}`:\n{}",
            pass.name(),
            text.trim_end()
        )
    });
    let skipped = Pass::ALL.into_iter().filter(|&pass| {
        is_named(pass.name(), settings) && passes.listings.iter().all(|it| it.0 != pass)
    });
    let skipped = skipped.map(|pass| format!("`{}` did not run on `{kernel}`", pass.name()));
    let note = |message| Diagnostic::new(Severity::Note, Cause::Stage, message);
    listings.chain(skipped).map(note).collect()
}
