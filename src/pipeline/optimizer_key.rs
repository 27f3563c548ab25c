//! Subtargets for which a program is linked and optimised alike.

use crate::device::{Abilities, Capabilities, Processor, WorkGroupSize};
use crate::subtarget::Subtarget;

/// All that the stages up to optimisation may ask of a subtarget. They run with the class's processor
/// whichever device is asked for, so one run serves every device of a class, and none can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OptimizerKey {
    /// The oldest with the same back end and abilities.
    pub(crate) processor: Processor,
    /// Of those that the stages consult.
    pub(crate) capabilities: Capabilities,
    pub(crate) default_group_size: Option<WorkGroupSize>,
    pub(crate) max_group_size: u32,
}

impl OptimizerKey {
    pub(crate) fn of(subtarget: &Subtarget) -> OptimizerKey {
        let chip = subtarget.nearest_chip();
        let consulted = Capabilities::DOUBLE_OPS
            | Capabilities::HALF_OPS
            | Capabilities::NO_ALIAS
            | Capabilities::NO_INLINE;
        OptimizerKey {
            processor: chip.processor().oldest_alike(Abilities::all()),
            capabilities: subtarget.supported() & consulted,
            default_group_size: subtarget.stated_work_group_size(),
            max_group_size: chip.max_work_group_size(),
        }
    }
}
