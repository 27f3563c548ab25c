//! Nests the blocks of any flow graph in the branches and loops that the chip has.
//!
//! Blocks are placed in order. Each goes at the end of the innermost scope that holds every edge to
//! it. If work-items that are bound elsewhere also pass that point, the block gets a guard: each
//! work-item keeps the rank of the block that it is bound for, its *goal*, and the guard tests that.
//! Ordinary branches and loops need no guard, and then no goal is kept. No block is ever copied.

use std::mem;
use std::ops::Range;

use super::KernelIr;
use super::loops::{FlowPart, LoopForest};

/// Within one loop, a block that would nest deeper than this gets a guard instead.
const DEEPEST: usize = 12;

/// The goal of a work-item that is done.
const DONE: u32 = i32::MAX as u32;

#[derive(Clone, Copy)]
pub(crate) enum NestCondition {
    /// The test at the end of a block.
    Test(usize),
    GoalIs(u32),
    GoalBelow(u32),
    GoalFrom(u32),
}

/// Scopes are named by their places in [`NestedKernel::scopes`].
#[derive(Clone, Copy)]
pub(crate) enum NestItem {
    Block(usize),
    /// The copies on an edge of a block.
    Edge(usize, usize),
    SetGoal(u32),
    /// With the scopes for when it holds, and when it does not.
    If(NestCondition, [usize; 2]),
    Loop {
        body: usize,
        has_many_heads: bool,
    },
    Break,
}

pub(crate) struct NestedKernel {
    /// The whole kernel is the first.
    pub scopes: Vec<Vec<NestItem>>,
}

#[derive(Clone, Copy, Default)]
struct ScopeLinks {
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

struct Nester<'a> {
    kernel: &'a KernelIr,
    ranks: &'a [u32],
    scopes: Vec<Vec<NestItem>>,
    links: Vec<ScopeLinks>,
    /// For each block, the scopes in which edges to it begin.
    arrivals: Vec<Vec<usize>>,
}

pub(crate) fn nest(kernel: &KernelIr, forest: &LoopForest) -> NestedKernel {
    let mut nester = Nester {
        kernel,
        ranks: &forest.ranks,
        scopes: Vec::new(),
        links: Vec::new(),
        arrivals: vec![Vec::new(); kernel.blocks.len()],
    };
    nester.body(&forest.parts, &[0], 0..DONE);
    let mut nested = NestedKernel {
        scopes: nester.scopes,
    };
    nested.drop_unread_goals(0, false, false);
    nested
}

