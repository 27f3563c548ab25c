//! Turns a test file's cases into launches, and runs them on an engine.

use std::time::Duration;

use super::file::{Case, Config, TestProgram};
use super::report::Verdict;
use super::{CaseResult, Outcome, TestFile};
use crate::common::diagnostic::{Cause, Error, ErrorKind, Severity};
use crate::common::parallel;
use crate::common::program::{BuildOptions, Language, Source};
use crate::description::device::{Abilities, Capabilities};
use crate::description::subtarget::Subtarget;
use crate::runtime::{Engine, Launch, Outputs, RunError};

/// The version of OpenCL C that programs get unless they ask for another, times ten.
const DEFAULT_VERSION: u32 = 12;

/// What `platform_regex` is matched against.
const PLATFORM: &str = "radeon-target";

/// Runs test files on an [`Engine`].
#[derive(Debug)]
#[must_use]
pub struct Tester<'a> {
    engine: &'a dyn Engine,
    filter: String,
    build_options: BuildOptions,
    time_limit: Duration,
    bounds_checks: bool,
}

impl<'a> Tester<'a> {
    /// A tester that runs every case, with bounds checks and the default time limit.
    pub fn with_engine(engine: &'a dyn Engine) -> Self {
        Tester {
            engine,
            filter: String::new(),
            build_options: BuildOptions::new(),
            time_limit: Launch::DEFAULT_TIME_LIMIT,
            bounds_checks: true,
        }
    }

    /// Keeps the cases that have `text`, in either case, in their own name, their kernel's, their
    /// `[config]`'s or their file's.
    pub fn filter(self, text: &str) -> Self {
        Tester {
            filter: text.to_lowercase(),
            ..self
        }
    }

    /// Sets options that follow each file's own `build_options`.
    pub fn build_options(self, build_options: BuildOptions) -> Self {
        Tester {
            build_options,
            ..self
        }
    }

    /// Limits the time that each case's kernel runs.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Tester { time_limit, ..self }
    }

    /// Turns the checks of memory accesses on or off.
    pub fn bounds_checks(self, bounds_checks: bool) -> Self {
        Tester {
            bounds_checks,
            ..self
        }
    }

    /// Runs one file on one device. A file without cases has the one case that it builds.
    ///
    /// # Errors
    ///
    /// Only if a tool is missing or the work is cancelled: all else is the outcome of a case.
    pub fn run(&self, file: &TestFile, subtarget: &Subtarget) -> Result<Vec<CaseResult>, Error> {
        let matches = |name: Option<&str>| {
            name.is_some_and(|name| name.to_lowercase().contains(&self.filter))
        };
        let whole_file = matches(file.config.name.as_deref())
            || matches(Some(
                &file.path.file_name().unwrap_or_default().to_string_lossy(),
            ));
        let unmet =
            unmet_requirement(&file.config, subtarget).map(|reason| (Outcome::Unmet, reason));
        let result = |name, ((outcome, reason), printed)| CaseResult {
            name,
            outcome,
            reason,
            printed,
        };

        if file.cases.is_empty() && whole_file {
            let verdict = unmet.map_or_else(|| self.only_build(file, subtarget), Ok)?;
            return Ok(vec![result(
                file.config.name.clone().unwrap_or("build".into()),
                (verdict, Vec::new()),
            )]);
        }
        let cases: Vec<_> = file
            .cases
            .iter()
            .filter(|case| {
                whole_file || matches(case.name.as_deref()) || matches(case.kernel.as_deref())
            })
            .collect();
        let mut verdicts = Vec::new();
        // The buffers of a whole file might not fit in memory at once.
        let largest = cases
            .iter()
            .map(|case| case.buffer_bytes())
            .max()
            .unwrap_or(0);
        for cases in cases.chunks((TestFile::MAX_BUFFER_BYTES / largest.max(1)).max(1)) {
            match &unmet {
                Some(unmet) => verdicts.extend(vec![(unmet.clone(), Vec::new()); cases.len()]),
                None => verdicts.extend(self.run_cases(file, subtarget, cases)?),
            }
        }
        let names = cases.iter().map(|case| {
            case.name
                .clone()
                .unwrap_or_else(|| format!("line {}", case.line))
        });
        Ok(names
            .zip(verdicts)
            .map(|(name, verdict)| result(name, verdict))
            .collect())
    }

    /// Runs each file on each device, as many at once as the engine takes.
    ///
    /// `done` gets the two indices and what [`run`](Self::run) gives, in order.
    pub fn run_all(
        &self,
        files: &[TestFile],
        subtargets: &[Subtarget],
        mut done: impl FnMut(usize, usize, Result<Vec<CaseResult>, Error>),
    ) {
        let devices = subtargets.len();
        parallel::in_order(
            files.len() * devices,
            self.engine.concurrency(),
            || self.engine.is_cancelled(),
            |index| self.run(&files[index / devices], &subtargets[index % devices]),
            |index, results| done(index / devices, index % devices, results),
        );
    }

    fn only_build(&self, file: &TestFile, subtarget: &Subtarget) -> Result<Verdict, Error> {
        Ok(
            match (
                self.launch(file, subtarget, Vec::new())?,
                file.config.expect_build_fail,
            ) {
                (Ok(_), false) | (Err((Outcome::BuildFailed | Outcome::Refused, _)), true) => {
                    (Outcome::Passed, String::new())
                }
                (Ok(_), true) => (
                    Outcome::BuildFailed,
                    "the program builds, and is expected not to".into(),
                ),
                (Err(verdict), _) => verdict,
            },
        )
    }

    /// The verdict on each case, and what it printed.
    fn run_cases(
        &self,
        file: &TestFile,
        subtarget: &Subtarget,
        cases: &[&Case],
    ) -> Result<Vec<(Verdict, Vec<u8>)>, Error> {
        let mut launches = Vec::new();
        let early: Vec<_> = cases
            .iter()
            .map(|case| {
                case.to_launch(subtarget)
                    .map(|launch| launch.time_limit(self.time_limit))
                    .map(|launch| launches.push(launch.bounds_checks(self.bounds_checks)))
                    .err()
            })
            .collect();
        let mut results = match self.launch(file, subtarget, launches)? {
            Ok(results) => results.into_iter(),
            Err(verdict) => return Ok(vec![(verdict, Vec::new()); cases.len()]),
        };
        let verdicts = cases.iter().zip(early).filter_map(|(case, early)| {
            early.map(|verdict| (verdict, Vec::new())).or_else(|| {
                let result = results.next()?;
                let printed = result
                    .as_ref()
                    .map_or_else(RunError::printed, Outputs::printed)
                    .into();
                Some((case.validate(result), printed))
            })
        });
        Ok(verdicts.collect())
    }

    /// The result of each launch, or else the verdict on the whole program.
    fn launch(
        &self,
        file: &TestFile,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Result<Vec<Result<Outputs, RunError>>, Verdict>, Error> {
        let source = match &file.program {
            TestProgram::Text(text) => {
                Source::memory(&file.path, text.as_slice()).language(Language::OpenCl)
            }
            TestProgram::File(path) => {
                Source::file(path).language(Language::of_path(path).unwrap_or(Language::OpenCl))
            }
            TestProgram::Binary => {
                return Ok(Err((
                    Outcome::NotEmulated,
                    "the program is machine code".into(),
                )));
            }
        };
        let mut options = file.config.build_options.clone();
        let Config {
            min_version,
            max_version,
            ..
        } = file.config;
        let version = DEFAULT_VERSION
            .min(max_version.unwrap_or(u32::MAX))
            .max(min_version.unwrap_or(0));
        if version != DEFAULT_VERSION {
            options.insert_str(0, &format!("-cl-std=CL{}.{} ", version / 10, version % 10));
        }
        let runs = BuildOptions::parse(&options).and_then(|options| {
            let source = source.build_options(options.followed_by(&self.build_options));
            self.engine.run(&source, subtarget, launches)
        });
        match runs {
            Ok(runs) => Ok(Ok(runs.into_results())),
            Err(error) if matches!(error.kind(), ErrorKind::Setup | ErrorKind::Cancelled) => {
                Err(error)
            }
            Err(error) => Ok(Err(build_verdict(&error))),
        }
    }
}

