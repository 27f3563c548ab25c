//! Which back end gets a module, and what that one can and cannot do.
//!
//! Where our own serves the chip and none is asked for, it gets every module that has nothing of the
//! kinds below. Such a thing counts if the user wrote it and the optimiser has left it. No module goes
//! to LLVM's for what the optimiser brought in, or for having been refused.

use inkwell::module::Module;

use super::Codegen;
use crate::common::diagnostic::{Cause, Diagnostic, Remedy};
use crate::common::program::{Backend, Settings};
use crate::description::device::shader::ShaderResources;
use crate::description::device::{Abilities, Chip, Errata, Processor};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, ModuleExt, Value};
use crate::toolchain::linked::LLVM_VERSION;

/// The faults of LLVM's back end that ours shares, and so the rewrites and refusals that it needs.
const SHARED_ERRATA: Errata = Errata::SHADER_ARGUMENTS
    .union(Errata::INDIRECT_ARGUMENTS)
    .union(Errata::WRAPPING_ATOMICS)
    .union(Errata::REGION_ATOMICS)
    .union(Errata::TRAPS)
    .union(Errata::GLOBAL_VARIABLES)
    .union(Errata::FUNCTION_ADDRESSES)
    .union(Errata::REMAINDERS);

/// The intrinsics that `llc` compiles for r600 and that ours lacks, by the stems of their names. None
/// comes from standard OpenCL C or from the optimiser. Any other that ours lacks is refused, since it
/// would abort `llc`.
#[rustfmt::skip]
const LLVM_ONLY: [&str; 38] = [
    // Graphics.
    "r600.cube", "r600.ddx", "r600.ddy", "r600.dot4", "r600.kill", "r600.rat", "r600.store", "r600.tex",
    "r600.texc", "r600.txb", "r600.txbc", "r600.txf", "r600.txl", "r600.txlc", "r600.txq",
    // Arithmetic of other languages.
    "clmul", "experimental.constrained", "sdiv.fix", "sincos", "smul.fix", "sshl.sat", "udiv.fix",
    "umul.fix", "ushl.sat",
    // What a vectoriser makes for other targets.
    "experimental.memset.pattern", "get.active.lane.mask", "masked", "stepvector",
    "vector.deinterleave2", "vector.interleave2", "vector.reverse", "vector.splice", "vp",
    // Questions with a fixed answer.
    "allow", "get.dynamic.area.offset", "get.rounding", "readcyclecounter", "readsteadycounter",
];

/// The attribute by which a module's functions carry past the optimiser which of those it came with.
const WRITTEN: &str = "radeon-target-written";

/// The back end for a chip's kernels.
pub(crate) fn for_chip(chip: Chip, asked: Option<Backend>) -> Result<Backend, Diagnostic> {
    match (asked, crate::back::terascale::serves(chip)) {
        (Some(Backend::Direct) | None, true) => Ok(Backend::Direct),
        (Some(Backend::Llvm), _) | (None, false) => Ok(Backend::Llvm),
        (Some(Backend::Direct), false) => {
            let generation = chip.generation().title();
            let message = format!("the direct back end makes no code for {generation}");
            Err(Diagnostic::error(Cause::Unsupported, message)
                .possible_on(crate::back::terascale::serves)
                .with_help("use LLVM's back end")
                .remedied_by(Remedy::Backend))
        }
    }
}

/// Comes before the built-ins are linked and the optimiser runs.
pub(crate) fn note_written(module: &Module<'_>) {
    let functions = module.functions().into_iter();
    let stems = functions.filter_map(|it| llvm_only_stem(it.name().strip_prefix("llvm.")?));
    let written = stems.collect::<Vec<_>>().join(" ");
    if !written.is_empty() {
        for function in module.definitions() {
            function.set_string_attribute(WRITTEN, &written);
        }
    }
}

/// Removes that note, and gives its stems.
fn take_written(module: &Module<'_>) -> String {
    let functions = module.definitions();
    let written = functions.iter().find_map(|it| it.string_attribute(WRITTEN));
    for function in functions {
        function.remove_string_attributes(|key| key == WRITTEN);
    }
    written.unwrap_or_default()
}

fn llvm_only_stem(intrinsic: &str) -> Option<&'static str> {
    let mut stems = LLVM_ONLY.into_iter();
    stems.find(|stem| super::check::is_under(intrinsic, stem))
}

/// What an optimised module has that leaves it to LLVM's back end, where ours would be the default.
pub(crate) fn reason_for_llvm(target: &Codegen, module: &Module<'_>) -> Option<String> {
    let written = take_written(module);
    if target.asked_backend.is_some() || !target.settings().is_direct() {
        return None;
    }
    let constant = Some(llvm::space(AddressSpace::Constant));
    let is_linked = |it: &Value| it.ty().space() == constant && !it.is_internal();
    let linked = module.variables().into_iter().find(is_linked);
    let linked = linked.filter(|_| target.settings().relocatable);
    let name_of = |variable: Value| format!("`{}`, a table for a linker", variable.name());
    (non_kernel(module).or(linked.map(name_of))).or_else(|| {
        let mut instructions = module.instructions().into_iter();
        instructions.find_map(|it| of_instruction(it, &written))
    })
}

/// A shader, or a function that stays for others to call.
pub(crate) fn non_kernel(module: &Module<'_>) -> Option<String> {
    let is_other = |it: &Function| !it.is_kernel() && (it.is_entry() || !it.is_internal());
    let other = module.definitions().into_iter().find(is_other)?;
    Some(format!("`{}`, which is no kernel", other.name()))
}

fn of_instruction(instruction: Value, written: &str) -> Option<String> {
    if let Some(name) = instruction.intrinsic()
        && llvm_only_stem(&name).is_some_and(|stem| written.split(' ').any(|it| it == stem))
    {
        return Some(format!("`llvm.{name}`"));
    }
    let assembly = instruction.called().and_then(Value::assembly);
    if assembly.is_some_and(|text| !text.trim().is_empty()) {
        return Some("inline assembly".into());
    }
    let mut spaces = instruction.accesses().into_iter().map(|it| it.space());
    let buffer = spaces.find(|it| ShaderResources::get().constant_spaces().contains(it));
    buffer.map(|number| format!("an access to address space {number}"))
}

/// The faults of the back end that `settings` choose.
pub(crate) fn errata(processor: Processor, settings: &Settings) -> Errata {
    let of_llvm = processor.errata(LLVM_VERSION);
    match settings.is_direct() {
        true => of_llvm & SHARED_ERRATA,
        false => of_llvm,
    }
}

/// What the back end that `settings` choose can emit.
pub(crate) fn abilities(processor: Processor, settings: &Settings) -> Abilities {
    match settings.is_direct() {
        true => processor.abilities() | Abilities::RETURNING_GLOBAL_ATOMICS,
        false => processor.abilities(),
    }
}
