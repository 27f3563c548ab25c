//! Chips and their generations.

use core::fmt;
use core::str::FromStr;

use super::amdil_class::DeviceClass;
use super::cal::CalVersion;
use super::parse_error::trimmed_span;
use super::{Generation, Isa, ParseError, ParseErrorKind, Processor, names};
use crate::description::generated::amdil::LEGACY_NAMES;
use crate::description::generated::chips::{CHIPS, GENERATIONS, chip_named};
use crate::description::identify::triple;

/// A GPU die. `FromStr` takes its name or an alias, ignoring case and spaces, or a triple that
/// names its processor.
///
/// ```
/// use radeon_target::{Chip, Generation};
///
/// let chip: Chip = "Cape Verde".parse()?;
/// assert_eq!(chip.name(), "verde");
/// assert_eq!(chip.generation(), Generation::SouthernIslands);
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Chip(pub(crate) u8);

/// See `Chip` in td/generations.td.
pub(crate) struct ChipData {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub shared_names: &'static [&'static str],
    pub products: &'static [&'static str],
    pub processor: Processor,
    pub generation: Generation,
    pub architecture: &'static str,
    pub isa: Isa,
    pub device_class: DeviceClass,
    pub device_flag: u32,
    pub integrated: bool,
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub needs_mova_gpr: bool,
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub idles_after_indexed_write: bool,
    pub cal_targets: &'static [u32],
    pub cal_target_names: &'static [&'static str],
    pub pci_ids: &'static [u16],
    pub oldest_cal: Option<CalVersion>,
    pub default_cal: Option<CalVersion>,
    pub compute_units: Option<u32>,
    pub shader_engines: u32,
    pub wavefront_size: u32,
    pub wavefront_sourced: bool,
    pub max_work_group_size: u32,
    pub max_shader_group_size: u32,
    pub local_memory_per_compute_unit: u32,
    pub local_memory_per_group: u32,
    pub local_memory_granule: u32,
    pub register_file: u32,
    pub reserved_registers: u32,
    pub register_granule: u32,
    pub stack_entries: Option<u32>,
    pub compute_waves: Option<u32>,
    pub quad_pipes: u32,
    pub has_vertex_cache: bool,
    pub register_bytes: u32,
    pub max_registers_per_work_item: u32,
    pub scalar_register_file: Option<u32>,
    pub scalar_register_granule: u32,
    pub max_scalar_registers: Option<u32>,
    pub simds_per_compute_unit: u32,
    pub wave_slots: Option<u32>,
    pub max_waves_per_simd: Option<u32>,
    pub max_groups_per_compute_unit: u32,
    pub max_single_wave_groups: u32,
    pub occupancy_sourced: bool,
}

pub(crate) struct GenerationData {
    pub title: &'static str,
    pub aliases: &'static [&'static str],
}

