//! [`Subtarget`]: a device with a feature string applied.
//!
//! Making one:
//! - `strict`: the feature-string parser.
//! - `legacy`: AMDIL's parser, quirks included.
//! - `builder`: from typed values.
//! - `resolve`: from any name of a device, or a list of them.
//! - `validate`: checks the features against the chip.
//!
//! Queries:
//! - `support`: which operations compile, and the compiler's limits.
//! - `extensions`: OpenCL C extensions.
//! - `limits`: AMDIL's limits and resource ids.
//! - `common`: what several subtargets have in common.
//! - `print`: the text form.

mod builder;
mod common;
pub(crate) mod extensions;
mod legacy;
mod limits;
mod print;
mod resolve;
mod strict;
pub(crate) mod support;
mod validate;

use alloc::borrow::Cow;

pub use super::generated::opencl::Extension;
pub use super::generated::support::{Limit, Operation, Subnormals};
pub use builder::SubtargetBuilder;
pub use common::CommonGround;
pub use limits::Resource;
pub use validate::{Unmet, ValidationError};

use super::device::amdil_class::{DeviceClass, DeviceClassData, LegacyName};
use super::device::{
    AmdilGeneration, Capabilities, Capability, Chip, ExecutionMode, Feature, ParseError, Processor,
    WorkGroupSize, names,
};
use super::generated::chips::chip_named;
use super::generated::features::FeatureSet;
use super::layout::{DataLayout, Dialect};
use super::llvm_target::LlvmTarget;

/// The CAL version when none is given. It passes every version check.
const NEWEST_CAL: u32 = u32::MAX;

/// A device with a feature string applied.
///
/// [`support`](Self::support), [`limit`](Self::limit) and [`subnormals`](Self::subnormals) describe
/// what this library compiles for it. [`mode`](Self::mode), [`hardware`](Self::hardware) and the
/// `max_` methods give AMD's AMDIL compiler's view of the hardware, which may differ from that.
///
/// `Display` prints the device and the feature string with a comma between, and `FromStr` reads
/// that back.
///
/// ```
/// use radeon_target::{Capability, ExecutionMode, Subtarget};
///
/// let gpu = Subtarget::new("Cypress", "+cal=1331, -fp64")?;
/// assert_eq!(gpu.mode(Capability::LongOps), ExecutionMode::Software);
/// assert_eq!(gpu.mode(Capability::DoubleOps), ExecutionMode::Unsupported);
/// assert_eq!(gpu.to_string(), "cypress,+cal=1331,-fp64");
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    name: Cow<'static, str>,
    chip: Option<Chip>,
    class: DeviceClass,
    legacy: bool,
    request: Request,
    hardware: Capabilities,
    software: Capabilities,
}

/// The state that parsing a feature string builds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Request {
    features: FeatureSet,
    cal: u32,
    /// As wide as AMDIL's `size_t`, in which a negative size wraps.
    size: [u64; 3],
    size_stated: bool,
}

impl Request {
    fn new(class: &DeviceClassData) -> Self {
        Self {
            features: class.implied,
            cal: NEWEST_CAL,
            size: class.default_size,
            size_stated: false,
        }
    }

    fn set_cal(&mut self, version: u32) {
        self.cal = if version == 0 { NEWEST_CAL } else { version };
    }
}

impl Subtarget {
    /// Parses a device name and a feature string strictly. The result describes the real hardware,
    /// without AMDIL's quirks.
    ///
    /// The name may be an alias, in any case. The feature string is a comma-separated list of
    /// `+feature`, `-feature`, `+mwgs-N-X[-Y[-Z]]` and `+cal=VERSION`. Nothing is allocated unless
    /// there is an error. Use [`validate`](Self::validate) to check that the chip supports the
    /// features.
    pub fn new(device: &str, features: &str) -> Result<Self, ParseError> {
        let (name, chip) = match chip_named(device.as_bytes()) {
            Some(chip) => (chip.name(), chip),
            None => resolve_alias(device)?,
        };
        let mut request = Request::new(chip.data().device_class.data());
        strict::apply(features, &mut request)?;
        Ok(Self::of_chip(name, chip, request))
    }

    /// Starts a subtarget from typed values in place of a feature string.
    pub fn builder(chip: Chip) -> SubtargetBuilder {
        SubtargetBuilder::new(chip)
    }

    /// This subtarget with `+cal=VERSION` added; 0 means the newest.
    #[must_use]
    pub fn with_cal_version(mut self, version: u32) -> Self {
        self.request.set_cal(version);
        (self.hardware, self.software) =
            self.class().modes(self.request.features, self.request.cal);
        self
    }

    #[inline]
    fn of_chip(name: &'static str, chip: Chip, request: Request) -> Self {
        let class = chip.data().device_class;
        let (hardware, software) = class.data().modes(request.features, request.cal);
        Self {
            name: name.into(),
            chip: Some(chip),
            class,
            legacy: false,
            request,
            hardware,
            software,
        }
    }

