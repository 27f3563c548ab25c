//! `radeon-target run`

use std::collections::BTreeMap;

use radeon_target::Subtarget;
use radeon_target::codegen::Language;
use radeon_target::emulate::{DataType, Launch, Outputs, RunError, TextArgument};
use radeon_target::inspect::{CompiledObject, InspectError};
use radeon_target::report::RunReport;
use radeon_target::simulate::{Profile, Simulator};

use super::RunArgs;
use super::save::Save;
use crate::compile::{Writer, is_stdout};
use crate::{Context, Failure, inspect, output, pipeline};

/// The result of the launch, and the profile of its kernel.
type Launched = (Result<Outputs, RunError>, BTreeMap<String, Profile>);

enum Input {
    Object(Box<CompiledObject>),
    /// With its bytes, if it had to be read to tell.
    Source(Option<Vec<u8>>),
}

fn read(args: &RunArgs) -> Result<Input, Failure> {
    let path = &args.input;
    let refused =
        |why: &dyn std::fmt::Display| Failure::refused(format_args!("{}: {why}", path.display()));
    if path.is_dir() {
        return Err(Failure::refused(format_args!(
            "{} is a directory, and `run` takes one program",
            path.display()
        )));
    }
    if args.pipeline.has_language() || Language::of_path(path).is_some() {
        return Ok(Input::Source(None));
    }
    let bytes = inspect::read(path).map_err(|error| refused(&error))?;
    match CompiledObject::parse(&bytes) {
        Ok(object) => Ok(Input::Object(object.into())),
        Err(InspectError::NotElf) => Ok(Input::Source(Some(bytes))),
        Err(error) => Err(refused(&error)),
    }
}

pub fn run(args: RunArgs, context: &Context) -> Result<(), Failure> {
    let input = read(&args)?;
    let subtargets = match &input {
        Input::Object(object) => args.targets.all_or(object.chip(), context)?,
        Input::Source(_) => args.targets.all(context)?,
    };
    let [subtarget] = &subtargets[..] else {
        return Err(Failure::usage(
            "`run` takes one device; `test` takes several",
        ));
    };
    let is_machine = args.engine.is_machine(matches!(input, Input::Object(_)))?;
    let mut writer = Writer::new();
    writer.protect([&args.input]);
    writer.protect(args.pipeline.libraries());

    let arguments = TextArgument::parse_all(&args.arguments).map_err(Failure::refused)?;
    let types: Vec<_> = arguments.iter().map(TextArgument::element_type).collect();
    let images: Vec<_> = (0..arguments.len())
        .filter(|&index| arguments[index].image_size().is_some())
        .collect();
    let saved = args.save.iter().chain(&args.save_text);
    let wanted: Vec<_> = saved.map(|(index, _)| index).chain(&args.print).collect();
    if let Some(index) = wanted
        .iter()
        .find(|&&&index| types.get(index).is_none_or(Option::is_none))
    {
        return Err(Failure::usage(format_args!(
            "argument {index} is not a buffer, so it cannot be printed or saved"
        )));
    }
    let saves = plan_saves(&args, &arguments, context)?;

    let mut launch = Launch::new(global_size(&args, &arguments, &wanted))
        .global_offset(&args.global_offset)
        .time_limit(args.guards.kernel_time_limit)
        .bounds_checks(!args.engine.no_bounds_checks);
    launch = args.kernel.iter().fold(launch, Launch::kernel);
    launch = args.threads.into_iter().fold(launch, Launch::threads);
    if !args.group_size.is_empty() {
        launch = launch.group_size(&args.group_size);
    }
    for parsed in arguments {
        writer.protect(parsed.file());
        launch = launch.argument(parsed.into());
    }

    let (result, profile) = match input {
        Input::Object(object) => {
            let simulator = args.engine.configure(Simulator::new(), context);
            let result = simulator.run_object(&object, subtarget, &launch);
            (result, simulator.profiles())
        }
        Input::Source(bytes) => {
            let job = (bytes, subtarget, launch);
            run_source(&args, context, job, is_machine, &mut writer)?
        }
    };
    let outputs = result.map_err(|error| {
        let printed = String::from_utf8_lossy(error.printed()).into();
        failure(error).after_printing(printed)
    })?;
    warn(&outputs, &types);

    // Standard output gets its data after the report, which starts with what the kernel printed.
    let (streamed, filed): (Vec<_>, Vec<_>) = saves.iter().partition(|it| is_stdout(it.path));
    let mut write = |save: &&Save| {
        let contents = save.contents(&outputs)?;
        writer.write(save.path, &contents).map_err(Failure::refused)
    };
    filed.iter().try_for_each(&mut write)?;
    let printed = (0..types.len()).filter(|index| wanted.is_empty() || args.print.contains(index));
    let (images, buffers): (Vec<_>, Vec<_>) = printed.partition(|index| images.contains(index));
    let buffers = buffers
        .into_iter()
        .filter_map(|index| Some((index, types[index]?)));
    let report = RunReport::new(subtarget, &outputs, buffers)
        .with_images(images)
        .with_profile(profile.into_values().next());
    if streamed.iter().all(|save| save.is_text()) {
        output::report(&report, context)?;
    } else {
        output::eprint(report);
    }
    streamed.iter().try_for_each(write)
}

