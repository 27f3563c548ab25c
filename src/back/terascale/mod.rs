//! The code generator for TeraScale: vertex and pixel shaders on every generation, and kernels from
//! Evergreen on. It has all that is particular to those chips, and uses nothing of LLVM. Where a pass
//! says "kernel", it means a shader too.
//!
//! `compile` runs the passes, in this order.
//! - `arrays`: places private arrays in registers or scratch memory.
//! - `isel`: instruction selection, with constant folding.
//! - `ir::dce`: dead code elimination.
//! - `combine`: a shader's peephole optimisations.
//! - `insert_waits`: makes reads of global memory wait for earlier writes.
//! - `ir::structurize`: plans the branches and loops.
//! - `constraints`: the register constraints of writes, exports and texture fetches.
//! - `ir::sink` and `spill`: lower register pressure, only if allocation fails.
//! - `schedule`: instruction scheduling, together with register allocation (`regalloc`).
//! - `clauses`: forms clauses, emits control flow and sizes the stack.
//! - `encode`: writes the machine code.
//! - `elf`: writes the object.
//!
//! The rest supports them.
//! - `ir`: the instructions in the IR.
//! - `bundle`: one VLIW bundle, which AMD's manuals call an instruction group.
//! - `windows`: the constants that a bundle or a clause locks.
//! - `parallel_copy`: the moves on edges.
//! - `prologue`: the first bundles of a kernel that uses the return buffer.
//! - `chip`: what the tables say of the chip.
//!
//! Each work-item has its own registers and runs only its own path. So registers are allocated on
//! the plain control-flow graph, and only `clauses` applies the structurizer's result.

pub(crate) mod arrays;
mod bundle;
mod chip;
mod clauses;
mod combine;
pub(crate) mod compile;
mod constraints;
#[cfg(feature = "_llvm")]
pub(crate) mod elf;
pub(crate) mod encode;
mod insert_waits;
pub(crate) mod ir;
pub(crate) mod isel;
mod parallel_copy;
mod prologue;
mod regalloc;
mod schedule;
pub(crate) mod spill;
#[cfg(test)]
mod tests;
mod windows;
