//! Inlining: of all calls where the back end has none, and of calls to kernels, which no back end has.

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::OptLevel;
use crate::description::device::Abilities;
use crate::llvm::{CallGraph, Function, Linkage, ModuleExt};
use crate::object::functions::KERNEL_TWIN;
use crate::transforms::launch::needs;
use crate::transforms::optimizer::Optimizer;
use crate::transforms::passes;

/// Inlining can double a program's size at each level of calls; past this it would look like a hang.
const MAX_INLINED_INSTRUCTIONS: u64 = 2_000_000;

/// Makes everything but the entry points internal, so that unused code is dropped. This also keeps the body
/// of a C99 `inline` function, which would otherwise need an external definition.
pub(crate) fn internalize(target: &Optimizer, module: &Module<'_>) {
    let functions = module.definitions();
    // A library has no buffer to print to, and OpenCL still lets a program without kernels build.
    let prints = module.undefined().iter().any(|it| it.name() == "printf");
    let is_library = target.settings.relocatable
        || target.can(Abilities::CALLS) && !prints && !functions.iter().any(|it| it.is_entry());
    let stays = |linkage| {
        is_library
            && matches!(
                linkage,
                Linkage::LLVMExternalLinkage | Linkage::LLVMWeakAnyLinkage
            )
    };
    for function in functions {
        if function.name().starts_with(KERNEL_TWIN) {
            force_inlining(function);
            function.make_internal();
        } else if !function.is_entry() && !stays(function.linkage()) {
            function.make_internal();
        }
    }
    // A variable that can be written may be read by the host, or by a later launch.
    let local = crate::llvm::space(crate::description::layout::AddressSpace::Local);
    let hidden = module
        .variables()
        .into_iter()
        .filter(|variable| variable.is_read_only() || variable.ty().space() == Some(local));
    for global in hidden
        .chain(module.aliases())
        .filter(|global| !global.is_declaration() && !stays(global.linkage()))
    {
        global.make_internal();
    }
    module.drop_annotations();
    // Nothing could call a function that only `llvm.used` keeps, and Mesa would take it for a kernel.
    if !target.can(Abilities::CALLS) && !is_library {
        module.drop_used_lists();
    }
}

/// Must run before any LLVM pass, which would treat a call of a kernel as unreachable.
pub(crate) fn inline_kernels(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let called = || {
        module
            .definitions()
            .into_iter()
            .filter(|function| function.is_kernel() && !function.calls().is_empty())
    };
    if called().next().is_none() {
        return passes::run(target, module, "globaldce");
    }
    let recursive = CallGraph::new(module).recursive();
    let refuse = |kernel: Function| {
        let error = Diagnostic::error(Cause::Recursion, "a kernel cannot call itself")
            .in_kernel(kernel.name());
        error
            .at(kernel.location())
            .with_help("move its body to a function, or make it a loop")
    };
    Error::unless_clean(
        called()
            .filter(|kernel| recursive.contains(kernel))
            .map(refuse)
            .collect(),
    )?;
    called().for_each(force_inlining);
    passes::run(target, module, "always-inline,globaldce")
}

/// Refuses a program that inlining would make too large.
pub(crate) fn within_inlining_limit(
    target: &Optimizer,
    graph: &CallGraph,
    is_inlined: fn(&Function) -> bool,
) -> Result<(), Error> {
    let sizes = graph.inlined_sizes(is_inlined);
    for function in graph.bottom_up() {
        if sizes[&function] > MAX_INLINED_INSTRUCTIONS {
            let message = format!(
                "with its calls inlined, `{}` exceeds the limit of {MAX_INLINED_INSTRUCTIONS} instructions",
                function.name()
            );
            let error = Diagnostic::error(Cause::Input, message)
                .at(function.location())
                .with_help("make the repeated calls in a loop");
            return Err(if target.can(Abilities::CALLS) {
                error
            } else {
                error.possible_with(Abilities::CALLS)
            }
            .into());
        }
    }
    Ok(())
}

/// Marks every non-recursive function for inlining. The optimiser may still turn the others into loops.
fn mark_for_inlining(module: &Module<'_>, graph: &CallGraph) {
    let recursive = graph.recursive();
    for function in module.definitions() {
        function.remove_attribute("optnone");
        function.remove_attribute("noinline");
        if !function.is_entry() && !recursive.contains(&function) {
            function.add_attribute("alwaysinline");
        }
    }
}

pub(crate) fn force_inlining(function: Function) {
    function.remove_attribute("optnone");
    function.remove_attribute("noinline");
    function.add_attribute("alwaysinline");
}

/// Inlines everything if the back end has no calls, or if address spaces must be inferred, which works only
/// within a function.
pub(crate) fn inline_as_needed(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    // Even flat instructions need apertures to reach local and private memory, and Mesa passes none.
    let must_infer = super::pointers::any_generic_access(module)
        && (!target.can(Abilities::FLAT_POINTERS)
            || module
                .instructions()
                .into_iter()
                .any(needs::makes_on_chip_pointer_generic));
    if must_infer || !target.can(Abilities::CALLS) {
        let graph = CallGraph::new(module);
        // Otherwise a large program is optimised first, and `late_inlining` measures it.
        if must_infer || target.settings.opt_level == OptLevel::O0 {
            within_inlining_limit(target, &graph, |_| true)?;
        }
        mark_for_inlining(module, &graph);
    }
    if must_infer {
        passes::run(target, module, "always-inline,globaldce,function(sroa)")?;
        // The dead casts that this leaves would look like uses of the apertures.
        if super::pointers::infer_spaces(module) {
            passes::run(target, module, "function(adce)")?;
        }
    }
    Ok(())
}
