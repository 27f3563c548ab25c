//! Each stage: its name, the devices that need it, and its work.

use super::When::{Always, ForLlvm, Lacks, Suffers};
use super::Work::{Edit, EditFor, Report, Try};
use super::{Stage, Stages, When, Work};
use crate::back::llvm::entry;
use crate::back::llvm::gcn::{
    self, base_pointer, carries, fract, indices, lane_choices, literals, negation, rounding,
    structurize, temporal_divergence, unaligned,
};
use crate::back::llvm::r600::{
    self, arrays, canonicalize, choices, constants, conversions, copies, dead_ends, fences,
    local_reads, shaders, sign_bits, vectors,
};
use crate::back::llvm::r600::{frozen_halves, half_arguments};
use crate::back::llvm::{bit_counts, divisions, min_max};
use crate::description::device::{Abilities, Errata};
use crate::pipeline::check;
use crate::transforms::builtins::images;
use crate::transforms::launch::{self, description, parameters, sections, select, stack};
use crate::transforms::legalize::{
    arguments, atomics, calls, padding, pointers, swizzles, unspecified,
};
use crate::transforms::{attributes, builtins, link, passes, printf, raw_hazards, soft_float};

const VECTORS: Errata = Errata::VECTOR_LANES
    .union(Errata::SUBVECTORS)
    .union(Errata::LOOPED_VECTORS)
    .union(Errata::NARROW_VECTORS);

const BIT_COUNTS: Errata = Errata::WIDE_BIT_COUNTS.union(Errata::CHOSEN_BIT_COUNTS);

/// The faults for which GCN's back end is run in two halves.
pub(super) const BEFORE_SELECTION: Errata = Errata::MERGED_CARRIES
    .union(Errata::UNCHECKED_INDICES)
    .union(Errata::UNALIGNED_LOADS)
    .union(Errata::IRREDUCIBLE_PHIS)
    .union(Errata::HOISTED_PHI_VALUES)
    .union(Errata::TEMPORAL_DIVERGENCE)
    .union(Errata::CLOBBERED_BASE_POINTER)
    .union(Errata::WIDE_LITERALS);

#[rustfmt::skip]
pub(super) const STAGES: Stages = Stages {
    shared: &[
        stage("select-kernels",     Always,                                Try(select::keep_chosen)),
        stage("limits",             Always,                                Try(check::within_limits)),
        stage("program-attributes", Always,                                Report(|target, module| Ok(attributes::of_program(target, module)))),
        stage("shader-registers",   Suffers(Errata::SHADER_ARGUMENTS),     Edit(shaders::mark_shader_registers)),
        stage("link-libraries",     Always,                                Try(link::libraries)),
        stage("call-builtins",      Always,                                EditFor(builtins::intrinsics::call_builtins)),
        stage("mark-barriers",      Always,                                EditFor(raw_hazards::mark_local_barriers)),
        stage("link-builtins",      Always,                                Report(builtins::provide)),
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
        stage("optimize",           Always,                                Try(passes::optimize)),
    ],
    device: &[
        stage("printf",             Always,                                Try(printf::lower)),
        stage("half-arguments",     Suffers(Errata::HALF_ARGUMENTS),       Edit(half_arguments::pass_halves_as_integers)),
        stage("soft-float",         Always,                                Report(soft_float::lower)),
        stage("spell-media",        ForLlvm,                               EditFor(builtins::media::spell_for_llvm)),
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
        stage("place-tables",       Suffers(Errata::POINTER_TABLES),       EditFor(sections::place_tables)),
        stage("place-functions",    Suffers(Errata::FUNCTION_FIRST),       EditFor(sections::put_kernels_first)),
        stage("decline-registers",  Always,                                EditFor(entry::decline_unsupplied_registers)),
        stage("check",              Always,                                Report(|target, module| Ok(check::of_module(target, module)))),
        stage("explain-needs",      Always,                                EditFor(launch::needs::explain)),
        stage("strip-lines",        Always,                                EditFor(attributes::strip_unwanted_lines)),
    ],
    machine_code: &[
        stage("read-back",          Always,                                Try(raw_hazards::settle)),
        stage("address-words",      Suffers(Errata::ATOMIC_ADDRESS),       Edit(r600::atomics::address_words)),
        stage("local-atomics",      Always,                                Edit(atomics::update_local_words)),
        stage("keep-atomics",       Suffers(Errata::IDEMPOTENT_ATOMICS),   Edit(gcn::atomics::keep_idempotent)),
        stage("round-halves",       Suffers(Errata::UNROUNDED_HALVES),     Edit(gcn::halves::round_results)),
        stage("hide-fractions",     Suffers(Errata::INFINITE_FRACTIONS),   Edit(fract::hide_fractions)),
        stage("end-kernels",        ForLlvm,                               Edit(entry::end_each_kernel)),
        stage("pad-tables",         Always,                                EditFor(sections::pad_tables)),
        stage("private-arrays",     Suffers(Errata::SHARED_ARRAYS),        Try(entry::keep_arrays_private)),
        stage("keep-arrays",        Suffers(Errata::PROMOTED_ARRAYS),      EditFor(arrays::keep_as_arrays)),
        stage("reserve-stack",      Suffers(Errata::FIXED_STACK),          EditFor(stack::reserve)),
        stage("describe",           ForLlvm,                               Try(description::embed)),
        stage("shift-locals",       Suffers(Errata::LOCAL_ARGUMENTS),      Edit(launch::arguments::shift_local_pointers)),
        stage("align-locals",       Suffers(Errata::LOCAL_POINTERS),       EditFor(launch::arguments::align_local_pointers)),
    ],
    before_selection: &[
        stage("expand-carries",     Suffers(Errata::MERGED_CARRIES),       Edit(carries::expand_overflow_intrinsics)),
        stage("clamp-indices",      Suffers(Errata::UNCHECKED_INDICES),    Edit(indices::clamp)),
        stage("split-loads",        Suffers(Errata::UNALIGNED_LOADS),      Edit(unaligned::split_loads)),
        stage("structurize",        Suffers(BEFORE_SELECTION),             Try(structurize::run)),
        stage("copy-loop-values",   Suffers(Errata::TEMPORAL_DIVERGENCE),  Try(temporal_divergence::copy_escaping_values)),
        stage("save-registers",     Suffers(Errata::CLOBBERED_BASE_POINTER),Edit(base_pointer::keep_callee_saves)),
        stage("hide-literals",      Suffers(Errata::WIDE_LITERALS),        Edit(literals::hide_high_words)),
    ],
};

const fn stage<Target>(name: &'static str, when: When, work: Work<Target>) -> Stage<Target> {
    Stage { name, when, work }
}
