//! The chip drops the low two bits of a word's address. Only an optional DAG combine splits an
//! unaligned load of several words, and it misses long vectors, volatile loads and everything at
//! `-O0`. A load of one word is always legalised, so each becomes loads of single words.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::Opcode::{LLVMBitCast, LLVMIntToPtr, LLVMLoad};
use crate::llvm::{self, Builder, Layout, ModuleExt, Type, Value, alignment_at};

const WORD: u32 = 4;

pub(crate) fn split_loads(module: &Module<'_>) {
    let layout = Layout::of(module);
    let on_chip = [AddressSpace::Local, AddressSpace::Private].map(llvm::space);
    for instruction in module.instructions() {
        let mut reads = instruction.accesses().into_iter().filter(|it| !it.writes);
        let Some(read) = reads.find(|it| !on_chip.contains(&it.space())) else {
            continue;
        };
        if instruction.is_a(LLVMLoad) {
            split_load(instruction, layout);
        } else if let Some(bytes) = instruction.operand(2).as_int() {
            split_copy(instruction, read.pointer, bytes as u32);
        }
    }
}

fn split_load(load: Value, layout: Layout) {
    if load.alignment() >= WORD || layout.stored_size(load.ty()) <= WORD.into() || load.is_atomic()
    {
        return;
    }
    let source = UnalignedSource {
        builder: &Builder::before(load),
        pointer: load.operand(0),
        alignment: load.alignment(),
        is_volatile: load.is_volatile(),
    };
    load.replace(source.value(load.ty(), 0, layout));
}

/// A short `memcpy` or `memmove`, which would be expanded by the alignment of its destination alone.
/// The back end's first half has turned the long ones into loops.
fn split_copy(copy: Value, pointer: Value, bytes: u32) {
    if copy.argument_alignment(1) >= WORD {
        return;
    }
    let builder = &Builder::before(copy);
    let source = UnalignedSource {
        builder,
        pointer,
        alignment: copy.argument_alignment(1),
        is_volatile: !copy.operand(3).is_zero(),
    };
    let whole = bytes - bytes % WORD;
    let words = (0..whole).step_by(WORD as usize).map(|at| (at, WORD));
    let pieces = words.chain((whole..bytes).map(|at| (at, 1)));
    // The two ranges of a `memmove` may overlap.
    let loaded = Vec::from_iter(pieces.map(|(at, size)| (at, source.piece(at, size))));
    for (at, value) in loaded {
        let alignment = alignment_at(copy.argument_alignment(0), at);
        let store = builder.store(value, builder.offset(copy.operand(0), at), alignment);
        store.set_volatile(source.is_volatile);
    }
    copy.erase();
}

struct UnalignedSource<'a> {
    builder: &'a Builder,
    pointer: Value,
    alignment: u32,
    is_volatile: bool,
}

impl UnalignedSource<'_> {
    fn piece(&self, at: u32, bytes: u32) -> Value {
        let (builder, alignment) = (self.builder, alignment_at(self.alignment, at));
        let pointer = builder.offset(self.pointer, at);
        let load = builder.load(builder.int(8 * bytes), pointer, alignment);
        load.set_volatile(self.is_volatile);
        load
    }

    fn value(&self, ty: Type, at: u32, layout: Layout) -> Value {
        let builder = self.builder;
        if ty.member_count().is_some() {
            let offset = |index| at + layout.offset(ty, index) as u32;
            return builder.assemble(ty, |it| self.value(ty.member(it), offset(it), layout));
        }
        let bytes = layout.stored_size(ty) as u32;
        let size = alignment_at(WORD, bytes);
        let pieces = builder.int(8 * size).vector(bytes / size);
        let pieces = builder.assemble(pieces, |index| self.piece(at + index * size, size));
        // A type may have fewer bits than its bytes do, and pointers cannot be bit-cast.
        let number = layout.on_host(ty);
        let bits = builder.cast(LLVMBitCast, pieces, builder.int(8 * bytes));
        let bits = builder.resize(bits, builder.int(number.bits() * ty.lanes().unwrap_or(1)));
        let value = builder.cast(LLVMBitCast, bits, number);
        match number == ty {
            true => value,
            false => builder.cast(LLVMIntToPtr, value, ty),
        }
    }
}
