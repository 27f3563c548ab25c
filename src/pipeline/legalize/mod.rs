//! Rewrites of what a back end cannot take, each chosen by an ability or an erratum in `td/llvm.td`.

mod arguments;
mod atomics;
mod calls;
mod canonicalize;
pub(super) mod constants;
mod copies;
mod dead_ends;
mod fences;
mod lanes;
mod local_reads;
mod min_max;
mod padding;
mod pointers;
mod vectors;

use inkwell::module::Module;

pub(super) use atomics::address_words;

use super::{Codegen, passes};
use crate::device::{Abilities, Errata};
use crate::diagnostic::Error;

/// What the optimiser must see, or would get wrong.
pub(super) fn before_optimizing(target: &Codegen, module: &Module<'_>) -> Result<(), Error> {
    calls::internalize(target, module);
    calls::inline_kernels(target, module)?;
    if target.suffers(Errata::INDIRECT_ARGUMENTS) {
        arguments::pass_structs_by_value(target, module);
    }
    // A pointer's space can be traced only within a function.
    let must_infer = !target.can(Abilities::FLAT_POINTERS) && pointers::any_generic_access(module);
    if must_infer || !target.can(Abilities::CALLS) {
        calls::mark_for_inlining(target, module)?;
    }
    if must_infer {
        passes::run(target, module, "always-inline,globaldce,function(sroa)")?;
    }
    pointers::infer_spaces(module);
    Ok(())
}

/// What the optimiser would undo, or makes itself.
pub(super) fn after_optimizing(target: &Codegen, module: &Module<'_>) -> Result<(), Error> {
    if pointers::infer_spaces(module) {
        passes::run(target, module, "function(adce)")?;
    }
    copies::move_across_spaces_as_copy(module);
    if !target.can(Abilities::RETURNING_GLOBAL_ATOMICS) {
        atomics::avoid_loops(module);
    }
    if target.suffers(Errata::CONSTANT_TABLES) {
        constants::unroll_copies(module);
    }
    if target.suffers(Errata::VECTORS) {
        vectors::scalarize(target, module)?;
    }
    if target.suffers(Errata::CONSTANT_TABLES) {
        constants::name_tables(module);
    }
    if !target.can(Abilities::SCRATCH_MEMORY) {
        padding::align_stack_to_words(module);
    }
    if target.suffers(Errata::DEAD_ENDS) {
        dead_ends::add_exits(target, module)?;
    }
    if target.suffers(Errata::FENCES) {
        fences::make_accesses_volatile(module);
    }
    if target.suffers(Errata::UNUSED_LOCAL_READS) {
        local_reads::keep_results_used(module);
    }
    if target.suffers(Errata::CANONICALIZE) {
        canonicalize::multiply_by_one(module);
    }
    if target.suffers(Errata::MIN_MAX_CHAINS) {
        min_max::break_chains(module);
    }
    Ok(())
}
