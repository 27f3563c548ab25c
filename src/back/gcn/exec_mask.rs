//! Lowers control flow to jumps of the wave and changes of `exec`, and block parameters to copies.
//!
//! No block runs without active lanes. The edges stay, since they are what each work-item sees, and so
//! decide where a vector register is live.

use std::mem;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::frontier::Frontiers;
use super::machine::{Inst, Jump, Label, MachineIr, MachineOp, Reserved, Test};
use super::registers::Bank;
use super::waiting::{self, WaitingMask};
use crate::back::ir::dominators::DominatorTree;
use crate::back::ir::linear::LoopNest;
use crate::back::ir::{Block, BranchTest, Operand, SourceLine, VReg};
use crate::back::isel::ZERO;
use crate::isa::generated::gcn_forms::Op::{self, *};

type Mask = [VReg; 2];

struct Lowering<'a> {
    function: &'a mut MachineIr,
    nest: &'a LoopNest,
    frontiers: &'a Frontiers,
    plans: SecondaryMap<Block, WaitingMask>,
    masks: SecondaryMap<Block, Option<Mask>>,
    /// For each block, those whose masks it sets first.
    prepares: SecondaryMap<Block, Vec<Block>>,
    /// Whether the wave may come to a block with lanes of its own, to which the waiting ones are added.
    is_entered_directly: SecondaryMap<Block, bool>,
    uses: SecondaryMap<VReg, u32>,
    labels: usize,
    block: Block,
    line: SourceLine,
}

/// The lanes whose bit in `mask` is `holds`. If it `is_exact`, the bits of inactive lanes are 0.
#[derive(Clone, Copy)]
struct Lanes {
    mask: [Operand; 2],
    holds: bool,
    is_exact: bool,
}

impl Lanes {
    fn others(self) -> Lanes {
        Lanes {
            holds: !self.holds,
            ..self
        }
    }
}

fn exec() -> Mask {
    let vregs = Reserved::Exec.vregs();
    [vregs[0], vregs[1]]
}

fn words(mask: Mask) -> [Operand; 2] {
    mask.map(Operand::VReg)
}

fn label(block: Block) -> Label {
    Label::new(block.index())
}

pub(super) fn lower(
    function: &mut MachineIr,
    (nest, tree): (&LoopNest, &DominatorTree),
    frontiers: &Frontiers,
) {
    let mut this = Lowering {
        plans: waiting::plan(function, (nest, tree), frontiers),
        uses: function.use_counts(),
        labels: function.blocks.len(),
        function,
        nest,
        frontiers,
        masks: SecondaryMap::new(),
        prepares: SecondaryMap::new(),
        is_entered_directly: SecondaryMap::new(),
        block: Block::ENTRY,
        line: SourceLine::default(),
    };
    let entries = copy_parameters(this.function);
    for block in this.function.blocks.keys() {
        if let WaitingMask::Saved(first) | WaitingMask::Collected(first) = this.plans[block] {
            this.masks[block] = Some(this.new_mask());
            this.prepares[first].push(block);
        }
        for (edge, waits) in this.function.blocks[block]
            .edges
            .iter()
            .zip(frontiers.blocks[block].waits)
        {
            this.is_entered_directly[edge.to] |= !waits;
        }
    }
    for (block, copies) in this.function.blocks.keys().zip(entries) {
        let data = &mut this.function.blocks[block];
        let (body, test) = (mem::take(&mut data.insts), data.test.take());
        (this.block, this.line) = (block, body.first().map_or(data.line, |it| it.line));
        this.enter();
        this.function.blocks[block]
            .insts
            .extend(copies.into_iter().chain(body));
        this.line = this.function.blocks[block].line;
        this.leave(test);
    }
}

