//! Two faults of the passes that structurize control flow, which empty blocks avoid.
//!
//! `fix-irreducible` drops a phi's value if its block has one edge that is redirected and one that is
//! not. With a block on each edge, none has both.
//!
//! `structurizecfg` hoists a free instruction, such as `trunc`, out of the last block of an `else`, and
//! rewrites the phis as if only two paths met there. A third path then gets the wrong value (fixed by
//! LLVM's pull request 183792). Nothing is hoisted from a block that an empty one follows.
//!
//! The back end would delete such blocks before it structurizes. So its first half stops short of
//! the passes that this file runs, and its second half starts after them.

use inkwell::module::Module;

use super::loops::is_irreducible;
use crate::common::diagnostic::Error;
use crate::description::device::Errata;
use crate::llvm::{Block, Function, ModuleExt, PassRange};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) const FIRST_HALF: PassRange = PassRange::StopAfter("amdgpu-unify-divergent-exit-nodes");
pub(crate) const SECOND_HALF: PassRange = PassRange::StartBefore("amdgpu-annotate-uniform");

pub(crate) fn run(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if target.suffers(Errata::IRREDUCIBLE_PHIS) {
        for function in module
            .definitions()
            .into_iter()
            .filter(|&it| is_irreducible(it))
        {
            split_edges(function, |from| from.successors().len() > 1);
        }
    }
    passes::run_required(
        &target.optimizer,
        module,
        "fix-irreducible,unify-loop-exits",
    )?;
    if target.suffers(Errata::HOISTED_PHI_VALUES) {
        for function in module.definitions() {
            split_edges(function, |from| from.successors().len() == 1);
        }
    }
    passes::run_required(&target.optimizer, module, "structurizecfg")
}

fn split_edges(function: Function, chosen: fn(Block) -> bool) {
    for block in function.blocks() {
        block.split_edges_to_phis(chosen);
    }
}
