//! The order of the pipeline.
//!
//! `table` is that order, and nothing else. This file runs a part of it, and can show or verify the
//! module after each stage. `tests` runs stages alone, and holds each erratum to stock LLVM.

mod table;
#[cfg(test)]
mod tests;

use inkwell::module::Module;

use super::{Codegen, choice};
use crate::common::diagnostic::{Cause, Diagnostic, Error, Severity};
use crate::common::program::Settings;
use crate::description::device::{Abilities, Errata, Processor};
use crate::llvm::ModuleExt;
use crate::transforms::optimizer::Optimizer;
use table::STAGES;

/// The name of the state in which a module enters the table.
const FIRST: &str = "adapt";

/// Stands for every stage that runs.
const ALL: &str = "all";

/// The stages, in four runs.
struct Stages {
    /// Run once for all devices with one key.
    shared: &'static [Stage<Optimizer>],
    /// These end in the IR that is emitted and emulated.
    device: &'static [Stage<Codegen>],
    /// These break LLVM IR's semantics, so only the back end may see their result.
    machine_code: &'static [Stage<Codegen>],
    /// Run within GCN's back end, between its passes over IR and instruction selection.
    before_selection: &'static [Stage<Codegen>],
}

impl Stages {
    /// Those that are not shared.
    fn of_device(&self) -> impl Iterator<Item = &Stage<Codegen>> {
        (self.device.iter().chain(self.machine_code)).chain(self.before_selection)
    }
}

struct Stage<Target> {
    name: &'static str,
    when: When,
    work: Work<Target>,
}

#[derive(Clone, Copy)]
enum When {
    Always,
    Lacks(Abilities),
    /// Any of these.
    Suffers(Errata),
    /// Unless our own code generator is chosen.
    ForLlvm,
}

enum Work<Target> {
    Edit(fn(&Module<'_>)),
    EditFor(fn(&Target, &Module<'_>)),
    Try(fn(&Target, &Module<'_>) -> Result<(), Error>),
    /// An error among the findings stops the pipeline at the end of the run, so that all are found.
    Report(fn(&Target, &Module<'_>) -> Result<Vec<Diagnostic>, Error>),
}

impl When {
    fn holds(self, processor: Processor, settings: &Settings) -> bool {
        match self {
            When::Always => true,
            When::Lacks(abilities) => !processor.abilities().contains(abilities),
            When::Suffers(errata) => choice::errata(processor, settings).intersects(errata),
            When::ForLlvm => !settings.is_direct(),
        }
    }
}

impl<Target> Work<Target> {
    fn run(&self, target: &Target, module: &Module<'_>) -> Result<Vec<Diagnostic>, Error> {
        match self {
            Work::Edit(edit) => edit(module),
            Work::EditFor(edit) => edit(target, module),
            Work::Try(edit) => edit(target, module)?,
            Work::Report(report) => return report(target, module),
        }
        Ok(Vec::new())
    }
}

/// Links and optimises an adapted module.
pub(crate) fn run_shared(
    target: &Optimizer,
    module: &Module<'_>,
) -> Result<Vec<Diagnostic>, Error> {
    let settings = &target.settings;
    let is_known = |wanted: &&String| *wanted == ALL || names().any(|name| name == *wanted);
    if let Some(unknown) = settings.print_after.iter().find(|wanted| !is_known(wanted)) {
        let known = names().collect::<Vec<_>>().join(", ");
        let error = Diagnostic::error(Cause::Request, format!("there is no stage `{unknown}`"));
        return Err(error
            .with_help(format!("name `{ALL}`, or one of {known}"))
            .into());
    }
    let findings = listing(FIRST, true, settings, module).into_iter().collect();
    run(
        STAGES.shared,
        target,
        target.processor(),
        settings,
        module,
        findings,
    )
}

/// Makes an optimised module the one that the device's back end gets. `findings` are those so far.
pub(super) fn run_device(
    target: &Codegen,
    module: &Module<'_>,
    findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    let findings = run(
        STAGES.device,
        target,
        target.processor(),
        target.settings(),
        module,
        findings,
    )?;
    verify("a rewrite", module)?;
    Ok(findings)
}

pub(super) fn run_machine_code(
    target: &Codegen,
    module: &Module<'_>,
) -> Result<Vec<Diagnostic>, Error> {
    run(
        STAGES.machine_code,
        target,
        target.processor(),
        target.settings(),
        module,
        Vec::new(),
    )
}

/// Whether the back end must be stopped for [`run_before_selection`].
pub(super) fn has_stages_before_selection(target: &Codegen) -> bool {
    target.suffers(table::BEFORE_SELECTION)
}

pub(super) fn run_before_selection(
    target: &Codegen,
    module: &Module<'_>,
    findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    run(
        STAGES.before_selection,
        target,
        target.processor(),
        target.settings(),
        module,
        findings,
    )
}

fn names() -> impl Iterator<Item = &'static str> {
    let shared = STAGES.shared.iter().map(|stage| stage.name);
    let own = STAGES.of_device().map(|stage| stage.name);
    [FIRST].into_iter().chain(shared).chain(own)
}

fn run<Target>(
    stages: &[Stage<Target>],
    target: &Target,
    processor: Processor,
    settings: &Settings,
    module: &Module<'_>,
    mut findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    for Stage { name, when, work } in stages {
        let applies = when.holds(processor, settings);
        if applies {
            let found = work.run(target, module);
            findings.extend(found.map_err(|error| error.after(&findings))?);
        }
        findings.extend(listing(name, applies, settings, module));
        // So every test verifies every stage.
        if applies && cfg!(debug_assertions) {
            verify(&format!("the stage `{name}`"), module)
                .map_err(|error| error.after(&findings))?;
        }
    }
    Error::unless_clean(findings)
}

/// The module as a note, if that is asked for after this stage.
fn listing(
    name: &str,
    has_run: bool,
    settings: &Settings,
    module: &Module<'_>,
) -> Option<Diagnostic> {
    let is_asked = |wanted: &String| wanted == name || wanted == ALL && has_run;
    settings.print_after.iter().any(is_asked).then(|| {
        let aside = if has_run {
            ""
        } else {
            ", which this device does not need"
        };
        let message = format!(
            "the IR after `{name}`{aside}:\n{}",
            module.text().trim_end()
        );
        Diagnostic::new(Severity::Note, Cause::Stage, message)
    })
}

fn verify(culprit: &str, module: &Module<'_>) -> Result<(), Error> {
    module.verifier_errors().map_or(Ok(()), |errors| {
        Err(Diagnostic::error(Cause::Crash, format!("{culprit} left invalid IR: {errors}")).into())
    })
}
