//! OpenCL's work-item functions, expanded inline.
//!
//! Many kernels then need nothing from libclc. On GCN it also saves a 64-bit multiplication, since the
//! dispatch packet holds the global size in 32 bits. libclc's versions are for HSA's launch ABI.

use inkwell::module::Module;

use super::mangle::Symbol;
use super::work_item;
use super::work_item::{Dimension, WorkItem};
use crate::common::diagnostic::Error;
use crate::description::device::Processor;
use crate::llvm::{Builder, Opcode, Predicate, Value};
use crate::transforms::optimizer::Optimizer;

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let name = function.name();
        if name == Symbol::new("get_work_dim", "v").mangled() {
            for call in function.calls() {
                let builder = &Builder::before(call);
                if call.ty() == builder.int(32) {
                    call.replace(work_item::dimensions(builder, target.processor()));
                }
            }
        }
        let Some(&(what, _)) = WorkItem::FUNCTIONS
            .iter()
            .find(|(_, plain)| name == work_item::mangled(plain))
        else {
            continue;
        };
        for call in function.calls() {
            // The callee is an operand too.
            let has_shape = call.operands().count() == 2
                && [call, call.operand(0)]
                    .iter()
                    .all(|it| it.ty().int_width().is_some());
            if has_shape {
                call.replace(answer(call, target.processor(), what));
            }
        }
    }
    Ok(())
}

fn answer(call: Value, processor: Processor, what: WorkItem) -> Value {
    let (builder, index, ty) = (&Builder::before(call), call.operand(0), call.ty());
    let along = |dimension| {
        let ask = |what| builder.resize(work_item::query(builder, processor, what, dimension), ty);
        match what {
            // With the offset it may need the whole of `size_t`.
            WorkItem::GlobalId => {
                let index = builder.resize(
                    work_item::build(builder, &processor.index_in_launch(dimension)),
                    ty,
                );
                builder.binary(Opcode::LLVMAdd, index, ask(WorkItem::GlobalOffset))
            }
            _ => ask(what),
        }
    };
    let is_size = matches!(
        what,
        WorkItem::LocalSize | WorkItem::GlobalSize | WorkItem::GroupCount
    );
    let beyond = ty.constant(is_size.into());
    match index.as_int() {
        Some(index) => (Dimension::ALL.into_iter())
            .find(|&it| it as i64 == index)
            .map_or(beyond, along),
        None => Dimension::ALL
            .into_iter()
            .fold(beyond, |otherwise, dimension| {
                let number = index.ty().constant(dimension as i64);
                let is_it = builder.compare(Predicate::LLVMIntEQ, index, number);
                builder.select(is_it, along(dimension), otherwise)
            }),
    }
}