/// Gives each parameter a register of its own, which each edge's block sets as it ends. Returns, for each
/// block, the copies from those.
fn copy_parameters(function: &mut MachineIr) -> Vec<Vec<Inst>> {
    let entries = Vec::from_iter(function.blocks.keys().map(|block| {
        let (parameters, line) = (
            function.blocks[block].parameters.clone(),
            function.blocks[block].line,
        );
        let copy = |it: VReg| {
            Inst::copy(
                it,
                Operand::VReg(function.new_vreg(function.frame.banks[it])),
                line,
            )
        };
        Vec::from_iter(parameters.into_iter().map(copy))
    }));
    let mut owners = SecondaryMap::<VReg, Option<Block>>::new();
    for (block, data) in &mut function.blocks {
        data.parameters
            .drain(..)
            .for_each(|it| owners[it] = Some(block));
    }
    for data in function.blocks.values_mut() {
        for edge in &mut data.edges {
            let targets = entries[edge.to.index()].iter().flat_map(Inst::uses);
            let mut copies = Vec::from_iter(targets.zip(edge.values.drain(..)));
            // A parameter is read before the next value for its register is written.
            copies.sort_by_key(|it| it.1.vreg().is_none_or(|it| owners[it] != Some(edge.to)));
            data.insts.extend(
                copies
                    .into_iter()
                    .map(|(to, from)| Inst::copy(to, from, data.line)),
            );
        }
    }
    // From here on a block's parameters are those registers.
    for (data, copies) in function.blocks.values_mut().zip(&entries) {
        data.parameters = copies.iter().flat_map(Inst::uses).collect();
    }
    entries
}

