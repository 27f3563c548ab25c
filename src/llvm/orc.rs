//! Compiles host IR and loads it into this process, with LLVM's ORC JIT.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine,
};

use super::{Function, PassRange};

/// The kernel is already optimised, so these only remove the overhead of translating it for the
/// host.
const PASSES: &str = "always-inline,function(instsimplify,early-cse,simplifycfg,adce)";

/// Owns the code that it has compiled.
pub(crate) struct Jit {
    linker: LLVMOrcLLJITRef,
    quick: TargetMachine,
    optimizing: TargetMachine,
    loaded: usize,
}

impl Jit {
    pub fn new() -> Result<Jit, String> {
        Target::initialize_native(&InitializationConfig::default())?;
        let triple = TargetMachine::get_default_triple();
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        let (cpu, features) = (
            TargetMachine::get_host_cpu_name().to_string(),
            TargetMachine::get_host_cpu_features().to_string(),
        );
        let machine = |level| {
            let machine = target.create_target_machine(
                &triple,
                &cpu,
                &features,
                level,
                RelocMode::PIC,
                CodeModel::Small,
            );
            machine.ok_or_else(|| format!("LLVM has no code generator for {cpu}"))
        };
        let (quick, optimizing) = (
            machine(OptimizationLevel::None)?,
            machine(OptimizationLevel::Less)?,
        );
        let mut linker = null_mut();
        check(unsafe { LLVMOrcCreateLLJIT(&mut linker, null_mut()) })?;
        Ok(Jit {
            linker,
            quick,
            optimizing,
            loaded: 0,
        })
    }

    /// Compiles `module`, and gives the address of `entry`, its one external function.
    pub fn load(
        &mut self,
        module: &Module<'_>,
        entry: Function,
        optimize: bool,
    ) -> Result<usize, String> {
        self.loaded += 1;
        let name = format!("entry{}", self.loaded);
        entry.set_name(&name);
        let machine = if optimize {
            &self.optimizing
        } else {
            &self.quick
        };
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        module.verify().map_err(|error| error.to_string())?;
        if optimize {
            module
                .run_passes(PASSES, machine, PassBuilderOptions::create())
                .map_err(|error| error.to_string())?;
        }
        let object = super::emit(machine, module, FileType::Object, PassRange::All)?;
        let entry = CString::new(name).map_err(|error| error.to_string())?;
        let mut address = 0;
        unsafe {
            let object = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                entry.as_ptr(),
            );
            check(LLVMOrcLLJITAddObjectFile(
                self.linker,
                LLVMOrcLLJITGetMainJITDylib(self.linker),
                object,
            ))?;
            check(LLVMOrcLLJITLookup(
                self.linker,
                &mut address,
                entry.as_ptr(),
            ))?;
        }
        Ok(address as usize)
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        let _ = check(unsafe { LLVMOrcDisposeLLJIT(self.linker) });
    }
}

fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}
