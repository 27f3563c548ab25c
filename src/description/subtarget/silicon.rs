//! A subtarget's chip.

use super::Subtarget;
use crate::description::device::Chip;

/// # The silicon
impl Subtarget {
    /// The chip, which has the other figures of the silicon. Only a legacy subtarget can lack one.
    pub fn chip(&self) -> Option<Chip> {
        self.chip
    }

    /// The number of work-items that execute in lockstep.
    pub fn wavefront_size(&self) -> u32 {
        self.silicon()
            .map_or(self.class().wavefront_size, Chip::wavefront_size)
    }

    /// Whether global pointers have 64 bits. For another address space, use [`data_layout`](Self::data_layout).
    pub fn is_64bit(&self) -> bool {
        self.class().is_64bit
    }

    /// The chip, unless this is a legacy subtarget, which uses AMDIL's values instead.
    pub(super) fn silicon(&self) -> Option<Chip> {
        self.chip.filter(|_| !self.legacy)
    }

    /// The chip or, for a legacy name that matches none, the first chip in its device class.
    pub(crate) fn nearest_chip(&self) -> Chip {
        let of_class = || Chip::all().find(|chip| chip.data().device_class == self.class);
        self.chip
            .or_else(of_class)
            .expect("every fallback class has a chip")
    }
}
