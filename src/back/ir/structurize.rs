//! The structurizer: nests the blocks of any control-flow graph in branches and loops, the only
//! control flow that the chip has.
//!
//! Blocks are placed in the order of their ranks (see `loops`). Each goes at the end of the
//! innermost region that contains every edge to it. If work-items on their way to another block
//! also pass that point, the block is guarded by a test of the *next-block variable*, in which each
//! work-item keeps the rank of the block that it runs next. Ordinary branches and loops need no
//! guard, and then there is no such variable. No block is ever duplicated.

use std::fmt::{self, Display, Formatter};
use std::mem;
use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::loops::{LoopForest, LoopNode};
use super::{Block, FunctionIr, Kind};

/// Within one loop, a block that would nest deeper than this gets a guard instead.
const MAX_DEPTH: usize = 12;

/// The next block of a work-item that has returned.
const DONE: u32 = i32::MAX as u32;

/// A sequence of structured code: the whole kernel, the body of a loop or an arm of a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Region(u32);
entity_impl!(Region, "region");

impl Region {
    /// The whole kernel.
    pub const ROOT: Region = Region(0);
}

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    /// The test at the end of a block.
    Test(Block),
    NextIs(u32),
    NextBelow(u32),
    NextAtLeast(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum RegionItem {
    Block(Block),
    /// The copies on an edge of a block.
    Edge(Block, usize),
    SetNext(u32),
    /// With its then and else regions.
    If(Condition, [Region; 2]),
    Loop {
        body: Region,
        is_irreducible: bool,
    },
    Break,
}

pub(crate) struct StructuredKernel {
    pub regions: PrimaryMap<Region, Vec<RegionItem>>,
    /// For the listing, which is hard to follow without them.
    ranks: SecondaryMap<Block, u32>,
}

#[derive(Clone, Copy, Default)]
struct RegionLinks {
    /// `None` for the body of a loop, and for the whole kernel.
    parent: Option<Region>,
    depth: usize,
    /// How many edges from within it have no target placed yet. Their work-items run to its end.
    open_edges: usize,
}

/// The loop whose body is being filled.
struct OpenLoop {
    ranks: Range<u32>,
    /// The blocks outside it to which its edges lead.
    exits: Vec<Block>,
}

struct Structurizer<'a, K: Kind> {
    kernel: &'a FunctionIr<K>,
    ranks: &'a SecondaryMap<Block, u32>,
    regions: PrimaryMap<Region, Vec<RegionItem>>,
    links: SecondaryMap<Region, RegionLinks>,
    /// For each block, the regions in which its incoming edges begin.
    arrivals: SecondaryMap<Block, Vec<Region>>,
}

pub(crate) fn structurize<K: Kind>(
    kernel: &FunctionIr<K>,
    forest: &LoopForest,
) -> StructuredKernel {
    let mut structurizer = Structurizer {
        kernel,
        ranks: &forest.ranks,
        regions: PrimaryMap::new(),
        links: SecondaryMap::new(),
        arrivals: SecondaryMap::with_capacity(kernel.blocks.len()),
    };
    structurizer.body(&forest.nodes, &[Block::ENTRY], 0..DONE);
    let mut structured = StructuredKernel {
        regions: structurizer.regions,
        ranks: forest.ranks.clone(),
    };
    structured.remove_dead_assignments(Region::ROOT, false, false);
    structured
}

