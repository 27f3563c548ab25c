//! LLVM's diagnostic handler. Without a handler, LLVM exits on an error. With one, it continues and
//! reports success. So anything that can raise a diagnostic must run under [`capture`].

use std::ffi::c_void;

use inkwell::context::AsContextRef;
use inkwell::llvm_sys::LLVMDiagnosticSeverity as Level;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};

use crate::common::diagnostic::{Cause, Diagnostic, Severity};

/// Runs `work` and collects the errors and warnings that LLVM raises meanwhile, under `cause`.
pub(crate) fn capture<'ctx, T>(
    context: impl AsContextRef<'ctx>,
    cause: Cause,
    work: impl FnOnce() -> T,
) -> (T, Vec<Diagnostic>) {
    let mut messages: Vec<(Severity, String)> = Vec::new();
    let result = {
        let _installed = Installed::new(context.as_ctx_ref(), &raw mut messages);
        work()
    };
    messages.dedup();
    (
        result,
        messages
            .into_iter()
            .map(|(severity, text)| Diagnostic::new(severity, cause, text))
            .collect(),
    )
}

/// Restores the previous handler when dropped.
struct Installed {
    context: LLVMContextRef,
    handler: inkwell::llvm_sys::LLVMDiagnosticHandler,
    data: *mut c_void,
}

impl Installed {
    fn new(context: LLVMContextRef, messages: *mut Vec<(Severity, String)>) -> Installed {
        // SAFETY: `capture` keeps the context and `messages` alive until this is dropped.
        unsafe {
            let (handler, data) = (
                LLVMContextGetDiagnosticHandler(context),
                LLVMContextGetDiagnosticContext(context),
            );
            LLVMContextSetDiagnosticHandler(context, Some(collect), messages.cast());
            Installed {
                context,
                handler,
                data,
            }
        }
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        // SAFETY: these came from the same context.
        unsafe { LLVMContextSetDiagnosticHandler(self.context, self.handler, self.data) }
    }
}

extern "C" fn collect(info: LLVMDiagnosticInfoRef, messages: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the pointer that `Installed::new` gave it.
    unsafe {
        let severity = match LLVMGetDiagInfoSeverity(info) {
            Level::LLVMDSError => Severity::Error,
            Level::LLVMDSWarning => Severity::Warning,
            Level::LLVMDSRemark | Level::LLVMDSNote => return,
        };
        let text = super::message(LLVMGetDiagInfoDescription(info));
        let text = text.trim_start_matches("<unknown>:0:0: ").trim_end().into();
        (*messages.cast::<Vec<(Severity, String)>>()).push((severity, text));
    }
}
