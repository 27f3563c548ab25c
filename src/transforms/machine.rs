//! Creates LLVM's `TargetMachine` for a processor.

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::targets::{
    CodeModel, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::OptLevel;
use crate::description::device::Processor;

pub(super) fn new(
    processor: Processor,
    features: &str,
    level: OptLevel,
) -> Result<TargetMachine, Error> {
    static TARGET: Once = Once::new();
    TARGET.call_once(|| Target::initialize_amd_gpu(&InitializationConfig::default()));
    let level = match level {
        // The fast register allocator of -O0 spills every value that is live across blocks. r600 cannot
        // spill, and on GCN it loses return addresses, and values in divergent control flow.
        OptLevel::O0 | OptLevel::O1 => OptimizationLevel::Less,
        OptLevel::O2 | OptLevel::Os | OptLevel::Oz => OptimizationLevel::Default,
        OptLevel::O3 => OptimizationLevel::Aggressive,
    };
    let triple = TargetTriple::create(processor.triple());

    let create = |target: Target| {
        target.create_target_machine(
            &triple,
            processor.name(),
            features,
            level,
            RelocMode::Default,
            // The back end has one code model. Under the small one, the optimiser turns constant
            // tables of pointers into `llvm.load.relative`, which is invalid outside space 0.
            CodeModel::Medium,
        )
    };
    Target::from_triple(&triple)
        .ok()
        .and_then(create)
        .ok_or_else(|| {
            let missing = Diagnostic::error(
                Cause::Toolchain,
                format!("the linked LLVM has no back end for {}", processor.triple()),
            );
            missing
                .with_help("use an LLVM that was built with the AMDGPU target, as Debian's is")
                .into()
        })
}
