//! `describe`

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::facts::{self, ChipFacts, SubtargetFacts, ability_names};
use super::support::{self, PipelineFacts};
use super::table::{field, heading, listed, section, size};
use crate::description::device::{Abilities, Capabilities, Capability, Chip};
use crate::description::layout::Dialect;
use crate::description::subtarget::{Resource, Subtarget};

/// A device with a feature string applied.
#[derive(Debug, Serialize, JsonSchema)]
pub struct DescribeReport {
    /// Null for a legacy subtarget, which cannot be compiled for.
    pipeline: Option<PipelineFacts>,
    #[serde(flatten)]
    subtarget: SubtargetFacts,
    #[serde(skip)]
    gpu: Subtarget,
    legacy: bool,
    /// The shortest feature string that gives this subtarget.
    features: String,
    llvm_features: String,
    /// Null for a legacy name that matches no chip.
    chip: Option<ChipFacts>,
    /// How the AMDIL back end's answers differed.
    amdil_differences: Vec<String>,
    /// What the feature string asks for and the chip cannot meet.
    warnings: Vec<String>,
}

impl DescribeReport {
    /// Describes `gpu`.
    pub fn new(gpu: &Subtarget) -> Self {
        let unmet = gpu.validate().err().filter(|_| !gpu.is_legacy());
        let unmet = unmet.iter().flat_map(|error| error.unmet());
        DescribeReport {
            pipeline: (!gpu.is_legacy()).then(|| gpu.into()),
            subtarget: gpu.into(),
            gpu: gpu.clone(),
            legacy: gpu.is_legacy(),
            features: gpu.feature_string().to_string(),
            llvm_features: gpu.llvm_features().to_string(),
            chip: gpu.chip().map(Into::into),
            amdil_differences: amdil_differences(gpu),
            warnings: unmet.map(ToString::to_string).collect(),
        }
    }

    /// What the feature string asks for and the chip cannot meet. `Display` leaves these out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for DescribeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (gpu, bold) = (&self.gpu, heading(f));
        let chip = gpu.chip().filter(|_| !gpu.is_legacy());
        match chip {
            Some(chip) => write_names(f, chip)?,
            None => {
                writeln!(
                    f,
                    "{bold}{}{bold:#}: as the original AMDIL back end saw it",
                    gpu.device_name().escape_debug()
                )?;
                field(f, "wavefront", gpu.wavefront_size())?;
                field(
                    f,
                    "default group",
                    [0, 1, 2]
                        .map(|it| gpu.default_size(it).to_string())
                        .join("x"),
                )?;
            }
        }
        field(
            f,
            "pointers",
            if gpu.is_64bit() { "64 bits" } else { "32 bits" },
        )?;
        field(f, "features", listed(gpu.features()))?;
        if let Some(chip) = chip {
            support::write(f, gpu)?;
            write_silicon(f, chip)?;
            section(f, "Stock LLVM")?;
            field(f, "libclc", listed(gpu.processor().libclc_file()))?;
            field(f, "can emit", listed(ability_names(gpu.abilities())))?;
            field(
                f,
                "cannot emit",
                listed(ability_names(Abilities::all() - gpu.abilities())),
            )?;
        }
        write_amdil(f, gpu, &self.amdil_differences)
    }
}

fn write_names(f: &mut fmt::Formatter<'_>, chip: Chip) -> fmt::Result {
    let bold = heading(f);
    let generation = chip.generation().title();
    let integrated = if chip.is_integrated() {
        ", integrated"
    } else {
        ""
    };
    writeln!(
        f,
        "{bold}{chip}{bold:#}: {generation} ({}){integrated}",
        chip.architecture()
    )?;
    if !chip.aliases().is_empty() {
        field(f, "also called", listed(chip.aliases()))?;
    }
    field(f, "sold as", listed(chip.products()))
}

fn write_silicon(f: &mut fmt::Formatter<'_>, chip: Chip) -> fmt::Result {
    section(f, "Silicon")?;
    field(f, "ISA", chip.isa())?;
    field(f, "compute units", facts::compute_units(chip))?;
    field(f, "wavefront", facts::wavefront_size(chip))?;
    let registers = chip.max_registers_per_work_item();
    field(
        f,
        "registers",
        format_args!("at most {registers} a work-item"),
    )?;
    let local = size(chip.local_memory_per_compute_unit());
    field(f, "local memory", format_args!("{local} a compute unit"))
}

fn write_amdil(f: &mut fmt::Formatter<'_>, gpu: &Subtarget, differences: &[String]) -> fmt::Result {
    section(f, "AMDIL (AMD's compiler of 2012, not this one)")?;
    field(f, "hardware", listed(gpu.hardware().members()))?;
    field(f, "software", listed(gpu.software().members()))?;
    field(
        f,
        "unsupported",
        listed(gpu.missing(Capabilities::all()).members()),
    )?;
    let version = gpu.cal_version().map(|it| it.to_string());
    field(f, "CAL version", version.as_deref().unwrap_or("newest"))?;
    field(
        f,
        "class",
        format_args!(
            "{} ({}), flag {:#x}",
            gpu.device_class(),
            gpu.generation(),
            gpu.device_flag()
        ),
    )?;
    let [lds, gds, scratch] = [
        gpu.max_lds_size(),
        gpu.max_gds_size(),
        gpu.max_scratch_size(),
    ]
    .map(size);
    field(
        f,
        "memories",
        format_args!("LDS {lds}, GDS {gds}, scratch {scratch}"),
    )?;
    let constant = format_args!(
        "{} constant of {}",
        gpu.max_num_cbs(),
        size(gpu.max_cb_size())
    );
    field(
        f,
        "buffers",
        format_args!("{constant}, UAVs {}", gpu.max_num_uavs()),
    )?;
    let id = |it: &Resource| Some(format!("{it}={}", gpu.resource_id(*it)?));
    field(
        f,
        "resource ids",
        listed(Resource::ALL.iter().filter_map(id)),
    )?;
    field(f, "data layout", gpu.data_layout(Dialect::Amdil))?;
    if !differences.is_empty() {
        field(f, "differed", differences.join("; "))?;
    }
    Ok(())
}

fn amdil_differences(gpu: &Subtarget) -> Vec<String> {
    let Some(chip) = gpu.chip().filter(|_| !gpu.is_legacy()) else {
        return Vec::new();
    };
    let Some(name) = chip.amdil_name() else {
        return vec![format!(
            "AMDIL did not know {chip} and treated it as an R700 device"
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
