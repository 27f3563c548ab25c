//! `radeon-target run`

use radeon_target::emulate::{Launch, RunError, TextArgument};
use radeon_target::report::RunReport;

use super::RunArgs;
use crate::compile::{Writer, sources};
use crate::{Context, Failure, output, pipeline};

pub fn run(args: RunArgs, context: &Context) -> Result<(), Failure> {
    let [subtarget] = &args.targets.all(context)?[..] else {
        return Err(Failure::usage(
            "`run` takes one device; `test` takes several",
        ));
    };
    if args.input.is_dir() {
        return Err(Failure::refused(format_args!(
            "{} is a directory, and `run` takes one program",
            args.input.display()
        )));
    }
    let source = args
        .pipeline
        .configure(sources(std::slice::from_ref(&args.input), |_| false)?.remove(0))?;
    let mut writer = Writer::new();
    writer.protect([source.path()]);
    writer.protect(args.pipeline.libraries());

    let mut launch = Launch::new(&args.global_size)
        .global_offset(&args.global_offset)
        .time_limit(args.guards.kernel_time_limit);
    launch = args.kernel.iter().fold(launch, Launch::kernel);
    launch = args.threads.into_iter().fold(launch, Launch::threads);
    if !args.group_size.is_empty() {
        launch = launch.group_size(&args.group_size);
    }
    let mut types = Vec::new();
    for (index, text) in args.arguments.iter().enumerate() {
        let parsed = TextArgument::parse(text)
            .map_err(|error| Failure::refused(format_args!("argument {index}: {error}")))?;
        types.push(parsed.element_type());
        writer.protect(parsed.file());
        launch = launch.argument(parsed.into());
    }
    let saved = args
        .save
        .iter()
        .map(|save| (save, false))
        .chain(args.save_text.iter().map(|save| (save, true)));
    let wanted: Vec<_> = saved
        .clone()
        .map(|((index, _), _)| index)
        .chain(&args.print)
        .collect();
    if let Some(index) = wanted
        .iter()
        .find(|&&&index| types.get(index).is_none_or(Option::is_none))
    {
        return Err(Failure::usage(format_args!(
            "argument {index} is not a buffer, so it cannot be printed or saved"
        )));
    }

    let compiler = args.pipeline.compiler(context)?;
    let runs = pipeline::interruptibly(move || match args.guards.no_bounds_checks {
        true => compiler.run_unchecked(&source, subtarget, vec![launch]),
        false => compiler.run(&source, subtarget, vec![launch]),
    })?;
    pipeline::print_diagnostics("", runs.diagnostics());
    let outputs = runs.into_results().remove(0).map_err(failure)?;
    let buffer = |index: usize| types[index].zip(outputs.bytes(index));

    for ((index, path), as_text) in saved {
        let Some((ty, bytes)) = buffer(*index) else {
            continue;
        };
        let line = |element| ty.decode(element).join(" ") + "\n";
        let text = as_text.then(|| bytes.chunks(ty.size()).map(line).collect::<String>());
        writer
            .write(path, text.as_ref().map_or(bytes, String::as_bytes))
            .map_err(Failure::refused)?;
    }
    let printed = (0..types.len()).filter(|index| wanted.is_empty() || args.print.contains(index));
    let printed = printed.filter_map(|index| Some((index, types[index]?)));
    output::report(&RunReport::new(subtarget, &outputs, printed), context)
}

fn failure(error: RunError) -> Failure {
    use radeon_target::emulate::Fault::TimeLimit;
    match error {
        RunError::Host(_) => Failure::fault(error),
        RunError::NoSuchKernel { wanted: None, .. } => {
            Failure::refused(format_args!("{error}\n  help: `--kernel` names it"))
        }
        RunError::Fault {
            fault: TimeLimit(_),
            ..
        } => Failure::refused(format_args!(
            "{error}\n  help: raise it with `--time-limit`"
        )),
        _ => Failure::refused(error),
    }
}
