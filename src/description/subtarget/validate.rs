//! Checks a subtarget's features against its chip.

use alloc::vec::Vec;
use core::fmt;

use super::Subtarget;
use crate::description::device::{Capability, Feature, WorkGroupSize};

/// A request in a feature string that the chip cannot meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unmet {
    /// The default work-group size exceeds the chip's limit.
    WorkGroupSize {
        /// The size asked for.
        size: WorkGroupSize,
        /// The chip's limit, in work-items.
        limit: u32,
    },
    /// A feature asks for 64-bit pointers.
    PointerWidth(Feature),
    /// A feature asks for a capability that stays unsupported.
    Capability(Feature, Capability),
}

/// Every request that a chip cannot meet; see [`Subtarget::validate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValidationError(Vec<Unmet>);

impl ValidationError {
    /// The unmet requests; there is at least one.
    pub fn unmet(&self) -> &[Unmet] {
        &self.0
    }
}

/// # Whether the silicon can do what was asked
impl Subtarget {
    /// Checks that the chip can do all that the feature string asks.
    ///
    /// ```
    /// let gpu = radeon_target::Subtarget::new("barts", "+fp64,+mwgs-2-64-64")?;
    /// assert_eq!(gpu.validate().unwrap_err().unmet().len(), 2);
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn validate(&self) -> Result<(), ValidationError> {
        let mut unmet = Vec::new();
        let size = self.default_work_group_size();
        let limit = self.nearest_chip().max_work_group_size();
        if size.items().is_none_or(|items| items > limit) {
            unmet.push(Unmet::WorkGroupSize { size, limit });
        }
        for feature in self.features() {
            if feature.data().needs_64bit && !self.is_64bit() {
                unmet.push(Unmet::PointerWidth(feature));
            }
            if let Some(capability) = feature.data().promises
                && !self.missing(capability).is_empty()
            {
                unmet.push(Unmet::Capability(feature, capability));
            }
        }
        if unmet.is_empty() {
            Ok(())
        } else {
            Err(ValidationError(unmet))
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WorkGroupSize { size, limit } => write!(
                f,
                "`+mwgs` asks for a work-group of {size}, but the device launches at most {limit} work-items"
            ),
            Self::PointerWidth(feature) => {
                write!(
                    f,
                    "`+{feature}` asks for 64-bit pointers, but the device's have 32 bits"
                )
            }
            Self::Capability(feature, capability) => {
                write!(
                    f,
                    "`+{feature}` asks for {capability}, which the device lacks"
                )?;
                if capability == Capability::DoubleOps {
                    write!(f, " (`+{}` emulates doubles)", Feature::SoftFp64)?;
                }
                Ok(())
            }
        }
    }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for unmet in &self.0 {
            write!(f, "{}{unmet}", core::mem::replace(&mut separator, "; "))?;
        }
        Ok(())
    }
}

impl core::error::Error for ValidationError {}
