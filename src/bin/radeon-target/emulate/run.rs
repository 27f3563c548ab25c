//! `radeon-target run`

use std::collections::BTreeMap;

use radeon_target::card::Card;
use radeon_target::codegen::{Language, Source};
use radeon_target::emulate::{DataType, Launch, Outputs, RunError, TextArgument};
use radeon_target::inspect::{CompiledObject, InspectError, check_raw};
use radeon_target::isa::Assembler;
use radeon_target::report::RunReport;
use radeon_target::simulate::{Device, Profile, Shader, Simulator};
use radeon_target::{ExecutionMode, Operation, Subtarget};

use super::save::{self, Save};
use super::{Output, RunArgs, shader};
use crate::compile::Writer;
use crate::{Context, Failure, devices, inspect, output, pipeline};

/// The result of the launch, and the profile of its kernel.
type Launched = (Result<Outputs, RunError>, BTreeMap<String, Profile>);

enum Input {
    Object(Box<CompiledObject>),
    /// With the source, if it has been read.
    Source(Option<Source>),
    Raw(Vec<u8>),
}

/// An input of which a kernel is to be run.
enum Kernels {
    Object(Box<CompiledObject>),
    Source(Option<Source>),
}

/// What runs a kernel.
enum Runner {
    Simulator,
    Ir,
    Card(Box<Card>),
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
    if !args.raw && (args.pipeline.has_language() || Language::of_path(path).is_some()) {
        return Ok(Input::Source(None));
    }
    let bytes = inspect::read(path).map_err(|error| refused(&error))?;
    if args.raw {
        check_raw(&bytes).map_err(|error| refused(&error))?;
        return Ok(Input::Raw(bytes));
    }
    let name = if path == "-" {
        "stdin".as_ref()
    } else {
        &**path
    };
    match CompiledObject::parse(&bytes) {
        Ok(object) => Ok(Input::Object(object.into())),
        Err(InspectError::NotElf) => Ok(Input::Source(Some(Source::memory(name, bytes)))),
        Err(error) => Err(refused(&error)),
    }
}

pub fn run(args: RunArgs, context: &Context) -> Result<(), Failure> {
    let input = read(&args)?;
    let card = args.engine.card(&args.targets, context)?;
    let subtargets = match (&card, &input) {
        (Some(card), _) => vec![card.subtarget().clone()],
        (_, Input::Object(object)) => args.targets.all_or(object.chip(), context)?,
        (_, Input::Source(_) | Input::Raw(_)) => args.targets.all(context)?,
    };
    let [subtarget] = &subtargets[..] else {
        return Err(Failure::usage(
            "`run` takes one device; `test` takes several",
        ));
    };
    let is_machine = args.engine.is_machine(!matches!(input, Input::Source(_)))?;
    let mut writer = Writer::new();
    writer.protect([&args.input]);
    writer.protect(args.pipeline.libraries());

    let program = match input {
        Input::Raw(code) => match args.shader.stage() {
            Some(stage) => {
                let chosen = Shader::new("main", stage, &code);
                return shader::run(&args, &chosen, subtarget, &mut writer, context);
            }
            None => Kernels::Object(kernel_of(&args, &code, subtarget)?.into()),
        },
        Input::Object(object) => match shader::choose(&args, &object)? {
            Some(chosen) => return shader::run(&args, &chosen, subtarget, &mut writer, context),
            None => Kernels::Object(object),
        },
        Input::Source(mut loaded) => {
            if !is_machine && !args.shader.is_empty() {
                return Err(Failure::usage("a shader runs only with `--engine machine`"));
            } else if is_machine
                && may_be_shader(&args)
                && run_source_shader(&args, context, (&mut loaded, subtarget), &mut writer)?
            {
                return Ok(());
            }
            Kernels::Source(loaded)
        }
    };
    let runner = match card {
        Some(card) => Runner::Card(card.into()),
        None if is_machine => Runner::Simulator,
        None => Runner::Ir,
    };
    run_kernel(&args, program, subtarget, runner, writer, context)
}

