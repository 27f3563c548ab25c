//! `radeon-target compare`

use radeon_target::{Abilities, Capability, Chip, CommonGround, Subtarget};
use schemars::JsonSchema;
use serde::Serialize;

use crate::devices::{self, Features};
use crate::facts::{ChipFacts, SubtargetFacts, ability_names, capability_names};
use crate::output::HEADING;
use crate::table::{Table, field, listed, size};
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// Devices, generations, or lists of them with colons between
    #[arg(required = true)]
    devices: Vec<String>,

    #[command(flatten)]
    features: Features,

    /// Also show the capabilities in which the devices agree
    #[arg(long)]
    all: bool,
}

/// Several devices, and what they have in common.
#[derive(Serialize, JsonSchema)]
pub struct CompareReport {
    devices: Vec<DeviceFacts>,
    common: Common,
}

#[derive(Serialize, JsonSchema)]
pub struct DeviceFacts {
    #[serde(flatten)]
    subtarget: SubtargetFacts,
    chip: ChipFacts,
}

impl From<&Subtarget> for DeviceFacts {
    fn from(gpu: &Subtarget) -> Self {
        Self {
            subtarget: gpu.into(),
            chip: devices::chip(gpu).into(),
        }
    }
}

/// What one kernel may rely on.
#[derive(Serialize, JsonSchema)]
struct Common {
    /// In hardware on all.
    hardware: Vec<&'static str>,
    /// Supported on all, and in software on at least one.
    software: Vec<&'static str>,
    /// What LLVM can emit for all.
    abilities: Vec<String>,
    min_wavefront_size: u32,
    max_wavefront_size: u32,
    max_work_group_size: u32,
    local_memory_per_group: u32,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpus = args.features.all(&args.devices, context)?;
    for gpu in &gpus {
        if let Err(error) = gpu.validate() {
            output::warn(format_args!("{}: {error}", gpu.device_name()));
        }
    }
    let ground = CommonGround::of(&gpus).expect("there is at least one device");
    let common = Common {
        hardware: capability_names(ground.hardware()),
        software: capability_names(ground.supported() - ground.hardware()),
        abilities: ability_names(ground.abilities()),
        min_wavefront_size: ground.min_wavefront_size(),
        max_wavefront_size: ground.max_wavefront_size(),
        max_work_group_size: ground.max_work_group_size(),
        local_memory_per_group: ground.local_memory_per_group(),
    };
    if context.json {
        return output::json(&CompareReport {
            devices: gpus.iter().map(Into::into).collect(),
            common,
        });
    }
    outln!(
        "{}\n{HEADING}In common{HEADING:#}",
        side_by_side(&gpus, args.all)
    );
    field("hardware", listed(common.hardware));
    field("software", listed(common.software));
    field("LLVM can emit", listed(common.abilities));
    let (most, multiple) = (common.max_work_group_size, common.max_wavefront_size);
    field(
        "work-group",
        format_args!("at most {most} work-items, best a multiple of {multiple}"),
    );
    field("local memory", size(common.local_memory_per_group));
    Ok(())
}

fn side_by_side(gpus: &[Subtarget], all: bool) -> Table {
    let mut table = Table::new(
        [""].into_iter()
            .chain(gpus.iter().map(Subtarget::device_name)),
    );
    let mut row = |label: &str, always: bool, cell: &dyn Fn(&Subtarget, Chip) -> String| {
        let cells: Vec<_> = gpus
            .iter()
            .map(|gpu| cell(gpu, devices::chip(gpu)))
            .collect();
        if always || cells.iter().any(|cell| *cell != cells[0]) {
            table.row([label.to_owned()].into_iter().chain(cells));
        }
    };
    row("generation", true, &|_, chip| chip.generation().to_string());
    row("ISA", true, &|_, chip| chip.isa().to_string());
    row("compute units", true, &|_, chip| {
        chip.compute_units().to_string()
    });
    row("wavefront", true, &|_, chip| {
        chip.wavefront_size().to_string()
    });
    row("local memory", true, &|_, chip| {
        size(chip.local_memory_per_group())
    });
    row("pointer bits", true, &|gpu, _| {
        if gpu.is_64bit() { "64" } else { "32" }.into()
    });
    row("processor", true, &|_, chip| chip.processor().to_string());
    for &capability in Capability::ALL {
        row(capability.name(), all, &|gpu, _| {
            gpu.mode(capability).to_string()
        });
    }
    for (name, ability) in Abilities::all().iter_names() {
        let emits = |chip: Chip| {
            if chip.processor().abilities().contains(ability) {
                "yes"
            } else {
                "no"
            }
        };
        row(
            &format!("emits {}", name.to_lowercase()),
            all,
            &|_, chip| emits(chip).into(),
        );
    }
    table
}
