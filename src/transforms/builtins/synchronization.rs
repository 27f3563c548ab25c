//! OpenCL's barriers and fences. GCN keeps libclc's own, which heed their flags.

use inkwell::module::Module;

use super::mangle::Symbol;
use super::{libclc, work_item};
use crate::common::diagnostic::Error;
use crate::llvm::Builder;
use crate::transforms::optimizer::Optimizer;

const FENCES: [&str; 3] = ["mem_fence", "read_mem_fence", "write_mem_fence"];

/// `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE`
const ALL_MEMORY: u32 = 3;

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    let barrier = Symbol::new("barrier", "j");
    for function in super::wanted(module, names) {
        let name = function.name();
        let symbol = Symbol::parse(&name);
        let is_fence = FENCES.map(|it| Symbol::new(it, "j")).contains(&symbol);
        // The work-items perform a copy themselves, so a barrier is enough to wait for it.
        let is_wait = symbol.name == "wait_group_events" && symbol.is_mangled();
        for call in function.calls().into_iter().filter(|it| it.ty().is_void()) {
            let builder = &Builder::before(call);
            match libclc::is_foreign(target) {
                true if is_fence => builder.fence(),
                true if is_wait || symbol == barrier => {
                    work_item::barrier(builder, target.processor());
                }
                false if is_wait => {
                    let flags = [builder.i32(ALL_MEMORY)];
                    builder.call(&barrier.mangled(), builder.void(), &flags);
                }
                _ => continue,
            }
            call.erase();
        }
    }
    Ok(())
}
