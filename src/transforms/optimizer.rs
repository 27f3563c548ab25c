//! The context of the stages up to optimisation, which similar subtargets share.

use inkwell::module::Module;
use inkwell::targets::{TargetData, TargetMachine};

use super::machine;
use crate::common::diagnostic::Error;
use crate::common::program::Settings;
use crate::description::device::{Abilities, Capabilities, Processor, WorkGroupSize};
use crate::description::layout::DataLayout;
use crate::description::subtarget::Subtarget;
use crate::toolchain::linked::DIALECT;

/// Everything that the stages up to optimisation may know about a subtarget. They run with the key's
/// processor whichever device was asked for, so one run serves every device with the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OptimizerKey {
    /// The oldest processor with the same back end and abilities.
    pub(crate) processor: Processor,
    /// Only those that the stages consult.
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

/// The context of those stages. It names no chip, so they cannot depend on more than the key.
#[derive(Debug)]
pub(crate) struct Optimizer {
    pub(crate) key: OptimizerKey,
    pub(crate) settings: Settings,
    pub(crate) machine: TargetMachine,
    pub(crate) data: TargetData,
    /// Only for errors, which are never shared.
    pub(crate) device_name: String,
}

impl Optimizer {
    pub(crate) fn new(subtarget: &Subtarget, settings: Settings) -> Result<Optimizer, Error> {
        let key = OptimizerKey::of(subtarget);
        let machine = machine::new(key.processor, "", settings.opt_level)?;
        Ok(Optimizer {
            key,
            settings,
            data: machine.get_target_data(),
            machine,
            device_name: subtarget.device_name().into(),
        })
    }

    pub(crate) fn processor(&self) -> Processor {
        self.key.processor
    }

    pub(crate) fn can(&self, abilities: Abilities) -> bool {
        self.key.processor.abilities().contains(abilities)
    }

    pub(crate) fn layout(&self) -> DataLayout<'static> {
        self.key.processor.data_layout(DIALECT)
    }

    pub(crate) fn retarget(&self, module: &Module<'_>) {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.data.get_data_layout());
    }
}
