//! Scalar registers are spilled to the lanes of a vector register, which is taken for undefined just
//! before the first such spill. If that is inside a loop, what the lanes held is lost on the back edge
//! (fixed by LLVM's pull request 186348).
//!
//! A value that is defined before the loop is also spilled before it. So no value may enter a loop
//! undefined. Two kinds do: a `phi` of `poison`, and the lane mask in which the back end collects an `i1`
//! that is used after the loop.

use std::collections::HashSet;

use inkwell::module::Module;

use super::loops::natural_loops;
use super::pressure;
use crate::common::diagnostic::Error;
use crate::llvm::{Block, Builder, Predicate, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) fn define_on_entry(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let loops = Vec::from_iter(pressure::marked(module).flat_map(natural_loops));
    if loops.is_empty() {
        return Ok(());
    }
    // Every value then leaves its loop through a phi.
    passes::run_required(&target.optimizer, module, "lcssa")?;
    for blocks in loops {
        let inside = HashSet::from_iter(blocks.iter().copied());
        for &block in &blocks {
            for phi in block.phis() {
                define_entering(phi, &inside);
            }
            let exits = block.successors().into_iter();
            exits
                .filter(|it| !inside.contains(it))
                .flat_map(Block::phis)
                .filter(|it| it.ty().int_width() == Some(1))
                .for_each(widen);
        }
    }
    Ok(())
}

fn define_entering(phi: Value, inside: &HashSet<Block>) {
    for (index, (value, from)) in (0..).zip(phi.incoming()) {
        if value.is_undef() && !inside.contains(&from) {
            phi.set_operand(index, phi.ty().zero());
        }
    }
}

/// Passes the `i1` as a word, which needs no lane mask.
fn widen(phi: Value) {
    let builder = Builder::before(phi);
    let (word, zero) = (builder.int(32), builder.i32(0));
    let wide = builder.phi(word);
    for (value, from) in phi.incoming() {
        // Edges from one block must agree.
        let earlier = wide.incoming().into_iter().find(|it| it.1 == from);
        let extend = || Builder::before(from.terminator()).resize(value, word);
        wide.add_incoming(earlier.map_or_else(extend, |it| it.0), from);
    }
    let place = phi.block().phis().pop().unwrap_or(phi).next();
    phi.replace(Builder::before(place).compare(Predicate::LLVMIntNE, wide, zero));
}
