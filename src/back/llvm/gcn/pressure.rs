//! Some faults of register allocation appear only when scalar registers run out, and their workarounds
//! cost instructions. So only a kernel that came near the limit gets them, in a second run of the back end.

use inkwell::module::Module;

use crate::llvm::{CallGraph, Function, ModuleExt};
use crate::object::Kernel;

const MARK: &str = "radeon-sgpr-pressure";

/// With fewer scalar registers in use, there was still room for an aligned group of 16.
const CROWDED: u32 = 80;

/// With these, a function may run out at a lower count.
const LIMITS: [&str; 2] = ["amdgpu-num-sgpr", "amdgpu-waves-per-eu"];

/// Marks the kernel and its callees. Returns whether the back end must run again.
pub(crate) fn mark_if_high(module: &Module<'_>, kernel: Function, code: &Kernel) -> bool {
    let is_limited = LIMITS
        .iter()
        .any(|it| kernel.string_attribute(it).is_some());
    if is_marked(kernel) || !is_limited && code.scalar_registers() < Some(CROWDED) {
        return false;
    }
    let reachable = CallGraph::new(module).reachable(kernel);
    let functions = reachable.into_iter().filter_map(|it| it.as_function());
    for function in functions.filter(|it| !it.is_declaration()) {
        function.set_string_attribute(MARK, "true");
    }
    true
}

pub(super) fn marked(module: &Module<'_>) -> impl Iterator<Item = Function> + use<> {
    module.definitions().into_iter().filter(|&it| is_marked(it))
}

fn is_marked(function: Function) -> bool {
    function.string_attribute(MARK).is_some()
}
