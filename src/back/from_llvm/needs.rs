//! What the code of a kernel takes from its runtime that Clover does not give.

use super::atomic::returns_from_global;
use super::writes;
use crate::back::terascale::isel::memory::GlobalPath;
use crate::description::abi::Need;
use crate::llvm::{Function, Layout};
use crate::pipeline::Codegen;

/// The attribute of a kernel whose code uses the scratch ring.
const USES_RING: &str = "radeon-target-scratch-ring";

/// Only the generator knows of this need.
pub(super) fn note_ring(kernel: Function) {
    kernel.set_string_attribute(USES_RING, "");
}

/// There are none unless the direct back end is chosen.
pub(crate) fn of_function(target: &Codegen, kernel: Function, layout: Layout) -> Vec<Need> {
    if !target.settings().is_direct() {
        return Vec::new();
    }
    let has_returns = kernel.instructions().into_iter().any(returns_from_global)
        || writes::path_of(target, kernel, layout) == GlobalPath::CachedWithReads;
    let needs = [
        has_returns.then_some(Need::ReturnBuffer),
        kernel
            .string_attribute(USES_RING)
            .map(|_| Need::ScratchRing),
    ];
    needs.into_iter().flatten().collect()
}
