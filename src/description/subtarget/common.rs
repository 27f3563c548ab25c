//! What several subtargets have in common.

use super::Subtarget;
use crate::description::device::{Abilities, Capabilities};

/// What a kernel can rely on if it must run on several devices.
///
/// ```
/// use radeon_target::{Capabilities, CommonGround, Subtarget};
///
/// let common = CommonGround::of(&Subtarget::resolve_list("cypress:barts:cayman", "")?).unwrap();
/// assert!(!common.supported().contains(Capabilities::DOUBLE_OPS));
/// assert_eq!(common.local_memory_per_group(), 32640);
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CommonGround {
    hardware: Capabilities,
    supported: Capabilities,
    abilities: Abilities,
    min_wavefront_size: u32,
    max_wavefront_size: u32,
    max_work_group_size: u32,
    local_memory_per_group: u32,
}

impl CommonGround {
    /// Intersects the subtargets; `None` if there are none.
    pub fn of<'a>(subtargets: impl IntoIterator<Item = &'a Subtarget>) -> Option<Self> {
        subtargets
            .into_iter()
            .map(Self::of_one)
            .reduce(|a, b| Self {
                hardware: a.hardware & b.hardware,
                supported: a.supported & b.supported,
                abilities: a.abilities & b.abilities,
                min_wavefront_size: a.min_wavefront_size.min(b.min_wavefront_size),
                max_wavefront_size: a.max_wavefront_size.max(b.max_wavefront_size),
                max_work_group_size: a.max_work_group_size.min(b.max_work_group_size),
                local_memory_per_group: a.local_memory_per_group.min(b.local_memory_per_group),
            })
    }

    fn of_one(subtarget: &Subtarget) -> Self {
        let chip = subtarget.nearest_chip();
        Self {
            hardware: subtarget.hardware(),
            supported: subtarget.supported(),
            abilities: chip.processor().abilities(),
            min_wavefront_size: subtarget.wavefront_size(),
            max_wavefront_size: subtarget.wavefront_size(),
            max_work_group_size: chip.max_work_group_size(),
            local_memory_per_group: chip.local_memory_per_group(),
        }
    }

    /// The capabilities that all have in hardware.
    pub fn hardware(&self) -> Capabilities {
        self.hardware
    }

    /// The capabilities that all have, in hardware or software.
    pub fn supported(&self) -> Capabilities {
        self.supported
    }

    /// What LLVM can emit for all.
    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// The smallest wavefront size: only this many work-items are sure to run in lockstep.
    pub fn min_wavefront_size(&self) -> u32 {
        self.min_wavefront_size
    }

    /// The largest wavefront: a group that is a multiple of it wastes no lane on any device.
    pub fn max_wavefront_size(&self) -> u32 {
        self.max_wavefront_size
    }

    /// The largest work-group, in work-items, that all can launch.
    pub fn max_work_group_size(&self) -> u32 {
        self.max_work_group_size
    }

    /// The bytes of local memory per work-group that all provide.
    pub fn local_memory_per_group(&self) -> u32 {
        self.local_memory_per_group
    }
}
