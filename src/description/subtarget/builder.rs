//! A subtarget from typed values.

use super::{Request, Subtarget};
use crate::description::device::{Chip, Feature, WorkGroupSize};

/// Builds what [`Subtarget::new`] would parse.
///
/// ```
/// use radeon_target::{Feature, Subtarget};
///
/// let gpu = Subtarget::builder("cypress".parse()?).disable(Feature::Fp64).cal_version(1700).build();
/// assert_eq!(gpu, Subtarget::new("cypress", "-fp64,+cal=1700")?);
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SubtargetBuilder {
    name: &'static str,
    chip: Chip,
    request: Request,
}

/// # Making one from another
impl Subtarget {
    /// A builder that starts from this subtarget. What it builds is never a legacy one.
    ///
    /// ```
    /// use radeon_target::{Feature, Subtarget};
    ///
    /// let gpu = Subtarget::new("cedar", "+mwgs-1-32")?.to_builder().enable(Feature::SoftFp64).build();
    /// assert_eq!(gpu, Subtarget::new("cedar", "+mwgs-1-32,+soft-fp64")?);
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn to_builder(&self) -> SubtargetBuilder {
        let chip = self.nearest_chip();
        let amdil_name = chip.amdil_name().filter(|name| *name == self.name);
        SubtargetBuilder {
            name: amdil_name.unwrap_or(chip.name()),
            chip,
            request: Request {
                size: self.default_work_group_size().to_array().map(u64::from),
                ..self.request
            },
        }
    }
}

impl SubtargetBuilder {
    pub(super) fn new(chip: Chip) -> Self {
        Self {
            name: chip.name(),
            chip,
            request: Request::new(chip.data().device_class.data()),
        }
    }

    /// As `+feature`.
    pub fn enable(mut self, feature: Feature) -> Self {
        self.request.features.insert(feature.into());
        self
    }

    /// As `-feature`.
    pub fn disable(mut self, feature: Feature) -> Self {
        self.request.features.remove(feature.into());
        self
    }

    /// As `+mwgs-3-X-Y-Z`.
    pub fn work_group_size(mut self, size: WorkGroupSize) -> Self {
        self.request.size = size.to_array().map(u64::from);
        self.request.size_stated = true;
        self
    }

    /// As `+cal=VERSION`; 0 means the newest.
    pub fn cal_version(mut self, version: u32) -> Self {
        self.request.set_cal(version);
        self
    }

    /// Applies the capability rules.
    pub fn build(self) -> Subtarget {
        Subtarget::of_chip(self.name, self.chip, self.request)
    }
}
