//! LLVM's own passes.

use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;

use super::compile_time;
use super::optimizer::Optimizer;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::OptLevel;
use crate::description::device::Abilities;
use crate::llvm::{ModuleExt, diagnostics};

/// Runs a pipeline, spelled as for `opt -passes`.
pub(crate) fn run(target: &Optimizer, module: &Module<'_>, passes: &str) -> Result<(), Error> {
    // As clang sets them. `default<…>` chooses the vectorisers itself.
    let options = PassBuilderOptions::create();
    options.set_loop_unrolling(target.settings.opt_level != OptLevel::O1);
    options.set_loop_interleaving(target.settings.opt_level != OptLevel::O1);
    let (result, messages) = diagnostics::capture(module.get_context(), Cause::Backend, || {
        module.run_passes(passes, &target.machine, options)
    });
    result.map_err(|error| {
        Diagnostic::error(
            Cause::Crash,
            format!("LLVM does not take the passes `{passes}`: {error}"),
        )
    })?;
    Error::unless_clean(messages).map(drop)
}

/// Runs function passes as a back end does, on `optnone` functions too.
pub(crate) fn run_required(
    target: &Optimizer,
    module: &Module<'_>,
    passes: &str,
) -> Result<(), Error> {
    let mut spared = module.definitions();
    spared.retain(|it| it.has_attribute("optnone"));
    spared.iter().for_each(|it| it.remove_attribute("optnone"));
    run(target, module, &format!("function({passes})"))?;
    spared.iter().for_each(|it| it.add_attribute("optnone"));
    Ok(())
}

pub(crate) fn optimize(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let passes = match target.settings.opt_level {
        // GCN's back end would forward these stores itself, after the workarounds have looked for
        // their patterns.
        OptLevel::O0 if target.can(Abilities::SCRATCH_MEMORY) => {
            "always-inline,globaldce,function(sroa,early-cse)"
        }
        // Without scratch memory each stack slot would occupy a register for the whole kernel.
        OptLevel::O0 => {
            "always-inline,globaldce,function(sroa,early-cse,sccp,simplifycfg,sroa,instsimplify,adce),globaldce"
        }
        level => &format!("default<{level:?}>"),
    };
    compile_time::bounded(target, module, passes, |passes| run(target, module, passes))
}
