//! The spiller: keeps in scratch memory the values that do not fit in registers.
//!
//! It runs before register allocation, keeps the IR in SSA form, and has four steps.
//! - `candidates`: chooses the values that stay in memory between blocks.
//! - `edges`: turns the edge arguments among those into stores.
//! - `evict`: inserts spills and reloads within each block.
//! - `slots`: assigns each spill slot a word of scratch memory.

mod candidates;
mod edges;
mod evict;
mod slots;

use cranelift_entity::SecondaryMap;

use crate::back::ir::error::CodegenError;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::{Operand, VReg};
use crate::back::terascale::ir::{Inst, InstKind, KernelIr};

type VRegFlags = SecondaryMap<VReg, bool>;

/// Lowers the register pressure to about `capacity`, within `max_elements` of scratch memory.
pub(crate) fn spill(
    mut kernel: KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    capacity: u32,
    max_elements: u32,
) -> Result<KernelIr, CodegenError> {
    let in_memory = candidates::values_in_memory(&kernel, live, forest, capacity);
    let is_slot_held = edges::pass_in_slots(&mut kernel, live, &in_memory);
    let slots = evict::keep_within(&mut kernel, live, &in_memory, &is_slot_held, capacity);
    slots::assign(&mut kernel, forest, slots);
    match kernel.frame.scratch_elements <= max_elements {
        true => Ok(kernel),
        false => Err(CodegenError::PrivateMemory(16 * max_elements)),
    }
}

/// A virtual register's own slot has the same number.
fn store(slot: u32, value: Operand) -> Inst {
    Inst::new(InstKind::Spill(slot), &[value], &[])
}

fn reload(slot: u32, result: VReg) -> Inst {
    Inst::new(InstKind::Reload(slot), &[], &[result])
}
