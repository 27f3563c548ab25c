//! Optimises the large functions of a very large program before they are inlined.
//!
//! LLVM would work on each inlined copy, and its loop passes take time that is quadratic in the size of a
//! function. A small kernel, such as the inner loop of a password hash, is compiled as in any program.

use std::collections::HashSet;

use inkwell::module::Module;

use super::legalize::calls::{force_inlining, within_inlining_limit};
use super::optimizer::Optimizer;
use crate::common::diagnostic::Error;
use crate::description::device::Abilities;
use crate::llvm::{CallGraph, Function, ModuleExt};

/// The instructions of a very large program, of a large kernel and of a large function, with all calls
/// inlined.
const LARGE_PROGRAM: u64 = 1_000_000;
const LARGE_KERNEL: u64 = 125_000;
const LARGE_FUNCTION: u64 = 5_000;

/// An attribute of the functions that are deferred. Its value says whether they must be inlined.
const DEFERRED: &str = "radeon-deferred";

/// Inlines them, and removes what their arguments make needless. It has no loop pass.
pub(super) const PASSES: &str = "always-inline,globaldce,function(sroa,early-cse<memssa>,sccp,\
    instcombine<no-verify-fixpoint>,simplifycfg,sroa,gvn<no-pre>,dse,adce,simplifycfg)";

/// Keeps the optimiser from inlining the large functions that only large kernels call, if the program is
/// very large. Returns whether there are any.
pub(super) fn defer(target: &Optimizer, graph: &CallGraph) -> Result<bool, Error> {
    let sizes = graph.inlined_sizes(|_| true);
    let kernels = || sizes.iter().filter(|(function, _)| function.is_entry());
    let total = kernels().map(|it| *it.1).fold(0, u64::saturating_add);
    if sizes
        .values()
        .chain([&total])
        .all(|&it| it <= LARGE_PROGRAM)
    {
        return Ok(false);
    }
    let small = kernels().filter(|it| *it.1 < LARGE_KERNEL);
    let spared: HashSet<_> = small.flat_map(|it| graph.reachable(*it.0)).collect();
    let mut has_deferred = false;
    for (function, &size) in &sizes {
        let stays = function.is_entry() || function.has_attribute("noinline");
        if size >= LARGE_FUNCTION && !stays && !spared.contains(&**function) {
            function.set_string_attribute(DEFERRED, &is_forced(function).to_string());
            function.remove_attribute("alwaysinline");
            function.add_attribute("noinline");
            has_deferred = true;
        }
    }
    within_limit(target, graph).map(|()| has_deferred)
}

/// Marks for [`PASSES`] the deferred functions that must be inlined, and those with one call.
pub(super) fn resume(
    target: &Optimizer,
    module: &Module<'_>,
    graph: &CallGraph,
) -> Result<(), Error> {
    for function in module.definitions() {
        let Some(must_inline) = function.string_attribute(DEFERRED) else {
            continue;
        };
        function.remove_string_attributes(|key| key == DEFERRED);
        function.remove_attribute("noinline");
        if must_inline == "true" || function.is_internal() && function.users().len() == 1 {
            force_inlining(function);
        }
    }
    within_limit(target, graph)
}

fn is_forced(function: &Function) -> bool {
    function.has_attribute("alwaysinline")
}

fn within_limit(target: &Optimizer, graph: &CallGraph) -> Result<(), Error> {
    match target.can(Abilities::CALLS) {
        true => Ok(()),
        false => within_inlining_limit(target, graph, is_forced),
    }
}
