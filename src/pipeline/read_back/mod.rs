//! Kernels that read global memory after they have written it.
//!
//! On TeraScale such a read must go past the cache (Evergreen manual, page 102). A fetch cannot ask for
//! that, and Clover binds the pool cached. So the kernel has a need, unless no read can meet a write or
//! each that can is served from registers.
//!
//! `hazards` finds the pairs of a write and a later read that may meet. It follows the kernel's `flow`,
//! and compares `addresses`, each of which is a `polynomial`. `forward` keeps written values for the
//! reads.

mod addresses;
mod flow;
mod forward;
mod hazards;
mod polynomial;

use inkwell::module::Module;

use super::{Codegen, passes};
use crate::diagnostic::Error;
use crate::llvm::{Function, Layout, ModuleExt};

/// The attribute that says whether a kernel has the need.
const READS_BACK: &str = "radeon-target-reads-back";

/// Spares each kernel the need if it can, and notes whether it has.
pub(super) fn settle(target: &Codegen, module: &Module<'_>) -> Result<(), Error> {
    if !crate::backend::serves(target.chip) {
        return Ok(());
    }
    let mut is_changed = false;
    for kernel in module.kernels() {
        let is_spared = match hazards::of(target, kernel, Layout::of(module)) {
            Some(found) if found.is_empty() => true,
            // More branches would be more ways for LLVM's back end to crash.
            Some(found) if target.settings().is_direct() && forward::is_cheap(&found) => {
                forward::keep_values(kernel, &found);
                is_changed = true;
                true
            }
            _ => false,
        };
        kernel.set_string_attribute(READS_BACK, if is_spared { "no" } else { "yes" });
    }
    match is_changed {
        true => passes::run(
            &target.optimizer,
            module,
            "always-inline,globaldce,function(mem2reg,instsimplify,adce)",
        ),
        false => Ok(()),
    }
}

/// Whether a kernel that has been through [`settle`] needs uncached reads.
pub(super) fn remains(target: &Codegen, kernel: Function) -> bool {
    crate::backend::serves(target.chip)
        && (kernel.string_attribute(READS_BACK)).is_some_and(|it| it == "yes")
}
