//! The switches of a feature string.

use super::{Capability, Feature};
use crate::description::generated::features::{FEATURES, FeatureSet};

pub(crate) struct FeatureData {
    pub overrides: Option<Capability>,
    pub promises: Option<Capability>,
    pub needs_64bit: bool,
    pub legacy: bool,
}

impl Feature {
    pub(crate) fn data(self) -> &'static FeatureData {
        &FEATURES[self as usize]
    }
}

impl From<Feature> for FeatureSet {
    fn from(feature: Feature) -> Self {
        Self::from_bits_retain(1 << feature as u32)
    }
}

impl FeatureSet {
    pub(crate) fn members(self) -> impl Iterator<Item = Feature> {
        Feature::ALL
            .iter()
            .copied()
            .filter(move |&it| self.contains(it.into()))
    }
}
