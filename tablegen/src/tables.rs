//! Maps each class of td/ to Rust. A new field needs a line here and one in its struct.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::records::Records;

pub const fn named(class: &'static str, prefix: &'static str) -> Enum {
    Enum { class, prefix }
}

const CAPABILITY: Enum = named("Capability", "Cap");
pub const FEATURE: Enum = named("Feature", "Feature");
const GENERATION: Enum = named("Generation", "Gen");
const AMDIL_GENERATION: Enum = named("AmdilGeneration", "Amdil");
const ISA: Enum = named("Isa", "Isa");

pub fn capabilities(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use crate::description::device::capability::CapabilityData;",
    );
    file.enumeration(
        CAPABILITY,
        "Something a device does in hardware, in software or not at all.",
    )?;
    file.flags(
        "Capability",
        "pub struct Capabilities: u32",
        "A set of [`Capability`] values.",
    )?;
    file.table(
        "Capability",
        "CAPABILITIES",
        "CapabilityData",
        &[("id", Int), ("flag_bit", Int)],
    )?;
    Ok(file.text)
}

pub fn features(records: &Records) -> Result<String> {
    const FIELDS: Fields = &[
        ("overrides", Optional(&Variant(CAPABILITY))),
        ("promises", Optional(&Variant(CAPABILITY))),
        ("needs_64bit", Bool),
        ("legacy", Bool),
    ];
    let mut file = File::new(
        records,
        "use super::capabilities::Capability; use crate::description::device::feature::FeatureData;",
    );
    file.enumeration(FEATURE, "A switch in a feature string: `+name` or `-name`.")?;
    file.flags(
        "Feature",
        "pub(crate) struct FeatureSet: u32",
        "A set of [`Feature`] values.",
    )?;
    file.table("Feature", "FEATURES", "FeatureData", FIELDS)?;
    file.lookup("Feature", "feature_named", Variant(FEATURE))?;
    Ok(file.text)
}

pub fn layouts(records: &Records) -> Result<String> {
    const FIELDS: Fields = &[("amdil", Optional(&Int)), ("llvm", Optional(&Int))];
    let mut file = File::new(
        records,
        "use crate::description::layout::{AddressSpaceData, DialectData};",
    );
    let doc = "The compiler whose data layouts and address-space numbers are used.";
    file.enumeration(named("Dialect", "Dialect"), doc)?;
    let dialect: Fields = &[("llvm", Optional(&Int)), ("searched", Bool)];
    file.table("Dialect", "DIALECTS", "DialectData", dialect)?;
    let doc = "A kind of memory. Its number depends on the [`Dialect`].";
    file.enumeration(named("AddressSpace", "Space"), doc)?;
    file.table("AddressSpace", "ADDRESS_SPACES", "AddressSpaceData", FIELDS)?;
    Ok(file.text)
}

pub fn amdil(records: &Records) -> Result<String> {
    const RULE: Fields = &[
        ("features", Flags("FeatureSet")),
        ("min_cal", Int),
        ("hardware", Flags("Capabilities")),
        ("software", Flags("Capabilities")),
    ];
    const CLASS: Fields = &[
        ("name", Str),
        ("generation", Variant(AMDIL_GENERATION)),
        ("rules", Slice(&Inline("Rule", RULE))),
        ("implied", Flags("FeatureSet")),
        ("wavefront_size", Int),
        ("is_64bit", Bool),
        ("layout", Str),
        ("default_size", Array(&Int)),
        ("lds_bytes", Int),
        ("gds_bytes", Int),
        ("constant_buffers", Int),
        ("constant_buffer_bytes", Int),
        ("scratch_bytes", Int),
        ("stack_alignment", Int),
        ("uavs", Int),
        ("raw_uav_id", Int),
        ("old_raw_uav_id", Int),
        ("raw_uav_moved_in", Int),
        ("arena_uav_id", Int),
        ("dedicated_id", Int),
    ];
    const LEGACY_NAME: Fields = &[
        ("pattern", Str),
        ("offset", Optional(&Int)),
        ("device_class", Handle("DeviceClass")),
        ("device_flag", Hex),
    ];
    let mut file = File::new(
        records,
        "use super::features::FeatureSet;
         use super::capabilities::Capabilities;
         use crate::description::device::cal::CalVersionData;
         use crate::description::device::amdil_class::{DeviceClass, DeviceClassData, LegacyName, Rule};",
    );
    file.enumeration(AMDIL_GENERATION, "A generation as AMDIL names it.")?;
    file.table("DeviceClass", "DEVICE_CLASSES", "DeviceClassData", CLASS)?;
    file.table(
        "CalVersion",
        "CAL_VERSIONS",
        "CalVersionData",
        &[("name", Str), ("number", Int)],
    )?;
    file.table("LegacyName", "LEGACY_NAMES", "LegacyName", LEGACY_NAME)?;
    Ok(file.text)
}

