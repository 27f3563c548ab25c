//! OpenCL's fences, which libclc lacks for r600, and `wait_group_events`, which clang 19 declares with a
//! different pointer type from libclc's.

use inkwell::module::Module;

use super::mangle::Symbol;
use super::work_item;
use crate::common::diagnostic::Error;
use crate::llvm::Builder;
use crate::transforms::optimizer::Optimizer;

const FENCES: [&str; 3] = ["mem_fence", "read_mem_fence", "write_mem_fence"];

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let name = function.name();
        let symbol = Symbol::parse(&name);
        let is_fence = FENCES.map(|it| Symbol::new(it, "j")).contains(&symbol);
        let is_wait = symbol.name == "wait_group_events" && symbol.is_mangled();
        for call in function.calls().into_iter().filter(|it| it.ty().is_void()) {
            if is_fence {
                Builder::before(call).fence();
            } else if is_wait {
                // The work-items perform the copy themselves, so a barrier is enough.
                work_item::barrier(&Builder::before(call), target.processor());
            } else {
                continue;
            }
            call.erase();
        }
    }
    Ok(())
}
