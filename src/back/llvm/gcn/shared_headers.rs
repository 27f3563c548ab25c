//! The structurizer may leave two back edges to one header. The machine code runs them as nested loops:
//! lanes that pass the first edge wait for the others. But the analyses see one loop, so nothing keeps
//! each waiting lane's flags and uniform values from the later iterations.
//!
//! So each back edge gets a header of its own.

use inkwell::module::Module;

use super::loops::shared_headers;
use crate::llvm::ModuleExt;

pub(crate) fn separate(module: &Module<'_>) {
    for function in module.definitions() {
        for shared in shared_headers(function) {
            let mut header = shared.header;
            // In structured code an earlier latch belongs to a loop further inside.
            for inner in 1..shared.latches.len() {
                let outer = [&shared.entries, &shared.latches[inner..]].concat();
                header = header.split_predecessors(&outer);
            }
        }
    }
}
