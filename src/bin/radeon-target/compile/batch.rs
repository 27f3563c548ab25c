//! Compiles every input for every device, and reports the results.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use radeon_target::Subtarget;
use radeon_target::codegen::{Emit, ErrorKind, Output, Source};
use radeon_target::report::{BatchReport, ObjectReport};

use super::outputs::{self, Writer};
use super::{CheckArgs, CompileArgs, EmitFlag, depfile, inputs};
use crate::failure::Exit;
use crate::output::{self, ERROR};
use crate::{Context, Failure, pipeline};

pub fn check(args: CheckArgs, context: &Context) -> Result<(), Failure> {
    let subtargets = args.targets.all(context)?;
    let sources = inputs::sources(&args.inputs, |_| false)?;
    run(
        &args,
        context,
        sources,
        &subtargets,
        Emit::Object,
        false,
        |source, device, _| {
            if !context.json && !args.report {
                outln!(
                    "{} on {}: ok",
                    source.1.path().display(),
                    subtargets[device].device_name()
                );
            }
            Ok(None)
        },
    )
}

pub fn compile(args: CompileArgs, context: &Context) -> Result<(), Failure> {
    let common = &args.common;
    let subtargets = common.targets.all(context)?;
    let emit = match args.emit {
        EmitFlag::Obj => Emit::Object,
        EmitFlag::Clover => Emit::Clover,
        EmitFlag::Raw => Emit::Raw,
        EmitFlag::Asm => Emit::Assembly,
        EmitFlag::LlvmIr => Emit::Ir,
        EmitFlag::LlvmBc => Emit::Bitcode,
    };
    let place = args.output.as_deref().unwrap_or(Path::new(""));
    let is_directory =
        place == "" || place.is_dir() || place.as_os_str().as_encoded_bytes().ends_with(b"/");
    let is_single =
        subtargets.len() == 1 && matches!(&common.inputs[..], [input] if !input.is_dir());
    let to_stdout = place == "-";
    if to_stdout && (!is_single || context.json || args.deps || args.depfile.is_some()) {
        return Err(Failure::usage(
            "`-o -` takes one input and one device, and cannot be used with --json, --deps or --depfile",
        ));
    }
    if to_stdout
        && matches!(
            emit,
            Emit::Object | Emit::Clover | Emit::Raw | Emit::Bitcode
        )
        && std::io::stdout().is_terminal()
    {
        return Err(Failure::usage(
            "binary output is not written to a terminal: redirect it, or pass `--emit asm`",
        ));
    }
    if context.json && args.depfile.as_deref().is_some_and(outputs::is_stdout) {
        return Err(Failure::usage(
            "--json takes standard output, so --depfile must name a file",
        ));
    }
    let absolute = |path: &Path| std::path::absolute(path).ok();
    if (args.depfile.as_deref()).is_some_and(|it| !is_directory && absolute(it) == absolute(place))
    {
        return Err(Failure::usage(
            "--depfile and -o name one file; choose another name for either",
        ));
    }
    if !is_single && place.exists() && !is_directory {
        return Err(Failure::usage(format_args!(
            "several outputs need a directory, and {} is a file",
            place.display()
        )));
    }

    let directory = Path::new(".").join(place).canonicalize().ok();
    let is_output = |file: &Path| {
        let device = file
            .file_stem()
            .map(Path::new)
            .and_then(Path::extension)
            .and_then(|device| device.to_str());
        device.is_some_and(|device| Subtarget::new(device, "").is_ok())
            && file.parent().and_then(|parent| parent.canonicalize().ok()) == directory
    };
    let sources = inputs::sources(&common.inputs, is_output)?;
    let stems = outputs::distinct_stems(&sources.iter().map(Source::path).collect::<Vec<_>>());
    let mut writer = Writer::new();
    writer.protect(sources.iter().map(Source::path));
    writer.protect(common.pipeline.libraries());

    let mut rules = Vec::new();
    let result = run(
        common,
        context,
        sources,
        &subtargets,
        emit,
        outputs::is_stdout(place),
        |(index, source), device, compiled| {
            if to_stdout {
                output::print_bytes(compiled.bytes());
                return Ok(None);
            }
            let mut name = stems[index].clone();
            name.push(format!(
                ".{}.{}",
                subtargets[device].device_name(),
                emit.extension()
            ));
            let path = if is_single && !is_directory {
                place.into()
            } else {
                place.join(name)
            };
            writer.protect(compiled.headers());
            if args.deps || args.depfile.is_some() {
                let inputs: Vec<_> = [source.path()]
                    .into_iter()
                    .chain(common.pipeline.libraries().iter().map(PathBuf::as_path))
                    .filter(|input| input.exists())
                    .collect();
                let rule = depfile::rule(
                    &path,
                    &inputs,
                    &compiled
                        .headers()
                        .iter()
                        .map(PathBuf::as_path)
                        .collect::<Vec<_>>(),
                )?;
                if args.deps {
                    writer.write(&path.with_added_extension("d"), &rule)?;
                }
                rules.extend(rule);
            }
            writer.write(&path, compiled.bytes())?;
            Ok(Some(path))
        },
    );
    let depfile = args.depfile.as_ref().filter(|_| !rules.is_empty());
    result.and(depfile.map_or(Ok(()), |path| {
        writer.write(path, &rules).map_err(Failure::refused)
    }))
}

