//! Builds a `Compiler` from the arguments, handles interrupts, and prints diagnostics.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use radeon_target::codegen::{
    Backend, BuildOptions, Cause, Compiler, Diagnostic, Era, Error, ErrorKind, Language, OptLevel,
    Options, Remedy, Severity, Source,
};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Args, BackendFlag, EraFlag, LanguageFlag, LevelFlag};
use crate::failure::Exit;
use crate::output::{ERROR, HEADING, WARNING};
use crate::{Context, Failure};

/// Set by Ctrl-C and by SIGTERM. The compiler then stops cleanly, leaving no process or file
/// behind.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

impl Args {
    pub fn compiler(&self, context: &Context) -> Result<Compiler, Failure> {
        self.compiler_of(&[], context)
    }

    /// A compiler that keeps only `kernels`, or every kernel if the list is empty.
    pub fn compiler_of(&self, kernels: &[String], context: &Context) -> Result<Compiler, Failure> {
        let mut options = Options::new()
            .environment(&context.environment)
            .opt_level(match self.opt_level {
                LevelFlag::O0 => OptLevel::O0,
                LevelFlag::O1 => OptLevel::O1,
                LevelFlag::O2 => OptLevel::O2,
                LevelFlag::O3 => OptLevel::O3,
                LevelFlag::S => OptLevel::Os,
                LevelFlag::Z => OptLevel::Oz,
            })
            .relocatable(self.relocatable)
            .forbid_recursion(self.no_recursion);
        options = match self.backend {
            Some(BackendFlag::Llvm) => options.backend(Backend::Llvm),
            Some(BackendFlag::Direct) => options.backend(Backend::Direct),
            None => options,
        };
        options = match self.era {
            Some(EraFlag::Amdil) => options.era(Era::Amdil),
            Some(EraFlag::Modern) => options.era(Era::Modern),
            Some(EraFlag::Auto) | None => options,
        };
        options = kernels.iter().fold(options, Options::kernel);
        options = self
            .stack_size
            .into_iter()
            .fold(options, Options::stack_size);
        options = self
            .relaxed_math
            .into_iter()
            .fold(options, Options::relaxed_math);
        options = self
            .max_registers
            .into_iter()
            .fold(options, Options::max_registers);
        options = self
            .max_local_memory
            .into_iter()
            .fold(options, Options::max_local_memory);
        options = self
            .print_after
            .iter()
            .fold(options, |options, stage| options.print_after(stage));
        options = self.libraries.iter().try_fold(options, |options, path| {
            options.library(&Source::file(path))
        })?;

        let mut compiler = Compiler::new(options)
            .time_limit(self.time_limit)
            .memory_limit(u64::from(self.memory_limit.get()) << 20)
            .cancel_on(INTERRUPTED.clone());
        compiler = self.jobs.into_iter().fold(compiler, Compiler::jobs);
        Ok(self
            .keep_reproducers
            .iter()
            .fold(compiler, Compiler::keep_reproducers))
    }

    pub fn build_options(&self) -> Result<BuildOptions, Failure> {
        let options = BuildOptions::parse(&self.build_options.join(" "))?;
        let options = self
            .include_dirs
            .iter()
            .fold(options, BuildOptions::include_dir);
        Ok(self
            .defines
            .iter()
            .fold(options, |options, definition| options.define(definition)))
    }

    /// `source`, with the language and the build options that were given.
    pub fn configure(&self, source: Source) -> Result<Source, Failure> {
        let language = self.language.iter().map(|flag| match flag {
            LanguageFlag::Cl => Language::OpenCl,
            LanguageFlag::Ir => Language::Ir,
        });
        Ok(language
            .fold(source, Source::language)
            .build_options(self.build_options()?))
    }
}

/// Runs `work`. An interrupt cancels the compiler and then exits the process.
pub fn interruptibly<T>(work: impl FnOnce() -> T) -> T {
    // SIGHUP keeps its inherited disposition, which `nohup` relies on.
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the default applies, and the children still end with this process.
        let _ = signal_hook::flag::register(signal, INTERRUPTED.clone());
    }
    let result = work();
    if INTERRUPTED.load(Ordering::Relaxed) {
        exit_interrupted();
    }
    result
}

