//! The runtime requirements that only the direct back end's code has.

use super::atomic::returns_from_global;
use super::writes;
use crate::back::terascale::encode::KernelCode;
use crate::back::terascale::isel::memory::GlobalPath;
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
