//! Store-to-load forwarding under a comparison of addresses.
//!
//! Each store that a load may meet keeps its last addresses and values, and the load takes from those
//! the bytes that they cover. All are kept in stack slots, which LLVM then makes plain values.

use std::collections::{HashMap, HashSet};

use super::accesses::GlobalAccess;
use super::flow::FlowRegion;
use super::hazards::RecentWrite;
use crate::llvm::Opcode::*;
use crate::llvm::Predicate::{LLVMIntEQ, LLVMIntUGT, LLVMIntULT};
use crate::llvm::{Builder, Function, Layout, Type, Value};

/// What is kept takes registers, and each comparison instructions.
const MOST_WORDS: usize = 160;
const MOST_COMPARISONS: usize = 1024;
/// The size of OpenCL's widest vector.
const WIDEST: i64 = 128;

/// One write of a store. Its fields are stack slots, or what has been loaded from them.
#[derive(Clone, Copy)]
struct KeptWrite {
    /// Null until the store is made.
    address: Value,
    /// An integer.
    value: Value,
    /// Its place among the writes of its loop, where several stores make them.
    time: Option<Value>,
    region: FlowRegion,
    store: GlobalAccess,
}

/// Whether the bytes that one writes can be handed to the other as an integer.
pub(super) fn can_serve(layout: Layout, write: &GlobalAccess, read: &GlobalAccess) -> bool {
    let is_plain = |ty: Type| {
        let bits = u64::from(ty.bits()) * u64::from(ty.lanes().unwrap_or(1));
        ty.space().is_some() || bits == 8 * layout.stored_size(ty)
    };
    let is_update = |it: Value| it.is_a(LLVMAtomicRMW) || it.is_a(LLVMAtomicCmpXchg);
    [write, read].iter().all(|it| {
        (1..=WIDEST).contains(&it.bytes)
            && it.usage.ty.is_none_or(is_plain)
            && !is_update(it.instruction)
    })
}

/// Each store with its pairs, and the most writes that one of those needs.
fn by_store(pairs: &[RecentWrite]) -> impl Iterator<Item = (&[RecentWrite], usize)> {
    let stores = pairs.chunk_by(|a, b| a.write.instruction == b.write.instruction);
    stores.map(|pairs| (pairs, pairs.iter().fold(1, |most, it| it.depth.max(most))))
}

pub(super) fn is_cheap(pairs: &[RecentWrite]) -> bool {
    let words = |it: &RecentWrite| 1 + (it.write.bytes as usize).div_ceil(4);
    let kept = by_store(pairs).map(|(pairs, depth)| depth * words(&pairs[0]));
    kept.sum::<usize>() <= MOST_WORDS
        && pairs.iter().map(|it| it.depth).sum::<usize>() <= MOST_COMPARISONS
}

pub(super) fn keep_values(kernel: Function, layout: Layout, pairs: &[RecentWrite]) {
    let plain = expand_copies(pairs);
    let entry = Builder::before(kernel.blocks()[0].instructions()[0]);
    let slot = |first: Value| {
        let slot = entry.alloca(first.ty(), entry.i32(1), 4);
        entry.store(first, slot, 4);
        slot
    };
    let (clock, mut met) = (slot(entry.i32(0)), HashMap::<_, Vec<_>>::new());
    for (of_store, depth) in by_store(pairs) {
        let RecentWrite { write, region, .. } = of_store[0];
        let is_alongside =
            |it: &RecentWrite| it.region == region && it.write.instruction != write.instruction;
        let is_timed = region.is_loop && pairs.iter().any(is_alongside);
        let history = Vec::from_iter((0..depth).map(|_| KeptWrite {
            address: slot(write.usage.pointer.ty().zero()),
            value: slot(entry.int(8 * write.bytes as u32).zero()),
            time: is_timed.then(|| slot(entry.i32(0))),
            region,
            store: write,
        }));
        let store = plain
            .get(&write.instruction)
            .map_or(write.instruction, |it| it.1);
        record(store, &history, clock);
        for pair in of_store {
            let recent = &history[depth - pair.depth..];
            met.entry(pair.read.instruction).or_default().extend(recent);
        }
    }
    for read in pairs.iter().map(|it| &it.read) {
        if let Some(met) = met.remove(&read.instruction) {
            let load = plain
                .get(&read.instruction)
                .map_or(read.instruction, |it| it.0);
            replace(load, layout, &met);
        }
    }
    plain.into_keys().for_each(Value::erase);
}