impl<K: Kind> Structurizer<'_, K> {
    fn region(&mut self, parent: Option<Region>) -> Region {
        let region = self.regions.push(Vec::new());
        self.links[region] = RegionLinks {
            parent,
            depth: parent.map_or(0, |it| self.links[it].depth + 1),
            open_edges: 0,
        };
        region
    }

    fn count_edges(&mut self, region: Region, change: isize) {
        let mut next = Some(region);
        while let Some(links) = next.map(|it| &mut self.links[it]) {
            links.open_edges = links.open_edges.wrapping_add_signed(change);
            next = links.parent;
        }
    }

    fn arrive(&mut self, region: Region, block: Block) {
        self.arrivals[block].push(region);
        self.count_edges(region, 1);
    }

    fn branch(&mut self, region: Region, condition: Condition) -> [Region; 2] {
        let arms = [(); 2].map(|()| self.region(Some(region)));
        self.regions[region].push(RegionItem::If(condition, arms));
        arms
    }

    /// Builds the body of a loop or of the kernel. Returns it, and the blocks that it exits to.
    fn body(
        &mut self,
        nodes: &[LoopNode],
        headers: &[Block],
        ranks: Range<u32>,
    ) -> (Region, Vec<Block>) {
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

    /// A region at whose end exactly those work-items are active whose next block is one of
    /// `blocks`. Adds a guard if no region is like that.
    fn join_region(&mut self, blocks: &[Block], ranks: Range<u32>) -> Region {
        let arrivals = blocks
            .iter()
            .flat_map(|&it| mem::take(&mut self.arrivals[it]));
        let arrivals: Vec<_> = arrivals.collect();
        let outer = |it: Region| self.links[it].parent.expect("they share a loop's body");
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

    fn block(&mut self, block: Block, headers: &[Block], open: &mut OpenLoop) {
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
                // Work-items that break are inactive afterwards, so the others need no arm.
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

    /// Records that the work-items at the end of `region` go to `block` next.
    fn follow(&mut self, region: Region, block: Block, headers: &[Block], open: &mut OpenLoop) {
        if !open.ranks.contains(&self.ranks[block]) {
            open.exits.push(block);
        } else if headers.binary_search(&block).is_ok() {
            // They are idle for the rest of the iteration.
            self.count_edges(region, 1);
        } else {
            self.arrive(region, block);
        }
    }

    /// A break leaves only one loop, so work-items whose next block is outside the enclosing loop
    /// break again.
    fn after_loop(
        &mut self,
        region: Region,
        exits: Vec<Block>,
        headers: &[Block],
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
        (self.regions.values().flatten()).any(|it| matches!(it, RegionItem::SetNext(_)))
    }

    /// Removes the dead assignments to the next-block variable, given whether it is live after the
    /// region and after its loop. Returns whether it is live at the region's start.
    fn remove_dead_assignments(
        &mut self,
        region: Region,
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

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Test(block) => write!(f, "test({block})"),
            Condition::NextIs(rank) => write!(f, "next == {rank}"),
            Condition::NextBelow(rank) => write!(f, "next < {rank}"),
            Condition::NextAtLeast(rank) => write!(f, "next >= {rank}"),
        }
    }
}

impl StructuredKernel {
    fn print(&self, f: &mut Formatter<'_>, region: Region, depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        let nested = |f: &mut Formatter<'_>, title: &dyn Display, inner| {
            writeln!(f, "{indent}{title}:")?;
            self.print(f, inner, depth + 1)
        };
        self.regions[region]
            .iter()
            .try_for_each(|&item| match item {
                RegionItem::Block(block) => {
                    writeln!(f, "{indent}{block}, rank {}", self.ranks[block])
                }
                RegionItem::Edge(block, edge) => writeln!(f, "{indent}edge {edge} of {block}"),
                RegionItem::SetNext(DONE) => writeln!(f, "{indent}next = done"),
                RegionItem::SetNext(rank) => writeln!(f, "{indent}next = {rank}"),
                RegionItem::Break => writeln!(f, "{indent}break"),
                RegionItem::Loop { body, .. } => nested(f, &"loop", body),
                RegionItem::If(condition, [then, otherwise]) => {
                    nested(f, &format_args!("if {condition}"), then)?;
                    match self.regions[otherwise].is_empty() {
                        true => Ok(()),
                        false => nested(f, &"else", otherwise),
                    }
                }
            })
    }
}

impl Display for StructuredKernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.print(f, Region::ROOT, 0)
    }
}
