//! Compiler options that apply to every source and device.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::Source;
use crate::common::diagnostic::Error;
use crate::toolchain::Environment;

/// The optimisation level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OptLevel {
    /// Only the passes that the back end needs.
    O0,
    /// LLVM's `-O1`.
    O1,
    /// LLVM's `-O2`.
    #[default]
    O2,
    /// LLVM's `-O3`.
    O3,
    /// LLVM's `-Os`.
    Os,
    /// LLVM's `-Oz`.
    Oz,
}

impl OptLevel {
    /// The level that follows `-O`: `0` to `3`, `s` or `z`.
    pub fn from_flag(level: &str) -> Option<OptLevel> {
        use OptLevel::*;
        [O0, O1, O2, O3, Os, Oz]
            .into_iter()
            .find(|known| format!("{known:?}")[1..] == *level)
    }
}

/// The output format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Emit {
    /// An ELF object.
    #[default]
    Object,
    /// The back end's assembly listing.
    Assembly,
    /// The final IR, just before code generation, as text.
    Ir,
    /// The final IR as bitcode.
    Bitcode,
    /// A binary that `clCreateProgramWithBinary` takes in Mesa's Clover.
    Clover,
    /// Bare machine code, as `CompiledObject::to_raw` gives it.
    Raw,
}

impl Emit {
    /// The usual file extension, without a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Emit::Object => "o",
            Emit::Assembly => "s",
            Emit::Ir => "ll",
            Emit::Bitcode => "bc",
            Emit::Clover => "clover",
            Emit::Raw => "bin",
        }
    }
}

/// The code generator that turns optimised IR into machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Backend {
    /// LLVM's back end for the device.
    Llvm,
    /// The direct back end: this library's code generator, for kernels and for TeraScale's vertex and
    /// pixel shaders.
    Direct,
}

/// The numbering of address spaces that a module uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Era {
    /// AMDIL's, which LLVM kept up to version 6: private is 0 and constant is 2.
    Amdil,
    /// That of LLVM 7 and later: private is 5 and constant is 4.
    Modern,
}

/// Settings for `Codegen` and `Compiler`.
///
/// ```
/// use radeon_target::codegen::{OptLevel, Options};
///
/// let strict = Options::new().opt_level(OptLevel::O3).max_registers(32).forbid_recursion(true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) environment: Environment,
}

/// The part of [`Options`] that a worker needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) opt_level: OptLevel,
    pub(crate) backend: Option<Backend>,
    pub(crate) era: Option<Era>,
    pub(crate) relocatable: bool,
    pub(crate) max_registers: Option<u32>,
    pub(crate) max_local_memory: Option<u32>,
    pub(crate) forbid_recursion: bool,
    pub(crate) stack_size: Option<u32>,
    pub(crate) kernels: Vec<String>,
    pub(crate) relaxed_math: Option<bool>,
    pub(crate) exact_division: bool,
    pub(crate) debug_info: bool,
    pub(crate) line_tables: bool,
    pub(crate) has_sub_buffers: bool,
    pub(crate) libraries: Vec<IrFile>,
    pub(crate) clang: Option<OsString>,
    pub(crate) libclc: Option<OsString>,
    pub(crate) any_version: bool,
    pub(crate) print_after: Vec<String>,
}

/// IR, as text or bitcode, and its name in diagnostics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct IrFile {
    pub(crate) name: String,
    #[serde(with = "serde_bytes")]
    pub(crate) bytes: Vec<u8>,
    pub(crate) from_clang: bool,
}

impl Options {
    /// The defaults: `-O2`, the device's own limits, and tools from their usual locations.
    pub fn new() -> Options {
        Options::default()
    }

    /// Sets the optimisation level.
    pub fn opt_level(mut self, level: OptLevel) -> Options {
        self.settings.opt_level = level;
        self
    }

    /// Chooses the back end. A device or a program that it does not support is refused.
    ///
    /// The default is [`Backend::Direct`], except for a module that only LLVM's can compile, such as one
    /// with a geometry shader, or with any shader on GCN.
    pub fn backend(mut self, backend: Backend) -> Options {
        self.settings.backend = Some(backend);
        self
    }

    /// Sets the address-space numbering of IR inputs, which is otherwise detected.
    pub fn era(mut self, era: Era) -> Options {
        self.settings.era = Some(era);
        self
    }

