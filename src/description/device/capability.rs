//! Capabilities and their execution modes.

use super::{Capabilities, Capability};
use crate::description::generated::capabilities::CAPABILITIES;

pub(crate) struct CapabilityData {
    pub id: u32,
    pub flag_bit: u8,
}

/// How a device provides a [`Capability`]. The variants are ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ExecutionMode {
    /// Not at all.
    Unsupported,
    /// By emulation in the compiler.
    Software,
    /// In the silicon.
    Hardware,
}

impl ExecutionMode {
    /// Every value.
    pub const ALL: &'static [Self] = &[Self::Unsupported, Self::Software, Self::Hardware];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unsupported => "unsupported",
            Self::Software => "software",
            Self::Hardware => "hardware",
        }
    }
}

impl Capability {
    /// Its number in `AMDILDeviceInfo::Caps`.
    pub fn id(self) -> u32 {
        CAPABILITIES[self as usize].id
    }
}

impl From<Capability> for Capabilities {
    fn from(capability: Capability) -> Self {
        Self::from_bits_retain(1 << CAPABILITIES[capability as usize].flag_bit)
    }
}

impl Capabilities {
    /// The members of the set, one by one.
    pub fn members(self) -> impl Iterator<Item = Capability> {
        Capability::ALL
            .iter()
            .copied()
            .filter(move |&it| self.contains(it.into()))
    }
}
