//! LLVM's back ends, and every workaround for their bugs. The direct back end needs nothing from here but
//! the few rewrites whose errata it shares.
//!
//! Each bug is an erratum in `td/llvm.td`, and each file opens with the one that it avoids. A table of
//! stages says when a rewrite runs: `stages` here, or the pipeline's if the JIT runs its result.
//!
//! - `r600`, `gcn`: the workarounds for one back end.
//! - `bit_counts`, `divisions`, `media`: arithmetic that both get wrong or lack.
//! - `entry`, `local_arguments`, `promote_alloca`, `sections`: code that does not fit Mesa's
//!   launch ABI.
//! - `finalize`: values that are known only after a run, which `edit` writes into the object.
//! - `hidden_zero`, `selects`, `uses`: helpers that the workarounds share.

pub(crate) mod bit_counts;
pub(crate) mod divisions;
mod edit;
pub(crate) mod entry;
mod finalize;
pub(crate) mod gcn;
mod hidden_zero;
mod local_arguments;
pub(crate) mod media;
mod promote_alloca;
pub(crate) mod r600;
pub(crate) mod sections;
mod selects;
pub(crate) mod stages;
mod uses;

use inkwell::module::Module;
use inkwell::targets::FileType;

use super::Code;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::Abilities;
use crate::llvm::{self, ModuleExt, PassRange, diagnostics};
use crate::object::CompiledObject;
use crate::transforms::stage;
use crate::transforms::target::Target;
use gcn::structurize;

/// The first line of a listing whose object has been fixed up.
const FIXED_UP: &str = "; This is LLVM's code, which has faults: the object is fixed up. Disassemble that to see what runs.\n";

/// The entry point. It reruns the back end until the object calls for no further change; one run is nearly
/// always enough.
pub(super) fn compile(
    target: &Target,
    module: &Module<'_>,
    with_listing: bool,
) -> Result<Code, Error> {
    let read = |bytes: &[u8]| {
        CompiledObject::parse(bytes).map_err(|error| {
            Diagnostic::error(Cause::Crash, format!("LLVM wrote a broken object: {error}"))
        })
    };
    let replace = |object, bytes: Option<Vec<u8>>| bytes.map_or(Ok(object), |it| read(&it));
    loop {
        let (bytes, diagnostics, lowered) = run(target, module, FileType::Object)?;
        let object = read(&bytes)?;
        let fixed = r600::fixup::fix_up(&lowered, &object);
        let preface = if fixed.is_some() { FIXED_UP } else { "" };
        let object = replace(object, fixed)?;
        if finalize::update_module(target, module, &object) {
            continue;
        }
        let patched = finalize::patch_object(target, module, &object);
        let object = replace(object, patched)?;
        let listing = with_listing.then(|| run(target, module, FileType::Assembly));
        let listing = listing
            .transpose()?
            .map(|(text, ..)| [preface.as_bytes(), &edit::patch_listing(&text, &object)].concat());
        return Ok(Code {
            object,
            listing,
            diagnostics,
        });
    }
}

/// The stages and the back end modify the module, so they work on a copy, which is returned too.
fn run<'ctx>(
    target: &Target,
    module: &Module<'ctx>,
    kind: FileType,
) -> Result<(Vec<u8>, Vec<Diagnostic>, Module<'ctx>), Error> {
    let copy = module.duplicate();
    let mut notes = stage::run(stages::BEFORE_BACK_END, target, &copy, Vec::new())?;
    let mut rest = PassRange::All;
    if target.suffers(stages::TWO_HALVES) {
        let first = run_passes(target, &copy, kind, structurize::FIRST_HALF);
        notes.extend(first.map_err(|error| error.after(&notes))?.1);
        notes = stage::run(stages::BEFORE_SELECTION, target, &copy, notes)?;
        rest = structurize::SECOND_HALF;
    }
    let (bytes, warnings) =
        run_passes(target, &copy, kind, rest).map_err(|error| error.after(&notes))?;
    Ok((bytes, [notes, warnings].concat(), copy))
}

fn run_passes(
    target: &Target,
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
    if let Some(message) = exhausted.filter(|_| !target.can(Abilities::SCRATCH_MEMORY)) {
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
        return Err(out_of_registers().in_kernel(named).into());
    }
    let warnings = Error::unless_clean(messages)?;
    let bytes = bytes.map_err(|error| Diagnostic::error(Cause::Crash, error))?;
    Ok((bytes, warnings))
}

pub(crate) fn out_of_registers() -> Diagnostic {
    Diagnostic::error(
        Cause::Registers,
        "the registers run out, and the back end has no scratch memory to spill to",
    )
    .possible_with(Abilities::SCRATCH_MEMORY)
    .with_help("keep fewer values alive at once, or use smaller private arrays")
}
