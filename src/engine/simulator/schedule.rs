//! Spreads work-groups over threads, and runs each group's waves from barrier to barrier.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use super::coalesced::Coalescer;
use super::context::RunContext;
use super::lanes::{LANES, Lanes};
use super::local::MAX_WAVES;
use super::profile::Profile;
use super::races::RaceDetector;
use super::wave::{Core, GroupState, Position, WaveEnd, WavePlace};
use crate::description::abi::NdRange;
use crate::runtime::groups::{self, GroupHalt, GroupQueue};
use crate::runtime::{CodePlace, Dispatch, Fault, RunError};

/// Fewer threads run if their groups' scratch memory could take more than this.
const MAX_SCRATCH_BYTES: u64 = 48 << 20;

/// A wave's run from one barrier to the next counts as this many branches towards the next poll.
const BRANCHES_PER_TURN: u32 = 16;

struct Schedule<'a, C> {
    core: &'a C,
    dispatch: &'a Dispatch<'a>,
    context: &'a RunContext<'a>,
    grid: NdRange,
    /// For each wave of a group.
    local_ids: Vec<[Lanes; 3]>,
    /// The number of the traced work-item's group, and its index in that group.
    traced: Option<(u64, u32)>,
    /// The instructions at which a fault has been tolerated.
    reported: Mutex<HashSet<Position>>,
}

