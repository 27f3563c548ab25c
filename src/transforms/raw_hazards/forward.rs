//! Store-to-load forwarding, with the addresses compared at run time.
//!
//! Each store that a load may overlap buffers its last few addresses and values, and the load takes from
//! those the bytes that they cover. The buffers are stack slots, which `mem2reg` then promotes.

use std::collections::{HashMap, HashSet};

use super::accesses::GlobalAccess;
use super::cfg::Scc;
use super::hazards::ForwardedPair;
use crate::llvm::Opcode::*;
use crate::llvm::Predicate::{LLVMIntEQ, LLVMIntUGT, LLVMIntULT};
use crate::llvm::{Builder, Function, Layout, Type, Value};

/// Limits on the cost: buffered words take registers, and comparisons take instructions.
const MAX_WORDS: usize = 160;
const MAX_COMPARISONS: usize = 1024;
/// The size of OpenCL's widest vector.
const WIDEST: i64 = 128;

/// One execution of a store. The fields are stack slots, or the values loaded from them.
#[derive(Clone, Copy)]
struct BufferedWrite {
    /// Null until the store has run.
    address: Value,
    /// The stored bits, as an integer.
    value: Value,
    /// A sequence number, which orders the writes of a loop that has several stores.
    time: Option<Value>,
    scc: Scc,
    store: GlobalAccess,
}

