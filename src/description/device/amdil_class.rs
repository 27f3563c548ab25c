//! AMDIL's device classes: the rules that give capabilities their modes, and the limits.

use super::{AmdilGeneration, Capabilities};
use crate::description::generated::amdil::{DEVICE_CLASSES, LEGACY_NAMES};
use crate::description::generated::features::FeatureSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DeviceClass(pub u8);

/// See `DeviceClass` in td/amdil.td.
pub(crate) struct DeviceClassData {
    pub name: &'static str,
    pub generation: AmdilGeneration,
    pub rules: &'static [Rule],
    pub implied: FeatureSet,
    pub wavefront_size: u32,
    pub is_64bit: bool,
    pub layout: &'static str,
    pub default_size: [u64; 3],
    pub lds_bytes: u32,
    pub gds_bytes: u32,
    pub constant_buffers: u32,
    pub constant_buffer_bytes: u32,
    pub scratch_bytes: u32,
    pub stack_alignment: u32,
    pub uavs: u32,
    pub raw_uav_id: u32,
    pub old_raw_uav_id: u32,
    pub raw_uav_moved_in: u32,
    pub arena_uav_id: u32,
    pub dedicated_id: u32,
}

pub(crate) struct Rule {
    pub features: FeatureSet,
    pub min_cal: u32,
    pub hardware: Capabilities,
    pub software: Capabilities,
}

pub(crate) struct LegacyName {
    pub pattern: &'static str,
    pub offset: Option<usize>,
    pub device_class: DeviceClass,
    pub device_flag: u32,
}

impl DeviceClass {
    pub fn data(self) -> &'static DeviceClassData {
        &DEVICE_CLASSES[usize::from(self.0)]
    }
}

impl DeviceClassData {
    /// The capabilities in hardware and those in software.
    #[inline]
    pub fn modes(&self, features: FeatureSet, cal: u32) -> (Capabilities, Capabilities) {
        let (mut hardware, mut supported) = (Capabilities::empty(), Capabilities::empty());
        for rule in self.rules {
            if features.contains(rule.features) && cal >= rule.min_cal {
                hardware = (hardware - rule.software) | rule.hardware;
                supported |= rule.hardware | rule.software;
            }
        }
        (hardware, supported - hardware)
    }
}

impl LegacyName {
    /// The record that AMDIL's name lookup picks for `name`.
    pub fn matching(name: &str) -> &'static Self {
        let matches = |it: &&Self| match it.offset {
            None => name == it.pattern,
            Some(offset) => {
                let rest = name.as_bytes().get(offset..);
                rest.is_some_and(|rest| rest.starts_with(it.pattern.as_bytes()))
            }
        };
        LEGACY_NAMES
            .iter()
            .find(matches)
            .expect("the last record matches any name")
    }
}
