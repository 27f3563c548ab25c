//! Runs LLVM's code generator, or a range of its passes.
//!
//! The C API can limit a back end to some of its passes only through `-stop-after` and
//! `-start-before`, which are global to the process. So every run takes a lock.

use std::ffi::CString;
use std::sync::{PoisonError, RwLock};

use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};

static OPTIONS: RwLock<()> = RwLock::new(());

/// Which of a back end's passes run. A pass is named as for `llc`, and must be registered.
#[derive(Clone, Copy)]
pub(crate) enum PassRange {
    All,
    /// Stops after this pass, leaving its result in the module. No code is emitted.
    StopAfter(&'static str),
    StartBefore(&'static str),
}

/// Runs the code generator, which modifies `module`.
pub(crate) fn emit(
    machine: &TargetMachine,
    module: &Module<'_>,
    kind: FileType,
    range: PassRange,
) -> Result<Vec<u8>, String> {
    let run = || machine.write_to_memory_buffer(module, kind);
    let run_with = |option: &str, pass: &str| {
        let _exclusive = OPTIONS.write().unwrap_or_else(PoisonError::into_inner);
        // Creating an r600 target machine disables calls for GCN too, unless this option is set
        // explicitly.
        set_option("amdgpu-function-calls", "true");
        set_option(option, pass);
        let result = run();
        set_option(option, "");
        result
    };
    let buffer = match range {
        PassRange::All => {
            let _shared = OPTIONS.read().unwrap_or_else(PoisonError::into_inner);
            run()
        }
        PassRange::StopAfter(pass) => run_with("stop-after", pass),
        PassRange::StartBefore(pass) => run_with("start-before", pass),
    };
    Ok(super::bytes(&buffer.map_err(|error| error.to_string())?))
}

fn set_option(name: &str, value: &str) {
    let option = CString::new(format!("-{name}={value}")).expect("internal names contain no NUL");
    let arguments = [c"radeon-target".as_ptr(), option.as_ptr()];
    unsafe { LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) }
}
