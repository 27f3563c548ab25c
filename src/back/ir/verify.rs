//! The IR verifier. Debug builds run it after each pass.
//!
//! It checks terminators, edge arguments against block parameters, each instruction's operands and
//! results, and SSA form: every virtual register has one definition, which dominates its uses.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::dominators::DominatorTree;
use super::{Block, BlockData, FunctionIr, Kind, VReg};

/// A block, and a position in it: 0 for its parameters, and from 1 for its instructions.
type Definition = (Block, usize);

/// The error names the first broken rule, and its place.
pub(crate) fn verify<K: Kind>(function: &FunctionIr<K>) -> Result<(), String> {
    let entry = function
        .blocks
        .get(Block::ENTRY)
        .ok_or("there are no blocks")?;
    if !entry.parameters.is_empty() {
        return Err("the entry block has parameters".into());
    }
    for (id, block) in &function.blocks {
        for inst in &block.insts {
            K::check(inst, &function.frame).map_err(|why| format!("{id}: `{inst}` {why}"))?;
        }
        check_terminator(function, block)
            .map_err(|why| format!("{id}: `{}` {why}", block.terminator_text()))?;
    }
    check_dominance(function, &definitions(function)?)
}

/// Checks what the passes after dead code elimination also rely on: each block has a predecessor
/// that comes before it. Then every block is reachable, and follows its dominators.
pub(crate) fn verify_block_order<K: Kind>(function: &FunctionIr<K>) -> Result<(), String> {
    let predecessors = function.predecessors();
    // The block that ends an irreducible loop in linear order is not meant to be reached.
    let is_marker = |id| {
        predecessors[id].is_empty()
            && function.blocks[id].edges.is_empty()
            && function.blocks[id].insts.is_empty()
    };
    let mut blocks = function.blocks.keys().skip(1).filter(|&it| !is_marker(it));
    match blocks.find(|&id| predecessors[id].iter().all(|&it| it >= id)) {
        Some(id) => Err(format!("{id} has no predecessor before it")),
        None => Ok(()),
    }
}

pub(crate) fn check_count(what: &str, found: usize, expected: usize) -> Result<(), String> {
    match found == expected {
        true => Ok(()),
        false => Err(format!("has {found} {what} and needs {expected}")),
    }
}

pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn check_terminator<K: Kind>(function: &FunctionIr<K>, block: &BlockData<K>) -> Result<(), String> {
    match block.test {
        Some(_) => check_count("edges", block.edges.len(), 2)?,
        None => require(block.edges.len() < 2, "has several edges and no test")?,
    }
    for edge in &block.edges {
        require(edge.to != Block::ENTRY, "leads to the entry block")?;
        let target = function
            .blocks
            .get(edge.to)
            .ok_or("leads to a block that does not exist")?;
        check_count("edge arguments", edge.values.len(), target.parameters.len())?;
    }
    Ok(())
}

fn definitions<K: Kind>(
    function: &FunctionIr<K>,
) -> Result<SecondaryMap<VReg, Option<Definition>>, String> {
    let mut definitions = SecondaryMap::<_, Option<_>>::with_capacity(function.vreg_count);
    let mut define = |vreg: VReg, at| match definitions[vreg].replace(at) {
        Some(_) => Err(format!("{vreg} is defined twice")),
        None if vreg.index() >= function.vreg_count => Err(format!("{vreg} is out of range")),
        None => Ok(()),
    };
    (function.live_ins.iter()).try_for_each(|it| define(it.0, (Block::ENTRY, 0)))?;
    for (id, block) in &function.blocks {
        (block.parameters.iter()).try_for_each(|&it| define(it, (id, 0)))?;
        for (position, inst) in (1..).zip(&block.insts) {
            (inst.results.iter()).try_for_each(|&it| define(it, (id, position)))?;
        }
    }
    Ok(definitions)
}

/// Like LLVM's verifier, this passes over unreachable blocks.
fn check_dominance<K: Kind>(
    function: &FunctionIr<K>,
    definitions: &SecondaryMap<VReg, Option<Definition>>,
) -> Result<(), String> {
    let tree = DominatorTree::of(function);
    for (id, block) in function.blocks.iter().filter(|it| tree.is_reachable(it.0)) {
        let check = |vreg: VReg, position| match definitions[vreg] {
            None => Err(format!("{id}: {vreg} is used and never defined")),
            Some((def_block, at)) if def_block == id && at < position => Ok(()),
            Some((def_block, _)) if def_block != id && tree.dominates(def_block, id) => Ok(()),
            Some(_) => Err(format!(
                "{id}: the definition of {vreg} does not dominate its use"
            )),
        };
        for (position, inst) in (1..).zip(&block.insts) {
            inst.uses().try_for_each(|it| check(it, position))?;
        }
        (block.terminator_uses()).try_for_each(|it| check(it, usize::MAX))?;
    }
    Ok(())
}
