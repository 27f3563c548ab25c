//! The writes to global memory that a later read may meet.
//!
//! Each parameter is taken to point to a buffer of its own, and no address to wrap round. Between two
//! barriers a work-item can rely only on its own writes, so there its own addresses are compared.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::addresses::{AddressUnknown, KernelAddresses};
use super::flow::{FlowRegion, KernelFlow};
use super::polynomial::Polynomial;
use crate::layout::AddressSpace;
use crate::llvm::{self, Block, Function, Layout, Opcode, PointerUse, Type, Value};
use crate::pipeline::Codegen;
use crate::pipeline::direct::origin::{PointerOrigin, PointerOrigins};

/// The blocks and accesses that the search may pass, which bounds its time.
const MOST_STEPS: usize = 1 << 18;

/// A load that can meet a store only whole, and only where that last wrote.
pub(super) struct LatestWrite {
    pub store: Value,
    pub region: FlowRegion,
    pub load: Value,
}

/// A bit for each parameter. Distant ones share a bit.
type BufferSet = u64;

struct GlobalAccess {
    instruction: Value,
    usage: PointerUse,
    buffers: BufferSet,
    /// Worked out only if some read comes after a write.
    address: Polynomial,
}

/// `None` stands for a barrier or a fence.
type BlockEvents = HashMap<Block, Vec<Option<GlobalAccess>>>;

enum Meeting {
    Never,
    Latest,
    Anyhow,
}

/// Those of each store in turn, and the stores in the order of their regions. `None` if a read may
/// meet a write in any other way, or is meant to see those of other work-items.
pub(super) fn of(target: &Codegen, kernel: Function, layout: Layout) -> Option<Vec<LatestWrite>> {
    let origins = PointerOrigins::of(&kernel.instructions());
    let bits: HashMap<_, _> = (kernel.parameters().into_iter().zip((0..64).cycle())).collect();
    let buffers = |pointer| match origins.get(pointer) {
        PointerOrigin::Parameter(parameter) => 1 << bits[&parameter],
        _ => BufferSet::MAX,
    };
    let flow = KernelFlow::of(kernel);
    let of_block = |&block: &Block| (block, events_in(target, block, buffers));
    let mut events: BlockEvents = flow.blocks.iter().map(of_block).collect();
    let suspects = read_after_written(flow.blocks[0], &events)?;
    if suspects == 0 {
        return Some(Vec::new());
    }

    let mut addresses = KernelAddresses::of(target, &flow, layout);
    for block in &flow.blocks {
        let events = events.get_mut(block)?;
        events.retain(|it| it.as_ref().is_none_or(|it| it.buffers & suspects != 0));
        for access in events.iter_mut().flatten() {
            access.address = addresses.address(access.usage.pointer);
            access.buffers &= addresses
                .base(&access.address)
                .map_or(BufferSet::MAX, buffers);
        }
    }
    let mut search = HazardSearch {
        layout,
        addresses: &addresses,
        events: &events,
        steps_left: MOST_STEPS,
        found: Vec::new(),
    };
    for &block in &flow.blocks {
        for (place, event) in events[&block].iter().enumerate() {
            if let Some(write) = event.as_ref().filter(|it| it.usage.writes) {
                search.follow(write, flow.region(block)?, place)?;
            }
        }
    }
    search.found.sort_by_key(|it| it.region);
    Some(search.found)
}

fn events_in(
    target: &Codegen,
    block: Block,
    buffers: impl Fn(Value) -> BufferSet,
) -> Vec<Option<GlobalAccess>> {
    let (global, mut events) = (llvm::space(AddressSpace::Global), Vec::new());
    let barrier = target.processor().backend().barrier;
    for instruction in block.instructions() {
        // An atomic on local memory may be a lock.
        let is_lock = instruction.is_atomic() && instruction.is_used();
        if is_lock
            || instruction.is_a(Opcode::LLVMFence)
            || instruction.callee().is_some_and(|it| it.name() == barrier)
        {
            events.push(None);
        }
        // A copy lists its write first, and makes it last.
        let accesses = instruction.accesses().into_iter().rev();
        events.extend(accesses.filter(|it| it.space() == global).map(|usage| {
            Some(GlobalAccess {
                instruction,
                buffers: buffers(usage.pointer),
                usage,
                address: Polynomial::default(),
            })
        }));
    }
    events
}