/// An object whose kernel is this bare code. The simulator enforces the verifier's rules itself.
fn kernel_of(
    args: &RunArgs,
    code: &[u8],
    subtarget: &Subtarget,
) -> Result<CompiledObject, Failure> {
    if !args.shader.is_empty()
        || subtarget.support(Operation::GlobalMemory) == ExecutionMode::Unsupported
    {
        return Err(Failure::usage("for a shader's bare code, give `--stage`"));
    }
    let assembler = Assembler::new(devices::chip(subtarget)).verify(false);
    let object = assembler.wrap_kernel(code).map_err(|error| {
        Failure::refused(format_args!(
            "{}: {}",
            args.input.display(),
            error.message()
        ))
    })?;
    CompiledObject::parse(&object).map_err(Failure::fault)
}

/// Only IR has shaders, and they take no arguments.
fn may_be_shader(args: &RunArgs) -> bool {
    let is_c = Language::of_path(&args.input) == Some(Language::OpenCl);
    !args.shader.is_empty() || args.launch.arguments.is_empty() && !is_c
}

fn run_kernel(
    args: &RunArgs,
    program: Kernels,
    subtarget: &Subtarget,
    runner: Runner,
    mut writer: Writer,
    context: &Context,
) -> Result<(), Failure> {
    let arguments = TextArgument::parse_all(&args.launch.arguments).map_err(Failure::refused)?;
    let types: Vec<_> = arguments.iter().map(TextArgument::element_type).collect();
    let images: Vec<_> = (0..arguments.len())
        .filter(|&index| arguments[index].image_size().is_some())
        .collect();
    let mut saves = Vec::new();
    for (output, path, as_text) in args.saves() {
        let (index, ty) = buffer_of(output, &types)?;
        let (what, is_image) = (format!("argument {index}"), images.contains(&index));
        saves.push((index, Save::new(what, path, ty, is_image, as_text)?));
    }
    save::check_streams(&saves, context)?;
    let printed = args.print.iter().map(|it| Ok(buffer_of(it, &types)?.0));
    let printed = printed.collect::<Result<Vec<_>, Failure>>()?;
    let wanted = Vec::from_iter(saves.iter().map(|it| &it.0).chain(&printed));

    writer.protect(arguments.iter().filter_map(TextArgument::file));
    let launch = (args.launch.with(arguments, &wanted))
        .time_limit(args.guards.kernel_time_limit)
        .bounds_checks(!args.engine.no_bounds_checks);
    let launch = args.threads.into_iter().fold(launch, Launch::threads);

    let (result, profile) = match (program, runner) {
        (Kernels::Object(object), Runner::Card(mut card)) => {
            (card.run_object(&object, &launch), BTreeMap::new())
        }
        (Kernels::Object(object), _) => {
            let simulator = args.engine.configure(Simulator::new(), context);
            let result = simulator.run_object(&object, subtarget, &launch);
            (result, simulator.profiles())
        }
        (Kernels::Source(loaded), runner) => {
            let job = (loaded, subtarget, launch);
            run_source(args, context, job, runner, &mut writer)?
        }
    };
    let outputs = result.map_err(|error| {
        let printed = String::from_utf8_lossy(error.printed()).into();
        failure(error).after_printing(printed)
    })?;
    warn(&outputs, &types);

    let shown = (0..types.len()).filter(|index| wanted.is_empty() || printed.contains(index));
    let (pictures, buffers): (Vec<_>, Vec<_>) = shown.partition(|index| images.contains(index));
    let buffers = buffers
        .into_iter()
        .filter_map(|index| Some((index, types[index]?)));
    let report = RunReport::new(subtarget, &outputs, buffers)
        .with_images(pictures)
        .with_profile(profile.into_values().next());
    save::write_all(&saves, &report, &mut writer, context, |&index, save| {
        if !images.contains(&index) {
            return Ok(save.of_bytes(outputs.bytes(index).expect("it is a buffer")));
        }
        let image = outputs.image(index).ok_or_else(|| {
            Failure::refused(format_args!(
                "the kernel overwrote the header of image {index}"
            ))
        })?;
        Ok(save.of_image(&image))
    })
}

