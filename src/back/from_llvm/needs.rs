//! The runtime requirements that only the direct back end's code has.

use super::atomic::returns_from_global;
use super::writes;
use crate::back::terascale::encode::KernelCode;
use crate::back::terascale::isel::memory::GlobalPath;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::abi::Need;
use crate::llvm::{Function, Layout};
use crate::transforms::launch::needs;
use crate::transforms::target::Target;

/// Records them on `kernel`, for the object's description.
pub(super) fn note(target: &Target, kernel: Function, layout: Layout, code: &KernelCode) {
    if kernel.instructions().into_iter().any(returns_from_global)
        || writes::path_of(target, kernel, layout) == GlobalPath::CachedWithReads
    {
        needs::note(kernel, Need::ReturnBuffer);
    }
    if code.uses_scratch() {
        needs::note(kernel, Need::ScratchRing);
    }
}

/// A shader has no description in which to state that it needs a scratch ring, so this warns of it.
pub(super) fn of_shader(shader: Function, code: &KernelCode) -> Option<Diagnostic> {
    code.uses_scratch().then(|| {
        let message = format!("shader `{}` needs its stage's scratch ring", shader.name());
        Diagnostic::warning(Cause::Launch, message)
            .with_help("have the driver set one up, or use smaller private arrays")
            .in_kernel(shader.name())
    })
}