/// `deliver` takes a source with its index, the device's index and the output. It returns the path
/// that it wrote, if any.
fn run(
    args: &CheckArgs,
    context: &Context,
    sources: Vec<Source>,
    subtargets: &[Subtarget],
    emit: Emit,
    stdout_is_taken: bool,
    mut deliver: impl FnMut((usize, &Source), usize, &Output) -> Result<Option<PathBuf>, String>,
) -> Result<(), Failure> {
    let sources = sources
        .into_iter()
        .map(|source| args.pipeline.configure(source))
        .collect::<Result<Vec<_>, _>>()?;
    let compiler = args.pipeline.compiler_of(&args.kernels, context)?;
    let total = sources.len() * subtargets.len();
    let progress = pipeline::progress(total);
    let (mut results, mut exits, mut missing_tools) =
        (BatchReport::default(), Vec::new(), Vec::new());

    let mut finish =
        |index: usize, device: usize, result: Result<Output, radeon_target::codegen::Error>| {
            let (source, subtarget) = (&sources[index], &subtargets[device]);
            let subject = format!(
                "{} on {}: ",
                source.path().display(),
                subtarget.device_name()
            );
            let diagnostics = result
                .as_ref()
                .map_or_else(|error| error.diagnostics(), Output::diagnostics)
                .to_vec();
            // A missing tool fails every job with the same message, so print it once.
            let is_setup = result
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Setup);
            if !(context.json || is_setup && missing_tools.contains(&diagnostics)) {
                pipeline::print_diagnostics(if is_setup { "" } else { &subject }, &diagnostics);
                missing_tools.extend(is_setup.then(|| diagnostics.clone()));
            }
            let delivered = result.as_ref().map_or(Ok(None), |compiled| {
                deliver((index, source), device, compiled)
            });
            if let Err(error) = &delivered {
                errln!("{ERROR}error{ERROR:#}: {error}");
            }
            let object = result
                .as_ref()
                .ok()
                .filter(|_| args.report)
                .and_then(|compiled| compiled.describe().ok());
            let report = object.map(|object| ObjectReport::summary(&object, subtarget));
            match report.as_ref().filter(|_| !context.json) {
                Some(report) if stdout_is_taken => output::eprint(format_args!("{report:#}")),
                Some(report) if total > 1 => {
                    output::print(format_args!("{}\n{report:#}\n", subject.trim_end()))
                }
                Some(report) => output::print(format_args!("{report:#}")),
                None => {}
            }
            let exit = result
                .as_ref()
                .err()
                .map(pipeline::exit_of)
                .or(delivered.is_err().then_some(Exit::Refused));
            exits.extend(exit);
            match &result {
                _ if !context.json => {}
                Ok(_) => {
                    let written = delivered
                        .as_ref()
                        .map(Option::as_deref)
                        .map_err(String::as_str);
                    results.add_compiled(source, subtarget, &diagnostics, written, report);
                }
                Err(error) => results.add_failed(source, subtarget, error),
            }
        };
    pipeline::interruptibly(|| {
        compiler.compile_all(&sources, subtargets, emit, |index, device, result| {
            progress.suspend(|| finish(index, device, result));
            progress.inc(1);
        });
        progress.finish_and_clear();
        drop(compiler);
    });

    if context.json {
        output::json(&results)?;
    } else if total > 1 && !exits.is_empty() {
        errln!("{} of {total} failed", exits.len());
    }
    exits
        .into_iter()
        .max()
        .map_or(Ok(()), |exit| Err(Failure::reported(exit)))
}