impl Chip {
    /// Every chip, by generation.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..CHIPS.len() as u8).map(Self)
    }

    /// The chip with this PCI device id under AMD's vendor id, `0x1002`.
    pub fn from_pci_id(device: u16) -> Option<Self> {
        Self::all().find(|chip| chip.pci_ids().contains(&device))
    }

    /// The chip with this value of `CALtarget`.
    pub fn from_cal_target(target: u32) -> Option<Self> {
        Self::all().find(|chip| chip.cal_targets().contains(&target))
    }

    pub(crate) fn data(self) -> &'static ChipData {
        &CHIPS[usize::from(self.0)]
    }

    pub(crate) fn spellings(self) -> impl Iterator<Item = &'static str> {
        core::iter::once(self.name()).chain(self.aliases().iter().copied())
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        chip_named(name.as_bytes())
            .or_else(|| Self::all().find(|chip| chip.spellings().any(|it| names::same(it, name))))
    }

    /// Its name in the Linux kernel, or else its code name, in lower case.
    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// Its other names: code names, OpenCL device names and `gfx` numbers.
    pub fn aliases(self) -> &'static [&'static str] {
        self.data().aliases
    }

    /// The names under which it was sold.
    pub fn products(self) -> &'static [&'static str] {
        self.data().products
    }

    /// Its name in the AMDIL back end, if that supported it.
    pub fn amdil_name(self) -> Option<&'static str> {
        let whole_names = LEGACY_NAMES.iter().filter(|it| it.offset.is_none());
        whole_names
            .map(|it| it.pattern)
            .find(|name| self.spellings().any(|it| it == *name))
    }

    /// The family that it belongs to.
    pub fn generation(self) -> Generation {
        self.data().generation
    }

    /// The customary name of its architecture, such as `TeraScale 2` or `GCN 1`.
    pub fn architecture(self) -> &'static str {
        self.data().architecture
    }

    /// Its instruction set.
    pub fn isa(self) -> Isa {
        self.data().isa
    }

    /// The LLVM processor that compiles for it.
    pub fn processor(self) -> Processor {
        self.data().processor
    }

    /// Whether it is part of a CPU or a chipset.
    pub fn is_integrated(self) -> bool {
        self.data().integrated
    }

    /// Its PCI device ids, under vendor `0x1002`.
    pub fn pci_ids(self) -> &'static [u16] {
        self.data().pci_ids
    }

    /// Its values in AMD's `CALtarget` enumeration.
    pub fn cal_targets(self) -> &'static [u32] {
        self.data().cal_targets
    }

    /// The compute units of the full die; a board may have fewer. TeraScale calls them SIMDs.
    /// `None` if no source gives the number.
    pub fn compute_units(self) -> Option<u32> {
        self.data().compute_units
    }

    /// The shader engines among which the compute units are divided.
    pub fn shader_engines(self) -> u32 {
        self.data().shader_engines
    }

    /// The number of work-items that execute in lockstep.
    pub fn wavefront_size(self) -> u32 {
        self.data().wavefront_size
    }

    /// Whether no source gives the [wavefront size](Self::wavefront_size), so that it is the one which
    /// LLVM assumes for the chip's processor.
    pub fn is_wavefront_size_assumed(self) -> bool {
        !self.data().wavefront_sourced
    }

    /// The largest work-group, in work-items, that Mesa launches for an LLVM binary.
    pub fn max_work_group_size(self) -> u32 {
        self.data().max_work_group_size
    }

    /// The bytes of local memory in a compute unit.
    pub fn local_memory_per_compute_unit(self) -> u32 {
        self.data().local_memory_per_compute_unit
    }

    /// The bytes of local memory that one work-group can use through Mesa and LLVM.
    pub fn local_memory_per_group(self) -> u32 {
        self.data().local_memory_per_group
    }

    /// The bytes of a register that belong to one work-item.
    pub fn register_bytes(self) -> u32 {
        self.data().register_bytes
    }

    /// The maximum registers per work-item: 128-bit GPRs on TeraScale, 32-bit VGPRs on GCN.
    pub fn max_registers_per_work_item(self) -> u32 {
        self.data().max_registers_per_work_item
    }
}

impl FromStr for Chip {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_plain = |_: &Self| triple::newer_feature(text).is_none();
        let of_triple = || Self::named(&triple::gfx_name(text)?).filter(is_plain);
        Self::named(text).or_else(of_triple).ok_or_else(|| {
            let kind = ParseErrorKind::UnknownDevice;
            if text.trim().is_empty() {
                let message =
                    format_args!("the device name is empty; name a chip such as `cypress`");
                return ParseError::new(kind, trimmed_span(text), message);
            }
            ParseError::unknown_gpu(kind, "device", text, Self::all().flat_map(Self::spellings))
        })
    }
}

impl fmt::Debug for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chip({self})")
    }
}

impl Generation {
    /// Its display name, such as `Northern Islands`.
    pub fn title(self) -> &'static str {
        GENERATIONS[self as usize].title
    }

    /// Its chips.
    pub fn chips(self) -> impl Iterator<Item = Chip> + Clone {
        Chip::all().filter(move |chip| chip.generation() == self)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let of_triple = triple::gfx_name(name);
        let (name, mut all) = (
            of_triple.as_deref().unwrap_or(name),
            Self::ALL.iter().copied(),
        );
        all.find(|generation| generation.spellings().any(|it| names::same(it, name)))
    }

    fn spellings(self) -> impl Iterator<Item = &'static str> {
        core::iter::once(self.name()).chain(GENERATIONS[self as usize].aliases.iter().copied())
    }
}

impl FromStr for Generation {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::named(text).ok_or_else(|| {
            let names = Self::ALL.iter().map(|it| it.name());
            ParseError::unknown_gpu(ParseErrorKind::UnknownName, "generation", text, names)
        })
    }
}
