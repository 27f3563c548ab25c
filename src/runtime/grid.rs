//! The index space of a launch: checking its sizes, and numbering its groups and work-items.

use std::{array, fmt};

use super::signature::Signature;
use super::{Launch, WorkItemId};
use crate::description::abi::NdRange;
use crate::description::subtarget::Subtarget;

/// What the device allows a launch.
pub(crate) struct LaunchLimits {
    pub default_group_size: [u32; 3],
    /// A default group with fewer work-items than this gives way to the largest possible one.
    pub least_default_items: u32,
    pub max_group_items: u32,
    pub local_bytes: u64,
}

impl LaunchLimits {
    pub(crate) fn of(subtarget: &Subtarget) -> LaunchLimits {
        let chip = subtarget.nearest_chip();
        LaunchLimits {
            default_group_size: subtarget.default_work_group_size().to_array(),
            least_default_items: match subtarget.stated_work_group_size() {
                Some(_) => 1,
                None => chip.wavefront_size() / 2,
            },
            max_group_items: chip.max_work_group_size(),
            local_bytes: chip.local_memory_per_group().into(),
        }
    }
}

impl NdRange {
    /// Checks the sizes as an OpenCL 1.2 runtime does.
    pub(crate) fn of_launch(
        launch: &Launch,
        kernel: &Signature,
        device: &LaunchLimits,
    ) -> Result<NdRange, String> {
        let dimensions = launch.global_size.len();
        if !(1..=3).contains(&dimensions) {
            return Err(format!(
                "the global size has {dimensions} dimensions, not 1, 2 or 3"
            ));
        }
        let padded = |what: &str, sizes: &[u32], filler: u32| {
            if sizes.iter().skip(dimensions).any(|&size| size != filler) {
                return Err(format!(
                    "the {what} has more dimensions than the global size"
                ));
            }
            Ok(array::from_fn(|i| sizes.get(i).copied().unwrap_or(filler)))
        };
        let global_size: [u32; 3] = padded("global size", &launch.global_size, 1)?;
        let offset = padded("global offset", &launch.global_offset, 0)?;
        let max_items = device.max_group_items.min(*kernel.group_items.end());
        let group_size = match (&launch.group_size, kernel.required_group_size) {
            (Some(given), _) => padded("group size", given, 1)?,
            (None, Some(required)) => required,
            (None, None) => {
                let least = device.least_default_items.max(*kernel.group_items.start());
                Some(fit(device.default_group_size, global_size, max_items))
                    .filter(|&size| product(size) >= least.into())
                    .unwrap_or_else(|| largest(global_size, max_items))
            }
        };
        let (global, group) = (spell(global_size), spell(group_size));

        let grid = NdRange {
            dimensions: dimensions as u32,
            global_size,
            group_size,
            offset,
        };

        if global_size.contains(&0) || group_size.contains(&0) {
            Err(format!(
                "a size is 0: the global size is {global} and the group size {group}"
            ))
        } else if let Some(required) = kernel
            .required_group_size
            .filter(|&required| required != group_size)
        {
            Err(format!(
                "it requires groups of {}, not {group}",
                spell(required)
            ))
        } else if product(group_size) > device.max_group_items.into() {
            Err(format!(
                "a group of {group} exceeds the device's {} work-items",
                device.max_group_items
            ))
        } else if product(group_size) > max_items.into() {
            Err(format!(
                "a group of {group} exceeds the {max_items} work-items that it was compiled for"
            ))
        } else if (0..3).any(|i| !global_size[i].is_multiple_of(group_size[i])) {
            Err(format!(
                "the group size {group} does not divide the global size {global}"
            ))
        } else if !grid.has_countable_ids() {
            Err(format!(
                "the global size {global} and its offset give ids that are too large"
            ))
        } else {
            Ok(grid)
        }
    }

    /// Whether every id fits in 32 bits, and every count in 63.
    pub(crate) fn has_countable_ids(&self) -> bool {
        product(self.global_size) >> 63 == 0
            && (0..3).all(|i| {
                self.offset[i]
                    .checked_add(self.global_size[i] - 1)
                    .is_some()
            })
    }

    /// The number of the group that has the work-item with this global id, and the item's index in
    /// it.
    pub(crate) fn locate(&self, id: [u32; 3]) -> Option<(u64, u32)> {
        (0..3).try_rfold((0, 0), |(group, item), i| {
            let (index, size) = (id[i].checked_sub(self.offset[i])?, self.group_size[i]);
            let groups = u64::from(self.group_counts()[i]);
            (index < self.global_size[i]).then(|| {
                (
                    group * groups + u64::from(index / size),
                    item * size + index % size,
                )
            })
        })
    }

    pub(crate) fn group_counts(&self) -> [u32; 3] {
        array::from_fn(|i| self.global_size[i] / self.group_size[i])
    }

    pub(crate) fn groups(&self) -> u64 {
        product(self.group_counts()) as u64
    }

    pub(crate) fn items_per_group(&self) -> u64 {
        product(self.group_size) as u64
    }

    /// Work-item number `item` of work-group number `group`; x varies fastest.
    pub(crate) fn work_item(&self, group: u64, item: u64) -> WorkItemId {
        let split = |index: u64, [x, y, _]: [u32; 3]| {
            let rows = index / u64::from(x);
            [
                (index % u64::from(x)) as u32,
                (rows % u64::from(y)) as u32,
                (rows / u64::from(y)) as u32,
            ]
        };
        let (group_id, local_id) = (
            split(group, self.group_counts()),
            split(item, self.group_size),
        );
        let global_id =
            array::from_fn(|i| self.offset[i] + group_id[i] * self.group_size[i] + local_id[i]);
        WorkItemId {
            global_id,
            group_id,
            local_id,
        }
    }
}

/// In each dimension, the greatest divisor of the global size that does not exceed `wish`.
fn fit(wish: [u32; 3], global_size: [u32; 3], mut max_items: u32) -> [u32; 3] {
    array::from_fn(|i| {
        let size = (1..=wish[i].min(max_items))
            .rfind(|&size| global_size[i].is_multiple_of(size))
            .unwrap_or(1);
        max_items /= size;
        size
    })
}

/// The group with the most work-items that divides the global size, and of those the widest.
fn largest(global_size: [u32; 3], max_items: u32) -> [u32; 3] {
    let divisors =
        |size: u32, most: u32| (1..=most.min(size)).filter(move |&it| size.is_multiple_of(it));
    let [width, height, depth] = global_size;
    let planes = divisors(width, max_items)
        .flat_map(|x| divisors(height, max_items / x).map(move |y| (x, y)));
    let groups =
        planes.filter_map(|(x, y)| Some([x, y, divisors(depth, max_items / x / y).next_back()?]));
    groups.max_by_key(|&size| product(size)).unwrap_or([1; 3])
}

fn product(sizes: [u32; 3]) -> u128 {
    sizes.into_iter().map(u128::from).product()
}

fn spell([x, y, z]: [u32; 3]) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{x}x{y}x{z}"))
}