fn plan_saves<'a>(
    args: &'a RunArgs,
    arguments: &[TextArgument],
    context: &Context,
) -> Result<Vec<Save<'a>>, Failure> {
    let mut saves = Vec::new();
    for (requests, as_text) in [(&args.save, false), (&args.save_text, true)] {
        for request in requests {
            saves.push(Save::new(request, &arguments[request.0], as_text)?);
        }
    }
    if context.json && saves.iter().any(|save| is_stdout(save.path)) {
        return Err(Failure::usage(
            "--json takes standard output, so nothing can be saved there; name a file",
        ));
    }
    Ok(saves)
}

/// `types` has the type that each buffer was given.
fn warn(outputs: &Outputs, types: &[Option<DataType>]) {
    for (index, given) in types.iter().enumerate() {
        if let Some((given, declared)) = given.zip(outputs.declared_element_type(index))
            && !given.suits(declared)
        {
            output::warn(format_args!(
                "argument {index} is a buffer of {given}, but the parameter is {declared}*; its bytes are passed unconverted"
            ));
        }
    }
    if outputs.is_print_cut() {
        output::warn("the kernel printed more than its buffer holds, and some lines are missing");
    }
}

/// Unless it is stated, the size of the first image that is `wanted`, or else of the first image.
fn global_size<'a>(
    args: &'a RunArgs,
    arguments: &'a [TextArgument],
    wanted: &[&usize],
) -> &'a [u32] {
    let wanted = wanted.iter().map(|&&index| &arguments[index]);
    let of_image = wanted.chain(arguments).find_map(TextArgument::image_size);
    let stated = args.size.as_ref().map(|size| &size.global_size[..]);
    stated.or(of_image).unwrap_or(&[1])
}

#[cfg(feature = "_llvm")]
fn run_source(
    args: &RunArgs,
    context: &Context,
    (bytes, subtarget, launch): (Option<Vec<u8>>, &Subtarget, Launch),
    is_machine: bool,
    writer: &mut Writer,
) -> Result<Launched, Failure> {
    use radeon_target::codegen::Source;
    use radeon_target::emulate::Engine;

    let source = match bytes {
        Some(bytes) => Source::memory(
            if args.input == *"-" {
                "stdin".as_ref()
            } else {
                &*args.input
            },
            bytes,
        ),
        None => crate::compile::sources(std::slice::from_ref(&args.input), |_| false)?.remove(0),
    };
    let (source, compiler) = (
        args.pipeline.configure(source)?,
        args.pipeline.compiler(context)?,
    );
    let (runs, profiles) = pipeline::simulating(move || {
        let simulator = args
            .engine
            .configure(Simulator::with_compiler(&compiler), context);
        let engine: &dyn Engine = if is_machine { &simulator } else { &compiler };
        let runs = engine.run(&source, subtarget, vec![launch]);
        runs.map(|runs| (runs, simulator.profiles()))
    })?;
    writer.protect(runs.headers());
    pipeline::print_diagnostics("", runs.diagnostics());
    Ok((runs.into_results().remove(0), profiles))
}

#[cfg(not(feature = "_llvm"))]
fn run_source(
    _: &RunArgs,
    _: &Context,
    _: (Option<Vec<u8>>, &Subtarget, Launch),
    _: bool,
    _: &mut Writer,
) -> Result<Launched, Failure> {
    Err(pipeline::unavailable())
}

fn failure(error: RunError) -> Failure {
    use radeon_target::emulate::Fault::{NotSimulated, TimeLimit};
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
        RunError::Fault {
            fault: NotSimulated(_),
            ..
        } => Failure::refused(format_args!(
            "{error}\n  help: `--engine ir` runs a source without the simulator"
        )),
        _ => Failure::refused(error),
    }
}
