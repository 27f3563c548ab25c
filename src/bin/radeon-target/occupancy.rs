//! `radeon-target occupancy`

use std::fmt;

use radeon_target::{Chip, Isa, ResourceUsage, WorkGroupSize};
use schemars::JsonSchema;
use serde::Serialize;

use crate::devices::Features;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Registers of a work-item: GPRs on TeraScale, VGPRs on GCN
    #[arg(short, long, visible_aliases = ["gprs", "vgprs"], default_value_t = 1, value_name = "COUNT")]
    registers: u32,

    /// SGPRs of a wave, on GCN
    #[arg(
        long,
        visible_alias = "sgprs",
        default_value_t = 0,
        value_name = "COUNT"
    )]
    scalar_registers: u32,

    /// Local memory of a work-group
    #[arg(
        short,
        long,
        visible_alias = "lds",
        default_value_t = 0,
        value_name = "BYTES"
    )]
    local_memory: u32,

    /// Work-items in a group, as 256 or 16x16 [default: the device's, or that of +mwgs]
    #[arg(short, long, value_name = "SIZE")]
    group_size: Option<WorkGroupSize>,
}

/// The occupancy of a device.
#[derive(Serialize, JsonSchema)]
pub struct OccupancyReport {
    device_name: String,
    #[serde(flatten)]
    occupancy: Occupancy,
}

/// What one compute unit holds of a kernel.
#[derive(Serialize, JsonSchema)]
pub struct Occupancy {
    group_size: u32,
    /// 0 if the kernel cannot launch at this size.
    groups: u32,
    waves: u32,
    max_waves: u32,
    /// The resource that runs out first.
    limit: &'static str,
    /// Whether the model rests on an inference here.
    estimate: bool,
    /// Null if the kernel launches at no size.
    best_group_size: Option<u32>,
    best_waves: u32,
}

impl Occupancy {
    /// The occupancy at `size`, or else at the best size.
    pub fn new(chip: Chip, usage: ResourceUsage, size: Option<WorkGroupSize>) -> Self {
        let best_group_size = chip.best_group_size(usage);
        let items = size.map(|size| size.items().unwrap_or(u32::MAX));
        let group_size = items.or(best_group_size).unwrap_or(chip.wavefront_size());
        let occupancy = chip.occupancy(usage, group_size);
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

impl fmt::Display for Occupancy {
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

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpu = args.features.one(args.device.as_deref(), context)?;
    let chip = crate::devices::chip(&gpu);
    if args.scalar_registers > 0 && chip.isa() != Isa::Gcn {
        output::warn(format_args!(
            "{chip} has no scalar registers; the count is ignored"
        ));
    }
    let size = args.group_size.unwrap_or(gpu.default_work_group_size());
    let most = chip.max_work_group_size();
    if size.items().is_none_or(|items| items > most) {
        output::warn(format_args!(
            "Mesa launches at most {most} work-items in a group of an LLVM kernel"
        ));
    }
    let usage = ResourceUsage::new(args.registers)
        .with_scalar_registers(args.scalar_registers)
        .with_local_memory(args.local_memory);
    let occupancy = Occupancy::new(chip, usage, Some(size));
    if context.json {
        return output::json(&OccupancyReport {
            device_name: gpu.device_name().into(),
            occupancy,
        });
    }
    outln!("per compute unit: {occupancy}");
    match occupancy.best_group_size {
        Some(size) => outln!(
            "best group size: {size}, with {} waves",
            occupancy.best_waves
        ),
        None => outln!("best group size: none launches"),
    }
    Ok(())
}
