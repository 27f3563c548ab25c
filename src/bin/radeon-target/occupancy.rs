//! `radeon-target occupancy`

use radeon_target::report::OccupancyReport;
use radeon_target::{Isa, ResourceUsage, WorkGroupSize};

use crate::devices::Features;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Registers per work-item: GPRs on TeraScale, VGPRs on GCN
    #[arg(short, long, visible_aliases = ["gprs", "vgprs"], default_value_t = 1, value_name = "COUNT")]
    registers: u32,

    /// SGPRs per wave, on GCN
    #[arg(
        long,
        visible_alias = "sgprs",
        default_value_t = 0,
        value_name = "COUNT"
    )]
    scalar_registers: u32,

    /// Local memory per work-group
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
    output::report(&OccupancyReport::new(&gpu, usage, size), context)
}