/// Puts before each copy or fill among `pairs` the value that it writes, and a store of that.
fn expand_copies(pairs: &[RecentWrite]) -> HashMap<Value, (Value, Value)> {
    let accesses = pairs.iter().flat_map(|it| [it.write, it.read]);
    let mut seen = HashSet::new();
    let copies = accesses.filter(|it| it.usage.ty.is_none() && seen.insert(it.instruction));
    let expand = |access: GlobalAccess| {
        let (copy, bytes) = (access.instruction, access.bytes as u32);
        let (builder, source) = (Builder::before(copy), copy.operand(1));
        let value = match source.ty().space() {
            Some(_) => builder.load(builder.int(8 * bytes), source, copy.argument_alignment(1)),
            None => builder.broadcast(source, source.ty().vector(bytes)),
        };
        let store = builder.store(value, copy.operand(0), copy.argument_alignment(0));
        store.set_volatile(access.is_volatile());
        (copy, (value, store))
    };
    copies.map(expand).collect()
}

/// Makes `store` the last of its `history`. The others move up, unless it has the last one's address.
fn record(store: Value, history: &[KeptWrite], clock: Value) {
    let (builder, pointer) = (Builder::before(store), store.operand(1));
    let last = history[history.len() - 1];
    let is_repeated = builder.compare(LLVMIntEQ, recall(&builder, last.address), pointer);
    for (older, newer) in history.iter().zip(&history[1..]) {
        for (to, from) in older.fields().zip(newer.fields()) {
            let [stays, moves] = [to, from].map(|it| recall(&builder, it));
            builder.store(builder.select(is_repeated, stays, moves), to, 4);
        }
    }
    let (value, bits) = (store.operand(0), builder.int(8 * last.store.bytes as u32));
    let cast = value.ty().space().map_or(LLVMBitCast, |_| LLVMPtrToInt);
    builder.store(builder.cast(cast, value, bits), last.value, 4);
    builder.store(pointer, last.address, 4);
    if let Some(time) = last.time {
        let now = builder.binary(LLVMAdd, recall(&builder, clock), builder.i32(1));
        builder.store(now, clock, 4);
        builder.store(now, time, 4);
    }
}

fn recall(builder: &Builder, slot: Value) -> Value {
    builder.load(slot.element_type().expect("it is a stack slot"), slot, 4)
}

impl KeptWrite {
    fn fields(&self) -> impl Iterator<Item = Value> + use<> {
        [self.address, self.value].into_iter().chain(self.time)
    }

    /// How far `pointer` lies after the write's start, plus `slack`.
    fn distance(&self, builder: &Builder, pointer: Value, slack: u32) -> Value {
        let [to, from] =
            [pointer, self.address].map(|it| builder.cast(LLVMPtrToInt, it, builder.int(32)));
        let distance = builder.binary(LLVMSub, to, from);
        builder.binary(LLVMAdd, distance, builder.i32(slack))
    }

    /// Whether it overlaps so many `bytes` at `pointer`.
    fn overlaps(&self, builder: &Builder, pointer: Value, bytes: u32) -> Value {
        let span = builder.i32(self.store.bytes as u32 + bytes - 1);
        builder.compare(LLVMIntULT, self.distance(builder, pointer, bytes - 1), span)
    }

    /// Whether it covers a piece that it cannot overlap in part, and if so the piece's value.
    fn piece(&self, builder: &Builder, pointer: Value, ty: Type) -> (Value, Value) {
        if self.value.ty() == ty {
            return (
                builder.compare(LLVMIntEQ, self.address, pointer),
                self.value,
            );
        }
        let first = builder.binary(LLVMShl, self.distance(builder, pointer, 0), builder.i32(3));
        let first = builder.resize(first, self.value.ty());
        let piece = builder.resize(builder.binary(LLVMLShr, self.value, first), ty);
        (self.overlaps(builder, pointer, 1), piece)
    }
}

