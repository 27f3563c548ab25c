//! Each store that a load may meet keeps its last address and value, and the load is skipped if it
//! would read just that. Both are kept in stack slots, which LLVM then makes plain values.

use std::collections::{HashMap, HashSet};

use super::hazards::LatestWrite;
use crate::llvm::{Builder, Function, Opcode, Predicate, Value};

/// Each store that is kept takes registers, and each pair two instructions.
const MOST_STORES: usize = 16;
const MOST_PAIRS: usize = 256;

/// No buffer has this address.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct KeptWrite {
    address: Value,
    value: Value,
}

pub(super) fn is_cheap(pairs: &[LatestWrite]) -> bool {
    let stores: HashSet<_> = pairs.iter().map(|it| it.store).collect();
    stores.len() <= MOST_STORES && pairs.len() <= MOST_PAIRS
}

pub(super) fn keep_values(kernel: Function, pairs: &[LatestWrite]) {
    let entry = Builder::before(kernel.blocks()[0].instructions()[0]);
    let slot = |ty| entry.alloca(ty, entry.i32(1), 4);
    let mut kept = Vec::new();
    for of_store in pairs.chunk_by(|a, b| a.store == b.store) {
        let ty = of_store[0].store.operand(0).ty();
        let (address, value) = (slot(entry.int(32)), slot(ty));
        entry.store(entry.i32(NOWHERE), address, 4);
        kept.push((&of_store[0], KeptWrite { address, value }));
    }
    for (place, &(pair, own)) in kept.iter().enumerate() {
        let builder = Builder::before(pair.store);
        let address = as_integer(&builder, pair.store.operand(1));
        builder.store(address, own.address, 4);
        builder.store(pair.store.operand(0), own.value, 4);
        // A load prefers the later stores, which in a loop may have been made earlier.
        let is_alongside = |other: &LatestWrite| pair.region.is_loop && other.region == pair.region;
        for (_, later) in kept[place + 1..].iter().filter(|it| is_alongside(it.0)) {
            let (old, is_same) = compared(&builder, *later, address);
            let new = builder.select(is_same, builder.i32(NOWHERE), old);
            builder.store(new, later.address, 4);
        }
    }
    let kept: HashMap<_, _> = kept.into_iter().map(|it| (it.0.store, it.1)).collect();
    let mut done = HashSet::new();
    let loads = pairs.iter().map(|it| it.load).filter(|&it| done.insert(it));
    for load in Vec::from_iter(loads) {
        let met = pairs.iter().filter(|it| it.load == load);
        replace(load, met.map(|it| kept[&it.store]));
    }
}

fn as_integer(builder: &Builder, pointer: Value) -> Value {
    builder.cast(Opcode::LLVMPtrToInt, pointer, builder.int(32))
}

/// The address that is kept, and whether it is `address`.
fn compared(builder: &Builder, kept: KeptWrite, address: Value) -> (Value, Value) {
    let old = builder.load(address.ty(), kept.address, 4);
    (old, builder.compare(Predicate::LLVMIntEQ, old, address))
}

fn replace(load: Value, met: impl Iterator<Item = KeptWrite>) {
    let (builder, ty, pointer) = (Builder::before(load), load.ty(), load.operand(0));
    let address = as_integer(&builder, pointer);
    let (mut is_kept, mut value) = (builder.int(1).zero(), ty.undef());
    for kept in met {
        let (_, is_same) = compared(&builder, kept, address);
        let stored = kept.value.element_type().expect("it is a stack slot");
        let last = builder.load(stored, kept.value, 4);
        let last = builder.cast(Opcode::LLVMBitCast, last, ty);
        is_kept = builder.binary(Opcode::LLVMOr, is_kept, is_same);
        value = builder.select(is_same, last, value);
    }
    let arguments = [is_kept, value, pointer];
    load.replace(builder.call_function(load_unless(load, arguments), &arguments));
}

/// A function that gives its second argument if its first holds, and else does as `load` does. The
/// inliner then splits the block, which LLVM's C API cannot.
fn load_unless(load: Value, arguments: [Value; 3]) -> Function {
    let signature = load.ty().function(&arguments.map(Value::ty));
    let function = load
        .block()
        .function()
        .add_sibling("load.unless", signature);
    function.make_internal();
    function.add_attribute("alwaysinline");
    let [start, kept, fetched] = [(); 3].map(|()| function.append_block());
    let (builder, parameters) = (Builder::at_end(start), function.parameters());
    builder.branch(parameters[0], kept, fetched);
    builder.move_to(kept);
    builder.ret(Some(parameters[1]));
    builder.move_to(fetched);
    builder.ret(Some(builder.load(
        load.ty(),
        parameters[2],
        load.alignment(),
    )));
    function
}