impl Nester<'_> {
    fn scope(&mut self, parent: Option<usize>) -> usize {
        self.scopes.push(Vec::new());
        self.links.push(ScopeLinks {
            parent,
            depth: parent.map_or(0, |it| self.links[it].depth + 1),
            open_edges: 0,
        });
        self.scopes.len() - 1
    }

    fn count_edges(&mut self, scope: usize, change: isize) {
        let mut next = Some(scope);
        while let Some(links) = next.map(|it| &mut self.links[it]) {
            links.open_edges = links.open_edges.wrapping_add_signed(change);
            next = links.parent;
        }
    }

    fn arrive(&mut self, scope: usize, block: usize) {
        self.arrivals[block].push(scope);
        self.count_edges(scope, 1);
    }

    fn branch(&mut self, scope: usize, condition: NestCondition) -> [usize; 2] {
        let arms = [(); 2].map(|()| self.scope(Some(scope)));
        self.scopes[scope].push(NestItem::If(condition, arms));
        arms
    }

    /// Returns the new scope, and the blocks for which it is left.
    fn body(
        &mut self,
        parts: &[FlowPart],
        heads: &[usize],
        ranks: Range<u32>,
    ) -> (usize, Vec<usize>) {
        let body = self.scope(None);
        heads.iter().for_each(|&head| self.arrive(body, head));
        let mut open = OpenLoop {
            ranks,
            exits: Vec::new(),
        };
        for part in parts {
            match part {
                FlowPart::Block(block) => self.block(*block, heads, &mut open),
                FlowPart::Loop {
                    ranks,
                    heads: inner,
                    parts,
                } => {
                    let scope = self.gather(inner, ranks.clone());
                    let (body, exits) = self.body(parts, inner, ranks.clone());
                    self.scopes[scope].push(NestItem::Loop {
                        body,
                        has_many_heads: inner.len() > 1,
                    });
                    self.after_loop(scope, exits, heads, &mut open);
                }
            }
        }
        (body, open.exits)
    }

    /// A scope at whose end just those work-items are on that are bound for one of `blocks`.
    fn gather(&mut self, blocks: &[usize], ranks: Range<u32>) -> usize {
        let arrivals = blocks
            .iter()
            .flat_map(|&it| mem::take(&mut self.arrivals[it]));
        let arrivals: Vec<_> = arrivals.collect();
        let outer = |it: usize| self.links[it].parent.expect("they share a loop's body");
        let mut scope = arrivals[0];
        for mut other in arrivals.iter().copied() {
            while scope != other || self.links[scope].depth > DEEPEST {
                match self.links[scope].depth >= self.links[other].depth {
                    true => scope = outer(scope),
                    false => other = outer(other),
                }
            }
        }
        self.count_edges(scope, -arrivals.len().cast_signed());
        match blocks {
            _ if self.links[scope].open_edges == 0 => scope,
            &[block] => self.branch(scope, NestCondition::GoalIs(self.ranks[block]))[0],
            _ => {
                let [from, _] = self.branch(scope, NestCondition::GoalFrom(ranks.start));
                self.branch(from, NestCondition::GoalBelow(ranks.end))[0]
            }
        }
    }

    fn block(&mut self, block: usize, heads: &[usize], open: &mut OpenLoop) {
        let rank = self.ranks[block];
        let scope = self.gather(&[block], rank..rank + 1);
        self.scopes[scope].push(NestItem::Block(block));
        let edges = &self.kernel.blocks[block].edges;
        let leaves = |edge: usize| !open.ranks.contains(&self.ranks[edges[edge].to]);
        let leaves: Vec<_> = (0..edges.len()).map(leaves).collect();
        let mut arms = [scope; 2];
        match leaves[..] {
            [] => {
                self.scopes[scope].push(NestItem::SetGoal(DONE));
                self.count_edges(scope, 1);
            }
            [first, second] => {
                arms = self.branch(scope, NestCondition::Test(block));
                // Those that break are off afterwards, so the rest need no arm.
                if first != second {
                    arms[usize::from(first)] = scope;
                }
            }
            _ => {}
        }
        for (index, (edge, arm)) in edges.iter().zip(arms).enumerate() {
            let goal = NestItem::SetGoal(self.ranks[edge.to]);
            self.scopes[arm].extend([NestItem::Edge(block, index), goal]);
            self.scopes[arm].extend(leaves[index].then_some(NestItem::Break));
            self.follow(arm, edge.to, heads, open);
        }
    }

    /// Notes that work-items at the end of `scope` are bound for a block.
    fn follow(&mut self, scope: usize, block: usize, heads: &[usize], open: &mut OpenLoop) {
        if !open.ranks.contains(&self.ranks[block]) {
            open.exits.push(block);
        } else if heads.binary_search(&block).is_ok() {
            // They idle until the round ends.
            self.count_edges(scope, 1);
        } else {
            self.arrive(scope, block);
        }
    }

    /// A break leaves one loop. Those that are bound for a block outside the next break again.
    fn after_loop(
        &mut self,
        scope: usize,
        exits: Vec<usize>,
        heads: &[usize],
        open: &mut OpenLoop,
    ) {
        let Range { start, end } = open.ranks;
        let goals = || exits.iter().map(|&it| self.ranks[it]);
        let conditions = [
            (goals().any(|it| it < start)).then_some(NestCondition::GoalBelow(start)),
            (goals().any(|it| it >= end)).then_some(NestCondition::GoalFrom(end)),
        ];
        for condition in conditions.into_iter().flatten() {
            let [outside, _] = self.branch(scope, condition);
            self.scopes[outside].push(NestItem::Break);
        }
        for block in exits {
            self.follow(scope, block, heads, open);
        }
    }
}

impl NestedKernel {
    pub fn has_goal(&self) -> bool {
        (self.scopes.iter().flatten()).any(|it| matches!(it, NestItem::SetGoal(_)))
    }

    /// Goes backwards through a scope, given whether the goal is read after it and after its loop.
    /// Returns whether it is read from the scope's start on.
    fn drop_unread_goals(&mut self, scope: usize, mut is_read: bool, after_loop: bool) -> bool {
        let mut items = mem::take(&mut self.scopes[scope]);
        items.reverse();
        items.retain(|&item| {
            match item {
                NestItem::SetGoal(_) => return mem::take(&mut is_read),
                NestItem::Break => is_read = after_loop,
                NestItem::If(condition, arms) => {
                    let arms = arms.map(|it| self.drop_unread_goals(it, is_read, after_loop));
                    is_read = arms.contains(&true) || !matches!(condition, NestCondition::Test(_));
                }
                NestItem::Loop {
                    body,
                    has_many_heads,
                } => is_read = self.drop_unread_goals(body, has_many_heads, is_read),
                NestItem::Block(_) | NestItem::Edge(..) => {}
            }
            true
        });
        items.reverse();
        self.scopes[scope] = items;
        is_read
    }
}
