//! `occupancy`

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::description::device::{Chip, ResourceUsage, WorkGroupSize};
use crate::description::subtarget::Subtarget;
use crate::object::Kernel;

/// The occupancy of a device.
#[derive(Debug, Serialize, JsonSchema)]
pub struct OccupancyReport {
    device_name: String,
    #[serde(flatten)]
    occupancy: KernelOccupancy,
}

/// A kernel's occupancy of one compute unit.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Occupancy")]
pub(super) struct KernelOccupancy {
    group_size: u32,
    /// 0 if the kernel cannot launch at this size.
    groups: u32,
    waves: u32,
    max_waves: u32,
    /// The resource that runs out first.
    limit: &'static str,
    /// Whether the result is an estimate.
    estimate: bool,
    /// Null if the kernel launches at no size.
    best_group_size: Option<u32>,
    best_waves: u32,
}

impl KernelOccupancy {
    /// The occupancy at `size`, or else at the best size that the kernel may have.
    pub fn of_kernel(chip: Chip, kernel: &Kernel, size: Option<WorkGroupSize>) -> Self {
        let best = kernel.best_group_size(chip);
        let least = (*kernel.group_sizes(chip).start()).max(chip.wavefront_size());
        let items = size.map_or(Some(best.unwrap_or(least)), WorkGroupSize::items);
        Self::new(
            chip,
            kernel.usage(),
            items,
            kernel.is_compiled_for(items),
            best,
        )
    }

    /// `items` is `None` if their number overflows.
    fn new(
        chip: Chip,
        usage: ResourceUsage,
        items: Option<u32>,
        is_allowed: bool,
        best_group_size: Option<u32>,
    ) -> Self {
        let group_size = items.unwrap_or(u32::MAX);
        // A size of 0 makes `occupancy` report the group size as the limit.
        let occupancy = chip.occupancy(usage, if is_allowed { group_size } else { 0 });
        Self {
            group_size,
            groups: occupancy.groups(),
            waves: occupancy.waves(),
            max_waves: occupancy.max_waves(),
            limit: occupancy.limit().name(),
            estimate: occupancy.is_estimate(),
            best_group_size,
            best_waves: best_group_size.map_or(0, |size| chip.occupancy(usage, size).waves()),
        }
    }
}

impl fmt::Display for KernelOccupancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            group_size,
            groups,
            waves,
            max_waves,
            ..
        } = self;
        match groups {
            0 => write!(f, "a group of {group_size} cannot launch")?,
            _ => write!(f, "{waves} of {max_waves} waves in groups of {group_size}")?,
        }
        let estimate = if self.estimate { " (estimate)" } else { "" };
        write!(f, ", limited by {}{estimate}", self.limit.replace('_', " "))
    }
}

impl OccupancyReport {
    /// The occupancy of `gpu` by a kernel with this `usage`, in groups of `size`.
    pub fn new(gpu: &Subtarget, usage: ResourceUsage, size: WorkGroupSize) -> Self {
        let chip = gpu.nearest_chip();
        OccupancyReport {
            device_name: gpu.device_name().into(),
            occupancy: KernelOccupancy::new(
                chip,
                usage,
                size.items(),
                true,
                chip.best_group_size(usage),
            ),
        }
    }
}

impl fmt::Display for OccupancyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "per compute unit: {}", self.occupancy)?;
        let waves = self.occupancy.best_waves;
        match self.occupancy.best_group_size {
            Some(size) => writeln!(f, "best group size: {size}, with {waves} waves"),
            None => writeln!(f, "best group size: none launches"),
        }
    }
}
