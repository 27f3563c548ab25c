//! The JSON of chips and subtargets, which several subcommands share.

use std::collections::BTreeMap;

use super::support::PipelineFacts;
use crate::description::device::{Abilities, Capabilities, Chip};
use crate::description::layout::{AddressSpace, Dialect};
use crate::description::subtarget::{Resource, Subtarget};
use schemars::JsonSchema;
use serde::Serialize;

/// A chip. Sizes are in bytes.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ChipFacts {
    name: &'static str,
    aliases: &'static [&'static str],
    generation: &'static str,
    architecture: &'static str,
    isa: &'static str,
    integrated: bool,
    /// For the full die; a board may have fewer. Null if no source gives it.
    compute_units: Option<u32>,
    shader_engines: u32,
    wavefront_size: u32,
    /// Whether no source gives `wavefront_size`, so that it is the processor's.
    wavefront_size_assumed: bool,
    max_work_group_size: u32,
    local_memory_per_compute_unit: u32,
    local_memory_per_group: u32,
    max_registers_per_work_item: u32,
    triple: &'static str,
    /// LLVM's -mcpu.
    processor: &'static str,
    elf_machine: u8,
    libclc_file: Option<&'static str>,
    /// What LLVM can emit.
    abilities: Vec<String>,
    /// By dialect.
    data_layouts: BTreeMap<&'static str, &'static str>,
    /// As `0x6898`, under vendor 0x1002.
    pci_ids: Vec<String>,
    cal_targets: &'static [u32],
    products: &'static [&'static str],
}

/// The values of AMDIL's subtarget, apart from `chip_generation` and `llvm_data_layout`. Sizes are in bytes.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct SubtargetFacts {
    device_name: String,
    device_class: &'static str,
    /// AMDIL's name for the generation, such as hd7xxx. See `chip_generation`.
    generation: &'static str,
    /// The chip's own generation, such as sea-islands. Null for a legacy name that matches no chip.
    chip_generation: Option<&'static str>,
    device_flag: u32,
    hardware: Vec<&'static str>,
    software: Vec<&'static str>,
    wavefront_size: u32,
    max_lds_size: u32,
    max_gds_size: u32,
    max_cb_size: u32,
    max_scratch_size: u32,
    max_num_cbs: u32,
    max_num_uavs: u32,
    stack_alignment: u32,
    resource_ids: BTreeMap<&'static str, Option<u32>>,
    enabled_features: Vec<&'static str>,
    default_size: [u64; 3],
    /// Without `+cal`: null, or 4294967295 under `--legacy`.
    cal_version: Option<u32>,
    is_64bit: bool,
    dump_code: bool,
    /// AMDIL's layout, which no LLVM of today takes. See `llvm_data_layout`.
    data_layout: &'static str,
    /// The layout of the newest LLVM. `chip.data_layouts` has that of each version.
    llvm_data_layout: &'static str,
}

pub(super) fn capability_names(capabilities: Capabilities) -> Vec<&'static str> {
    capabilities.members().map(|it| it.name()).collect()
}

pub(super) fn ability_names(abilities: Abilities) -> Vec<String> {
    abilities
        .iter_names()
        .map(|(name, _)| name.to_lowercase())
        .collect()
}

pub(super) fn compute_units(chip: Chip) -> String {
    (chip.compute_units()).map_or("unknown".into(), |units| units.to_string())
}

pub(super) fn wavefront_size(chip: Chip) -> String {
    match chip.is_wavefront_size_assumed() {
        true => "unknown".into(),
        false => chip.wavefront_size().to_string(),
    }
}

impl From<Chip> for ChipFacts {
    fn from(chip: Chip) -> Self {
        let processor = chip.processor();
        let layout = |dialect: &Dialect| (dialect.name(), processor.data_layout(*dialect).as_str());
        Self {
            name: chip.name(),
            aliases: chip.aliases(),
            generation: chip.generation().name(),
            architecture: chip.architecture(),
            isa: chip.isa().name(),
            integrated: chip.is_integrated(),
            compute_units: chip.compute_units(),
            shader_engines: chip.shader_engines(),
            wavefront_size: chip.wavefront_size(),
            wavefront_size_assumed: chip.is_wavefront_size_assumed(),
            max_work_group_size: chip.max_work_group_size(),
            local_memory_per_compute_unit: chip.local_memory_per_compute_unit(),
            local_memory_per_group: chip.local_memory_per_group(),
            max_registers_per_work_item: chip.max_registers_per_work_item(),
            triple: processor.triple(),
            processor: processor.name(),
            elf_machine: processor.elf_machine(),
            libclc_file: processor.libclc_file(),
            abilities: ability_names(processor.abilities()),
            data_layouts: Dialect::ALL.iter().map(layout).collect(),
            pci_ids: chip
                .pci_ids()
                .iter()
                .map(|id| format!("{id:#06x}"))
                .collect(),
            cal_targets: chip.cal_targets(),
            products: chip.products(),
        }
    }
}

impl From<&Subtarget> for SubtargetFacts {
    fn from(gpu: &Subtarget) -> Self {
        let mut enabled_features: Vec<_> = gpu.features().map(|it| it.name()).collect();
        enabled_features.sort_unstable();
        Self {
            device_name: gpu.device_name().into(),
            device_class: gpu.device_class(),
            generation: gpu.generation().name(),
            chip_generation: gpu.chip().map(|chip| chip.generation().name()),
            device_flag: gpu.device_flag(),
            hardware: capability_names(gpu.hardware()),
            software: capability_names(gpu.software()),
            wavefront_size: gpu.wavefront_size(),
            max_lds_size: gpu.max_lds_size(),
            max_gds_size: gpu.max_gds_size(),
            max_cb_size: gpu.max_cb_size(),
            max_scratch_size: gpu.max_scratch_size(),
            max_num_cbs: gpu.max_num_cbs(),
            max_num_uavs: gpu.max_num_uavs(),
            stack_alignment: gpu.stack_alignment(),
            resource_ids: Resource::ALL
                .iter()
                .map(|&it| (it.name(), gpu.resource_id(it)))
                .collect(),
            enabled_features,
            default_size: [0, 1, 2].map(|dimension| gpu.default_size(dimension)),
            cal_version: gpu.cal_version().or(gpu.is_legacy().then_some(u32::MAX)),
            is_64bit: gpu.is_64bit(),
            dump_code: gpu.dump_code(),
            data_layout: gpu.data_layout(Dialect::Amdil).as_str(),
            llvm_data_layout: gpu.data_layout(Dialect::NEWEST).as_str(),
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct DeviceFacts {
    #[serde(flatten)]
    subtarget: SubtargetFacts,
    chip: ChipFacts,
    pipeline: PipelineFacts,
}

impl From<&Subtarget> for DeviceFacts {
    fn from(gpu: &Subtarget) -> Self {
        Self {
            subtarget: gpu.into(),
            chip: gpu.nearest_chip().into(),
            pipeline: gpu.into(),
        }
    }
}

pub(super) fn address_spaces(dialect: Dialect) -> BTreeMap<&'static str, u32> {
    AddressSpace::ALL
        .iter()
        .filter_map(|space| Some((space.name(), space.number(dialect)?)))
        .collect()
}
