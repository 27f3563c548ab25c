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
//! - `silicon`: the chip.
//! - `llvm`: what stock LLVM needs and can emit.
//! - `support`: which operations compile, and the compiler's limits.
//! - `extensions`: OpenCL C extensions.
//! - `amdil`: AMDIL's capabilities, limits and resource ids.
//! - `common`: what several subtargets have in common.
//! - `print`: the text form.

mod amdil;
mod builder;
mod common;
pub(crate) mod extensions;
mod legacy;
mod llvm;
mod print;
mod resolve;
mod silicon;
mod strict;
pub(crate) mod support;
mod validate;

use alloc::borrow::Cow;

pub use super::generated::opencl::Extension;
pub use super::generated::support::{Limit, Operation, Subnormals};
pub use amdil::Resource;
pub use builder::SubtargetBuilder;
pub use common::CommonGround;
pub use validate::{Unmet, ValidationError};

use super::device::amdil_class::{DeviceClass, DeviceClassData};
use super::device::{Capabilities, Chip, Feature, ParseError, WorkGroupSize, names};
use super::generated::chips::chip_named;
use super::generated::features::FeatureSet;

/// The CAL version when none is given. It passes every version check.
const NEWEST_CAL: u32 = u32::MAX;

/// A device with a feature string applied.
///
/// Its methods are grouped by the question that they answer. The answers differ: Cypress has doubles,
/// which LLVM cannot emit and this library's compiler can.
///
/// | Question | Start with | Group |
/// |---|---|---|
/// | What does the chip have? | [`chip`](Self::chip), [`wavefront_size`](Self::wavefront_size) | [The silicon](#the-silicon) |
/// | What does stock LLVM need, and what can it emit? | [`llvm_target`](Self::llvm_target), [`abilities`](Self::abilities) | [LLVM](#llvm) |
/// | What does Mesa give a kernel? | [`abi`](Self::abi) | [The driver](#the-driver) |
/// | What does this library compile? | [`support`](Self::support), [`limit`](Self::limit), [`has_extension`](Self::has_extension) | [This library's compiler](#this-librarys-compiler) |
/// | What did AMD's back end of 2012 answer? | [`mode`](Self::mode), [`supported`](Self::supported) | [AMDIL](#amdil) |
/// | Which device and features is it? | [`device_name`](Self::device_name), [`features`](Self::features) | [What was asked for](#what-was-asked-for) |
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

/// # Making one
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
}

/// # What was asked for
impl Subtarget {
    /// The chip's name, or `SI` if it was asked for by that AMDIL name. A legacy subtarget keeps
    /// whatever it was given.
    pub fn device_name(&self) -> &str {
        &self.name
    }

    /// The shortest feature string that, with [`device_name`](Self::device_name), gives this
    /// subtarget again. The exception is a legacy one whose size has wrapped below zero. For LLVM, use
    /// [`llvm_features`](Self::llvm_features).
    pub fn feature_string(&self) -> impl core::fmt::Display {
        core::fmt::from_fn(|f| self.write_entries(f, ""))
    }

    /// The features that are on.
    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        self.request.features.members()
    }

    /// Whether the feature is on, because the device implies it or the string asked for it. For whether
    /// the chip can meet it, use [`validate`](Self::validate).
    pub fn has_feature(&self, feature: Feature) -> bool {
        self.request.features.contains(feature.into())
    }

    /// The group size for kernels that state none: that of `+mwgs`, or the device's own. For the largest,
    /// use [`limit`](Self::limit).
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
