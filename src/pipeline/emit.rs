//! The last stage: machine code, and what it shows.

use inkwell::module::Module;
use inkwell::targets::FileType;
use serde::{Deserialize, Serialize};

use super::{Codegen, check, stages};
use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::{ModuleExt, Opcode, diagnostics};
use crate::object::CompiledObject;
use crate::opencl::FrontEndOutput;
use crate::program::Emit;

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
    /// The object, assembly, IR or bitcode that was asked for.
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

pub(crate) fn emit(target: &Codegen, module: Module<'_>, emit: Emit) -> Result<Output, Error> {
    let ir = match emit {
        Emit::Ir => Some(module.text().into_bytes()),
        Emit::Bitcode => Some(module.bitcode()),
        Emit::Object | Emit::Assembly => None,
    };
    let notes = stages::run_machine_code(target, &module)?;
    // The back end changes the module as it goes, so a second run needs a copy.
    let has_arrays = || {
        module
            .instructions()
            .into_iter()
            .any(|instruction| instruction.is_a(Opcode::LLVMAlloca))
    };
    let spare = (emit == Emit::Assembly || has_arrays()).then(|| module.duplicate());
    let mut result = checked_object(target, &module);
    if let (Err(error), Some(spare)) = (&result, &spare)
        && error.causes().any(|cause| cause == Cause::LocalMemory)
    {
        // The back end moves private arrays to local memory, knowing neither our limit nor a cap.
        let features = format!("{},-promote-alloca", target.subtarget.llvm_features());
        spare.definitions().into_iter().for_each(|function| {
            function.set_string_attribute("target-features", features.trim_start_matches(','))
        });
        result = checked_object(target, &spare.duplicate());
    }
    let (object, diagnostics) = result.map_err(|error| error.after(&notes))?;
    let assembly = spare
        .filter(|_| emit == Emit::Assembly)
        .map(|spare| machine_code(target, &spare, FileType::Assembly))
        .transpose()?;
    let (bytes, object) = match ir.or(assembly.map(|(text, _)| text)) {
        Some(bytes) => (bytes, Some(object)),
        None => (object, None),
    };
    Ok(Output {
        bytes,
        object,
        diagnostics: [notes, diagnostics].concat(),
        headers: Vec::new(),
    })
}

fn checked_object(
    target: &Codegen,
    module: &Module<'_>,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
    let (bytes, mut diagnostics) = machine_code(target, module, FileType::Object)?;
    let object = CompiledObject::parse(&bytes).map_err(|error| {
        Diagnostic::error(Cause::Crash, format!("LLVM wrote a broken object: {error}"))
    })?;
    diagnostics.extend(check::of_object(target, &object));
    Ok((bytes, Error::unless_clean(diagnostics)?))
}

fn machine_code(
    target: &Codegen,
    module: &Module<'_>,
    kind: FileType,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
    let (buffer, messages) = diagnostics::capture(module.get_context(), Cause::Backend, || {
        target.machine.write_to_memory_buffer(module, kind)
    });
    let exhausted = messages
        .iter()
        .find(|message| message.message().starts_with("ran out of registers"));
    if let Some(message) =
        exhausted.filter(|_| !target.can(crate::device::Abilities::SCRATCH_MEMORY))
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
    let buffer = buffer.map_err(|error| Diagnostic::error(Cause::Crash, error.to_string()))?;
    Ok((crate::llvm::bytes(&buffer), warnings))
}
