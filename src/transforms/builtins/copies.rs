//! OpenCL's copies between local and global memory, and `prefetch`. libclc's copies read the group's size
//! as only GCN can.

use inkwell::module::Module;

use super::mangle::{MangledType, Symbol};
use super::work_item::{self, Dimension, WorkItem};
use crate::common::diagnostic::Error;
use crate::description::device::Processor;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Function, Opcode, Predicate, Type, Value};
use crate::transforms::optimizer::Optimizer;

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let mangled = function.name();
        let symbol = Symbol::parse(&mangled);
        if symbol.name == "prefetch" && symbol.is_mangled() {
            let calls = function.calls().into_iter();
            calls.filter(|it| it.ty().is_void()).for_each(Value::erase);
        } else if let Some(copy) = GroupCopy::of(function, symbol) {
            super::define(function, |builder| copy.build(builder, target.processor()));
        }
    }
    Ok(())
}

/// The parameters of `async_work_group_copy` or `async_work_group_strided_copy`.
struct GroupCopy {
    to: Value,
    from: Value,
    count: Value,
    /// It applies to the side in global memory.
    stride: Option<Value>,
    event: Value,
    element: MangledType,
}

impl GroupCopy {
    fn of(function: Function, symbol: Symbol<'_>) -> Option<GroupCopy> {
        let (to, from, count, stride, event) = match (symbol.name, &function.parameters()[..]) {
            ("async_work_group_copy", &[to, from, count, event]) => (to, from, count, None, event),
            ("async_work_group_strided_copy", &[to, from, count, stride, event]) => {
                (to, from, count, Some(stride), event)
            }
            _ => return None,
        };
        let has_shape = [to, from].iter().all(|it| it.ty().space().is_some())
            && count.ty().int_width().is_some()
            && stride.is_none_or(|it| it.ty() == count.ty())
            && event.ty() == function.value_type().result();
        has_shape.then_some(GroupCopy {
            to,
            from,
            count,
            stride,
            event,
            element: symbol.types()?.into_iter().next()?,
        })
    }

    /// Integers, which every device can move. OpenCL copies a vector of three as one of four.
    fn moved_type(&self, builder: &Builder) -> Option<Type> {
        let scalar = builder.int(8 * self.element.element_bytes()?);
        match self.element.lanes {
            None => Some(scalar),
            Some(lanes @ 2..=16) => Some(scalar.vector(lanes.next_power_of_two())),
            Some(_) => None,
        }
    }

    /// Each work-item copies every element whose index is its own, modulo the group's size.
    fn build(&self, builder: &Builder, processor: Processor) -> Option<Value> {
        let ty = self.moved_type(builder)?;
        let alignment = ty.bits() / 8 * ty.lanes().unwrap_or(1);
        let [first, step] =
            place_in_group(builder, processor).map(|it| builder.resize(it, self.count.ty()));
        let is_inside = |index| builder.compare(Predicate::LLVMIntULT, index, self.count);

        let before = builder.block();
        let [body, after] = [(); 2].map(|()| builder.function().append_block());
        builder.branch(is_inside(first), body, after);
        builder.move_to(body);
        let index = builder.phi(first.ty());
        let address = |base: Value| {
            let is_local = base.ty().space() == Some(llvm::space(AddressSpace::Local));
            let stride = self.stride.filter(|_| !is_local);
            let index = stride.map_or(index, |it| builder.binary(Opcode::LLVMMul, index, it));
            builder.gep(ty, base, &[index])
        };
        let value = builder.load(ty, address(self.from), alignment);
        builder.store(value, address(self.to), alignment);
        let next = builder.binary(Opcode::LLVMAdd, index, step);
        index.add_incoming(first, before);
        index.add_incoming(next, body);
        builder.branch(is_inside(next), body, after);
        builder.move_to(after);
        Some(self.event)
    }
}

/// Builds a work-item's linear index in its group, and the group's size.
fn place_in_group(builder: &Builder, processor: Processor) -> [Value; 2] {
    let along = |dimension| {
        [WorkItem::LocalId, WorkItem::LocalSize]
            .map(|what| work_item::query(builder, processor, what, dimension))
    };
    let join = |[index, items]: [Value; 2], dimension| {
        let [id, size] = along(dimension);
        let skipped = builder.binary(Opcode::LLVMMul, items, id);
        [
            builder.binary(Opcode::LLVMAdd, index, skipped),
            builder.binary(Opcode::LLVMMul, items, size),
        ]
    };
    [Dimension::Y, Dimension::Z]
        .into_iter()
        .fold(along(Dimension::X), join)
}