/// Like [`interruptibly`], for work that runs the simulator. The simulator runs in this process and
/// does not poll for interrupts during a launch, so the process exits once the compiler has had
/// time to stop.
pub fn simulating<T>(work: impl FnOnce() -> T) -> T {
    const GRACE: Duration = Duration::from_millis(500);
    // Without the thread, an interrupt only takes longer.
    let _ = thread::Builder::new().spawn(|| {
        while !INTERRUPTED.load(Ordering::Relaxed) {
            thread::sleep(GRACE / 10);
        }
        thread::sleep(GRACE);
        exit_interrupted();
    });
    interruptibly(work)
}

fn exit_interrupted() -> ! {
    errln!("interrupted");
    std::process::exit(130);
}

/// A progress bar on standard error, if that is a terminal and there is more than one step.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}")
        .expect("the template is valid");
    if steps > 1 {
        ProgressBar::new(steps as u64).with_style(style)
    } else {
        ProgressBar::hidden()
    }
}

pub fn exit_of(error: &Error) -> Exit {
    if error.kind() == ErrorKind::Fault {
        Exit::Fault
    } else {
        Exit::Refused
    }
}

/// Prints diagnostics, each prefixed with `subject`, which names the input and the device.
pub fn print_diagnostics(subject: &str, diagnostics: &[Diagnostic]) {
    let is_clangs = |it: &Diagnostic| {
        it.cause() == Cause::Source && it.kernel().is_none() && it.help().is_none()
    };
    for group in diagnostics.chunk_by(|a, b| is_clangs(a) && is_clangs(b)) {
        let error = group.iter().find(|it| it.severity() == Severity::Error);
        let diagnostic = error.unwrap_or(&group[0]);
        let (style, label) = match diagnostic.severity() {
            Severity::Error => (ERROR, "error"),
            Severity::Warning => (WARNING, "warning"),
            _ => (HEADING, "note"),
        };
        // Keep clang's own format, which editors can parse.
        if is_clangs(diagnostic) {
            let verdict = error.map_or("says", |_| "does not compile it");
            errln!("{style}{label}{style:#}: {subject}clang {verdict}:");
            group.iter().for_each(|message| errln!("{message}"));
            continue;
        }
        let kernel = diagnostic
            .kernel()
            .map(|kernel| format!("kernel `{kernel}`: "))
            .unwrap_or_default();
        errln!(
            "{style}{label}{style:#}: {subject}{kernel}{}",
            diagnostic.message()
        );
        if let Some(location) = diagnostic.location() {
            errln!("  --> {location}");
        }
        if diagnostic.devices().next().is_some() {
            errln!(
                "  possible on: {}",
                diagnostic.devices().collect::<Vec<_>>().join(", ")
            );
        }
        if let Some(help) = diagnostic.help() {
            match diagnostic.remedy().and_then(flags) {
                Some(flags) => errln!("  help: {help} ({flags})"),
                None => errln!("  help: {help}"),
            }
        }
    }
}

/// The flags that apply a remedy.
fn flags(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::TimeLimit => "`--time-limit`, or `--build-time-limit` for `run` and `test`",
        Remedy::MemoryLimit => "`--memory-limit`",
        Remedy::KeepReproducers => "`--keep-reproducers DIR`",
        Remedy::Backend => "`--backend llvm` or `--backend direct`",
        Remedy::Era => "`--era amdil` or `--era modern`",
        Remedy::Language => "`-x cl` or `-x ir`",
        Remedy::RelocatableBitcode => "`--relocatable --emit llvm-bc`",
        Remedy::SoftDoubles => "`-F +soft-fp64`",
        _ => return None,
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        print_diagnostics("", error.diagnostics());
        Failure::diagnosed(exit_of(&error), &error)
    }
}
