//! Puts a function's blocks in the order in which they are laid out, and its loops in a canonical form.
//!
//! Afterwards a block's number is its position. Every edge leads forwards, or back to a header of a loop
//! that it is in, and the blocks of a loop are contiguous.

use std::mem;
use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

use super::loops::{LoopForest, LoopNode};
use super::{Block, BlockData, Edge, FunctionIr, Kind, Operand, VReg, dce};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoopKind {
    /// Only its preheader, which is the block before it, and its last block lead to its one header.
    Natural,
    /// It has several headers, and ends in an empty block to which no edge leads.
    Irreducible,
    /// The same with every block a header, as happens to loops that are nested too deeply.
    Flat,
    /// One block of a flat loop. Other blocks may run between its runs, as if it were a loop.
    Single,
}

pub(crate) struct LoopData {
    pub kind: LoopKind,
    pub blocks: Range<Block>,
    pub headers: Vec<Block>,
    pub parent: Option<Loop>,
}

impl Block {
    pub fn next(self) -> Block {
        Block(self.0 + 1)
    }

    pub fn previous(self) -> Block {
        Block(self.0 - 1)
    }
}

pub(crate) fn blocks_in(range: &Range<Block>) -> impl DoubleEndedIterator<Item = Block> + use<> {
    (range.start.0..range.end.0).map(Block)
}

#[derive(Default)]
pub(crate) struct LoopNest {
    pub loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
}

impl LoopNest {
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The innermost comes first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&it| self.loops[it].parent)
    }

    /// The loops that contain `from` and not `to`, the innermost first.
    pub fn left(&self, from: Block, to: Block) -> impl Iterator<Item = Loop> {
        (self.around(from)).take_while(move |&it| !self.loops[it].blocks.contains(&to))
    }

    /// The loop of which `block` is a header.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        let own = (self.around(block)).find(|&it| self.loops[it].kind != LoopKind::Single);
        own.filter(|&it| self.loops[it].headers.binary_search(&block).is_ok())
    }

    /// An estimate of how often a block runs.
    pub fn frequency(&self, block: Block) -> f32 {
        8f32.powi(self.around(block).count() as i32)
    }
}

/// At most one block of `function` may return. It comes last.
pub(crate) fn linearize<K: Kind>(function: &mut FunctionIr<K>) -> LoopNest {
    dce::remove_unreachable_blocks(function);
    merge_chains(function);
    dce::eliminate_dead_code(function);
    split_twin_edges(function);
    let forest = LoopForest::of(function);
    let (mut predecessors, count) = (function.predecessors(), function.blocks.len());
    isolate_headers(function, &forest, &forest.nodes, &mut predecessors);
    let forest = match function.blocks.len() > count {
        true => {
            dce::remove_unreachable_blocks(function);
            LoopForest::of(function)
        }
        false => forest,
    };
    let mut placer = Placer {
        old: mem::take(&mut function.blocks),
        new: PrimaryMap::new(),
        renamed: SecondaryMap::with_default(Block::ENTRY),
        nest: LoopNest::default(),
    };
    let returns =
        |node: &&LoopNode| matches!(node, LoopNode::Block(it) if placer.old[*it].edges.is_empty());
    let (last, others): (Vec<_>, Vec<_>) = forest.nodes.iter().partition(returns);
    for node in others.into_iter().chain(last) {
        placer.place(node, None);
    }
    for edge in placer.new.values_mut().flat_map(|it| &mut it.edges) {
        edge.to = placer.renamed[edge.to];
    }
    function.blocks = placer.new;
    placer.nest
}

/// Appends a block to its only predecessor, if that has no other successor.
fn merge_chains<K: Kind>(function: &mut FunctionIr<K>) {
    let predecessors = function.predecessors();
    for block in function.blocks.keys() {
        while let [Edge { to, ref values }] = function.blocks[block].edges[..]
            && values.is_empty()
            && predecessors[to].len() == 1
        {
            let next = mem::take(&mut function.blocks[to]);
            let data = &mut function.blocks[block];
            data.insts.extend(next.insts);
            (data.test, data.line, data.edges) = (next.test, next.line, next.edges);
        }
    }
}

