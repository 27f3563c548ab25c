//! Compiling a module's kernels for the host, and launching them.

use std::collections::HashMap;

use inkwell::module::Module;

use super::runtime::{self, Code, Memory};
use super::translate::translate;
use crate::common::diagnostic::Diagnostic;
use crate::description::abi::Abi;
use crate::description::abi::NdRange;
use crate::llvm::{Function, Jit, ModuleExt};
use crate::pipeline::{Codegen, Prepared};
use crate::runtime::grid::LaunchLimits;
use crate::runtime::signature::Signature;
use crate::runtime::{Launch, Outputs, RunError, Runs};
use crate::transforms::printf;

/// From this many work-items, optimising the host code is likely to repay its time.
const ITEMS_WORTH_OPTIMIZING: u64 = 1024;

/// Runs the kernels of a prepared module in this process.
///
/// Each kernel is compiled for the host when it is first launched.
pub struct Emulator<'a, 'ctx> {
    module: &'a Module<'ctx>,
    abi: Abi,
    limits: LaunchLimits,
    jit: Jit,
    compiled: HashMap<Variant, Code>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    kernel: Function,
    bounds_checks: bool,
    optimize: bool,
}

impl std::fmt::Debug for Emulator<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Emulator").finish_non_exhaustive()
    }
}

impl<'a, 'ctx> Emulator<'a, 'ctx> {
    /// An emulator of `target`'s device, for a module that `target` has prepared.
    ///
    /// # Errors
    ///
    /// If LLVM cannot generate code for this host, or the module was prepared for another device or has
    /// been changed into invalid IR.
    pub fn new(target: &Codegen, prepared: &'a Prepared<'ctx>) -> Result<Self, RunError> {
        let refuse = |why: Diagnostic| RunError::Host(why.message().into());
        prepared.check_target(target).map_err(refuse)?;
        let module = prepared.module();
        if let Some(errors) = module.verifier_errors() {
            return Err(RunError::Host(format!(
                "the module is not valid IR: {errors}"
            )));
        }
        Ok(Emulator {
            module,
            abi: target.target.processor().abi(),
            limits: LaunchLimits::of(target.subtarget()),
            jit: Jit::new().map_err(RunError::Host)?,
            compiled: HashMap::new(),
        })
    }

    /// Runs a kernel to its end, checking every memory access.
    pub fn run(&mut self, launch: &Launch) -> Result<Outputs, RunError> {
        self.launch(launch, true)
    }

    /// Runs a kernel without checking its memory accesses.
    ///
    /// # Safety
    ///
    /// The kernel must stay within its buffers and variables: anything else is this process's memory.
    #[expect(unsafe_code)]
    pub unsafe fn run_unchecked(&mut self, launch: &Launch) -> Result<Outputs, RunError> {
        self.launch(launch, false)
    }

    fn launch(&mut self, launch: &Launch, bounds_checks: bool) -> Result<Outputs, RunError> {
        let kernels = self.module.kernels().into_iter().map(|it| (it.name(), it));
        let kernel = RunError::choose_kernel(kernels.collect(), launch.kernel.as_deref())?;
        let invalid = |reason: String| RunError::invalid_launch(&kernel.name(), reason);
        let signature = Signature::of(kernel, self.module, self.abi);
        let signature = signature.map_err(|error| invalid(error.to_string()))?;
        let grid = NdRange::of_launch(launch, &signature, &self.limits).map_err(invalid)?;
        let optimize = grid.groups() * grid.items_per_group() >= ITEMS_WORTH_OPTIMIZING;
        let variant = Variant {
            kernel,
            bounds_checks,
            optimize,
        };
        if !self.compiled.contains_key(&variant) {
            let code = self.compile(variant, &signature)?;
            self.compiled.insert(variant, code);
        }
        let code = &self.compiled[&variant];
        let memory = Memory::new(
            code,
            &signature,
            &launch.arguments,
            &grid,
            self.limits.local_bytes,
        )
        .map_err(invalid)?;
        let limits = (launch.threads_for(&signature.layout), launch.time_limit);
        let ended = runtime::run(&kernel.name(), code, &memory, &grid, limits);
        let formats = signature.layout.prints.then(|| printf::formats(kernel));
        Outputs::new(
            kernel.name(),
            grid.group_size,
            Some(&signature.layout),
            memory.into_buffers(),
            formats.as_deref(),
        )
        .unless_failed(ended)
    }

    fn compile(&mut self, variant: Variant, signature: &Signature) -> Result<Code, RunError> {
        let host = translate(
            self.module,
            variant.kernel,
            signature,
            variant.bounds_checks,
        )?;
        let entry = self
            .jit
            .load(&host.module, host.entry, variant.optimize)
            .map_err(RunError::Host)?;
        #[expect(unsafe_code)]
        // SAFETY: the translation gave the entry this signature, and the JIT outlives the code's uses.
        let entry = unsafe { std::mem::transmute::<usize, runtime::Entry>(entry) };
        Ok(Code {
            entry,
            requirements: host.requirements,
        })
    }
}

/// The result of each launch. Without bounds checks a kernel can harm this process, so only a worker
/// calls this.
pub(crate) fn run_all(target: &Codegen, prepared: &Prepared<'_>, launches: &[Launch]) -> Runs {
    let mut emulator = Emulator::new(target, prepared);
    let results = launches.iter().map(|launch| {
        let emulator = emulator.as_mut().map_err(|error| error.clone())?;
        emulator.launch(launch, !launch.skips_bounds_checks)
    });
    Runs {
        diagnostics: prepared.diagnostics().to_vec(),
        headers: Vec::new(),
        results: results.collect(),
    }
}