pub fn chips(records: &Records) -> Result<String> {
    const GENERATION_FIELDS: Fields = &[("title", Str), ("aliases", Slice(&Str))];
    const CHIP: Fields = &[
        ("name", Str),
        ("aliases", Slice(&Str)),
        ("shared_names", Slice(&Str)),
        ("products", Slice(&Str)),
        ("processor", Handle("Processor")),
        ("generation", Variant(GENERATION)),
        ("architecture", Str),
        ("isa", Variant(ISA)),
        ("device_class", Handle("DeviceClass")),
        ("device_flag", Hex),
        ("integrated", Bool),
        ("needs_mova_gpr", Bool),
        ("idles_after_indexed_write", Bool),
        ("cal_targets", Slice(&Int)),
        ("cal_target_names", Slice(&Str)),
        ("pci_ids", Slice(&Hex)),
        ("oldest_cal", Optional(&Handle("CalVersion"))),
        ("default_cal", Optional(&Handle("CalVersion"))),
        ("compute_units", Optional(&Int)),
        ("shader_engines", Int),
        ("wavefront_size", Int),
        ("wavefront_sourced", Bool),
        ("max_work_group_size", Int),
        ("max_shader_group_size", Int),
        ("local_memory_per_compute_unit", Int),
        ("local_memory_per_group", Int),
        ("local_memory_granule", Int),
        ("register_file", Int),
        ("reserved_registers", Int),
        ("register_granule", Int),
        ("stack_entries", Optional(&Int)),
        ("compute_waves", Optional(&Int)),
        ("quad_pipes", Int),
        ("has_vertex_cache", Bool),
        ("register_bytes", Int),
        ("max_registers_per_work_item", Int),
        ("scalar_register_file", Optional(&Int)),
        ("scalar_register_granule", Int),
        ("max_scalar_registers", Optional(&Int)),
        ("simds_per_compute_unit", Int),
        ("wave_slots", Optional(&Int)),
        ("max_waves_per_simd", Optional(&Int)),
        ("max_groups_per_compute_unit", Int),
        ("max_single_wave_groups", Int),
        ("occupancy_sourced", Bool),
    ];
    let mut file = File::new(
        records,
        "use crate::description::device::cal::CalVersion;
         use crate::description::device::chip::{ChipData, GenerationData};
         use crate::description::device::amdil_class::DeviceClass;
         use crate::description::identify::UnsupportedGpus;
         use crate::description::device::{Chip, Processor};",
    );
    file.enumeration(GENERATION, "A family of chips, oldest first.")?;
    file.enumeration(ISA, "An instruction set.")?;
    file.table(
        "Generation",
        "GENERATIONS",
        "GenerationData",
        GENERATION_FIELDS,
    )?;
    file.table("Chip", "CHIPS", "ChipData", CHIP)?;
    let fields: Fields = &[
        ("code_names", Slice(&Str)),
        ("families", Slice(&Str)),
        ("products", Slice(&Str)),
        ("first_gfx", Int),
        ("first_gcn", Int),
        ("first_elf_machine", Hex),
        ("older_names", Slice(&Str)),
        ("features", Slice(&Str)),
    ];
    file.table(
        "UnsupportedGpus",
        "UNSUPPORTED_GPUS",
        "UnsupportedGpus",
        fields,
    )?;
    file.lookup("Chip", "chip_named", Handle("Chip"))?;
    Ok(file.text)
}