/// Whether both are plain loads, stores or short copies, whose bytes can be passed as an integer.
pub(super) fn is_forwardable(layout: Layout, write: &GlobalAccess, read: &GlobalAccess) -> bool {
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

/// Groups the pairs by store, each with the deepest buffer that one of its loads needs.
fn by_store(pairs: &[ForwardedPair]) -> impl Iterator<Item = (&[ForwardedPair], usize)> {
    let stores = pairs.chunk_by(|a, b| a.write.instruction == b.write.instruction);
    stores.map(|pairs| (pairs, pairs.iter().fold(1, |most, it| it.depth.max(most))))
}

pub(super) fn is_cheap(pairs: &[ForwardedPair]) -> bool {
    let words = |it: &ForwardedPair| 1 + (it.write.bytes as usize).div_ceil(4);
    let kept = by_store(pairs).map(|(pairs, depth)| depth * words(&pairs[0]));
    kept.sum::<usize>() <= MAX_WORDS
        && pairs.iter().map(|it| it.depth).sum::<usize>() <= MAX_COMPARISONS
}

pub(super) fn forward_stores(kernel: Function, layout: Layout, pairs: &[ForwardedPair]) {
    let plain = expand_copies(pairs);
    let entry = Builder::before(kernel.blocks()[0].instructions()[0]);
    let slot = |first: Value| {
        let slot = entry.alloca(first.ty(), entry.i32(1), 4);
        entry.store(first, slot, 4);
        slot
    };
    let (clock, mut buffered) = (slot(entry.i32(0)), HashMap::<_, Vec<_>>::new());
    for (of_store, depth) in by_store(pairs) {
        let ForwardedPair { write, scc, .. } = of_store[0];
        let is_alongside =
            |it: &ForwardedPair| it.scc == scc && it.write.instruction != write.instruction;
        let is_timed = scc.is_loop && pairs.iter().any(is_alongside);
        let history = Vec::from_iter((0..depth).map(|_| BufferedWrite {
            address: slot(write.usage.pointer.ty().zero()),
            value: slot(entry.int(8 * write.bytes as u32).zero()),
            time: is_timed.then(|| slot(entry.i32(0))),
            scc,
            store: write,
        }));
        let store = plain
            .get(&write.instruction)
            .map_or(write.instruction, |it| it.1);
        record(store, &history, clock);
        for pair in of_store {
            let recent = &history[depth - pair.depth..];
            buffered
                .entry(pair.read.instruction)
                .or_default()
                .extend(recent);
        }
    }
    for read in pairs.iter().map(|it| &it.read) {
        if let Some(buffered) = buffered.remove(&read.instruction) {
            let load = plain
                .get(&read.instruction)
                .map_or(read.instruction, |it| it.0);
            replace(load, layout, &buffered);
        }
    }
    plain.into_keys().for_each(Value::erase);
}

/// Expands each `memcpy` or `memset` in `pairs` to a value and a store, and returns those.
fn expand_copies(pairs: &[ForwardedPair]) -> HashMap<Value, (Value, Value)> {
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

/// Pushes `store` onto its `history`. If it has the newest entry's address, it overwrites that entry.
fn record(store: Value, history: &[BufferedWrite], clock: Value) {
    let (builder, pointer) = (Builder::before(store), store.operand(1));
    let last = history[history.len() - 1];
    let is_repeated = builder.compare(LLVMIntEQ, load_slot(&builder, last.address), pointer);
    for (older, newer) in history.iter().zip(&history[1..]) {
        for (to, from) in older.fields().zip(newer.fields()) {
            let [stays, moves] = [to, from].map(|it| load_slot(&builder, it));
            builder.store(builder.select(is_repeated, stays, moves), to, 4);
        }
    }
    let (value, bits) = (store.operand(0), builder.int(8 * last.store.bytes as u32));
    let cast = value.ty().space().map_or(LLVMBitCast, |_| LLVMPtrToInt);
    builder.store(builder.cast(cast, value, bits), last.value, 4);
    builder.store(pointer, last.address, 4);
    if let Some(time) = last.time {
        let now = builder.binary(LLVMAdd, load_slot(&builder, clock), builder.i32(1));
        builder.store(now, clock, 4);
        builder.store(now, time, 4);
    }
}

fn load_slot(builder: &Builder, slot: Value) -> Value {
    builder.load(slot.element_type().expect("it is a stack slot"), slot, 4)
}

impl BufferedWrite {
    fn fields(&self) -> impl Iterator<Item = Value> + use<> {
        [self.address, self.value].into_iter().chain(self.time)
    }

    /// `pointer` minus the write's address, plus `slack`.
    fn distance(&self, builder: &Builder, pointer: Value, slack: u32) -> Value {
        let [to, from] =
            [pointer, self.address].map(|it| builder.cast(LLVMPtrToInt, it, builder.int(32)));
        let distance = builder.binary(LLVMSub, to, from);
        builder.binary(LLVMAdd, distance, builder.i32(slack))
    }

    /// Whether the write overlaps the `bytes` bytes at `pointer`.
    fn overlaps(&self, builder: &Builder, pointer: Value, bytes: u32) -> Value {
        let span = builder.i32(self.store.bytes as u32 + bytes - 1);
        builder.compare(LLVMIntULT, self.distance(builder, pointer, bytes - 1), span)
    }

    /// Whether the write covers the `ty` at `pointer`, and if so its value. Partial overlap must be
    /// impossible.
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

/// Replaces `load` with a call of a function that checks `buffered` first. The inliner then splits the
/// block, which LLVM's C API cannot do.
fn replace(load: Value, layout: Layout, buffered: &[BufferedWrite]) {
    let (caller, bytes) = (Builder::before(load), layout.stored_size(load.ty()) as u32);
    let kept = buffered.iter().flat_map(BufferedWrite::fields);
    let arguments = Vec::from_iter(
        [load.operand(0)]
            .into_iter()
            .chain(kept.map(|it| load_slot(&caller, it))),
    );
    let types = Vec::from_iter(arguments.iter().map(|it| it.ty()));
    let signature = caller.int(8 * bytes).function(&types);
    let function = caller.function().add_sibling("load.forwarded", signature);
    function.make_internal();
    function.add_attribute("alwaysinline");

    let mut parameters = function.parameters().into_iter();
    let mut next = || parameters.next().expect("each field is passed");
    let pointer = next();
    let buffered = Vec::from_iter(buffered.iter().map(|it| BufferedWrite {
        address: next(),
        value: next(),
        time: it.time.map(|_| next()),
        ..*it
    }));
    let builder = Builder::at_end(function.append_block());
    let sizes = buffered
        .iter()
        .map(|it| it.store.bytes as u32 | it.store.alignment());
    let granule = 1
        << sizes
            .fold(bytes | load.alignment(), |all, it| all | it)
            .trailing_zeros();
    let loaded = match granule == bytes {
        true => load_piece(&builder, pointer, bytes, &buffered),
        false => load_in_pieces(
            &builder,
            pointer,
            [bytes, granule],
            load.alignment(),
            &buffered,
        ),
    };
    builder.ret(Some(loaded));

    let cast = load.ty().space().map_or(LLVMBitCast, |_| LLVMIntToPtr);
    let bits = caller.call_function(function, &arguments);
    load.replace(caller.cast(cast, bits, load.ty()));
}

/// Loads `bytes` bytes that each write covers either fully or not at all.
fn load_piece(builder: &Builder, pointer: Value, bytes: u32, buffered: &[BufferedWrite]) -> Value {
    let ty = builder.int(8 * bytes);
    let (mut is_buffered, mut value) = (builder.int(1).zero(), ty.zero());
    for of_scc in buffered.chunk_by(|a, b| a.scc == b.scc) {
        let mut latest = builder.i32(0);
        for kept in of_scc {
            let (mut wins, piece) = kept.piece(builder, pointer, ty);
            is_buffered = builder.binary(LLVMOr, is_buffered, wins);
            if let Some(time) = kept.time {
                wins = builder.binary(LLVMAnd, wins, builder.compare(LLVMIntUGT, time, latest));
                latest = builder.select(wins, time, latest);
            }
            value = builder.select(wins, piece, value);
        }
    }
    if_else(
        builder,
        is_buffered,
        || value,
        || builder.load(ty, pointer, bytes),
    )
}

/// Loads `bytes` at once if no write overlaps them, and otherwise in a loop, `granule` bytes at a time.
fn load_in_pieces(
    builder: &Builder,
    pointer: Value,
    [bytes, granule]: [u32; 2],
    alignment: u32,
    buffered: &[BufferedWrite],
) -> Value {
    let ty = builder.int(8 * bytes);
    let overlaps = buffered
        .iter()
        .map(|it| it.overlaps(builder, pointer, bytes));
    let any_overlaps = overlaps.fold(builder.int(1).zero(), |any, it| {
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
            buffered,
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
    if_else(builder, any_overlaps, gather, || {
        builder.load(ty, pointer, alignment)
    })
}

/// Builds an if-then-else, and returns the phi of its two values.
fn if_else(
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
