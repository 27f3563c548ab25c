//! Compiles a source to IR, for one subtarget or for a group that can share the result.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::clang::Clang;
use super::extensions::Extensions;
use super::headers::HeaderDirectory;
use super::probe::Run;
use super::{messages, prelude};
use crate::common::child::ChildLimits;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Location};
use crate::common::input;
use crate::common::program::{IrFile, Language, Options, Source};
use crate::description::device::{Abilities, Capabilities, Feature, Processor};
use crate::description::subtarget::Subtarget;
use crate::toolchain::arguments;

/// A program as IR, with clang's warnings and the headers that it read.
#[derive(Clone)]
pub(crate) struct FrontEndOutput {
    pub(crate) ir: IrFile,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) headers: Vec<PathBuf>,
}

/// The clang settings for a subtarget, apart from macros. Subtargets with equal keys get the same
/// IR from any source that does not test the device's macros.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct FrontEndKey {
    /// The oldest equivalent processor. The others have all of its built-ins.
    processor: Processor,
    extensions: Extensions,
    announces_images: bool,
    debug_info: bool,
}

impl FrontEndKey {
    pub(crate) fn of(subtarget: &Subtarget, source: &Source) -> FrontEndKey {
        // From OpenCL C 2.0 on, flat pointers affect the language.
        let flat = if source.options().is_opencl_1() {
            Abilities::empty()
        } else {
            Abilities::FLAT_POINTERS
        };
        let own = subtarget.nearest_chip().processor();
        FrontEndKey {
            processor: own.oldest_alike(Abilities::MEMORY_OPS | flat),
            extensions: Extensions::of(subtarget),
            announces_images: subtarget.has_feature(Feature::SoftImages)
                && subtarget.supported().contains(Capabilities::IMAGES),
            debug_info: subtarget.has_feature(Feature::Debug),
        }
    }
}

/// Runs clang.
#[derive(Clone, Copy)]
pub(crate) struct FrontEnd<'a> {
    pub(crate) options: &'a Options,
    pub(crate) limits: &'a ChildLimits,
    /// The worker's program, which may have clang linked in.
    pub(crate) worker: Option<&'a Path>,
}

impl FrontEnd<'_> {
    /// The IR of `source` for one subtarget.
    pub(crate) fn compile(
        self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<FrontEndOutput, Error> {
        let key = FrontEndKey {
            processor: subtarget.nearest_chip().processor(),
            ..FrontEndKey::of(subtarget, source)
        };
        let mut macros = arguments::macros(subtarget);
        macros.retain(|(name, _)| !source.options().defines(name));
        self.compile_as(source, &key, &macros, &BTreeSet::new())
    }

    /// The IR of `source` for every subtarget with the same key as `subtarget`. Every macro that
    /// differs between them is poisoned, so success proves that they can share the IR. On `None`,
    /// compile for each one separately.
    pub(crate) fn compile_shared(
        self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Option<FrontEndOutput> {
        let key = FrontEndKey::of(subtarget, source);
        let backend = key.processor.backend();
        let siblings = Processor::all()
            .filter(|other| other.triple() == backend.triple)
            .map(|other| format!("__{other}__"));
        let clangs = backend.processor_macros.iter().chain(&["__has_builtin"]);
        let device_macros = arguments::macros(subtarget)
            .into_iter()
            .map(|(name, _)| name);
        let poisoned = siblings
            .chain(clangs.map(ToString::to_string))
            .chain(device_macros);
        self.compile_as(source, &key, &[], &poisoned.collect()).ok()
    }

    fn compile_as(
        self,
        source: &Source,
        key: &FrontEndKey,
        macros: &[(String, u32)],
        poisoned: &BTreeSet<String>,
    ) -> Result<FrontEndOutput, Error> {
        let (bytes, language) = source.read()?;
        let ir = |bytes| IrFile {
            name: source.name(),
            bytes,
            from_clang: language == Language::OpenCl,
        };
        if language == Language::Ir {
            return Ok(FrontEndOutput {
                ir: ir(bytes.into_owned()),
                warnings: Vec::new(),
                headers: Vec::new(),
            });
        }
        let bytes = input::program(&bytes)
            .map_err(|error| Diagnostic::from(error).at(Some(Location::new(source.name(), 1))))?;
        let clang = Clang::find(&self.options.environment, self.worker)
            .map_err(|error| Diagnostic::error(Cause::Toolchain, error.to_string()))?;
        let (user, mut warnings) = source
            .options()
            .arguments(self.options.settings.relaxed_math);
        let debug_info = key.debug_info || source.options().debug_info;
        let in_memory = HeaderDirectory::of(source)?;
        let try_with = |declarations: &str, attempt: Extensions, run| {
            let mut own = Vec::from_iter(in_memory.iter().flat_map(HeaderDirectory::arguments));
            own.extend(["-iquote".into(), directory_of(source).into()]);
            own.extend(driver_macros(source, key));
            own.extend(attempt.switches());
            own.extend_from_slice(&user);
            let mut arguments = arguments::to_bitcode(key.processor, macros, debug_info, &own);
            let mut directives = String::from(declarations);
            directives.extend(poisoned.iter().map(|name| prelude::poison(name)));
            match run {
                Run::Compile => directives.extend(attempt.poisoned_macros().map(prelude::poison)),
                Run::Preprocess { defined } => {
                    arguments.push("-E".into());
                    directives.extend(
                        attempt
                            .poisoned_macros()
                            .map(|name| prelude::define(name, defined)),
                    );
                }
            }
            let mut text = prelude::text(&source.name(), &directives, &source.options().headers);
            text.extend_from_slice(&bytes);
            clang.run(&arguments, text, self.limits)
        };
        let probe = |declarations: &str| {
            (key.extensions).probe(|attempt, run| try_with(declarations, attempt, run))
        };
        let mut reply = probe("")?;
        let declarations = prelude::declarations(&reply.messages);
        if !reply.succeeded && !declarations.is_empty() {
            reply = probe(&declarations)?;
        }
        let reported = Error::unless_clean(messages::diagnostics(&reply.messages))?;
        let (mut headers, bitcode) = reply.headers_and_bitcode();
        headers.retain(|path| !in_memory.iter().any(|it| it.holds(path)));
        if !reply.succeeded || bitcode.is_empty() {
            return Err(Error::from(unexplained_failure()).after(&reported));
        }
        warnings.extend(reported);
        Ok(FrontEndOutput {
            ir: ir(bitcode.into()),
            warnings,
            headers,
        })
    }
}

/// The macros that clang leaves for a driver to define.
fn driver_macros(source: &Source, key: &FrontEndKey) -> impl Iterator<Item = OsString> {
    let is_flat = key.processor.abilities().contains(Abilities::FLAT_POINTERS);
    let version = if is_flat && !source.options().is_opencl_1() {
        200
    } else {
        120
    };
    let images = key.announces_images.then_some(("__IMAGE_SUPPORT__", 1));
    let all = [("__OPENCL_VERSION__", version)].into_iter().chain(images);
    all.filter(|(name, _)| !source.options().defines(name))
        .map(|(name, value)| format!("-D{name}={value}").into())
}

fn unexplained_failure() -> Diagnostic {
    Diagnostic::error(
        Cause::Request,
        "clang produced no bitcode and reported no error",
    )
    .with_help("leave out any build option that changes what it emits")
}

fn directory_of(source: &Source) -> &Path {
    source
        .path()
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
