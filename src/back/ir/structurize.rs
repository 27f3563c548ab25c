//! Nests the blocks of any flow graph in the branches and loops that the chip has.
//!
//! Blocks are placed in order. Each goes at the end of the innermost scope that holds every edge to
//! it. If work-items that are bound elsewhere also pass that point, the block gets a guard: each
//! work-item keeps the rank of the block that it is bound for, its *goal*, and the guard tests that.
//! Ordinary branches and loops need no guard, and then no goal is kept. No block is ever copied.

use std::mem;
use std::ops::Range;

use super::KernelIr;
use super::loops::{LoopForest, LoopNode};

/// Within one loop, a block that would nest deeper than this gets a guard instead.
const MAX_DEPTH: usize = 12;

/// The goal of a work-item that is done.
const DONE: u32 = i32::MAX as u32;

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    /// The test at the end of a block.
    Test(usize),
    NextIs(u32),
    NextBelow(u32),
    NextAtLeast(u32),
}

/// Scopes are named by their places in [`StructuredKernel::regions`].
#[derive(Clone, Copy)]
pub(crate) enum RegionItem {
    Block(usize),
    /// The copies on an edge of a block.
    Edge(usize, usize),
    SetNext(u32),
    /// With the scopes for when it holds, and when it does not.
    If(Condition, [usize; 2]),
    Loop {
        body: usize,
        is_irreducible: bool,
    },
    Break,
}

pub(crate) struct StructuredKernel {
    /// The whole kernel is the first.
    pub regions: Vec<Vec<RegionItem>>,
}

#[derive(Clone, Copy, Default)]
struct RegionLinks {
    /// `None` for the body of a loop, and for the whole kernel.
    parent: Option<usize>,
    depth: usize,
    /// The edges that begin within it, and whose work-items come to its end.
    open_edges: usize,
}

/// The loop whose body is being filled.
struct OpenLoop {
    ranks: Range<u32>,
    /// The blocks outside it to which its edges lead.
    exits: Vec<usize>,
}

struct Structurizer<'a> {
    kernel: &'a KernelIr,
    ranks: &'a [u32],
    regions: Vec<Vec<RegionItem>>,
    links: Vec<RegionLinks>,
    /// For each block, the scopes in which edges to it begin.
    arrivals: Vec<Vec<usize>>,
}

pub(crate) fn structurize(kernel: &KernelIr, forest: &LoopForest) -> StructuredKernel {
    let mut structurizer = Structurizer {
        kernel,
        ranks: &forest.ranks,
        regions: Vec::new(),
        links: Vec::new(),
        arrivals: vec![Vec::new(); kernel.blocks.len()],
    };
    structurizer.body(&forest.nodes, &[0], 0..DONE);
    let mut structured = StructuredKernel {
        regions: structurizer.regions,
    };
    structured.remove_dead_assignments(0, false, false);
    structured
}