    fn class(&self) -> &'static DeviceClassData {
        self.class.data()
    }

    /// The chip's name, or `SI` if it was asked for by that AMDIL name. A legacy subtarget keeps
    /// whatever it was given.
    pub fn device_name(&self) -> &str {
        &self.name
    }

    /// The chip. Only a legacy subtarget can lack one.
    pub fn chip(&self) -> Option<Chip> {
        self.chip
    }

    /// The processor that LLVM compiles for. A legacy name that matches no chip gets the processor
    /// of the first chip in its device class.
    pub fn processor(&self) -> Processor {
        self.nearest_chip().processor()
    }

    /// The target triple of its processor.
    pub fn triple(&self) -> &'static str {
        self.processor().triple()
    }

    /// Whether it came from [`legacy`](Self::legacy).
    pub fn is_legacy(&self) -> bool {
        self.legacy
    }

    /// The name of the AMDIL device class whose rules it follows.
    pub fn device_class(&self) -> &'static str {
        self.class().name
    }

    /// The generation as AMDIL names it. [`Chip::generation`] is finer.
    pub fn generation(&self) -> AmdilGeneration {
        self.class().generation
    }

    /// AMDIL's `OCL_DEVICE_*` bit, or 0 for a chip that has none.
    pub fn device_flag(&self) -> u32 {
        match self.silicon() {
            Some(chip) => chip.data().device_flag,
            None => LegacyName::matching(&self.name).device_flag,
        }
    }

    /// The number of work-items that execute in lockstep.
    pub fn wavefront_size(&self) -> u32 {
        self.silicon()
            .map_or(self.class().wavefront_size, Chip::wavefront_size)
    }

    /// The chip, unless this is a legacy subtarget, which uses AMDIL's values instead.
    fn silicon(&self) -> Option<Chip> {
        self.chip.filter(|_| !self.legacy)
    }

    /// The capabilities that the device has in hardware.
    pub fn hardware(&self) -> Capabilities {
        self.hardware
    }

    /// The capabilities that a compiler must emulate.
    pub fn software(&self) -> Capabilities {
        self.software
    }

    /// The capabilities in either mode.
    pub fn supported(&self) -> Capabilities {
        self.hardware | self.software
    }

    /// Those of `required` that are unsupported.
    pub fn missing(&self, required: impl Into<Capabilities>) -> Capabilities {
        required.into() - self.supported()
    }

    /// How a capability is provided; for a set, the weakest mode of its members.
    pub fn mode(&self, capability: impl Into<Capabilities>) -> ExecutionMode {
        let wanted = capability.into();
        if self.hardware.contains(wanted) {
            ExecutionMode::Hardware
        } else if self.supported().contains(wanted) {
            ExecutionMode::Software
        } else {
            ExecutionMode::Unsupported
        }
    }

    /// Whether a feature that overrides the capability is on, whether or not it took effect.
    pub fn is_override(&self, capability: Capability) -> bool {
        self.features()
            .any(|feature| feature.data().overrides == Some(capability))
    }

    /// Whether the feature is on, because the device implies it or the string asked for it.
    pub fn has_feature(&self, feature: Feature) -> bool {
        self.request.features.contains(feature.into())
    }

    /// The features that are on.
    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        self.request.features.members()
    }

    /// The group size for kernels that state none: that of `+mwgs`, or the device's own.
    pub fn default_work_group_size(&self) -> WorkGroupSize {
        WorkGroupSize(
            self.request
                .size
                .map(|size| u32::try_from(size).unwrap_or(u32::MAX)),
        )
    }

    /// The size that `+mwgs` gave, if there was one.
    pub fn stated_work_group_size(&self) -> Option<WorkGroupSize> {
        self.request
            .size_stated
            .then(|| self.default_work_group_size())
    }

    /// One dimension of the default size, 1 past the third. Only in a legacy subtarget can it
    /// exceed `u32`, where [`default_work_group_size`](Self::default_work_group_size) saturates.
    pub fn default_size(&self, dimension: usize) -> u64 {
        self.request.size.get(dimension).copied().unwrap_or(1)
    }

    /// The CAL driver version from `+cal`. Without one, every version check passes.
    pub fn cal_version(&self) -> Option<u32> {
        Some(self.request.cal).filter(|&version| version != NEWEST_CAL)
    }

    /// Whether global pointers have 64 bits.
    pub fn is_64bit(&self) -> bool {
        self.class().is_64bit
    }

    /// Whether `+DumpCode` is on.
    pub fn dump_code(&self) -> bool {
        self.has_feature(Feature::DumpCode)
    }

    /// All that a front end needs to drive this major version of LLVM with a `TargetMachine` of its own.
    ///
    /// # Errors
    ///
    /// If the version has no [`Dialect`].
    pub fn llvm_target(&self, major: u32) -> Result<LlvmTarget, ParseError> {
        LlvmTarget::new(self, major)
    }

    /// The data layout in a dialect.
    pub fn data_layout(&self, dialect: Dialect) -> DataLayout<'static> {
        match dialect {
            Dialect::Amdil => DataLayout::from_table(self.class().layout),
            _ => self.processor().data_layout(dialect),
        }
    }

    /// The chip or, for a legacy name that matches none, the first chip in its device class.
    pub(crate) fn nearest_chip(&self) -> Chip {
        let of_class = || Chip::all().find(|chip| chip.data().device_class == self.class);
        self.chip
            .or_else(of_class)
            .expect("every fallback class has a chip")
    }
}

/// The subtarget of a chip with an empty feature string.
impl From<Chip> for Subtarget {
    fn from(chip: Chip) -> Self {
        Self::builder(chip).build()
    }
}

/// Looks up a loosely spelt name. Returns the device name to report, which keeps AMDIL's spelling
/// where there is one, and the chip.
#[cold]
fn resolve_alias(device: &str) -> Result<(&'static str, Chip), ParseError> {
    let chip: Chip = device.parse()?;
    let original = chip.amdil_name().filter(|name| names::same(name, device));
    Ok((original.unwrap_or(chip.name()), chip))
}
