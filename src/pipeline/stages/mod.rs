//! The order of the pipeline, up to the back end.

#[cfg(test)]
mod tests;

use inkwell::module::Module;

use super::{check, choice};
use crate::back::llvm::gcn::{lane_choices, min_max, negation, rounding};
use crate::back::llvm::r600::{
    arrays, canonicalize, choices, constants, conversions, copies, dead_ends, fences,
    frozen_halves, half_arguments, local_reads, shaders, sign_bits, sines, vectors,
};
use crate::back::llvm::{self, bit_counts, divisions, entry};
use crate::back::passes::Pass;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::{Abilities, Errata};
use crate::transforms::builtins::images;
use crate::transforms::launch::{self, parameters, sections, select, stack};
use crate::transforms::legalize::{
    arguments, atomics, calls, comparisons, padding, pointers, swizzles, unspecified,
};
use crate::transforms::optimizer::Optimizer;
use crate::transforms::shaders::{exports, protect};
use crate::transforms::stage::When::{Always, Lacks, Suffers};
use crate::transforms::stage::Work::{Edit, EditFor, Report, Try};
use crate::transforms::stage::{self, ALL, Stage, stage};
use crate::transforms::target::Target;
use crate::transforms::{attributes, builtins, link, passes, printf, raw_hazards, soft_float};

/// The name of the state in which a module enters the first table.
const FIRST: &str = "adapt";

const VECTORS: Errata = Errata::VECTOR_LANES
    .union(Errata::SUBVECTORS)
    .union(Errata::LOOPED_VECTORS)
    .union(Errata::NARROW_VECTORS);

const BIT_COUNTS: Errata = Errata::WIDE_BIT_COUNTS.union(Errata::CHOSEN_BIT_COUNTS);

/// Linking and optimising. Devices with one `OptimizerKey` share a run of these.
#[rustfmt::skip]
const SHARED: &[Stage<Optimizer>] = &[
    stage("select-kernels",     Always,                                Try(select::keep_chosen)),
    stage("limits",             Always,                                Try(check::within_limits)),
    stage("program-attributes", Always,                                Report(|target, module| Ok(attributes::of_program(target, module)))),
    stage("shader-registers",   Suffers(Errata::SHADER_ARGUMENTS),     Edit(shaders::mark_shader_registers)),
    stage("link-libraries",     Always,                                Try(link::libraries)),
    stage("note-intrinsics",    Always,                                Edit(choice::note_written)),
    stage("call-builtins",      Always,                                EditFor(builtins::intrinsics::call_builtins)),
    stage("mark-barriers",      Always,                                EditFor(raw_hazards::mark_local_barriers)),
    stage("fence-comparisons",  Always,                                Edit(comparisons::fence)),
    stage("link-builtins",      Always,                                Try(builtins::provide)),
    stage("match-calls",        Always,                                Try(|_, module| link::check_calls(module))),
    stage("narrow-stores",      Always,                                Edit(swizzles::narrow_stores)),
    stage("define-results",     Always,                                Edit(unspecified::define_results)),
    stage("record-parameters",  Always,                                Try(parameters::record)),
    stage("attributes",         Always,                                EditFor(attributes::of_all)),
    stage("internalize",        Always,                                EditFor(calls::internalize)),
    stage("inline-kernels",     Always,                                Try(calls::inline_kernels)),
    stage("narrow-samplers",    Always,                                EditFor(launch::arguments::narrow_samplers)),
    stage("note-images",        Always,                                Report(|target, module| Ok(images::note_arguments(target, module)))),
    stage("share-formats",      Always,                                Try(images::share_formats)),
    stage("admit-recursion",    Always,                                Edit(stack::admit_recursion)),
    stage("structs-by-value",   Suffers(Errata::INDIRECT_ARGUMENTS),   EditFor(arguments::pass_structs_by_value)),
    stage("inline",             Always,                                Try(calls::inline_as_needed)),
    stage("infer-spaces",       Always,                                Edit(|module| _ = pointers::infer_spaces(module))),
    stage("note-divisions",     Always,                                EditFor(soft_float::note_divisions)),
    stage("hide-printf",        Always,                                Edit(printf::hide)),
    stage("protect-graphics",   Always,                                EditFor(protect::protect)),
    stage("optimize",           Always,                                Try(passes::optimize)),
    stage("reveal-uniforms",    Always,                                Edit(protect::reveal)),
    stage("remove-fences",      Always,                                Edit(comparisons::unfence)),
];