fn unmet_requirement(config: &Config, subtarget: &Subtarget) -> Option<String> {
    let device = subtarget.device_name();
    // OpenCL C 2.0 has generic pointers.
    let is_flat = subtarget
        .nearest_chip()
        .processor()
        .abilities()
        .contains(Abilities::FLAT_POINTERS);
    let latest_version = if is_flat { 20 } else { DEFAULT_VERSION };
    let names = subtarget
        .chip()
        .map_or(&[][..], |chip| chip.aliases())
        .iter()
        .chain([&device]);
    if let Some(version) = config
        .min_version
        .filter(|&version| version > latest_version)
    {
        Some(format!("needs OpenCL C {}.{}", version / 10, version % 10))
    } else if let Some(pattern) = config
        .platform_pattern
        .as_ref()
        .filter(|pattern| !pattern.is_match(PLATFORM))
    {
        Some(format!("is for platforms that match `{pattern}`"))
    } else if let Some(pattern) = config
        .device_pattern
        .as_ref()
        .filter(|pattern| !names.clone().any(|name| pattern.is_match(name)))
    {
        Some(format!("is for devices that match `{pattern}`"))
    } else if config.needs_images && !subtarget.missing(Capabilities::IMAGES).is_empty() {
        Some("needs images".into())
    } else {
        config
            .extensions
            .iter()
            .find(|name| !name.parse().is_ok_and(|it| subtarget.has_extension(it)))
            .map(|name| format!("needs {name}"))
    }
}

fn build_verdict(error: &Error) -> Verdict {
    use Cause::*;
    let is_limit = |cause| {
        matches!(
            cause,
            Doubles
                | Images
                | Printf
                | WideAtomics
                | AtomicResult
                | Recursion
                | IndirectCall
                | DynamicArray
                | PrivateMemory
                | FlatPointer
                | MemoryOps
                | ByteStores
                | LocalMemory
                | WorkGroupSize
                | Registers
        )
    };
    let outcome = match error.kind() {
        ErrorKind::Fault => Outcome::Crashed,
        _ if error.causes().any(|cause| cause == Input) => Outcome::InvalidFile,
        _ if error.causes().all(is_limit) => Outcome::Refused,
        _ => Outcome::BuildFailed,
    };
    let errors = error
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.severity() == Severity::Error);
    let text = errors
        .min_by_key(|diagnostic| is_limit(diagnostic.cause()))
        .map(ToString::to_string)
        .unwrap_or_default();
    let headline = text.lines().next().unwrap_or_default();
    let reason = headline.replacen("error: ", "", 1);
    (outcome, format!("does not compile: {reason}"))
}
