//! A stage: a pass with a name, and the condition under which it runs.
//!
//! The tables of stages are in `pipeline/stages/` and `back/llvm/stages.rs`.

use inkwell::module::Module;

use super::optimizer::Optimizer;
use super::target::Target;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Severity};
use crate::common::program::Settings;
use crate::description::device::{Abilities, Errata};
use crate::llvm::ModuleExt;
use crate::toolchain::linked::LLVM_VERSION;

/// The name for `--print-after` that means every stage that runs.
pub(crate) const ALL: &str = "all";

/// `T` is the pass's context: a [`Target`], or only an [`Optimizer`] if similar devices share the run.
pub(crate) struct Stage<T> {
    pub name: &'static str,
    pub when: When,
    pub work: Work<T>,
}

pub(crate) const fn stage<T>(name: &'static str, when: When, work: Work<T>) -> Stage<T> {
    Stage { name, when, work }
}

#[derive(Clone, Copy)]
pub(crate) enum When {
    Always,
    Lacks(Abilities),
    /// The back end has any of these errata.
    Suffers(Errata),
}

pub(crate) enum Work<T> {
    Edit(fn(&Module<'_>)),
    EditFor(fn(&T, &Module<'_>)),
    Try(fn(&T, &Module<'_>) -> Result<(), Error>),
    /// An error among the findings stops the pipeline only at the end of the table, so that all are
    /// reported.
    Report(fn(&T, &Module<'_>) -> Result<Vec<Diagnostic>, Error>),
}

/// The context that a table of stages runs in.
pub(crate) trait StageContext {
    fn settings(&self) -> &Settings;

    fn needs(&self, when: When) -> bool;
}

impl StageContext for Target {
    fn settings(&self) -> &Settings {
        &self.optimizer.settings
    }

    fn needs(&self, when: When) -> bool {
        match when {
            When::Always => true,
            When::Lacks(abilities) => !self.can(abilities),
            When::Suffers(errata) => self.suffers(errata),
        }
    }
}

/// No back end is chosen yet, so an erratum applies if LLVM's back end has it.
impl StageContext for Optimizer {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn needs(&self, when: When) -> bool {
        match when {
            When::Always => true,
            When::Lacks(abilities) => !self.can(abilities),
            When::Suffers(errata) => self.processor().errata(LLVM_VERSION).intersects(errata),
        }
    }
}

impl<T> Work<T> {
    pub fn run(&self, context: &T, module: &Module<'_>) -> Result<Vec<Diagnostic>, Error> {
        match self {
            Work::Edit(edit) => edit(module),
            Work::EditFor(edit) => edit(context, module),
            Work::Try(edit) => edit(context, module)?,
            Work::Report(report) => return report(context, module),
        }
        Ok(Vec::new())
    }
}

/// Runs the stages that `context` needs, and adds what they find to `findings`.
pub(crate) fn run<T: StageContext>(
    stages: &[Stage<T>],
    context: &T,
    module: &Module<'_>,
    mut findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    for Stage { name, when, work } in stages {
        let applies = context.needs(*when);
        if applies {
            let found = work.run(context, module);
            findings.extend(found.map_err(|error| error.after(&findings))?);
        }
        findings.extend(listing(name, applies, context.settings(), module));
        // In debug builds, so that every test verifies the IR after every stage.
        if applies && cfg!(debug_assertions) {
            verify(&format!("the stage `{name}`"), module)
                .map_err(|error| error.after(&findings))?;
        }
    }
    Error::unless_clean(findings)
}

/// The module's IR as a note, if the user asked for it after this stage.
pub(crate) fn listing(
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

pub(crate) fn verify(culprit: &str, module: &Module<'_>) -> Result<(), Error> {
    module.verifier_errors().map_or(Ok(()), |errors| {
        Err(Diagnostic::error(Cause::Crash, format!("{culprit} left invalid IR: {errors}")).into())
    })
}
