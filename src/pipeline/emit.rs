//! The last stage: runs the back end, and validates its object.

use inkwell::module::Module;
use serde::{Deserialize, Serialize};

use super::{check, stages};
use crate::back::{self, Code};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::Emit;
use crate::front::FrontEndOutput;
use crate::llvm::ModuleExt;
use crate::object::raw::DEFAULT_ENTRY;
use crate::object::{CompiledObject, InspectError};
use crate::transforms::launch::rules;
use crate::transforms::target::Target;

/// What a compilation produced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// The object, where `bytes` is something else.
    #[serde(with = "serde_bytes")]
    object: Option<Vec<u8>>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    headers: Vec<std::path::PathBuf>,
}

impl Output {
    /// The object, Clover binary, assembly, IR or bitcode that was asked for.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, owned.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The ELF object. One is always generated and checked, whatever output was asked for.
    pub fn object(&self) -> &[u8] {
        self.object.as_ref().unwrap_or(&self.bytes)
    }

    /// That object, parsed: each kernel's code, arguments, resource usage and launch constraints.
    ///
    /// # Errors
    ///
    /// Only if this was deserialised from damaged data.
    pub fn describe(&self) -> Result<CompiledObject, InspectError> {
        CompiledObject::parse(self.object())
    }

    /// The warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The header files that the source included.
    pub fn headers(&self) -> &[std::path::PathBuf] {
        &self.headers
    }

    pub(crate) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Adds the front end's warnings and headers.
    pub(crate) fn of(self, front_end: FrontEndOutput) -> Output {
        Output {
            headers: front_end.headers,
            ..self.after(&front_end.warnings)
        }
    }

    /// Prepends earlier diagnostics.
    pub(crate) fn after(mut self, earlier: &[Diagnostic]) -> Output {
        self.diagnostics.splice(..0, earlier.iter().cloned());
        self
    }
}

pub(crate) fn emit(target: &Target, module: Module<'_>, emit: Emit) -> Result<Output, Error> {
    let ir = match emit {
        Emit::Ir => Some(module.text().into_bytes()),
        Emit::Bitcode => Some(module.bitcode()),
        Emit::Object | Emit::Assembly | Emit::Clover | Emit::Raw => None,
    };
    let notes = stages::run_lowering(target, &module)?;
    if emit == Emit::Raw {
        keep_entry_registers(&module);
    }
    let code = back::compile(target, &module, emit);
    let Code {
        object,
        listing,
        diagnostics,
    } = code.map_err(|error| error.after(&notes))?;
    let diagnostics = validate(
        target,
        &module,
        &object,
        emit,
        [notes, diagnostics].concat(),
    )?;
    let bytes = match emit {
        Emit::Assembly => listing,
        Emit::Clover => Some(object.to_clover().expect("it keeps the loader's rules")),
        Emit::Raw => Some(raw(&object).map_err(|it| it.after(&diagnostics))?),
        Emit::Object | Emit::Ir | Emit::Bitcode => ir,
    };
    let elf = object.elf().to_vec();
    let (bytes, object) = match bytes {
        Some(bytes) => (bytes, Some(elf)),
        None => (elf, None),
    };
    Ok(Output {
        bytes,
        object,
        diagnostics,
        headers: Vec::new(),
    })
}

/// Bare code has no header in which to decline a register, and those after it must not move up.
fn keep_entry_registers(module: &Module<'_>) {
    for kernel in module.kernels() {
        kernel.remove_string_attributes(|key| {
            key == "amdgpu-no-dispatch-ptr" || key.starts_with("amdgpu-no-workgroup-id-")
        });
    }
}

fn raw(object: &CompiledObject) -> Result<Vec<u8>, Error> {
    let usual = object
        .chip()
        .processor()
        .abi()
        .entry_registers(&DEFAULT_ENTRY);
    let mut asked = object.kernels().iter().flat_map(|it| it.entry_registers());
    let (why, help) = match object.to_raw() {
        Some(code) if asked.all(|it| usual.contains(it)) => return Ok(code.into()),
        Some(_) => (
            "the kernel needs registers that only its header can ask for, as for scratch memory",
            "emit an object",
        ),
        None => (
            "bare code for GCN is one kernel or shader, without functions, tables or relocations",
            "compile one kernel, or emit an object",
        ),
    };
    Err(Diagnostic::error(Cause::Request, why)
        .with_help(help)
        .into())
}

/// Checks the object, and adds to `findings`. Each check assumes that those before it have passed.
fn validate(
    target: &Target,
    module: &Module<'_>,
    object: &CompiledObject,
    emit: Emit,
    mut findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    findings.extend(check::of_object(target, object));
    findings.extend(rules::of_kernels(target, module, object));
    findings = Error::unless_clean(findings)?;
    findings.extend(check::of_code(target, module, object));
    findings.extend(rules::of_loader(
        target,
        module,
        object,
        emit == Emit::Clover,
    ));
    Error::unless_clean(findings)
}
