//! The context of a pass that depends on the device and the back end.

use std::rc::Rc;

use inkwell::targets::{TargetData, TargetMachine};

use super::machine;
use super::optimizer::Optimizer;
use crate::common::diagnostic::Error;
use crate::common::program::{Backend, Settings};
use crate::description::device::code_generator::CodeGenerator;
use crate::description::device::{Abilities, Chip, Errata, Processor};
use crate::description::generated::code_generators::{GCN, LLVM, TERASCALE};
use crate::description::subtarget::Subtarget;
use crate::toolchain::linked::LLVM_VERSION;

/// A subtarget, the user's settings, and the back end that gets the module.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub subtarget: Subtarget,
    pub chip: Chip,
    pub backend: Backend,
    pub machine: Rc<TargetMachine>,
    pub optimizer: Rc<Optimizer>,
    /// The errata of LLVM's back end for the chip, cached because the checks ask for each instruction.
    llvm_errata: Errata,
}

impl Backend {
    /// The back end's record for a chip, in `td/llvm.td`.
    pub(crate) fn record(self, chip: Chip) -> &'static CodeGenerator {
        match self {
            Backend::Direct if GCN.serves(chip) => &GCN,
            Backend::Direct => &TERASCALE,
            Backend::Llvm => &LLVM,
        }
    }
}

impl Target {
    pub fn new(
        subtarget: &Subtarget,
        chip: Chip,
        backend: Backend,
        settings: Settings,
    ) -> Result<Target, Error> {
        let features = subtarget.llvm_features().to_string();
        Ok(Target {
            subtarget: subtarget.clone(),
            chip,
            backend,
            machine: machine::new(chip.processor(), &features, settings.opt_level)?.into(),
            optimizer: Optimizer::new(subtarget, settings)?.into(),
            llvm_errata: chip.processor().errata(LLVM_VERSION),
        })
    }

    pub fn with_backend(&self, backend: Backend) -> Target {
        Target {
            backend,
            ..self.clone()
        }
    }

    pub fn record(&self) -> &'static CodeGenerator {
        self.backend.record(self.chip)
    }

    pub fn data(&self) -> &TargetData {
        &self.optimizer.data
    }

    pub fn processor(&self) -> Processor {
        self.chip.processor()
    }

    pub fn settings(&self) -> &Settings {
        &self.optimizer.settings
    }

    /// Whether the back end can emit all of these.
    pub fn can(&self, abilities: Abilities) -> bool {
        (self.processor().abilities() | self.record().added_abilities).contains(abilities)
    }

    /// Whether the back end has any of these errata.
    pub fn suffers(&self, errata: Errata) -> bool {
        let shared = self.record().errata.unwrap_or(Errata::all());
        errata.intersects(self.llvm_errata & shared)
    }
}