/// Gives the second edge of a branch a block, if the first has the same target.
fn split_twin_edges<K: Kind>(function: &mut FunctionIr<K>) {
    for block in function.blocks.keys() {
        if let [first, second] = &function.blocks[block].edges[..]
            && first.to == second.to
        {
            forward(function, &[block], first.to);
        }
    }
}

/// Leads the last edge from each of `sources` to `target` through one new block.
fn forward<K: Kind>(function: &mut FunctionIr<K>, sources: &[Block], target: Block) {
    let (new, mut data) = (function.blocks.next_key(), BlockData::default());
    let mut values = Vec::new();
    for &source in sources {
        data.line = function.blocks[source].line;
        let edge = (function.blocks[source].edges.iter_mut()).rfind(|it| it.to == target);
        let edge = edge.expect("it is a predecessor");
        edge.to = new;
        if sources.len() == 1 {
            values = mem::take(&mut edge.values);
        }
    }
    if sources.len() > 1 {
        let first = function.vreg_count;
        function.vreg_count += function.blocks[target].parameters.len();
        data.parameters = (first..function.vreg_count).map(VReg::new).collect();
        values = data
            .parameters
            .iter()
            .map(|&it| Operand::VReg(it))
            .collect();
    }
    data.edges.push(Edge { to: target, values });
    function.blocks.push(data);
}

/// Gives each loop with one header a preheader and a single latch.
fn isolate_headers<K: Kind>(
    function: &mut FunctionIr<K>,
    forest: &LoopForest,
    nodes: &[LoopNode],
    predecessors: &mut SecondaryMap<Block, Vec<Block>>,
) {
    for node in nodes {
        let LoopNode::Loop {
            ranks,
            headers,
            nodes,
        } = node
        else {
            continue;
        };
        if let [header] = headers[..] {
            let (latches, entries): (Vec<_>, Vec<_>) = mem::take(&mut predecessors[header])
                .into_iter()
                .partition(|&it| ranks.contains(&forest.ranks[it]));
            if !matches!(entries[..], [only] if function.blocks[only].edges.len() == 1) {
                forward(function, &entries, header);
            }
            if !matches!((&latches[..], nodes.last()), ([only], Some(LoopNode::Block(last))) if only == last)
            {
                forward(function, &latches, header);
            }
        }
        isolate_headers(function, forest, nodes, predecessors);
    }
}

struct Placer<K: Kind> {
    old: PrimaryMap<Block, BlockData<K>>,
    new: PrimaryMap<Block, BlockData<K>>,
    renamed: SecondaryMap<Block, Block>,
    nest: LoopNest,
}

impl<K: Kind> Placer<K> {
    fn place(&mut self, node: &LoopNode, parent: Option<Loop>) {
        let (headers, nodes) = match node {
            LoopNode::Block(block) => {
                self.renamed[*block] = self.new.push(mem::take(&mut self.old[*block]));
                self.nest.innermost[self.renamed[*block]] = parent;
                return;
            }
            LoopNode::Loop { headers, nodes, .. } => (headers, nodes),
        };
        let kind = match headers.len() {
            1 => LoopKind::Natural,
            count if count < nodes.len() => LoopKind::Irreducible,
            _ => LoopKind::Flat,
        };
        let id = self.open(kind, parent);
        if kind == LoopKind::Flat {
            // They are in reverse postorder, so each follows its dominators.
            for &header in headers {
                let single = self.open(LoopKind::Single, Some(id));
                self.place(&LoopNode::Block(header), Some(single));
            }
        } else {
            nodes.iter().for_each(|it| self.place(it, Some(id)));
        }
        if kind != LoopKind::Natural {
            self.nest.innermost[self.new.push(BlockData::default())] = Some(id);
        }
        let data = &mut self.nest.loops[id];
        data.blocks.end = self.new.next_key();
        data.headers = headers.iter().map(|&it| self.renamed[it]).collect();
        data.headers.sort_unstable();
    }

    fn open(&mut self, kind: LoopKind, parent: Option<Loop>) -> Loop {
        let first = self.new.next_key();
        self.nest.loops.push(LoopData {
            kind,
            blocks: first..first.next(),
            headers: Vec::new(),
            parent,
        })
    }
}
