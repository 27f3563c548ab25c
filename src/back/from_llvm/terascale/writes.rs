//! Chooses whether a kernel's writes to global memory go through the colour cache.

use crate::back::from_llvm::shape;
use crate::back::terascale::isel::memory::GlobalPath;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, Opcode, Value};
use crate::transforms::raw_hazards;
use crate::transforms::target::Target;

pub(super) fn path_of(target: &Target, kernel: Function, layout: Layout) -> GlobalPath {
    let is_cached = (kernel.instructions().into_iter()).any(|it| must_be_cached(it, layout));
    match (is_cached, raw_hazards::remains(target, kernel)) {
        (false, _) => GlobalPath::Cacheless,
        (true, false) => GlobalPath::Cached,
        (true, true) => GlobalPath::CachedWithReads,
    }
}

/// Whether an instruction is a global atomic, or may write part of a word of global memory.
fn must_be_cached(instruction: Value, layout: Layout) -> bool {
    let (accesses, global) = (instruction.accesses(), llvm::space(AddressSpace::Global));
    let Some(write) = accesses.iter().find(|it| it.writes && it.space() == global) else {
        return false;
    };
    match write.ty {
        Some(ty) if instruction.is_a(Opcode::LLVMStore) => {
            let leaves = shape::leaves(layout, ty).unwrap_or_default();
            let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
            instruction.alignment() < 4 || !end.div_ceil(8).is_multiple_of(4)
        }
        Some(_) => true,
        None => {
            (accesses.iter()).any(|it| instruction.argument_alignment(it.operand) < 4)
                || instruction.operand(2).as_int().is_none_or(|it| it % 4 != 0)
        }
    }
}