impl Structurizer<'_> {
    fn region(&mut self, parent: Option<usize>) -> usize {
        self.regions.push(Vec::new());
        self.links.push(RegionLinks {
            parent,
            depth: parent.map_or(0, |it| self.links[it].depth + 1),
            open_edges: 0,
        });
        self.regions.len() - 1
    }

    fn count_edges(&mut self, region: usize, change: isize) {
        let mut next = Some(region);
        while let Some(links) = next.map(|it| &mut self.links[it]) {
            links.open_edges = links.open_edges.wrapping_add_signed(change);
            next = links.parent;
        }
    }

    fn arrive(&mut self, region: usize, block: usize) {
        self.arrivals[block].push(region);
        self.count_edges(region, 1);
    }

    fn branch(&mut self, region: usize, condition: Condition) -> [usize; 2] {
        let arms = [(); 2].map(|()| self.region(Some(region)));
        self.regions[region].push(RegionItem::If(condition, arms));
        arms
    }

    /// Returns the new scope, and the blocks for which it is left.
    fn body(
        &mut self,
        nodes: &[LoopNode],
        headers: &[usize],
        ranks: Range<u32>,
    ) -> (usize, Vec<usize>) {
        let body = self.region(None);
        headers.iter().for_each(|&header| self.arrive(body, header));
        let mut open = OpenLoop {
            ranks,
            exits: Vec::new(),
        };
        for node in nodes {
            match node {
                LoopNode::Block(block) => self.block(*block, headers, &mut open),
                LoopNode::Loop {
                    ranks,
                    headers: inner,
                    nodes,
                } => {
                    let region = self.join_region(inner, ranks.clone());
                    let (body, exits) = self.body(nodes, inner, ranks.clone());
                    self.regions[region].push(RegionItem::Loop {
                        body,
                        is_irreducible: inner.len() > 1,
                    });
                    self.after_loop(region, exits, headers, &mut open);
                }
            }
        }
        (body, open.exits)
    }

    /// A scope at whose end just those work-items are on that are bound for one of `blocks`.
    fn join_region(&mut self, blocks: &[usize], ranks: Range<u32>) -> usize {
        let arrivals = blocks
            .iter()
            .flat_map(|&it| mem::take(&mut self.arrivals[it]));
        let arrivals: Vec<_> = arrivals.collect();
        let outer = |it: usize| self.links[it].parent.expect("they share a loop's body");
        let mut region = arrivals[0];
        for mut other in arrivals.iter().copied() {
            while region != other || self.links[region].depth > MAX_DEPTH {
                match self.links[region].depth >= self.links[other].depth {
                    true => region = outer(region),
                    false => other = outer(other),
                }
            }
        }
        self.count_edges(region, -arrivals.len().cast_signed());
        match blocks {
            _ if self.links[region].open_edges == 0 => region,
            &[block] => self.branch(region, Condition::NextIs(self.ranks[block]))[0],
            _ => {
                let [from, _] = self.branch(region, Condition::NextAtLeast(ranks.start));
                self.branch(from, Condition::NextBelow(ranks.end))[0]
            }
        }
    }

    fn block(&mut self, block: usize, headers: &[usize], open: &mut OpenLoop) {
        let rank = self.ranks[block];
        let region = self.join_region(&[block], rank..rank + 1);
        self.regions[region].push(RegionItem::Block(block));
        let edges = &self.kernel.blocks[block].edges;
        let leaves = |edge: usize| !open.ranks.contains(&self.ranks[edges[edge].to]);
        let leaves: Vec<_> = (0..edges.len()).map(leaves).collect();
        let mut arms = [region; 2];
        match leaves[..] {
            [] => {
                self.regions[region].push(RegionItem::SetNext(DONE));
                self.count_edges(region, 1);
            }
            [first, second] => {
                arms = self.branch(region, Condition::Test(block));
                // Those that break are off afterwards, so the rest need no arm.
                if first != second {
                    arms[usize::from(first)] = region;
                }
            }
            _ => {}
        }
        for (index, (edge, arm)) in edges.iter().zip(arms).enumerate() {
            let next_block = RegionItem::SetNext(self.ranks[edge.to]);
            self.regions[arm].extend([RegionItem::Edge(block, index), next_block]);
            self.regions[arm].extend(leaves[index].then_some(RegionItem::Break));
            self.follow(arm, edge.to, headers, open);
        }
    }

    /// Notes that work-items at the end of `region` are bound for a block.
    fn follow(&mut self, region: usize, block: usize, headers: &[usize], open: &mut OpenLoop) {
        if !open.ranks.contains(&self.ranks[block]) {
            open.exits.push(block);
        } else if headers.binary_search(&block).is_ok() {
            // They idle until the round ends.
            self.count_edges(region, 1);
        } else {
            self.arrive(region, block);
        }
    }

    /// A break leaves one loop. Those that are bound for a block outside the next break again.
    fn after_loop(
        &mut self,
        region: usize,
        exits: Vec<usize>,
        headers: &[usize],
        open: &mut OpenLoop,
    ) {
        let Range { start, end } = open.ranks;
        let exit_ranks = || exits.iter().map(|&it| self.ranks[it]);
        let conditions = [
            (exit_ranks().any(|it| it < start)).then_some(Condition::NextBelow(start)),
            (exit_ranks().any(|it| it >= end)).then_some(Condition::NextAtLeast(end)),
        ];
        for condition in conditions.into_iter().flatten() {
            let [outside, _] = self.branch(region, condition);
            self.regions[outside].push(RegionItem::Break);
        }
        for block in exits {
            self.follow(region, block, headers, open);
        }
    }
}

impl StructuredKernel {
    pub fn uses_next_block(&self) -> bool {
        (self.regions.iter().flatten()).any(|it| matches!(it, RegionItem::SetNext(_)))
    }

    /// Goes backwards through a scope, given whether the goal is read after it and after its loop.
    /// Returns whether it is read from the scope's start on.
    fn remove_dead_assignments(
        &mut self,
        region: usize,
        mut is_read: bool,
        after_loop: bool,
    ) -> bool {
        let mut items = mem::take(&mut self.regions[region]);
        items.reverse();
        items.retain(|&item| {
            match item {
                RegionItem::SetNext(_) => return mem::take(&mut is_read),
                RegionItem::Break => is_read = after_loop,
                RegionItem::If(condition, arms) => {
                    let arms = arms.map(|it| self.remove_dead_assignments(it, is_read, after_loop));
                    is_read = arms.contains(&true) || !matches!(condition, Condition::Test(_));
                }
                RegionItem::Loop {
                    body,
                    is_irreducible,
                } => is_read = self.remove_dead_assignments(body, is_irreducible, is_read),
                RegionItem::Block(_) | RegionItem::Edge(..) => {}
            }
            true
        });
        items.reverse();
        self.regions[region] = items;
        is_read
    }
}