    /// Keeps external functions and allows undefined ones, on devices that have calls.
    pub fn relocatable(mut self, relocatable: bool) -> Options {
        self.settings.relocatable = relocatable;
        self
    }

    /// Refuses a kernel that needs more vector registers for each work-item.
    pub fn max_registers(mut self, registers: u32) -> Options {
        self.settings.max_registers = Some(registers);
        self
    }

    /// Refuses a kernel that needs more bytes of local memory for each work-group.
    pub fn max_local_memory(mut self, bytes: u32) -> Options {
        self.settings.max_local_memory = Some(bytes);
        self
    }

    /// Refuses recursion even on devices that have calls.
    pub fn forbid_recursion(mut self, forbid: bool) -> Options {
        self.settings.forbid_recursion = forbid;
        self
    }

    /// Sets the bytes of stack that each work-item gets, beyond its fixed frames, for recursion,
    /// indirect calls and variable-length arrays. The default is 4096. A kernel that uses none of
    /// these gets no extra stack.
    pub fn stack_size(mut self, bytes: u32) -> Options {
        self.settings.stack_size = Some(bytes);
        self
    }

    /// Compiles this kernel, and any named in other calls, and drops the rest. A program that lacks
    /// one of them is refused.
    pub fn kernel(mut self, name: impl Into<String>) -> Options {
        self.settings.kernels.push(name.into());
        self
    }

    /// `true` compiles OpenCL C with `-cl-fast-relaxed-math`. `false` forbids relaxed floating point,
    /// whatever the build options or the IR say.
    pub fn relaxed_math(mut self, relaxed: bool) -> Options {
        self.settings.relaxed_math = Some(relaxed);
        self
    }

    /// Keeps the source line of each instruction in the object, even without `-g`, so that the
    /// simulator can name the line of a fault. The code stays the same.
    pub fn line_tables(mut self, keep: bool) -> Options {
        self.settings.line_tables = keep;
        self
    }

    /// Lets two pointer arguments overlap at any offset, as sub-buffers can. By default they are one
    /// buffer or disjoint, which lets Clover launch more kernels on TeraScale. GCN's code is the same.
    pub fn sub_buffers(mut self, allow: bool) -> Options {
        self.settings.has_sub_buffers = allow;
        self
    }

    /// Adds a note that holds the IR after the stage `name`. `all` adds one for each stage that
    /// runs.
    ///
    /// This is a debugging aid: the stages and their names may change with any release. Compiling
    /// with an unknown name fails, and lists the known ones.
    pub fn print_after(mut self, name: &str) -> Options {
        self.settings.print_after.push(name.into());
        self
    }

    /// Links each program against an IR library, taking only what it uses. Earlier libraries take
    /// precedence, and libclc comes last.
    ///
    /// # Errors
    ///
    /// If the library cannot be read, or is not IR.
    pub fn library(mut self, library: &Source) -> Result<Options, Error> {
        self.settings.libraries.push(library.read_ir()?);
        Ok(self)
    }

    /// Takes tool paths and switches from `environment`. A call of
    /// [`relaxed_math`](Self::relaxed_math) overrides it.
    pub fn environment(mut self, environment: &Environment) -> Options {
        self.settings.relaxed_math = self.settings.relaxed_math.or(environment.relaxed_math());
        self.settings.clang = environment.clang().map(Into::into);
        self.settings.libclc = environment.libclc().map(Into::into);
        self.settings.any_version = !environment.checks_versions();
        self.environment = environment.clone();
        self
    }
}

impl Settings {
    /// These settings, overridden by the build options of `source`.
    pub(crate) fn for_source(&self, source: &Source) -> Settings {
        let build = source.options();
        Settings {
            opt_level: build.opt_level.unwrap_or(self.opt_level),
            exact_division: build.wants_exact_division(),
            debug_info: build.debug_info,
            ..self.clone()
        }
    }

    /// The environment that selects clang and libclc for the built-ins.
    pub(crate) fn tool_environment(&self) -> Environment {
        let lookup = |name: &str| match name {
            Environment::CLANG => self.clang.clone(),
            Environment::LIBCLC => self.libclc.clone(),
            Environment::NO_VERSION_CHECK => self.any_version.then(|| "1".into()),
            _ => None,
        };
        Environment::from_lookup(lookup).expect("any path is valid, and so is 1")
    }
}
