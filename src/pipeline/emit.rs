//! The last stage: machine code, and what it shows.

use inkwell::module::Module;
use inkwell::targets::FileType;
use serde::{Deserialize, Serialize};

use super::{Codegen, check, stages};
use crate::back::from_llvm;
use crate::back::llvm::edit::restate_listing;
use crate::back::llvm::gcn::structurize;
use crate::back::llvm::r600::fixup;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::Emit;
use crate::front::FrontEndOutput;
use crate::llvm::{self, ModuleExt, PassRange, diagnostics};
use crate::object::{CompiledObject, InspectError};
use crate::transforms::launch::{rules, settle};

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

    /// The ELF object, whatever was asked for: one is always made, to be checked.
    pub fn object(&self) -> &[u8] {
        self.object.as_ref().unwrap_or(&self.bytes)
    }

    /// That object, read: each kernel's code and arguments, what it uses, and how it may be launched.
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

    /// The headers that the source included.
    pub fn headers(&self) -> &[std::path::PathBuf] {
        &self.headers
    }

    pub(crate) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Adds what the front end learnt.
    pub(crate) fn of(self, front_end: FrontEndOutput) -> Output {
        Output {
            headers: front_end.headers,
            ..self.after(&front_end.warnings)
        }
    }

    /// Puts what was said earlier in front.
    pub(crate) fn after(mut self, earlier: &[Diagnostic]) -> Output {
        self.diagnostics.splice(..0, earlier.iter().cloned());
        self
    }
}

/// What heads a listing that is not the object's code.
const MENDED: &str = "; This is LLVM's code, which has faults: the object is mended. Disassemble that to see what runs.\n";

/// An object that has not been judged yet.
struct Draft {
    object: CompiledObject,
    diagnostics: Vec<Diagnostic>,
    is_mended: bool,
}

pub(crate) fn emit(target: &Codegen, module: Module<'_>, emit: Emit) -> Result<Output, Error> {
    let ir = match emit {
        Emit::Ir => Some(module.text().into_bytes()),
        Emit::Bitcode => Some(module.bitcode()),
        Emit::Object | Emit::Assembly | Emit::Clover => None,
    };
    let Draft {
        object,
        diagnostics,
        is_mended,
    } = match target.settings().is_direct() {
        true => Draft {
            diagnostics: stages::run_machine_code(target, &module)?,
            object: from_llvm::object(target, &module)?,
            is_mended: false,
        },
        false => settled_object(target, &module)?,
    };
    let diagnostics = judge(target, &module, &object, emit, diagnostics)?;
    let bytes = match emit {
        Emit::Assembly if target.settings().is_direct() => {
            Some(from_llvm::listing(target, &object)?)
        }
        Emit::Assembly => {
            let (listing, ..) = run_back_end(target, &module, FileType::Assembly)?;
            let preface = if is_mended { MENDED } else { "" };
            Some([preface.as_bytes(), &restate_listing(&listing, &object)].concat())
        }
        Emit::Clover => Some(object.to_clover().expect("it keeps the loader's rules")),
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

/// Adds what the object shows to `findings`. Each check assumes that those before it have passed.
fn judge(
    target: &Codegen,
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

/// Runs LLVM's back end until nothing in its object calls for another try, which is nearly always once.
fn settled_object(target: &Codegen, module: &Module<'_>) -> Result<Draft, Error> {
    let read = |bytes: &[u8]| {
        CompiledObject::parse(bytes).map_err(|error| {
            Diagnostic::error(Cause::Crash, format!("LLVM wrote a broken object: {error}"))
        })
    };
    let replace = |object, bytes: Option<Vec<u8>>| bytes.map_or(Ok(object), |it| read(&it));
    loop {
        let (bytes, diagnostics, lowered) = run_back_end(target, module, FileType::Object)?;
        let object = read(&bytes)?;
        let mended = fixup::mend(&lowered, &object);
        let (is_mended, object) = (mended.is_some(), replace(object, mended)?);
        if settle::revise(target, module, &object) {
            continue;
        }
        let restated = settle::restate(target, module, &object);
        return Ok(Draft {
            object: replace(object, restated)?,
            diagnostics,
            is_mended,
        });
    }
}

/// The last stages and the back end change a module as they go, so they get a copy, which is returned.
fn run_back_end<'ctx>(
    target: &Codegen,
    module: &Module<'ctx>,
    kind: FileType,
) -> Result<(Vec<u8>, Vec<Diagnostic>, Module<'ctx>), Error> {
    let copy = module.duplicate();
    let mut notes = stages::run_machine_code(target, &copy)?;
    let mut rest = PassRange::All;
    if stages::has_stages_before_selection(target) {
        let first = machine_code(target, &copy, kind, structurize::FIRST_HALF);
        notes.extend(first.map_err(|error| error.after(&notes))?.1);
        notes = stages::run_before_selection(target, &copy, notes)?;
        rest = structurize::SECOND_HALF;
    }
    let (bytes, warnings) =
        machine_code(target, &copy, kind, rest).map_err(|error| error.after(&notes))?;
    Ok((bytes, [notes, warnings].concat(), copy))
}

fn machine_code(
    target: &Codegen,
    module: &Module<'_>,
    kind: FileType,
    passes: PassRange,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
    let (bytes, messages) = diagnostics::capture(module.get_context(), Cause::Backend, || {
        llvm::emit(&target.machine, module, kind, passes)
    });
    let exhausted = messages
        .iter()
        .find(|message| message.message().starts_with("ran out of registers"));
    if let Some(message) =
        exhausted.filter(|_| !target.can(crate::description::device::Abilities::SCRATCH_MEMORY))
    {
        // LLVM 19 does not name the kernel.
        let kernels: Vec<_> = module
            .definitions()
            .into_iter()
            .map(|kernel| kernel.name())
            .collect();
        let named = message
            .message()
            .split('\'')
            .nth(1)
            .map_or(kernels.join("` or `"), String::from);
        return Err(check::out_of_registers().in_kernel(named).into());
    }
    let warnings = Error::unless_clean(messages)?;
    let bytes = bytes.map_err(|error| Diagnostic::error(Cause::Crash, error))?;
    Ok((bytes, warnings))
}
