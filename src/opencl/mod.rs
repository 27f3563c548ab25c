//! From OpenCL C to unoptimised bitcode, by way of clang. Nothing here loads LLVM.

mod extensions;
mod mentions;
mod prelude;
mod server;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::device::{Abilities, Feature, Processor};
use crate::diagnostic::{Cause, Diagnostic, Error, Location};
use crate::input;
use crate::pipeline::optimizer_key::oldest_alike;
use crate::process::Limits;
use crate::process::limits::MAX_NESTING;
use crate::program::{Language, Options, Source, Unit};
use crate::subtarget::Subtarget;
use crate::toolchain::Toolchain;
use crate::toolchain::linked::LLVM_VERSION;
use extensions::Extensions;
pub(crate) use extensions::has_extension;
use mentions::Mentions;
use prelude::Prelude;
use server::{Reply, Server};

/// A few sets of options are usually in play at once: a family or two, with and without doubles.
const LIVE_SERVERS: usize = 4;

/// A program as IR, and what was learnt on the way.
#[derive(Clone)]
pub(crate) struct Translation {
    pub(crate) unit: Unit,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) headers: Vec<PathBuf>,
}

/// What clang is told about a subtarget, apart from the processor. Subtargets that agree on this get
/// the same IR from any source that does not ask which processor it is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Family {
    /// The oldest processor of the family, whose built-ins the others have too.
    processor: Processor,
    extensions: Extensions,
    debug_info: bool,
}

impl Family {
    pub(crate) fn of(subtarget: &Subtarget, source: &Source) -> Family {
        // From OpenCL C 2.0 on, flat pointers show in the language.
        let flat = if source.options().is_opencl_1() {
            Abilities::empty()
        } else {
            Abilities::FLAT_POINTERS
        };
        let own = subtarget.nearest_chip().processor();
        Family {
            processor: oldest_alike(own, Abilities::MEMORY_OPS | flat),
            extensions: Extensions::of(subtarget),
            debug_info: subtarget.has_feature(Feature::Debug),
        }
    }
}

/// Runs clang, and keeps it running for the next source. It must stay on the thread that made it.
pub(crate) struct FrontEnd<'a> {
    options: &'a Options,
    limits: &'a Limits,
    /// With their arguments; the one used last is last.
    servers: Vec<(Vec<OsString>, Server)>,
    ending: Vec<Server>,
}

