//! What the code of a kernel takes from its runtime that Clover does not give.

use std::collections::HashMap;

use super::atomic::returns_from_global;
use super::origin::{PointerOrigin, PointerOrigins};
use crate::abi::Need;
use crate::layout::AddressSpace;
use crate::llvm::{self, Function};
use crate::pipeline::Codegen;

/// The attribute of a kernel whose code uses the scratch ring.
const USES_RING: &str = "radeon-target-scratch-ring";

/// Only the generator knows of this need.
pub(super) fn note_ring(kernel: Function) {
    kernel.set_string_attribute(USES_RING, "");
}

/// There are none unless the direct back end is chosen.
pub(in crate::pipeline) fn of_function(target: &Codegen, kernel: Function) -> Vec<Need> {
    if !target.settings().is_direct() {
        return Vec::new();
    }
    let has_returns = kernel.instructions().into_iter().any(returns_from_global);
    let needs = [
        may_read_back(kernel).then_some(Need::UncachedReads),
        has_returns.then_some(Need::ReturnBuffer),
        kernel
            .string_attribute(USES_RING)
            .map(|_| Need::ScratchRing),
    ];
    needs.into_iter().flatten().collect()
}

/// Whether it may read global memory that it or its group has written, or loads that atomically.
///
/// Such a read must go past the cache (Evergreen manual, page 102), and a fetch cannot ask for that.
/// Each parameter is taken to point to a buffer of its own.
fn may_read_back(kernel: Function) -> bool {
    let origins = PointerOrigins::of(&kernel.instructions());
    let (global, parameters) = (llvm::space(AddressSpace::Global), kernel.parameters());
    // Sets of buffers have a bit for each parameter, which distant ones share.
    let bits: HashMap<_, _> = parameters.into_iter().zip((0..64).cycle()).collect();
    let buffers = |pointer| match origins.get(pointer) {
        PointerOrigin::Parameter(parameter) => 1 << bits[&parameter],
        _ => u64::MAX,
    };
    let mut pending = Vec::from_iter(kernel.blocks().first().copied());
    let mut written_before: HashMap<_, _> = pending.iter().map(|&it| (it, 0)).collect();
    while let Some(block) = pending.pop() {
        let mut written = written_before[&block];
        for instruction in block.instructions() {
            // A copy lists its write first, and makes it last.
            let accesses = instruction.accesses().into_iter().rev();
            for access in accesses.filter(|it| it.space() == global) {
                match access.writes {
                    true => written |= buffers(access.pointer),
                    false if written & buffers(access.pointer) != 0 => return true,
                    false if instruction.is_atomic() => return true,
                    false => {}
                }
            }
        }
        for next in block.successors() {
            let merged = written | written_before.get(&next).unwrap_or(&0);
            if written_before.insert(next, merged) != Some(merged) {
                pending.push(next);
            }
        }
    }
    false
}
