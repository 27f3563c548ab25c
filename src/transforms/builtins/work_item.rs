//! Builds work-item ids, launch sizes and barriers with each back end's intrinsics.

use super::mangle::Symbol;
use crate::description::abi::{LaunchField, LaunchValue};
use crate::description::device::Processor;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Opcode, Value};
use crate::toolchain::linked::LLVM_VERSION;

/// A dimension of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dimension {
    /// Dimension 0.
    X,
    /// Dimension 1.
    Y,
    /// Dimension 2.
    Z,
}

impl Dimension {
    pub(crate) const ALL: [Dimension; 3] = [Dimension::X, Dimension::Y, Dimension::Z];

    pub(crate) fn suffix(self) -> &'static str {
        [".x", ".y", ".z"][self as usize]
    }
}

/// What a work-item can ask about its place in a launch, as OpenCL's `get_…` functions do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorkItem {
    /// Its index in its work-group.
    LocalId,
    /// The index of its work-group.
    GroupId,
    /// Its index in the launch, the global offset included.
    GlobalId,
    /// The work-items in a work-group.
    LocalSize,
    /// The work-items in the launch.
    GlobalSize,
    /// The work-groups in the launch.
    GroupCount,
    /// The global id of the launch's first work-item.
    GlobalOffset,
}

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
    let (backend, int, index) = (processor.backend(), builder.int(32), dimension as u32);
    let ask = |other| query(builder, processor, other, dimension);
    let intrinsic = |stem: &str| builder.call(&[stem, dimension.suffix()].concat(), int, &[]);
    let abi = processor.abi().data();
    let in_packet = |packet, value| {
        let space = llvm::space(AddressSpace::Constant);
        let packet = builder.call(packet, builder.pointer(space), &[]);
        load_field(builder, packet, abi.dispatch_packet, value, index)
    };
    match (what, backend.dispatch_packet) {
        (WorkItem::LocalId, _) => intrinsic(backend.local_id),
        (WorkItem::GroupId, _) => intrinsic(backend.group_id),
        (WorkItem::LocalSize, None) => intrinsic(backend.local_size),
        (WorkItem::GlobalSize, None) => intrinsic(backend.global_size),
        (WorkItem::GroupCount, None) => intrinsic(backend.group_count),
        (WorkItem::LocalSize, Some(packet)) => in_packet(packet, LaunchValue::LocalSize),
        (WorkItem::GlobalSize, Some(packet)) => in_packet(packet, LaunchValue::GlobalSize),
        (WorkItem::GroupCount, Some(_)) => builder.binary(
            Opcode::LLVMUDiv,
            ask(WorkItem::GlobalSize),
            ask(WorkItem::LocalSize),
        ),
        (WorkItem::GlobalOffset, _) => {
            implicit_argument(builder, processor, LaunchValue::GlobalOffset, index)
        }
        (WorkItem::GlobalId, _) => {
            let id = index_in_launch(builder, processor, dimension);
            builder.binary(Opcode::LLVMAdd, id, ask(WorkItem::GlobalOffset))
        }
    }
}

/// Builds the global id less the global offset.
pub(super) fn index_in_launch(
    builder: &Builder,
    processor: Processor,
    dimension: Dimension,
) -> Value {
    let ask = |what| query(builder, processor, what, dimension);
    let first = builder.binary(
        Opcode::LLVMMul,
        ask(WorkItem::GroupId),
        ask(WorkItem::LocalSize),
    );
    builder.binary(Opcode::LLVMAdd, first, ask(WorkItem::LocalId))
}

/// Builds the number of dimensions of the launch.
pub(crate) fn dimensions(builder: &Builder, processor: Processor) -> Value {
    implicit_argument(builder, processor, LaunchValue::Dimensions, 0)
}

fn implicit_argument(
    builder: &Builder,
    processor: Processor,
    value: LaunchValue,
    index: u32,
) -> Value {
    let backend = processor.backend();
    let arguments = builder.call(
        backend.implicit_arguments,
        builder.pointer(backend.implicit_arguments_space),
        &[],
    );
    load_field(
        builder,
        arguments,
        processor.abi().data().suffix,
        value,
        index,
    )
}

/// Builds item `index` of `value`, an `i32`, from the `fields` at `base`.
fn load_field(
    builder: &Builder,
    base: Value,
    fields: &[LaunchField],
    value: LaunchValue,
    index: u32,
) -> Value {
    let field = fields.iter().find(|field| field.value() == value);
    let field = field.expect("td/abi.td passes each figure where td/llvm.td looks for it");
    let address = builder.offset(base, field.offset() + index * field.width());
    let item = builder.load_invariant(builder.int(8 * field.width()), address, field.width());
    builder.resize(item, builder.int(32))
}

/// Builds a work-group barrier that also orders local and global memory.
pub(crate) fn barrier(builder: &Builder, processor: Processor) {
    // A back end without fences has a barrier that orders memory by itself.
    let fence = || {
        if !processor
            .errata(LLVM_VERSION)
            .contains(crate::description::device::Errata::FENCES)
        {
            builder.fence();
        }
    };
    fence();
    builder.call(processor.backend().barrier, builder.void(), &[]);
    fence();
}
