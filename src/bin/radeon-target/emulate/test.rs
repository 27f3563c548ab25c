//! `radeon-target test`

use radeon_target::card::CardEngine;
use radeon_target::emulate::Engine;
use radeon_target::emulate::piglit::{Outcome, Status, TestFile, Tester};
use radeon_target::report::TestReport;
use radeon_target::simulate::{Device, Simulator};

use super::TestArgs;
use crate::failure::Exit;
use crate::{Context, Failure, output, pipeline};

pub fn test(args: TestArgs, context: &Context) -> Result<(), Failure> {
    let is_machine = args.engine.is_machine(false)?;
    let card = args.engine.card(&args.targets, context)?;
    let subtargets = match &card {
        Some(card) => vec![card.subtarget().clone()],
        None => args.targets.all(context)?,
    };
    for subtarget in &subtargets {
        subtarget.validate().map_err(|error| {
            Failure::refused(format_args!("{}: {error}", subtarget.device_name()))
        })?;
    }
    let show = |part: &TestReport| {
        if !context.json {
            output::print(format_args!("{:#}", part.details(!args.quiet)));
        }
    };

    let (mut files, mut report) = (Vec::new(), TestReport::default());
    for (path, file) in TestFile::read_all(&args.files).map_err(Failure::refused)? {
        match file {
            Ok(file) => files.push(file),
            Err(error) => {
                for subtarget in &subtargets {
                    report.append(TestReport::of_invalid_file(&path, subtarget, &error));
                }
            }
        }
    }
    show(&report);

    let (compiler, build_options) = (
        args.pipeline.compiler(context)?,
        args.pipeline.build_options()?,
    );
    let steps = files.len() * subtargets.len();
    let progress = pipeline::progress(if args.quiet { 0 } else { steps });
    let mut missing_tool = None;
    pipeline::simulating(|| {
        let simulator = args
            .engine
            .configure(Simulator::with_compiler(&compiler), context);
        let card = card.map(|card| CardEngine::with_compiler(card, &compiler));
        let engine: &dyn Engine = match &card {
            Some(card) => card,
            None if is_machine => &simulator,
            None => &compiler,
        };
        let tester = Tester::with_engine(engine)
            .filter(args.filter.as_deref().unwrap_or_default())
            .build_options(build_options)
            .time_limit(args.guards.kernel_time_limit)
            .bounds_checks(!args.engine.no_bounds_checks);
        tester.run_all(&files, &subtargets, |file, device, results| {
            progress.inc(1);
            let (path, subtarget) = (files[file].path(), &subtargets[device]);
            let results = results
                .map_err(|error| missing_tool = Some(error))
                .unwrap_or_default();
            let part = TestReport::of_file(path, subtarget, &results);
            progress.suspend(|| show(&part));
            if progress.is_hidden() && !(args.quiet || context.json || results.is_empty()) {
                let (step, path, device) =
                    (progress.position(), path.display(), subtarget.device_name());
                output::eprint(format_args!("[{step}/{steps}] {path} on {device}: {part}"));
            }
            report.append(part);
        });
        progress.finish_and_clear();
        report.set_profiles(simulator.profiles());
        drop((simulator, card));
        drop(compiler);
    });
    if let Some(error) = missing_tool {
        return Err(error.into());
    }
    if let Some(filter) = args.filter.filter(|_| report.outcomes().len() == 0) {
        return Err(Failure::refused(format_args!(
            "no case has `{filter}` in its name"
        )));
    }

    let exits = report.outcomes().filter_map(|outcome| match outcome {
        Outcome::Crashed => Some(Exit::Fault),
        Outcome::Passed | Outcome::Unmet => None,
        _ => (outcome.status() == Status::Failed || args.strict).then_some(Exit::Refused),
    });
    output::report(&report, context)?;
    if report.outcomes().all(|it| it.status() == Status::Skipped) {
        let hint = match report.outcomes().any(|it| it == Outcome::NotEmulated) {
            true => "try the other `--engine`",
            false => "choose a device that has what they need",
        };
        return Err(Failure::refused(format_args!(
            "no case ran, since all were skipped; {hint}"
        )));
    }
    exits
        .max()
        .map_or(Ok(()), |exit| Err(Failure::reported(exit)))
}