/// The index of an argument that is a buffer or an image, with the type of its elements.
fn buffer_of(output: &Output, types: &[Option<DataType>]) -> Result<(usize, DataType), Failure> {
    let index = match *output {
        Output::Index(index) => index as usize,
        Output::Export(export) => {
            return Err(Failure::usage(format_args!(
                "a kernel has no {export}; give the index of an argument"
            )));
        }
    };
    let ty = types.get(index).copied().flatten().ok_or_else(|| {
        Failure::usage(format_args!(
            "argument {index} is not a buffer, so it cannot be printed or saved"
        ))
    })?;
    Ok((index, ty))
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

/// The source of the input file, unless it has been `loaded`.
#[cfg(feature = "_llvm")]
fn source_of(args: &RunArgs, loaded: Option<Source>) -> Result<Source, Failure> {
    let paths = std::slice::from_ref(&args.input);
    loaded.map_or_else(
        || Ok(crate::compile::sources(paths, |_| false)?.remove(0)),
        Ok,
    )
}

/// Compiles a source, and runs its shader. Returns false if a kernel is to be run instead.
#[cfg(feature = "_llvm")]
fn run_source_shader(
    args: &RunArgs,
    context: &Context,
    (loaded, subtarget): (&mut Option<Source>, &Subtarget),
    writer: &mut Writer,
) -> Result<bool, Failure> {
    let source = source_of(args, loaded.take())?;
    let (source, compiler) = (
        args.pipeline.configure(loaded.insert(source).clone())?,
        args.pipeline.compiler(context)?,
    );
    let emit = radeon_target::codegen::Emit::Object;
    let output = pipeline::interruptibly(move || compiler.compile(&source, subtarget, emit))?;
    let object = CompiledObject::parse(output.bytes()).map_err(Failure::fault)?;
    let Some(chosen) = shader::choose(args, &object)? else {
        return Ok(false);
    };
    writer.protect(output.headers());
    pipeline::print_diagnostics("", output.diagnostics());
    pipeline::simulating(|| shader::run(args, &chosen, subtarget, writer, context)).map(|()| true)
}

#[cfg(feature = "_llvm")]
fn run_source(
    args: &RunArgs,
    context: &Context,
    (loaded, subtarget, launch): (Option<Source>, &Subtarget, Launch),
    runner: Runner,
    writer: &mut Writer,
) -> Result<Launched, Failure> {
    use radeon_target::card::CardEngine;
    use radeon_target::emulate::Engine;

    let (source, compiler) = (
        args.pipeline.configure(source_of(args, loaded)?)?,
        args.pipeline.compiler(context)?,
    );
    let (runs, profiles) = pipeline::simulating(move || {
        let simulator = args
            .engine
            .configure(Simulator::with_compiler(&compiler), context);
        let engine: &dyn Engine = match runner {
            Runner::Simulator => &simulator,
            Runner::Ir => &compiler,
            Runner::Card(card) => &CardEngine::with_compiler(*card, &compiler),
        };
        let runs = engine.run(&source, subtarget, vec![launch]);
        runs.map(|runs| (runs, simulator.profiles()))
    })?;
    writer.protect(runs.headers());
    pipeline::print_diagnostics("", runs.diagnostics());
    Ok((runs.into_results().remove(0), profiles))
}

#[cfg(not(feature = "_llvm"))]
fn run_source_shader(
    _: &RunArgs,
    _: &Context,
    _: (&mut Option<Source>, &Subtarget),
    _: &mut Writer,
) -> Result<bool, Failure> {
    Err(pipeline::unavailable())
}

#[cfg(not(feature = "_llvm"))]
fn run_source(
    _: &RunArgs,
    _: &Context,
    _: (Option<Source>, &Subtarget, Launch),
    _: Runner,
    _: &mut Writer,
) -> Result<Launched, Failure> {
    Err(pipeline::unavailable())
}

pub fn failure(error: RunError) -> Failure {
    use radeon_target::emulate::Fault::{NotSimulated, TimeLimit, Unbound};
    match error {
        RunError::Host(_) => Failure::fault(error),
        RunError::NoSuchKernel { wanted: None, .. } => {
            Failure::refused(format_args!("{error}\n  help: `--kernel` names it"))
        }
        RunError::NoSuchShader {
            wanted: None,
            ref shaders,
            ..
        } if !shaders.is_empty() => {
            Failure::refused(format_args!("{error}\n  help: `--kernel` names it"))
        }
        RunError::ShaderFault {
            fault: Unbound(_), ..
        } => Failure::refused(format_args!(
            "{error}\n  help: `--constants`, `--buffer` and `--texture` bind these"
        )),
        RunError::Fault {
            fault: TimeLimit(_),
            ..
        }
        | RunError::ShaderFault {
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
