//! Builds the code that appends a record to the buffer.
//!
//! Clover prints everything before the header's position, and does not check that against the buffer's
//! size. So a work-item whose record does not fit restores the position. Until the first such work-item has
//! done so, every other sees a position past the end and fails too, so an atomic minimum restores it
//! exactly.

use crate::description::abi::LaunchField;
use crate::description::device::Processor;
use crate::description::layout::AddressSpace;
use crate::llvm::RmwOperation::{
    LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpUMin,
};
use crate::llvm::{self, Block, Builder, Opcode, Predicate, Value};
use crate::runtime::printf::{DROPPED, SIZE_OFFSET};

/// Branches to `full` if there is no room for `words`. Otherwise stores them, and leaves `builder` there.
pub(super) fn append(builder: &Builder, processor: Processor, words: &[Value], full: Block) {
    let (header, bytes) = (address(builder, processor), 4 * words.len() as u32);
    // The header has the size too, but on TeraScale reading it would require uncached reads.
    let room = builder.i32(processor.abi().data().printf_buffer_bytes);
    let start = builder.sequential_update(LLVMAtomicRMWBinOpAdd, header, builder.i32(bytes));
    let end = builder.binary(Opcode::LLVMAdd, start, builder.i32(bytes));
    let [fits, undo] = [(); 2].map(|()| builder.function().append_block());
    builder.branch(
        builder.compare(Predicate::LLVMIntULE, end, room),
        fits,
        undo,
    );

    builder.move_to(undo);
    builder.sequential_update(LLVMAtomicRMWBinOpUMin, header, start);
    let size = builder.offset(header, SIZE_OFFSET);
    builder.sequential_update(LLVMAtomicRMWBinOpOr, size, builder.i32(DROPPED));
    builder.jump(full);

    builder.move_to(fits);
    let record = builder.gep(builder.int(8), header, &[start]);
    for (offset, &word) in (0..).step_by(4).zip(words) {
        builder.store(word, builder.offset(record, offset), 4);
    }
}

/// The buffer's address follows the other implicit arguments, where any function can load it.
fn address(builder: &Builder, processor: Processor) -> Value {
    let (backend, abi) = (processor.backend(), processor.abi().data());
    let arguments = builder.pointer(backend.implicit_arguments_space);
    let arguments = builder.call(backend.implicit_arguments, arguments, &[]);
    builder.load_invariant(
        builder.pointer(llvm::space(AddressSpace::Global)),
        builder.offset(arguments, LaunchField::end_of(abi.suffix)),
        abi.suffix_alignment,
    )
}