/// The buffers that are read after they are written. `None` if a load is atomic.
fn read_after_written(entry: Block, events: &BlockEvents) -> Option<BufferSet> {
    let (mut pending, mut suspects) = (vec![entry], 0);
    let mut written_before = HashMap::from([(entry, 0)]);
    while let Some(block) = pending.pop() {
        let mut written = written_before[&block];
        for access in events[&block].iter().flatten() {
            match access.usage.writes {
                true => written |= access.buffers,
                false if access.instruction.is_atomic() => return None,
                false => suspects |= written & access.buffers,
            }
        }
        for next in block.successors() {
            let merged = written | written_before.get(&next).unwrap_or(&0);
            if written_before.insert(next, merged) != Some(merged) {
                pending.push(next);
            }
        }
    }
    Some(suspects)
}

struct HazardSearch<'a> {
    layout: Layout,
    addresses: &'a KernelAddresses<'a>,
    events: &'a BlockEvents,
    steps_left: usize,
    found: Vec<LatestWrite>,
}

impl HazardSearch<'_> {
    /// Judges each read that may follow `write`, which is at `place` among the events of its block.
    fn follow(&mut self, write: &GlobalAccess, region: FlowRegion, place: usize) -> Option<()> {
        let round =
            write
                .address
                .unknowns()
                .find_map(|number| match self.addresses.unknown(number) {
                    AddressUnknown::Round(head) if self.addresses.changes_in(number, region) => {
                        Some((number, head))
                    }
                    _ => None,
                });
        let mut pending = vec![(write.instruction.block(), place + 1, false, false)];
        let (mut seen, mut loads) = (HashSet::new(), HashSet::new());
        while let Some((block, start, is_later_round, mut is_shared)) = pending.pop() {
            let events = &self.events[&block][start..];
            self.steps_left = self.steps_left.checked_sub(events.len() + 1)?;
            for event in events {
                is_shared |= event.is_none();
                let is_suspect = |it: &&GlobalAccess| it.buffers & write.buffers != 0;
                let Some(read) = event
                    .as_ref()
                    .filter(|it| !it.usage.writes && is_suspect(it))
                else {
                    continue;
                };
                let rounds = round.map(|it| (it.0, is_later_round));
                match self.meeting(write, read, region, rounds, is_shared) {
                    Meeting::Never => {}
                    Meeting::Latest if self.are_alike(write, read) => {
                        let (store, load) = (write.instruction, read.instruction);
                        let pair = LatestWrite {
                            store,
                            region,
                            load,
                        };
                        self.found.extend(loads.insert(load).then_some(pair));
                    }
                    _ => return None,
                }
            }
            for next in block.successors() {
                let is_later_round = is_later_round || round.is_some_and(|it| it.1 == next);
                let state = (next, 0, is_later_round, is_shared);
                pending.extend(seen.insert(state).then_some(state));
            }
        }
        Some(())
    }

    fn bytes(&self, access: &GlobalAccess) -> i64 {
        let typed = access.usage.ty.map(|it| self.layout.stored_size(it) as i64);
        let stated = typed.or_else(|| access.instruction.operand(2).as_int());
        stated
            .filter(|it| (0..1 << 32).contains(it))
            .unwrap_or(1 << 32)
    }

    /// Whether they are a store and a load that cannot overlap in part.
    fn are_alike(&self, write: &GlobalAccess, read: &GlobalAccess) -> bool {
        let is_whole = |it: &GlobalAccess| self.bytes(it) <= it.instruction.alignment().into();
        let is_numeric = |ty: Type| {
            u64::from(ty.bits() * ty.lanes().unwrap_or(1)) == 8 * self.layout.stored_size(ty)
        };
        let types = write.usage.ty.zip(read.usage.ty);
        write.instruction.is_a(Opcode::LLVMStore)
            && read.instruction.is_a(Opcode::LLVMLoad)
            && self.bytes(write) == self.bytes(read)
            && types.is_some_and(|(a, b)| a == b || is_numeric(a) && is_numeric(b))
            && is_whole(write)
            && is_whole(read)
    }

    /// `round` has the unknown for the round of the write's loop if its address has that, and says
    /// whether the read is in a later round. If the write `is_shared`, others may read it.
    fn meeting(
        &self,
        write: &GlobalAccess,
        read: &GlobalAccess,
        region: FlowRegion,
        round: Option<(usize, bool)>,
        is_shared: bool,
    ) -> Meeting {
        if is_shared || read.instruction.is_a(Opcode::LLVMLoad) && read.instruction.is_volatile() {
            return Meeting::Anyhow;
        }
        let changes = |unknown| self.addresses.changes_in(unknown, region);
        let [moves, read_moves] = [write, read].map(|it| it.address.with_any(changes));
        let gap = (read.address.minus(&read_moves)).minus(&write.address.minus(&moves));
        // They overlap if the read starts so far after the write.
        let overlap = 1 - self.bytes(read)..self.bytes(write);

        let terms = gap.terms().chain(moves.terms()).chain(read_moves.terms());
        let unit = (terms.filter(|it| !it.0.is_empty())).fold(0, |all, it| gcd(all, it.1.into()));
        let constant = gap.coefficient(&[]).into();
        if !reaches(constant, unit, &overlap) && !reaches(constant, -unit, &overlap) {
            return Meeting::Never;
        }
        let stays = Polynomial::default();
        let at_once = |gap: &Polynomial| match self.may_reach(gap, &stays, &overlap) {
            true => Meeting::Latest,
            false => Meeting::Never,
        };
        if moves.is_zero() {
            return at_once(&gap.plus(&read_moves));
        }
        let stride = round.and_then(|it| Some((moves.divided_by(it.0)?, it.1)));
        match stride.filter(|it| moves == read_moves && !it.0.unknowns().any(changes)) {
            Some((_, false)) => at_once(&gap),
            Some((stride, _)) if !self.may_reach(&gap.plus(&stride), &stride, &overlap) => {
                Meeting::Never
            }
            // Either the stride is 0, or no two rounds meet.
            Some(_) if gap.is_zero() => Meeting::Latest,
            _ => Meeting::Anyhow,
        }
    }

    /// As [`reaches`], for all values that the unknowns can have.
    fn may_reach(&self, start: &Polynomial, step: &Polynomial, range: &Range<i64>) -> bool {
        let [constant, constant_step] = [start, step].map(|it| i64::from(it.coefficient(&[])));
        let monomials = start.terms().chain(step.terms()).map(|it| it.0);
        let mut monomials = monomials.filter(|it| !it.is_empty());
        let Some(size) = monomials.next() else {
            return reaches(constant, constant_step, range);
        };
        let is_size = size.iter().all(|&it| self.addresses.is_size(it));
        if !is_size || constant_step != 0 || monomials.any(|it| it != size) {
            return true;
        }
        let [first, step] = [start, step].map(|it| i64::from(it.coefficient(&size)));
        if constant == 0 {
            // A larger size only takes each value further from 0.
            return reaches(first, step, range);
        }
        first == 0
            || first.signum() * step.signum() < 0
            || reaches(constant + first, first.signum() * gcd(first, step), range)
    }
}

/// Whether `start`, or that plus a number of `step`s, is in `range`.
fn reaches(start: i64, step: i64, range: &Range<i64>) -> bool {
    let distance = match step.signum() {
        1 => range.start - start,
        -1 => start - (range.end - 1),
        _ => 0,
    };
    let steps = (distance.max(0).unsigned_abs()).div_ceil(step.unsigned_abs().max(1));
    range.contains(&(start + steps as i64 * step))
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
