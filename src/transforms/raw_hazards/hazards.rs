//! Finds the pairs of a write to global memory and a later read that may overlap it.

use std::collections::{HashMap, HashSet};

use super::accesses::{GlobalAccess, KernelAccesses, MemoryEvent, Synchronization};
use super::addresses::KernelAddresses;
use super::cfg::Scc;
use super::dependence::{AddressedAccess, Dependence, PathFacts, dependence};
use super::forward;
use crate::llvm::{Block, Function, Layout};
use crate::transforms::target::Target;

/// The number of blocks and accesses that the search may visit, which bounds its time.
const MAX_STEPS: usize = 1 << 18;

/// A read that can overlap only the last few writes of a store, so that forwarding can serve it.
pub(super) struct ForwardedPair {
    pub write: GlobalAccess,
    pub scc: Scc,
    /// How many of the store's last addresses the read may overlap.
    pub depth: usize,
    pub read: GlobalAccess,
}

/// A read that forwarding cannot serve.
pub(super) struct Hazard {
    /// `None` if the read is atomic, and so must see other work-items' writes.
    pub write: Option<GlobalAccess>,
    pub read: GlobalAccess,
}

impl Hazard {
    pub fn between(write: GlobalAccess, read: GlobalAccess) -> Box<Hazard> {
        let write = Some(write);
        Box::new(Hazard { write, read })
    }
}

/// The pairs to forward, grouped by store, with the stores in topological order.
pub(super) fn of(
    target: &Target,
    kernel: Function,
    layout: Layout,
    accesses: &KernelAccesses,
) -> Result<Vec<ForwardedPair>, Box<Hazard>> {
    let mut reads = accesses.all().filter(|it| !it.usage.writes);
    if let Some(&read) = reads.find(|it| it.instruction.is_atomic()) {
        return Err(Box::new(Hazard { write: None, read }));
    }
    let reads_after_writes = accesses.reads_after_writes();
    if reads_after_writes.is_empty() {
        return Ok(Vec::new());
    }
    let buffers = reads_after_writes
        .iter()
        .fold(0, |all, it| all | it.buffers);
    let mut addresses = KernelAddresses::of(target, kernel, &accesses.cfg, layout);
    let mut steps = HashMap::new();
    for &block in &accesses.cfg.blocks {
        let events = accesses.events[&block].iter();
        let found = events.filter_map(|event| match *event {
            MemoryEvent::Access(access) if access.buffers & buffers == 0 => None,
            MemoryEvent::Access(access) => Some(SearchStep::Access(AddressedAccess {
                address: addresses.address(access.usage.pointer),
                access,
            })),
            MemoryEvent::Synchronize(how) => Some(SearchStep::Synchronize(how)),
        });
        steps.insert(block, Vec::from_iter(found));
    }
    let mut search = HazardSearch {
        layout,
        has_sub_buffers: target.settings().has_sub_buffers,
        accesses,
        addresses: &addresses,
        steps: &steps,
        steps_left: MAX_STEPS,
        found: Vec::new(),
    };
    for block in &accesses.cfg.blocks {
        for (place, step) in steps[block].iter().enumerate() {
            if let SearchStep::Access(write) = step
                && write.access.usage.writes
                && let Some(first) =
                    (reads_after_writes.iter()).find(|it| it.buffers & write.access.buffers != 0)
            {
                let followed = search.follow(write, place);
                followed.map_err(|read| Hazard::between(write.access, *read.unwrap_or(first)))?;
            }
        }
    }
    if let Some((&write, &read)) = accesses.handed_over() {
        return Err(Hazard::between(write, read));
    }
    search.found.sort_by_key(|it| it.scc);
    Ok(search.found)
}

enum SearchStep {
    Access(AddressedAccess),
    Synchronize(Synchronization),
}

struct HazardSearch<'a> {
    layout: Layout,
    has_sub_buffers: bool,
    accesses: &'a KernelAccesses,
    addresses: &'a KernelAddresses<'a>,
    steps: &'a HashMap<Block, Vec<SearchStep>>,
    steps_left: usize,
    found: Vec<ForwardedPair>,
}

impl<'a> HazardSearch<'a> {
    /// Tests each read that may follow `write`, which is step `place` of its block. Fails with a read that
    /// forwarding cannot serve, or with `None` if the search takes too long.
    fn follow(
        &mut self,
        write: &AddressedAccess,
        place: usize,
    ) -> Result<(), Option<&'a GlobalAccess>> {
        let (cfg, home) = (&self.accesses.cfg, write.access.instruction.block());
        let scc = cfg.scc(home).expect("the block is reached");
        let iteration = self.addresses.iteration_in(&write.address, scc);
        let mut pending = vec![(home, place + 1, false, Synchronization::None)];
        let (mut seen, mut pairs) = (HashSet::new(), HashMap::new());
        while let Some((block, start, is_later_iteration, mut passed)) = pending.pop() {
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
                // Addresses are compared as offsets from one base, which two sub-buffers do not share.
                let parameters = read.access.parameter.zip(write.access.parameter);
                if self.has_sub_buffers && parameters.is_none_or(|(a, b)| a != b) {
                    return Err(Some(&read.access));
                }
                let path = PathFacts {
                    scc,
                    iteration: iteration.map(|it| it.0),
                    is_later_iteration,
                    has_exited: cfg.scc(block) != Some(scc),
                    passed,
                };
                let iterations = match dependence(self.addresses, write, read, path) {
                    Dependence::None => continue,
                    Dependence::Within(iterations)
                        if forward::is_forwardable(self.layout, &write.access, &read.access) =>
                    {
                        iterations
                    }
                    _ => return Err(Some(&read.access)),
                };
                let index = *pairs.entry(read.access.instruction).or_insert_with(|| {
                    self.found.push(ForwardedPair {
                        write: write.access,
                        scc,
                        depth: 1,
                        read: read.access,
                    });
                    self.found.len() - 1
                });
                // One more, since the store may also have run in the read's own iteration.
                let depth = &mut self.found[index].depth;
                *depth = (*depth).max(iterations + 1);
            }
            for next in block.successors() {
                let is_later_iteration =
                    is_later_iteration || iteration.is_some_and(|it| it.1 == next);
                let state = (next, 0, is_later_iteration, passed);
                pending.extend(seen.insert(state).then_some(state));
            }
        }
        Ok(())
    }
}
