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
use crate::llvm::{Block, ModuleExt, Opcode, PassRange};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) const FIRST_HALF: PassRange = PassRange::StopAfter("amdgpu-unify-divergent-exit-nodes");
pub(crate) const SECOND_HALF: PassRange = PassRange::StartBefore("amdgpu-annotate-uniform");

pub(crate) fn run(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if target.suffers(Errata::IRREDUCIBLE_PHIS) {
        let irreducible = module
            .definitions()
            .into_iter()
            .filter(|&it| is_irreducible(it));
        let blocks = irreducible.flat_map(|it| it.blocks());
        blocks.filter(forks_to_phi).for_each(Block::split_edges);
    }
    passes::run_required(
        &target.optimizer,
        module,
        "fix-irreducible,unify-loop-exits",
    )?;
    if target.suffers(Errata::HOISTED_PHI_VALUES) {
        let blocks = module.definitions().into_iter().flat_map(|it| it.blocks());
        blocks.filter(jumps_to_phi).for_each(Block::split_edges);
    }
    passes::run_required(&target.optimizer, module, "structurizecfg")
}

fn jumps_to_phi(block: &Block) -> bool {
    matches!(block.successors()[..], [next] if has_phi(next))
}

fn forks_to_phi(block: &Block) -> bool {
    matches!(block.successors()[..], [a, b] if a != b && (has_phi(a) || has_phi(b)))
}

fn has_phi(block: Block) -> bool {
    block.first().is_a(Opcode::LLVMPHI)
}
