//! `radeon-target describe`

use radeon_target::{Abilities, Capabilities, Capability, Chip, Dialect, Resource, Subtarget};
use schemars::JsonSchema;
use serde::Serialize;

use crate::devices::Features;
use crate::facts::{ChipFacts, SubtargetFacts, ability_names};
use crate::output::HEADING;
use crate::table::{field, listed, size};
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Answer as the AMDIL back end of 2012 did, quirks included
    #[arg(long)]
    legacy: bool,
}

/// A device with a feature string applied.
#[derive(Serialize, JsonSchema)]
pub struct DescribeReport {
    #[serde(flatten)]
    subtarget: SubtargetFacts,
    legacy: bool,
    /// The shortest feature string that gives this subtarget.
    features: String,
    llvm_features: String,
    /// Null for a legacy name that is no chip.
    chip: Option<ChipFacts>,
    /// Where the original answered otherwise.
    amdil_differences: Vec<String>,
    /// What the feature string asks for and the chip cannot meet.
    warnings: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpu = match args.legacy {
        true => args.features.legacy(args.device.as_deref(), context)?,
        false => args.features.one(args.device.as_deref(), context)?,
    };
    let unmet = gpu.validate().err().filter(|_| !args.legacy);
    let warnings: Vec<_> = unmet
        .iter()
        .flat_map(|it| it.unmet())
        .map(|it| it.to_string())
        .collect();
    warnings.iter().for_each(output::warn);
    if !context.json {
        print_card(&gpu);
        return Ok(());
    }
    output::json(&DescribeReport {
        subtarget: (&gpu).into(),
        legacy: args.legacy,
        features: gpu.feature_string().to_string(),
        llvm_features: gpu.llvm_features().to_string(),
        chip: gpu.chip().map(Into::into),
        amdil_differences: amdil_differences(&gpu),
        warnings,
    })
}

fn print_card(gpu: &Subtarget) {
    let chip = gpu.chip().filter(|_| !gpu.is_legacy());
    match chip {
        Some(chip) => print_chip(gpu, chip),
        None => {
            outln!(
                "{HEADING}{}{HEADING:#}: as the original AMDIL back end saw it",
                gpu.device_name().escape_debug()
            );
            field("wavefront", gpu.wavefront_size());
            field(
                "default group",
                [0, 1, 2]
                    .map(|it| gpu.default_size(it).to_string())
                    .join("x"),
            );
        }
    }
    field(
        "pointers",
        if gpu.is_64bit() { "64 bits" } else { "32 bits" },
    );
    field("features", listed(gpu.features()));
    field(
        "CAL version",
        gpu.cal_version()
            .map_or("newest".into(), |it| it.to_string()),
    );

    outln!("\n{HEADING}Capabilities{HEADING:#}");
    field("hardware", listed(gpu.hardware().members()));
    field("software", listed(gpu.software().members()));
    field(
        "unsupported",
        listed(gpu.missing(Capabilities::all()).members()),
    );

    if let Some(processor) = chip.map(Chip::processor) {
        outln!("\n{HEADING}LLVM{HEADING:#}");
        field(
            "target",
            format_args!("{}, processor {processor}", processor.triple()),
        );
        field("libclc", listed(processor.libclc_file()));
        field("can emit", listed(ability_names(processor.abilities())));
        field(
            "cannot emit",
            listed(ability_names(Abilities::all() - processor.abilities())),
        );
    }
    print_amdil(gpu);
}

fn print_chip(gpu: &Subtarget, chip: Chip) {
    let generation = chip.generation().title();
    let integrated = if chip.is_integrated() {
        ", integrated"
    } else {
        ""
    };
    outln!(
        "{HEADING}{chip}{HEADING:#}: {generation} ({}){integrated}",
        chip.architecture()
    );
    if !chip.aliases().is_empty() {
        field("also called", listed(chip.aliases()));
    }
    field("sold as", listed(chip.products()));
    field("ISA", chip.isa());
    field("compute units", chip.compute_units());
    field("wavefront", chip.wavefront_size());
    let (most, default) = (chip.max_work_group_size(), gpu.default_work_group_size());
    field(
        "work-group",
        format_args!("at most {most} work-items; default {default}"),
    );
    field(
        "registers",
        format_args!("at most {} a work-item", chip.max_registers_per_work_item()),
    );
    let (group, unit) = (
        size(chip.local_memory_per_group()),
        size(chip.local_memory_per_compute_unit()),
    );
    field(
        "local memory",
        format_args!("{group} a work-group, {unit} a compute unit"),
    );
}

fn print_amdil(gpu: &Subtarget) {
    outln!("\n{HEADING}AMDIL{HEADING:#}");
    field(
        "class",
        format_args!(
            "{} ({}), flag {:#x}",
            gpu.device_class(),
            gpu.generation(),
            gpu.device_flag()
        ),
    );
    let [lds, gds, scratch] = [
        gpu.max_lds_size(),
        gpu.max_gds_size(),
        gpu.max_scratch_size(),
    ]
    .map(size);
    field(
        "memories",
        format_args!("LDS {lds}, GDS {gds}, scratch {scratch}"),
    );
    let constant = format_args!(
        "{} constant of {}",
        gpu.max_num_cbs(),
        size(gpu.max_cb_size())
    );
    field(
        "buffers",
        format_args!("{constant}, UAVs {}", gpu.max_num_uavs()),
    );
    let id = |it: &Resource| Some(format!("{it}={}", gpu.resource_id(*it)?));
    field("resource ids", listed(Resource::ALL.iter().filter_map(id)));
    field("data layout", gpu.data_layout(Dialect::Amdil));
    let differences = amdil_differences(gpu);
    if !differences.is_empty() {
        field("differed", differences.join("; "));
    }
}

fn amdil_differences(gpu: &Subtarget) -> Vec<String> {
    let Some(chip) = gpu.chip().filter(|_| !gpu.is_legacy()) else {
        return Vec::new();
    };
    let Some(name) = chip.amdil_name() else {
        return vec![format!(
            "the original did not know {chip} and took it for an R700 device"
        )];
    };
    let Ok(original) = Subtarget::legacy(name, &gpu.feature_string().to_string()) else {
        return Vec::new();
    };
    let answers = |gpu: &Subtarget| {
        let mode = |it: &Capability| format!("{it} was {}", gpu.mode(*it));
        let others = [
            format!("the wavefront was {}", gpu.wavefront_size()),
            format!("is_64bit was {}", gpu.is_64bit()),
            format!("the flag was {:#x}", gpu.device_flag()),
        ];
        Capability::ALL
            .iter()
            .map(mode)
            .chain(others)
            .collect::<Vec<_>>()
    };
    let pairs = answers(&original).into_iter().zip(answers(gpu));
    pairs
        .filter(|(then, now)| then != now)
        .map(|(then, _)| then)
        .collect()
}
