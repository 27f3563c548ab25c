//! The code generator for GCN: Southern Islands and Sea Islands. It uses nothing of LLVM.
//!
//! `lower` builds a function of `generic` instructions, and `compile` runs the passes, in this order.
//! - `ir::linear` and `ir::gvn`: order the blocks, and share and hoist common expressions.
//! - `combine`: drops the bits that nothing needs.
//! - `uniformity`, with `frontier`: which values and branches are the same in every lane.
//! - `merge`: joins neighbouring loads and stores.
//! - `select`: instruction selection, into `machine` instructions.
//! - `schedule`: instruction scheduling.
//! - `exec_mask`, with `waiting`: turns control flow into jumps and changes of `exec`.
//! - `regalloc`: register allocation and spilling.
//! - `expand`, with `frame`: writes the chip's instructions, and the prologue and the epilogue.
//! - `peephole`: shortens those.
//! - `emit`: inserts waits and `s_nop`s, and writes the object.
//!
//! The rest supports them.
//! - `access`, `compare` and `opaque`: the parts of instructions that both kinds have.
//! - `registers`: physical registers, and the calling convention.
//! - `chip`: what the tables say of the chip.

pub(crate) mod access;
pub(crate) mod chip;
mod combine;
mod compare;
pub(crate) mod compile;
pub(crate) mod emit;
mod exec_mask;
mod expand;
pub(crate) mod frame;
mod frontier;
pub(crate) mod generic;
pub(crate) mod lower;
mod machine;
mod merge;
pub(crate) mod opaque;
mod peephole;
pub(crate) mod regalloc;
pub(crate) mod registers;
mod schedule;
mod select;
mod uniformity;
mod waiting;