/// Runs a dispatch on `core`. The profile is empty unless the context asks for it.
pub(super) fn run<C: Core>(
    core: &C,
    dispatch: &Dispatch<'_>,
    context: &RunContext<'_>,
) -> Result<Profile, RunError> {
    let (grid, chip) = (dispatch.range, dispatch.chip);
    let (items, most) = (grid.items_per_group(), MAX_WAVES * chip.wavefront_size());
    let (local_bytes, local_limit) = (core.local_bytes(), chip.local_memory_per_group());
    if items > most.into() {
        return Err(dispatch.invalid(format!(
            "a group has {items} work-items, and the chip holds {most}"
        )));
    }
    if local_bytes > local_limit {
        return Err(dispatch.invalid(format!(
            "it needs {local_bytes} bytes of local memory, and the device has {local_limit}"
        )));
    }
    if !grid.has_countable_ids() {
        return Err(dispatch.invalid("its sizes and its offset give ids that are too large".into()));
    }
    let traced = dispatch.trace.map(|(id @ [x, y, z], _)| {
        grid.locate(id).ok_or_else(|| {
            dispatch.invalid(format!("there is no work-item ({x}, {y}, {z}) to trace"))
        })
    });
    let schedule = Schedule {
        core,
        dispatch,
        context,
        grid,
        local_ids: local_ids(grid.group_size, chip.wavefront_size() as usize),
        traced: traced.transpose()?,
        reported: Mutex::default(),
    };
    let waves = (items as u32).div_ceil(chip.wavefront_size());
    let total = Mutex::new(Profile::default());
    let work = |queue: &GroupQueue, poll: &dyn Fn()| {
        let (mut local, written) = context.spares.groups.take();
        local.start_dispatch(local_bytes, waves);
        let report = |group, item, position, fault| schedule.report(group, item, position, fault);
        let mut state = GroupState {
            memory: context.memory,
            coalescer: Coalescer::new(context.memory),
            local,
            written,
            returned: Default::default(),
            races: context.detects_global_races.then(RaceDetector::default),
            report: context.fault_sink.map(|_| &report as _),
            first_item: 0,
            profile: context.profiles.then(Profile::default),
            traced: None,
            number: 0,
            stop_from: &queue.stop_from,
            poll,
            branches_to_poll: 0,
        };
        let mut waves: Vec<_> = (0..waves).map(|_| core.new_wave()).collect();
        queue.drain(|number| {
            state.number = number;
            schedule.run_group(&mut waves, &mut state)
        })?;
        waves.into_iter().for_each(|wave| core.retire(wave));
        context.spares.groups.keep((state.local, state.written));
        if let Some(own) = &state.profile {
            total
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(own);
        }
        Ok(())
    };
    let threads = if context.detects_global_races {
        1
    } else {
        let affordable = MAX_SCRATCH_BYTES / (u64::from(waves) * core.scratch_bytes()).max(1);
        let resident = core.max_waves() / waves;
        groups::threads(dispatch.threads).min(affordable.min(resident.into()))
    };
    groups::run_polled(dispatch.name, &grid, threads, dispatch.time_limit, work)?;
    Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Counts through a group, since [`NdRange::work_item`] would divide for each work-item.
fn local_ids([width, height, depth]: [u32; 3], lanes: usize) -> Vec<[Lanes; 3]> {
    let mut waves = vec![[[0; LANES]; 3]; ((width * height * depth) as usize).div_ceil(lanes)];
    let rows = (0..depth).flat_map(|z| (0..height).map(move |y| (y, z)));
    let mut ids = rows.flat_map(|(y, z)| (0..width).map(move |x| [x, y, z]));
    for [xs, ys, zs] in &mut waves {
        for (lane, id) in (0..lanes).zip(&mut ids) {
            [xs[lane], ys[lane], zs[lane]] = id;
        }
    }
    waves
}

impl<C: Core> Schedule<'_, C> {
    fn place(&self, position: Position) -> Option<Box<CodePlace>> {
        let (offset, instruction) = self.core.describe(position);
        Some(self.dispatch.place(offset, instruction))
    }

    /// Hands a tolerated fault to the sink, if it is the first of its instruction.
    fn report(&self, group: u64, item: u32, position: Position, fault: Fault) {
        let is_first =
            (self.reported.lock().unwrap_or_else(PoisonError::into_inner)).insert(position);
        if let Some(sink) = self.context.fault_sink.filter(|_| is_first) {
            sink(&RunError::Fault {
                kernel: self.dispatch.name.into(),
                item: self.grid.work_item(group, item.into()),
                fault,
                place: self.place(position),
                printed: Box::default(),
            });
        }
    }

    /// Runs every wave up to its next barrier, repeatedly, until all have ended.
    fn run_group<'s>(
        &'s self,
        waves: &mut [C::Wave],
        state: &mut GroupState<'s>,
    ) -> Result<(), GroupHalt> {
        let (group, lanes) = (state.number, self.dispatch.chip.wavefront_size());
        state.local.start_group();
        state.written.start_group();
        state.returned.clear();
        state.races.iter_mut().for_each(RaceDetector::start_group);
        let group_id = self.grid.work_item(group, 0).group_id();
        for ((index, wave), local_ids) in (0..).zip(&mut *waves).zip(&self.local_ids) {
            let place = WavePlace {
                group_id,
                group_size: self.grid.group_size,
                index,
                local_ids,
                items: lanes.min(self.grid.items_per_group() as u32 - index * lanes),
            };
            self.core.start(wave, &place);
        }
        if let Some(profile) = &mut state.profile {
            profile.waves += waves.len() as u64;
        }
        loop {
            let mut first_end = None;
            for index in 0..waves.len() {
                let first_item = index as u32 * lanes;
                let lane = self
                    .traced
                    .filter(|&(traced, item)| traced == group && item / lanes == index as u32);
                state.traced = lane
                    .zip(self.dispatch.trace)
                    .map(|((_, item), (_, sink))| (item % lanes, sink as _));
                state.first_item = first_item;
                state.local.start_turn(index as u32);
                state.races.iter_mut().for_each(RaceDetector::start_turn);
                let end = self.core.run(&mut waves[index], state);
                let halt = |wave: &C::Wave, item: u32, fault| {
                    Err(GroupHalt::At {
                        group,
                        item: item.into(),
                        fault,
                        place: self.place(self.core.position(wave)),
                    })
                };
                match end {
                    Err(wrong) => {
                        return halt(&waves[index], first_item + wrong.lane, Some(wrong.fault));
                    }
                    Ok(end)
                        if end == WaveEnd::Stopped
                            || state.should_stop_after(BRANCHES_PER_TURN) =>
                    {
                        return halt(&waves[index], first_item, None);
                    }
                    Ok(end) if *first_end.get_or_insert(end) == end => {}
                    // Report the barrier's instruction, with a work-item that misses it.
                    Ok(_) if first_end == Some(WaveEnd::Finished) => {
                        return halt(&waves[index], 0, Some(Fault::MissedBarrier));
                    }
                    Ok(_) => return halt(&waves[0], first_item, Some(Fault::MissedBarrier)),
                }
            }
            if first_end == Some(WaveEnd::Finished) {
                return Ok(());
            }
            state.local.pass_barrier();
            state.races.iter_mut().for_each(RaceDetector::pass_barrier);
        }
    }
}