/// Calls in place of `load` a function that looks at `met` first. The inliner then splits the block,
/// which LLVM's C API cannot.
fn replace(load: Value, layout: Layout, met: &[KeptWrite]) {
    let (caller, bytes) = (Builder::before(load), layout.stored_size(load.ty()) as u32);
    let kept = met.iter().flat_map(KeptWrite::fields);
    let arguments = Vec::from_iter(
        [load.operand(0)]
            .into_iter()
            .chain(kept.map(|it| recall(&caller, it))),
    );
    let types = Vec::from_iter(arguments.iter().map(|it| it.ty()));
    let signature = caller.int(8 * bytes).function(&types);
    let function = caller.function().add_sibling("load.forwarded", signature);
    function.make_internal();
    function.add_attribute("alwaysinline");

    let mut parameters = function.parameters().into_iter();
    let mut next = || parameters.next().expect("each field is passed");
    let pointer = next();
    let met = Vec::from_iter(met.iter().map(|it| KeptWrite {
        address: next(),
        value: next(),
        time: it.time.map(|_| next()),
        ..*it
    }));
    let builder = Builder::at_end(function.append_block());
    let sizes = met
        .iter()
        .map(|it| it.store.bytes as u32 | it.store.alignment());
    let granule = 1
        << sizes
            .fold(bytes | load.alignment(), |all, it| all | it)
            .trailing_zeros();
    let loaded = match granule == bytes {
        true => load_piece(&builder, pointer, bytes, &met),
        false => load_in_pieces(&builder, pointer, [bytes, granule], load.alignment(), &met),
    };
    builder.ret(Some(loaded));

    let cast = load.ty().space().map_or(LLVMBitCast, |_| LLVMIntToPtr);
    let bits = caller.call_function(function, &arguments);
    load.replace(caller.cast(cast, bits, load.ty()));
}

/// Loads `bytes` that each write covers whole or not at all.
fn load_piece(builder: &Builder, pointer: Value, bytes: u32, met: &[KeptWrite]) -> Value {
    let ty = builder.int(8 * bytes);
    let (mut is_kept, mut value) = (builder.int(1).zero(), ty.zero());
    for of_region in met.chunk_by(|a, b| a.region == b.region) {
        let mut latest = builder.i32(0);
        for kept in of_region {
            let (mut wins, piece) = kept.piece(builder, pointer, ty);
            is_kept = builder.binary(LLVMOr, is_kept, wins);
            if let Some(time) = kept.time {
                wins = builder.binary(LLVMAnd, wins, builder.compare(LLVMIntUGT, time, latest));
                latest = builder.select(wins, time, latest);
            }
            value = builder.select(wins, piece, value);
        }
    }
    either(
        builder,
        is_kept,
        || value,
        || builder.load(ty, pointer, bytes),
    )
}

/// Loads `bytes` at once if no write overlaps them, and else in a loop, a `granule` at a time.
fn load_in_pieces(
    builder: &Builder,
    pointer: Value,
    [bytes, granule]: [u32; 2],
    alignment: u32,
    met: &[KeptWrite],
) -> Value {
    let ty = builder.int(8 * bytes);
    let overlaps = met.iter().map(|it| it.overlaps(builder, pointer, bytes));
    let is_met = overlaps.fold(builder.int(1).zero(), |any, it| {
        builder.binary(LLVMOr, any, it)
    });
    let gather = || {
        let before = builder.block();
        let [body, after] = [(); 2].map(|()| builder.function().append_block());
        builder.jump(body);
        builder.move_to(body);
        let (left, higher) = (builder.phi(builder.int(32)), builder.phi(ty));
        let offset = builder.binary(LLVMSub, left, builder.i32(granule));
        let piece = load_piece(
            builder,
            builder.gep(builder.int(8), pointer, &[offset]),
            granule,
            met,
        );
        let shifted = builder.binary(LLVMShl, higher, ty.constant((8 * granule).into()));
        let joined = builder.binary(LLVMOr, shifted, builder.resize(piece, ty));
        for (phi, first, next) in [
            (left, builder.i32(bytes), offset),
            (higher, ty.zero(), joined),
        ] {
            phi.add_incoming(first, before);
            phi.add_incoming(next, builder.block());
        }
        builder.branch(
            builder.compare(LLVMIntEQ, offset, builder.i32(0)),
            after,
            body,
        );
        builder.move_to(after);
        joined
    };
    either(builder, is_met, gather, || {
        builder.load(ty, pointer, alignment)
    })
}

/// Branches to one of two pieces of code, and gives its value.
fn either(
    builder: &Builder,
    condition: Value,
    then: impl FnOnce() -> Value,
    otherwise: impl FnOnce() -> Value,
) -> Value {
    let [first, second, join] = [(); 3].map(|()| builder.function().append_block());
    builder.branch(condition, first, second);
    builder.move_to(first);
    let then = (then(), builder.jump(join).block());
    builder.move_to(second);
    let otherwise = (otherwise(), builder.jump(join).block());
    builder.move_to(join);
    let phi = builder.phi(then.0.ty());
    for (value, from) in [then, otherwise] {
        phi.add_incoming(value, from);
    }
    phi
}
