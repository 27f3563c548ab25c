//! Spreads work-groups over threads, and runs each group's waves from barrier to barrier.

use std::sync::{Mutex, PoisonError};

use super::local::{LocalMemory, MAX_WAVES};
use super::memory::Memory;
use super::profile::Profile;
use super::wave::{Core, GroupState, WaveEnd, WavePlace};
use super::write_log::WriteLog;
use crate::description::abi::NdRange;
use crate::runtime::groups::{self, GroupHalt, GroupQueue};
use crate::runtime::{CodePlace, Dispatch, Fault, RunError};

struct Schedule<'a, C> {
    core: &'a C,
    dispatch: &'a Dispatch<'a>,
    grid: NdRange,
    /// The number of the traced work-item's group, and its index in that group.
    traced: Option<(u64, u32)>,
}

/// Runs a dispatch on `core`. The profile is empty unless it is `wanted`.
pub(super) fn run<C: Core>(
    core: &C,
    dispatch: &Dispatch<'_>,
    memory: &Memory,
    wanted: bool,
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
        grid,
        traced: traced.transpose()?,
    };
    let waves = (items as u32).div_ceil(chip.wavefront_size());
    let total = Mutex::new(Profile::default());
    let work = |queue: &GroupQueue| {
        let mut state = GroupState {
            memory,
            local: LocalMemory::new(local_bytes, waves),
            written: WriteLog::default(),
            profile: wanted.then(Profile::default),
            traced: None,
            number: 0,
            stop_from: &queue.stop_from,
        };
        let mut waves: Vec<_> = (0..waves).map(|_| core.new_wave()).collect();
        queue.drain(|number| {
            state.number = number;
            schedule.run_group(&mut waves, &mut state)
        })?;
        if let Some(own) = &state.profile {
            total
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(own);
        }
        Ok(())
    };
    groups::run(
        dispatch.name,
        &grid,
        groups::threads(dispatch.threads),
        dispatch.time_limit,
        work,
    )?;
    Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
}

impl<'a, C: Core> Schedule<'a, C> {
    /// Runs every wave up to its next barrier, repeatedly, until all have ended.
    fn run_group(
        &self,
        waves: &mut [C::Wave],
        state: &mut GroupState<'a>,
    ) -> Result<(), GroupHalt> {
        let (group, lanes) = (state.number, self.dispatch.chip.wavefront_size());
        state.local.start_group();
        state.written.start_group();
        for (index, wave) in (0..).zip(&mut *waves) {
            let place = WavePlace {
                group_id: self.grid.work_item(group, 0).group_id(),
                group_size: self.grid.group_size,
                index,
                first_item: index * lanes,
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
                    .map(|((_, item), (_, sink))| (item % lanes, sink));
                state.local.wave = index as u32;
                let end = self.core.run(&mut waves[index], state);
                let halt = |wave: &C::Wave, item: u32, fault| {
                    let (offset, instruction) = self.core.position(wave);
                    let place = CodePlace {
                        offset,
                        instruction,
                        location: None,
                    };
                    Err(GroupHalt::At {
                        group,
                        item: item.into(),
                        fault,
                        place: Some(Box::new(place)),
                    })
                };
                match end {
                    Err(wrong) => {
                        return halt(&waves[index], first_item + wrong.lane, Some(wrong.fault));
                    }
                    Ok(end) if end == WaveEnd::Stopped || state.should_stop() => {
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
        }
    }
}