/// These end in the IR that is emitted, and that the JIT runs.
#[rustfmt::skip]
const DEVICE: &[Stage<Target>] = &[
    stage("printf",             Always,                                Try(printf::lower)),
    stage("gather-exports",     Always,                                Try(exports::gather)),
    stage("half-arguments",     Suffers(Errata::HALF_ARGUMENTS),       Edit(half_arguments::pass_halves_as_integers)),
    stage("expand-intrinsics",  Always,                                Edit(builtins::expansions::expand)),
    stage("soft-float",         Always,                                Report(soft_float::lower)),
    stage("spell-media",        Always,                                EditFor(llvm::media::lower)),
    stage("infer-spaces-again", Always,                                Try(pointers::infer_and_sweep)),
    stage("move-as-copy",       Suffers(Errata::MOVES_ACROSS_SPACES),  Edit(copies::move_across_spaces_as_copy)),
    stage("plain-increments",   Suffers(Errata::WRAPPING_ATOMICS),     Edit(atomics::avoid_loops)),
    stage("unroll-copies",      Suffers(Errata::CONSTANT_TABLES),      Edit(constants::unroll_copies)),
    stage("scalarize",          Suffers(VECTORS),                      Try(vectors::scalarize)),
    stage("name-tables",        Suffers(Errata::CONSTANT_TABLES),      Edit(constants::name_tables)),
    stage("pack-stack",         Lacks(Abilities::SCRATCH_MEMORY),      Edit(padding::align_stack_to_words)),
    stage("exit-loops",         Suffers(Errata::ENDLESS_LOOPS),        Try(dead_ends::add_exits)),
    stage("order-accesses",     Suffers(Errata::FENCES),               Edit(fences::make_accesses_volatile)),
    stage("use-local-reads",    Suffers(Errata::UNUSED_LOCAL_READS),   Edit(local_reads::keep_results_used)),
    stage("multiply-by-one",    Suffers(Errata::CANONICALIZE),         Edit(canonicalize::multiply_by_one)),
    stage("order-narrow",       Suffers(Errata::NEIGHBOURING_STORES),  Edit(arrays::order_narrow_stores)),
    stage("choose-bits",        Suffers(Errata::CHOSEN_ZEROS),         Edit(choices::choose_bits)),
    stage("convert-magnitudes", Suffers(Errata::NEGATIVE_CONVERSIONS), Edit(conversions::convert_magnitudes)),
    stage("expand-sines",       Suffers(Errata::SCALED_SINES),         Edit(sines::use_polynomials)),
    stage("compute-sign-bits",  Suffers(Errata::SIGN_BITS),            EditFor(sign_bits::compute_sign_bits)),
    stage("keep-zeros-apart",   Suffers(Errata::MIN_MAX_ZEROS),        Edit(min_max::keep_zeros_apart)),
    stage("hide-minuends",      Suffers(Errata::ZERO_MINUENDS),        Edit(negation::hide_zero_minuends)),
    stage("break-chains",       Suffers(Errata::MIN_MAX_CHAINS),       Edit(min_max::break_chains)),
    stage("count-wide-zeros",   Suffers(BIT_COUNTS),                   Edit(bit_counts::avoid_wide_zeros)),
    stage("hide-divisors",      Suffers(Errata::SHORT_DIVISIONS),      Edit(divisions::hide_short_divisors)),
    stage("hide-single-bits",   Suffers(Errata::SINGLE_BIT_LANES),     Edit(lane_choices::hide_single_bits)),
    stage("round-doubles",      Suffers(Errata::ROUNDED_DOUBLES),      Edit(rounding::round_doubles_exactly)),
    stage("thaw-halves",        Suffers(Errata::FROZEN_HALVES),        Edit(frozen_halves::thaw_halves)),
    stage("export-kernels",     Always,                                EditFor(sections::export_kernels)),
    stage("place-tables",       Suffers(Errata::POINTER_TABLES),       EditFor(llvm::sections::place_tables)),
    stage("place-functions",    Suffers(Errata::FUNCTION_FIRST),       EditFor(llvm::sections::put_kernels_first)),
    stage("decline-registers",  Always,                                EditFor(entry::decline_unsupplied_registers)),
    stage("check",              Always,                                Report(|target, module| Ok(check::of_module(target, module)))),
    stage("explain-needs",      Always,                                EditFor(launch::needs::explain)),
    stage("strip-lines",        Always,                                Try(attributes::strip_unwanted_lines)),
];

/// These break LLVM IR's semantics, so only a back end may see their result.
#[rustfmt::skip]
const LOWERING: &[Stage<Target>] = &[
    stage("read-back",          Always,                                Try(raw_hazards::resolve)),
    stage("local-atomics",      Always,                                Edit(atomics::update_local_words)),
    stage("pad-tables",         Always,                                EditFor(llvm::sections::pad_tables)),
];

/// Links and optimises an upgraded module.
pub(crate) fn run_shared(
    optimizer: &Optimizer,
    module: &Module<'_>,
) -> Result<Vec<Diagnostic>, Error> {
    let settings = &optimizer.settings;
    let is_known = |wanted: &&String| *wanted == ALL || names().any(|name| name == *wanted);
    if let Some(unknown) = settings.print_after.iter().find(|wanted| !is_known(wanted)) {
        let known = names().collect::<Vec<_>>().join(", ");
        let error = Diagnostic::error(Cause::Request, format!("there is no stage `{unknown}`"));
        return Err(error
            .with_help(format!("name `{ALL}`, or one of {known}"))
            .into());
    }
    let findings = stage::listing(FIRST, true, settings, module);
    stage::run(SHARED, optimizer, module, findings.into_iter().collect())
}

/// Legalises an optimised module for the device and its back end. `findings` are those so far.
pub(super) fn run_device(
    target: &Target,
    module: &Module<'_>,
    findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    let findings = stage::run(DEVICE, target, module, findings)?;
    stage::verify("a rewrite", module)?;
    Ok(findings)
}

pub(super) fn run_lowering(target: &Target, module: &Module<'_>) -> Result<Vec<Diagnostic>, Error> {
    stage::run(LOWERING, target, module, Vec::new())
}

/// Every stage that is not shared.
fn unshared() -> impl Iterator<Item = &'static Stage<Target>> {
    let of_llvm = [
        llvm::stages::BEFORE_BACK_END,
        llvm::stages::BEFORE_SELECTION,
    ];
    [DEVICE, LOWERING].into_iter().chain(of_llvm).flatten()
}

fn names() -> impl Iterator<Item = &'static str> {
    let shared = SHARED.iter().map(|stage| stage.name);
    let unshared = unshared().map(|stage| stage.name);
    let direct = Pass::ALL.map(Pass::name);
    [FIRST]
        .into_iter()
        .chain(shared)
        .chain(unshared)
        .chain(direct)
}
