//! Stores to some lanes of a vector in memory, as in `p->xy = v`.
//!
//! clang loads the whole vector, replaces those lanes and stores it back, which undoes what another
//! work-item has written to the other lanes. This pass stores only the lanes that change. It runs before
//! the optimiser, while the load is still directly before the store.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::Opcode::*;
use crate::llvm::{self, Builder, Layout, ModuleExt, Value, alignment_at};

pub(crate) fn narrow_stores(module: &Module<'_>) {
    let (layout, private) = (Layout::of(module), Some(llvm::space(AddressSpace::Private)));
    let blocks = module.definitions().into_iter().flat_map(|it| it.blocks());
    for block in blocks {
        // The last load, if only `insertelement` and `shufflevector` have followed it.
        let mut last_load = None;
        for instruction in block.instructions() {
            if changes_lanes(instruction) {
                continue;
            }
            let is_load = instruction.is_a(LLVMLoad) && !instruction.is_atomic();
            let before = std::mem::replace(&mut last_load, is_load.then_some(instruction));
            let Some(load) = before.filter(|_| instruction.is_a(LLVMStore)) else {
                continue;
            };
            let (ty, pointer) = (load.ty(), load.operand(0));
            if ty.lanes().is_some()
                && u64::from(ty.bits()) == 8 * layout.size(ty.scalar())
                && (ty, pointer) == (instruction.operand(0).ty(), instruction.operand(1))
                && pointer.ty().space() != private
                && !instruction.is_atomic()
            {
                narrow(instruction, load);
            }
        }
    }
}

fn changes_lanes(value: Value) -> bool {
    value.is_instruction() && (value.is_a(LLVMInsertElement) || value.is_a(LLVMShuffleVector))
}

fn narrow(store: Value, load: Value) {
    let (builder, vector) = (Builder::before(store), store.operand(0));
    let Some(changes) = changed_lanes(&builder, vector, load) else {
        return;
    };
    for (index, value) in changes {
        let pointer = builder.gep(value.ty(), store.operand(1), &[index]);
        let offset = index.as_int().unwrap_or(1) as u32 * (value.ty().bits() / 8);
        let narrow = builder.store(value, pointer, alignment_at(store.alignment(), offset));
        narrow.set_volatile(store.is_volatile());
    }
    store.erase();
    // Erase the dead chain here, since no later pass would delete a volatile load.
    let mut pending = vec![vector];
    while let Some(value) = pending.pop() {
        if (value == load || changes_lanes(value)) && !value.is_used() {
            pending.retain(|&it| it != value);
            pending.extend(value.operands());
            value.erase();
        }
    }
}

/// The index and value of each lane in which `vector` differs from `load`; `None` if all or none do.
fn changed_lanes(builder: &Builder, vector: Value, load: Value) -> Option<Vec<(Value, Value)>> {
    if vector.is_a(LLVMInsertElement) && vector.operand(0) == load {
        // `insertelement` reads its index as unsigned, and `getelementptr` as signed.
        let index = builder.resize_lanes(vector.operand(2), 32, false);
        return Some(vec![(index, vector.operand(1))]);
    }
    let lanes = (0..vector.ty().lanes()?).filter_map(|it| Some((it, lane_source(vector, it)?)));
    let (kept, changed): (Vec<_>, Vec<_>) = lanes.partition(|&(it, from)| from == (load, it));
    let build = |(index, (from, lane))| (builder.i32(index), builder.member(from, lane));
    (!kept.is_empty() && !changed.is_empty()).then(|| changed.into_iter().map(build).collect())
}

/// The vector and lane, or the scalar, that a lane is copied from; `None` if it is undefined.
fn lane_source(mut value: Value, mut lane: u32) -> Option<(Value, u32)> {
    while changes_lanes(value) {
        if value.is_a(LLVMShuffleVector) {
            let chosen = value.shuffle_mask()[lane as usize]? as u32;
            let width = value.operand(0).ty().lanes()?;
            (value, lane) = (value.operand(chosen / width), chosen % width);
        } else if let Some(index) = value.operand(2).as_int() {
            value = value.operand((index == i64::from(lane)).into());
        } else {
            break;
        }
    }
    Some((value, lane))
}
