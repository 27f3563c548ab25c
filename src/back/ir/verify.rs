//! The IR verifier. Debug builds run it after each pass.
//!
//! It checks terminators, edge arguments against block parameters, each instruction's operands and
//! results, and SSA form: every virtual register has one definition, which dominates its uses.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::dominators::DominatorTree;
use super::graphics::GraphicsOp;
use super::{Block, BlockData, Inst, InstKind, KernelIr, VReg, double_slots};
use crate::isa::generated::terascale::{OpcodeRole, WordFormat};

/// A block, and a position in it: 0 for its parameters, and from 1 for its instructions.
type Definition = (Block, usize);

/// The error names the first broken rule, and its place.
pub(crate) fn verify(kernel: &KernelIr) -> Result<(), String> {
    let entry = kernel
        .blocks
        .get(Block::ENTRY)
        .ok_or("there are no blocks")?;
    if !entry.parameters.is_empty() {
        return Err("the entry block has parameters".into());
    }
    for (id, block) in &kernel.blocks {
        for inst in &block.insts {
            check_inst(kernel, inst).map_err(|why| format!("{id}: `{inst}` {why}"))?;
        }
        check_terminator(kernel, block)
            .map_err(|why| format!("{id}: `{}` {why}", block.terminator_text()))?;
    }
    check_dominance(kernel, &definitions(kernel)?)
}

/// Checks what the passes after dead code elimination also rely on: each block has a predecessor
/// that comes before it. Then every block is reachable, and follows its dominators.
pub(crate) fn verify_block_order(kernel: &KernelIr) -> Result<(), String> {
    let predecessors = kernel.predecessors();
    let mut blocks = kernel.blocks.keys().skip(1);
    match blocks.find(|&id| predecessors[id].iter().all(|&it| it >= id)) {
        Some(id) => Err(format!("{id} has no predecessor before it")),
        None => Ok(()),
    }
}

fn check_count(what: &str, found: usize, expected: usize) -> Result<(), String> {
    match found == expected {
        true => Ok(()),
        false => Err(format!("has {found} {what} and needs {expected}")),
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn check_inst(kernel: &KernelIr, inst: &Inst) -> Result<(), String> {
    use InstKind::*;
    let count = |mask: u8| mask.count_ones() as usize;
    let (inputs, results) = match inst.kind {
        Alu(opcode) => (opcode.row().sources().len(), 1),
        Local(opcode) => (opcode.row().sources().len(), opcode.row().queued.into()),
        Double(opcode) => (2 * opcode.row().sources().len(), double_slots(opcode)),
        Fetch { bytes, .. } => (1, usize::from(bytes).div_ceil(4)),
        Write { channels, .. } => (1 + count(channels), 0),
        ReadArray(_) => (1, 1),
        WriteArray(_) => (2, 0),
        ReadScratch(words) => (words.element.is_none().into(), count(words.channels)),
        WriteScratch(words) => (
            usize::from(words.element.is_none()) + count(words.channels),
            0,
        ),
        Graphics(operation, channels) => match operation {
            GraphicsOp::Texture(_) => (4, count(channels)),
            GraphicsOp::ReadUniform(_) => (1, count(channels)),
            GraphicsOp::Vector(opcode) => (4 * opcode.row().sources().len(), count(channels)),
            GraphicsOp::Kill(_) => (2, 0),
            GraphicsOp::Export { .. } | GraphicsOp::Stream { .. } => (count(channels), 0),
        },
        Spill(_) | Reload(_) => return Err("has outlived the spiller".into()),
        Barrier | Fence | Wait => (0, 0),
    };
    check_count("operands", inst.inputs.len(), inputs)?;
    check_count("results", inst.results.len(), results)?;
    if inst.kind.is_fetch() && !matches!(inst.kind, Graphics(GraphicsOp::Texture(_), _)) {
        require(
            inst.uses().count() == inputs,
            "needs its address in a register",
        )?;
    }
    if let ReadScratch(words) | WriteScratch(words) = inst.kind {
        let end = kernel.scratch_elements;
        require(
            words.element.unwrap_or(0) < end,
            "lies outside scratch memory",
        )?;
    }
    // The encoding for three sources has no bits for absolute values.
    let (can_negate, has_absolute) = match inst.kind {
        Alu(opcode) | Double(opcode) => (true, opcode.row().format != WordFormat::Op3),
        Graphics(GraphicsOp::Vector(_) | GraphicsOp::Kill(_), _) => (true, true),
        _ => (false, false),
    };
    let mut inputs = inst.inputs.iter();
    let fits = inputs.all(|it| (can_negate || !it.negate) && (has_absolute || !it.absolute));
    require(fits, "has a source modifier that it cannot encode")
}

fn check_terminator(kernel: &KernelIr, block: &BlockData) -> Result<(), String> {
    match block.test {
        Some(test) => {
            let is_predicate = test.opcode.row().role == OpcodeRole::Predicate;
            require(is_predicate, "sets no predicate")?;
            check_count("edges", block.edges.len(), 2)?;
        }
        None => require(block.edges.len() < 2, "has several edges and no test")?,
    }
    for edge in &block.edges {
        require(edge.to != Block::ENTRY, "leads to the entry block")?;
        let target = kernel
            .blocks
            .get(edge.to)
            .ok_or("leads to a block that does not exist")?;
        check_count("edge arguments", edge.values.len(), target.parameters.len())?;
    }
    Ok(())
}

fn definitions(kernel: &KernelIr) -> Result<SecondaryMap<VReg, Option<Definition>>, String> {
    let mut definitions = SecondaryMap::<_, Option<_>>::with_capacity(kernel.vreg_count);
    let mut define = |vreg: VReg, at| match definitions[vreg].replace(at) {
        Some(_) => Err(format!("{vreg} is defined twice")),
        None if vreg.index() >= kernel.vreg_count => Err(format!("{vreg} is out of range")),
        None => Ok(()),
    };
    (kernel.live_ins.iter()).try_for_each(|it| define(it.0, (Block::ENTRY, 0)))?;
    for (id, block) in &kernel.blocks {
        (block.parameters.iter()).try_for_each(|&it| define(it, (id, 0)))?;
        for (position, inst) in (1..).zip(&block.insts) {
            (inst.results.iter()).try_for_each(|&it| define(it, (id, position)))?;
        }
    }
    Ok(definitions)
}

/// Like LLVM's verifier, this passes over unreachable blocks.
fn check_dominance(
    kernel: &KernelIr,
    definitions: &SecondaryMap<VReg, Option<Definition>>,
) -> Result<(), String> {
    let tree = DominatorTree::of(kernel);
    for (id, block) in kernel.blocks.iter().filter(|it| tree.is_reachable(it.0)) {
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
