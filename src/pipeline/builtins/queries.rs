//! OpenCL's work-item functions, built in place where the dimension is a constant.
//!
//! For many kernels this leaves nothing to open libclc for. On GCN it also saves a 64-bit
//! multiplication, since the dispatch packet holds a launch's size in 32 bits.

use inkwell::module::Module;

use super::work_item;
use crate::device::Processor;
use crate::llvm::{Builder, ModuleExt, Opcode};
use crate::pipeline::{Dimension, WorkItem};

pub(in crate::pipeline) fn expand(module: &Module<'_>, processor: Processor) {
    for function in module.undefined() {
        let name = function.name();
        let Some(&(what, _)) = WorkItem::FUNCTIONS
            .iter()
            .find(|(_, plain)| name == work_item::mangled(plain))
        else {
            continue;
        };
        for call in function.calls() {
            let index = call
                .operand(0)
                .as_int()
                .and_then(|index| usize::try_from(index).ok());
            let Some(&dimension) = index
                .and_then(|index| Dimension::ALL.get(index))
                .filter(|_| call.ty().int_width().is_some())
            else {
                continue;
            };
            let builder = &Builder::before(call);
            let ask = |what| {
                builder.resize(
                    work_item::query(builder, processor, what, dimension),
                    call.ty(),
                )
            };
            call.replace(match what {
                // With the offset it may need the whole of `size_t`.
                WorkItem::GlobalId => {
                    let index = builder.resize(
                        work_item::index_in_launch(builder, processor, dimension),
                        call.ty(),
                    );
                    builder.binary(Opcode::LLVMAdd, index, ask(WorkItem::GlobalOffset))
                }
                _ => ask(what),
            });
        }
    }
}
