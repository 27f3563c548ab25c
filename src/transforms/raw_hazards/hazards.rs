//! The writes to global memory that a later read may meet.

use std::collections::{HashMap, HashSet};

use super::accesses::{GlobalAccess, KernelAccesses, MemoryEvent, Synchronization};
use super::addresses::KernelAddresses;
use super::dependence::{Dependence, Interval, Located, dependence};
use super::flow::FlowRegion;
use super::forward;
use crate::llvm::{Block, Function, Layout};
use crate::transforms::target::Target;

/// The blocks and accesses that the search may pass, which bounds its time.
const MOST_STEPS: usize = 1 << 18;

/// A read that can meet a store only where that has lately written.
pub(super) struct RecentWrite {
    pub write: GlobalAccess,
    pub region: FlowRegion,
    /// How many of the store's last addresses the read may meet.
    pub depth: usize,
    pub read: GlobalAccess,
}

/// A read that registers cannot serve.
pub(super) struct Hazard {
    /// `None` if the read is atomic, and so meant to see the writes of others.
    pub write: Option<GlobalAccess>,
    pub read: GlobalAccess,
}

impl Hazard {
    pub fn between(write: GlobalAccess, read: GlobalAccess) -> Box<Hazard> {
        let write = Some(write);
        Box::new(Hazard { write, read })
    }
}

/// Those of each store in turn, and the stores in the order of their regions.
pub(super) fn of(
    target: &Target,
    kernel: Function,
    layout: Layout,
    accesses: &KernelAccesses,
) -> Result<Vec<RecentWrite>, Box<Hazard>> {
    let mut reads = accesses.all().filter(|it| !it.usage.writes);
    if let Some(&read) = reads.find(|it| it.instruction.is_atomic()) {
        return Err(Box::new(Hazard { write: None, read }));
    }
    let suspects = accesses.suspects();
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let buffers = suspects.iter().fold(0, |all, it| all | it.buffers);
    let mut addresses = KernelAddresses::of(target, kernel, &accesses.flow, layout);
    let mut steps = HashMap::new();
    for &block in &accesses.flow.blocks {
        let events = accesses.events[&block].iter();
        let found = events.filter_map(|event| match *event {
            MemoryEvent::Access(access) if access.buffers & buffers == 0 => None,
            MemoryEvent::Access(access) => Some(SearchStep::Access(Located {
                address: addresses.address(access.usage.pointer),
                access,
            })),
            MemoryEvent::Synchronize(how) => Some(SearchStep::Synchronize(how)),
        });
        steps.insert(block, Vec::from_iter(found));
    }
    let mut search = HazardSearch {
        layout,
        accesses,
        addresses: &addresses,
        steps: &steps,
        steps_left: MOST_STEPS,
        found: Vec::new(),
    };
    for block in &accesses.flow.blocks {
        for (place, step) in steps[block].iter().enumerate() {
            if let SearchStep::Access(write) = step
                && write.access.usage.writes
                && let Some(first) =
                    (suspects.iter()).find(|it| it.buffers & write.access.buffers != 0)
            {
                let followed = search.follow(write, place);
                followed.map_err(|read| Hazard::between(write.access, *read.unwrap_or(first)))?;
            }
        }
    }
    search.found.sort_by_key(|it| it.region);
    Ok(search.found)
}

enum SearchStep {
    Access(Located),
    Synchronize(Synchronization),
}

struct HazardSearch<'a> {
    layout: Layout,
    accesses: &'a KernelAccesses,
    addresses: &'a KernelAddresses<'a>,
    steps: &'a HashMap<Block, Vec<SearchStep>>,
    steps_left: usize,
    found: Vec<RecentWrite>,
}

impl<'a> HazardSearch<'a> {
    /// Judges each read that may follow `write`, which is at `place` among the steps of its block. Fails
    /// with a read that registers cannot serve, or with none if the search takes too long.
    fn follow(&mut self, write: &Located, place: usize) -> Result<(), Option<&'a GlobalAccess>> {
        let (flow, home) = (&self.accesses.flow, write.access.instruction.block());
        let region = flow.region(home).expect("the block is reached");
        let round = self.addresses.round_in(&write.address, region);
        let mut pending = vec![(home, place + 1, false, Synchronization::None)];
        let (mut seen, mut pairs) = (HashSet::new(), HashMap::new());
        while let Some((block, start, is_later_round, mut passed)) = pending.pop() {
            let steps = &self.steps[&block][start..];
            self.steps_left = (self.steps_left.checked_sub(steps.len() + 1)).ok_or(None)?;
            for step in steps {
                let read = match step {
                    SearchStep::Synchronize(how) => {
                        passed = passed.max(*how);
                        continue;
                    }
                    SearchStep::Access(read) => read,
                };
                if read.access.usage.writes || read.access.buffers & write.access.buffers == 0 {
                    continue;
                }
                let interval = Interval {
                    region,
                    round: round.map(|it| it.0),
                    is_later_round,
                    has_left: flow.region(block) != Some(region),
                    passed,
                };
                let rounds = match dependence(self.addresses, write, read, interval) {
                    Dependence::None => continue,
                    Dependence::Within(rounds)
                        if forward::can_serve(self.layout, &write.access, &read.access) =>
                    {
                        rounds
                    }
                    _ => return Err(Some(&read.access)),
                };
                let index = *pairs.entry(read.access.instruction).or_insert_with(|| {
                    self.found.push(RecentWrite {
                        write: write.access,
                        region,
                        depth: 1,
                        read: read.access,
                    });
                    self.found.len() - 1
                });
                // The store may have been made again in the read's own round.
                let depth = &mut self.found[index].depth;
                *depth = (*depth).max(rounds + 1);
            }
            for next in block.successors() {
                let is_later_round = is_later_round || round.is_some_and(|it| it.1 == next);
                let state = (next, 0, is_later_round, passed);
                pending.extend(seen.insert(state).then_some(state));
            }
        }
        Ok(())
    }
}
