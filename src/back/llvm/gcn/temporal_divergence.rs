//! A value that is uniform in a loop is divergent after it if lanes leave in different iterations:
//! each must keep its own last one. The back end copies the value to a vector register in the loop,
//! but may then fold that copy into a use after it (fixed by LLVM's pull request 203256).
//!
//! So uses after such a loop get a copy that cannot be folded. A divergent value gets one too, since
//! some of its words may be uniform. This runs on structurized code, in which loops are natural and
//! no later pass adds values to them.

use std::collections::HashSet;

use inkwell::module::Module;

use super::loops::natural_loops;
use super::opaque::hide;
use crate::common::diagnostic::Error;
use crate::llvm::{Block, Builder, ModuleExt, Opcode, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) fn copy_escaping_values(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let functions = module.definitions().into_iter();
    let mut loops = Vec::from_iter(functions.flat_map(natural_loops));
    if loops.is_empty() {
        return Ok(());
    }
    // This only adds metadata. The copies make no use divergent that was not, so it stays true.
    passes::run_required(&target.optimizer, module, "amdgpu-annotate-uniform")?;
    // Inner loops first: what leaves one is then copied there, for the loops around it too.
    loops.sort_by_key(Vec::len);
    let mut done = HashSet::new();
    for blocks in loops {
        let inside = HashSet::from_iter(blocks.iter().copied());
        if blocks.iter().any(|&it| exits_divergently(it, &inside)) {
            for block in blocks.into_iter().filter(|&it| done.insert(it)) {
                copy_from(block, &inside);
            }
        }
    }
    Ok(())
}

fn exits_divergently(block: Block, inside: &HashSet<Block>) -> bool {
    block.successors().iter().any(|it| !inside.contains(it))
        && !block.terminator().has_metadata("amdgpu.uniform")
}

fn copy_from(block: Block, inside: &HashSet<Block>) {
    // Lane masks are merged in each iteration by a pass of their own.
    let is_data = |it: &Value| it.ty().int_width() != Some(1);
    let mut place = block.first();
    for value in block.instructions().into_iter().filter(is_data) {
        let mut users = value.users();
        users.retain(|user| !inside.contains(&user.block()));
        if users.is_empty() {
            continue;
        }
        if !value.is_a(Opcode::LLVMPHI) {
            place = value.next();
        }
        while place.is_a(Opcode::LLVMPHI) {
            place = place.next();
        }
        let copy = hide(&Builder::before(place), value);
        for user in users {
            user.swap_operand(value, copy);
        }
    }
}