impl<'a> FrontEnd<'a> {
    pub(crate) fn new(options: &'a Options, limits: &'a Limits) -> FrontEnd<'a> {
        FrontEnd {
            options,
            limits,
            servers: Vec::new(),
            ending: Vec::new(),
        }
    }

    /// Ends each clang, without waiting. Another source would go to a new one.
    pub(crate) fn wind_down(&mut self) {
        self.ending = self.servers.drain(..).map(|(_, server)| server).collect();
        self.ending.iter_mut().for_each(Server::kill);
    }

    /// The IR of `source` for one subtarget.
    pub(crate) fn translate(
        &mut self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<Translation, Error> {
        self.translate_as(
            source,
            &Family {
                processor: subtarget.nearest_chip().processor(),
                ..Family::of(subtarget, source)
            },
            &BTreeSet::new(),
        )
    }

    /// The IR of `source` for a whole family. Each macro that would tell its processors apart is
    /// poisoned, so a success proves that they share it; after a failure each needs its own.
    pub(crate) fn translate_shared(
        &mut self,
        source: &Source,
        family: &Family,
    ) -> Option<Translation> {
        let backend = family.processor.backend();
        let siblings = Processor::all()
            .filter(|other| other.triple() == backend.triple)
            .map(|other| format!("__{other}__"));
        let others = backend
            .processor_macros
            .iter()
            .chain(&["__has_builtin"])
            .map(ToString::to_string);
        self.translate_as(source, family, &siblings.chain(others).collect())
            .ok()
    }

    fn translate_as(
        &mut self,
        source: &Source,
        family: &Family,
        poisoned: &BTreeSet<String>,
    ) -> Result<Translation, Error> {
        let (bytes, language) = source.read()?;
        let mut unit = Unit {
            name: source.name(),
            bytes: Vec::new(),
            from_clang: false,
            default_group_bounds: false,
        };
        if language == Language::Ir {
            unit.bytes = bytes.into_owned();
            return Ok(Translation {
                unit,
                warnings: Vec::new(),
                headers: Vec::new(),
            });
        }
        let text = input::decode(&bytes)
            .map_err(|error| error.at(Some(Location::new(source.name(), 1))))?;
        let (mut user_arguments, mut warnings) = source
            .options()
            .arguments(self.options.settings.relaxed_math);
        let mentions = Mentions::new(&text, &user_arguments);
        let prelude = Prelude::take_from(&mut user_arguments);
        if mentions.may_read_files() {
            user_arguments.splice(..0, ["-iquote".into(), directory_of(source).into()]);
        }
        let reply = family.extensions.negotiate(&mentions, |attempt| {
            let arguments = arguments(source, family, attempt.switches(), &user_arguments);
            let poisoned = poisoned
                .iter()
                .map(String::as_str)
                .chain(attempt.watched().map(|name| name as &str));
            let input = prelude.text(&source.name(), poisoned) + &text;
            self.run(arguments, &input, &mentions)
        })?;
        let messages = reply.messages.trim_end();
        let Some(bitcode) = reply.bitcode else {
            let error = if messages.is_empty() {
                Diagnostic::error(Cause::Request, "clang gives neither code nor a reason")
                    .with_help("leave out any build option that changes what it emits")
            } else {
                Diagnostic::error(
                    Cause::Source,
                    format!("clang does not compile it:\n{messages}"),
                )
            };
            return Err(error.into());
        };
        if !messages.is_empty() {
            warnings.push(Diagnostic::warning(
                Cause::Source,
                format!("clang says:\n{messages}"),
            ));
        }
        let unit = Unit {
            bytes: bitcode,
            from_clang: true,
            default_group_bounds: !text.contains("amdgpu_flat_work_group_size"),
            ..unit
        };
        Ok(Translation {
            unit,
            warnings,
            headers: reply.headers,
        })
    }

    fn run(
        &mut self,
        arguments: Vec<OsString>,
        text: &str,
        mentions: &Mentions,
    ) -> Result<Reply, Diagnostic> {
        let mut server = match self
            .servers
            .iter()
            .position(|(known, _)| *known == arguments)
        {
            Some(index) => self.servers.remove(index).1,
            None => {
                let clang = Toolchain::new(LLVM_VERSION, &self.options.environment).clang();
                Server::start(
                    &clang
                        .map_err(|error| Diagnostic::error(Cause::Toolchain, error.to_string()))?,
                    &arguments,
                    self.limits,
                )?
            }
        };
        let reply = server.compile(text, self.limits)?;
        // clang would apply a pragma about warnings to the sources that follow.
        if server.is_ready() && !mentions.may_set_diagnostics(&reply.headers) {
            self.servers
                .drain(..self.servers.len().saturating_sub(LIVE_SERVERS - 1));
            self.servers.push((arguments, server));
        }
        Ok(reply)
    }
}

fn arguments(
    source: &Source,
    family: &Family,
    extensions: Option<String>,
    user: &[OsString],
) -> Vec<OsString> {
    let processor = family.processor;
    let mut words = vec![
        "-target",
        processor.triple(),
        "-c",
        "-emit-llvm",
        "-fno-crash-diagnostics",
        "-fno-color-diagnostics",
        "-Qunused-arguments",
    ];
    // At -O0 clang would drop the bodies of C99 inline functions. The level is the pipeline's to apply.
    words.extend(["-O2", "-Xclang", "-disable-llvm-passes"]);
    // Lines are always wanted, for the checks to cite.
    words.push(if family.debug_info || source.options().debug_info {
        "-g"
    } else {
        "-gline-tables-only"
    });
    words.extend(["-gdwarf-4", "-fdebug-compilation-dir=."]);
    if !user.iter().any(|argument| argument == "-Werror") {
        // An error only since clang 22, and common in the kernels of these cards' time.
        words.push("-Wno-error=incompatible-pointer-types");
    }
    let mut arguments: Vec<OsString> = words.into_iter().map(Into::into).collect();
    arguments.push(format!("-mcpu={processor}").into());
    arguments.push(format!("-fbracket-depth={MAX_NESTING}").into());
    arguments.extend(
        extensions
            .into_iter()
            .flat_map(|list| ["-Xclang".into(), format!("-cl-ext={list}").into()]),
    );
    arguments.extend(user.iter().cloned());
    arguments
}

fn directory_of(source: &Source) -> &Path {
    source
        .path()
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