impl Lowering<'_> {
    fn new_mask(&mut self) -> Mask {
        [(); 2].map(|()| self.function.new_vreg(Bank::Scalar))
    }

    fn push(&mut self, op: MachineOp, inputs: &[&[Operand]], results: &[&[VReg]]) {
        let inst = Inst::of_tuples(op, inputs, results, self.line);
        self.function.blocks[self.block].insts.push(inst);
    }

    fn set(&mut self, mask: Mask, op: Op, inputs: &[[Operand; 2]]) {
        self.push(
            MachineOp::Scalar(op),
            &Vec::from_iter(inputs.iter().map(|it| &it[..])),
            &[&mask],
        );
    }

    /// Sets `mask` to those active lanes that are among `lanes`.
    fn set_to_lanes(&mut self, mask: Mask, lanes: Lanes) {
        self.set(
            mask,
            if lanes.holds { SAndB64 } else { SAndn2B64 },
            &[words(exec()), lanes.mask],
        );
    }

    fn jump(&mut self, when: Jump, to: Block) {
        self.push(MachineOp::Branch(when, label(to)), &[], &[]);
    }

    fn enter(&mut self) {
        let block = self.block;
        self.push(MachineOp::Label(label(block)), &[], &[]);
        let Some(mask) = self.masks[block] else {
            return;
        };
        match self.joins_lanes(block) {
            true => self.set(exec(), SOrB64, &[words(exec()), words(mask)]),
            false => self.set(exec(), SMovB64, &[words(mask)]),
        }
        if let WaitingMask::Collected(first) = self.plans[block] {
            if self.nest.left(block, first).next().is_some() {
                self.set(mask, SMovB64, &[[ZERO; 2]]);
            }
            (self.frontiers.blocks[block].next_before.into_iter())
                .for_each(|it| self.jump(Jump::Active(false), it));
        }
    }

    /// Whether `block` adds its waiting lanes to the active ones, and does not just replace those.
    fn joins_lanes(&self, block: Block) -> bool {
        self.is_entered_directly[block] && matches!(self.plans[block], WaitingMask::Collected(_))
    }

    /// The mask to which an edge to `to` must add its lanes.
    fn collecting(&self, to: Block) -> Option<Mask> {
        self.masks[to].filter(|_| matches!(self.plans[to], WaitingMask::Collected(_)))
    }

    fn leave(&mut self, test: Option<BranchTest<Test>>) {
        let flow = self.frontiers.blocks[self.block];
        let targets = Vec::from_iter(
            self.function.blocks[self.block]
                .edges
                .iter()
                .map(|it| it.to),
        );
        let edges = Vec::from_iter(targets.iter().copied().zip(flow.waits));
        // A mask that this block is sure to add to needs no clearing.
        let is_sure =
            |it: &Block| (flow.is_divergent || test.is_none()) && edges.contains(&(*it, true));
        let mut saved = None;
        for block in self.prepares[self.block].clone() {
            let mask = self.masks[block].expect("it has a plan");
            match self.plans[block] {
                WaitingMask::Saved(_) if flow.is_divergent && saved.is_none() => saved = Some(mask),
                WaitingMask::Saved(_) => self.set(mask, SMovB64, &[words(exec())]),
                _ if is_sure(&block) => {}
                _ => self.set(mask, SMovB64, &[[ZERO; 2]]),
            }
        }
        match (test, &edges[..]) {
            (Some(test), &[first, second]) if flow.is_divergent => {
                self.diverge(test, [first, second], saved)
            }
            (Some(test), &[first, second]) => self.branch(test, [first, second]),
            (_, &[edge]) => self.follow(edge, true),
            _ if flow.is_awaited && self.nest.innermost(self.block).is_some() => {
                self.repeat_scattered_loop()
            }
            _ => {}
        }
    }

    /// All active lanes take an edge.
    fn follow(&mut self, (to, waits): (Block, bool), is_sure: bool) {
        if !waits {
            return self.jump(Jump::Always, to);
        }
        match self.collecting(to) {
            Some(mask) if is_sure && self.is_first_to_set(to) => {
                self.set(mask, SMovB64, &[words(exec())])
            }
            Some(mask) => self.set(mask, SOrB64, &[words(mask), words(exec())]),
            None => {}
        }
        self.go_to_next();
    }

    fn is_first_to_set(&self, to: Block) -> bool {
        self.plans[to] == WaitingMask::Collected(self.block)
    }

    fn next(&self) -> Block {
        self.frontiers.blocks[self.block]
            .next_after
            .expect("lanes have just begun to wait")
    }

    /// The wave goes on without its active lanes.
    fn go_to_next(&mut self) {
        let next = self.next();
        if self.joins_lanes(next) {
            self.set(exec(), SMovB64, &[[ZERO; 2]]);
        }
        self.jump(Jump::Always, next);
    }

    fn branch(&mut self, test: BranchTest<Test>, edges: [(Block, bool); 2]) {
        // The edge that needs code, or that needs no jump, is the one that falls through.
        let falls =
            |(to, waits): (Block, bool)| 2 * u8::from(waits) + u8::from(to == self.block.next());
        let is_first_taken = falls(edges[0]) <= falls(edges[1]);
        let [taken, other] = if is_first_taken {
            edges
        } else {
            [edges[1], edges[0]]
        };
        let target = if taken.1 {
            Label::new(self.labels)
        } else {
            label(taken.0)
        };
        match test.condition {
            Test::Scalar(comparison) => {
                let jump = Jump::Scalar(if is_first_taken {
                    comparison
                } else {
                    comparison.inverted()
                });
                self.push(
                    MachineOp::Branch(jump, target),
                    &[&test.inputs[..1], &test.inputs[1..]],
                    &[],
                );
            }
            Test::Lanes(holds) => {
                let jump = Jump::Lanes {
                    any: holds == is_first_taken,
                    is_exact: self.is_exact(test.inputs, 4),
                };
                self.push(MachineOp::Branch(jump, target), &[&test.inputs], &[]);
            }
        }
        self.follow(other, false);
        if taken.1 {
            self.labels += 1;
            self.push(MachineOp::Label(target), &[], &[]);
            self.follow(taken, false);
        }
    }

    /// The position of the instruction in this block that defines a mask, if it is a recent one.
    fn def_of(&self, mask: [Operand; 2]) -> Option<usize> {
        let insts = &self.function.blocks[self.block].insts;
        (insts.len().saturating_sub(256)..insts.len())
            .rfind(|&it| insts[it].results.first().copied() == mask[0].vreg())
    }

    /// A comparison gives 0 for inactive lanes.
    fn is_exact(&self, mask: [Operand; 2], depth: u32) -> bool {
        let Some(def) = self.def_of(mask).filter(|_| depth > 0) else {
            return false;
        };
        let inst = &self.function.blocks[self.block].insts[def];
        let input = |first: usize| {
            self.is_exact([0, 1].map(|it| inst.inputs[first + it].operand), depth - 1)
        };
        match inst.kind.op {
            MachineOp::Compare(_) => true,
            MachineOp::Scalar(SAndB64) => input(0) || input(2),
            MachineOp::Scalar(SAndn2B64) => input(0),
            MachineOp::Scalar(SOrB64 | SXorB64) => input(0) && input(2),
            _ => false,
        }
    }

    /// The same lanes as those whose bit is set, if a comparison that only this branch uses can be inverted.
    fn positive(&mut self, lanes: Lanes) -> Lanes {
        let is_own = lanes.mask[0].vreg().is_some_and(|it| self.uses[it] == 1);
        let def = self.def_of(lanes.mask).filter(|_| is_own && !lanes.holds);
        match def.map(|it| &mut self.function.blocks[self.block].insts[it].kind.op) {
            Some(MachineOp::Compare(comparison)) => {
                *comparison = comparison.inverted();
                lanes.others()
            }
            _ => lanes,
        }
    }

    /// `saved` is a mask that is to get all lanes that are active now.
    fn diverge(&mut self, test: BranchTest<Test>, edges: [(Block, bool); 2], saved: Option<Mask>) {
        let first = Lanes {
            mask: test.inputs,
            holds: test.condition != Test::Lanes(false),
            is_exact: self.is_exact(test.inputs, 4),
        };
        let (near, far, mut staying) = match edges[1].1 {
            true => (edges[0], edges[1].0, first),
            false => (edges[1], edges[0].0, first.others()),
        };
        match self.collecting(far) {
            Some(mask) if !self.is_first_to_set(far) => {
                let leaving = self.positive(staying.others());
                let mut added = leaving.mask;
                if !(leaving.holds && leaving.is_exact) {
                    let exact = self.new_mask();
                    self.set_to_lanes(exact, leaving);
                    added = words(exact);
                }
                self.set(mask, SOrB64, &[words(mask), added]);
                staying = leaving.others();
            }
            mask => {
                staying = self.positive(staying);
                mask.into_iter()
                    .for_each(|it| self.set_to_lanes(it, staying.others()));
            }
        }
        match saved {
            Some(mask) if staying.holds => self.set(mask, SAndSaveexecB64, &[staying.mask]),
            _ => {
                saved
                    .into_iter()
                    .for_each(|it| self.set(it, SMovB64, &[words(exec())]));
                self.set_to_lanes(exec(), staying);
            }
        }
        match near {
            (_, true) => self.follow(near, true),
            (to, _) if to <= self.block => {
                self.jump(Jump::Active(true), to);
                self.jump(Jump::Always, self.next());
            }
            (to, _) => {
                if to != self.next() {
                    self.jump(Jump::Active(false), self.next());
                }
                self.jump(Jump::Always, to);
            }
        }
    }

    /// Starts another pass if lanes wait for any header.
    fn repeat_scattered_loop(&mut self) {
        let nest = self.nest;
        let data = &nest.loops[nest.innermost(self.block).expect("it ends a loop")];
        if let Some(next) = self.frontiers.blocks[self.block].next_after {
            let masks = Vec::from_iter(data.headers.iter().filter_map(|&it| self.masks[it]));
            self.set(exec(), SOrB64, &[words(masks[0]), words(masks[1])]);
            masks[2..]
                .iter()
                .for_each(|&it| self.set(exec(), SOrB64, &[words(exec()), words(it)]));
            self.jump(Jump::Active(false), next);
        }
        self.set(exec(), SMovB64, &[[ZERO; 2]]);
        self.jump(Jump::Always, data.blocks.start);
    }
}
