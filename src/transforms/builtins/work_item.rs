//! Builds work-item ids, launch sizes and barriers with each back end's intrinsics.

use super::mangle::Symbol;
use crate::description::device::{Errata, Processor};
pub(crate) use crate::description::llvm_target::{Dimension, WorkItem};
use crate::description::llvm_target::{Formula, Operator};
use crate::llvm::{Builder, Opcode, Value};
use crate::toolchain::linked::LLVM_VERSION;

impl WorkItem {
    /// Each query, with the function of OpenCL C that asks it.
    pub(crate) const FUNCTIONS: [(WorkItem, &str); 7] = [
        (WorkItem::LocalId, "get_local_id"),
        (WorkItem::GroupId, "get_group_id"),
        (WorkItem::GlobalId, "get_global_id"),
        (WorkItem::LocalSize, "get_local_size"),
        (WorkItem::GlobalSize, "get_global_size"),
        (WorkItem::GroupCount, "get_num_groups"),
        (WorkItem::GlobalOffset, "get_global_offset"),
    ];
}

/// clang's name for one of [`WorkItem::FUNCTIONS`].
pub(crate) fn mangled(name: &str) -> String {
    Symbol::new(name, "j").mangled()
}

/// Builds the value of `what`, an `i32`.
pub(crate) fn query(
    builder: &Builder,
    processor: Processor,
    what: WorkItem,
    dimension: Dimension,
) -> Value {
    build(builder, &processor.work_item(what, dimension))
}

/// Builds the number of dimensions of the launch.
pub(crate) fn dimensions(builder: &Builder, processor: Processor) -> Value {
    build(builder, &processor.dimensions())
}

pub(super) fn build(builder: &Builder, formula: &Formula) -> Value {
    let int = builder.int(32);
    match *formula {
        Formula::Call(ref name) => builder.call(name, int, &[]),
        Formula::Load {
            base,
            address_space,
            offset,
            bytes,
        } => {
            let base = builder.call(base, builder.pointer(address_space), &[]);
            let address = builder.offset(base, offset);
            let item = builder.load_invariant(builder.int(8 * bytes), address, bytes);
            builder.resize(item, int)
        }
        Formula::Binary(operator, ref operands) => {
            let opcode = match operator {
                Operator::Add => Opcode::LLVMAdd,
                Operator::Mul => Opcode::LLVMMul,
                Operator::Udiv => Opcode::LLVMUDiv,
            };
            let [left, right] = operands.each_ref().map(|it| build(builder, it));
            builder.binary(opcode, left, right)
        }
    }
}

/// Builds a work-group barrier that also orders local and global memory.
pub(crate) fn barrier(builder: &Builder, processor: Processor) {
    // A back end without fences has a barrier that orders memory by itself.
    let fence = || {
        if !processor.errata(LLVM_VERSION).contains(Errata::FENCES) {
            builder.fence();
        }
    };
    fence();
    builder.call(processor.backend().barrier, builder.void(), &[]);
    fence();
}
