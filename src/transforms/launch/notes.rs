//! Launch parameters of a kernel that are known only after code generation.

use std::collections::HashMap;

use inkwell::module::Module;

use crate::description::abi::{ArgumentLayout, ParameterType};
use crate::llvm::{Function, ModuleExt};
use crate::object::{CompiledObject, Kernel, loader};
use crate::transforms::target::Target;

/// A number that is kept as an attribute of a kernel.
pub(crate) struct KernelNote(&'static str);

/// The offset in local memory at which the kernel's local arguments start.
pub(crate) const LOCAL_BASE: KernelNote = KernelNote("radeon-target-local-base");
/// The kernel's dynamic stack: its scratch memory beyond the fixed frames.
pub(crate) const STACK_BYTES: KernelNote = KernelNote("radeon-target-stack-bytes");

impl KernelNote {
    pub fn of(&self, kernel: Function) -> Option<u32> {
        kernel.string_attribute(self.0)?.parse().ok()
    }

    pub fn set(&self, kernel: Function, value: u32) {
        kernel.set_string_attribute(self.0, &value.to_string());
    }
}

/// Each kernel of `module` with its code.
pub(crate) fn paired<'a>(
    module: &Module<'_>,
    object: &'a CompiledObject,
) -> Vec<(Function, &'a Kernel)> {
    let by_name: HashMap<_, _> = object.kernels().iter().map(|it| (it.name(), it)).collect();
    let with_code = |kernel: Function| Some((kernel, *by_name.get(&*kernel.symbol())?));
    module.kernels().into_iter().filter_map(with_code).collect()
}

/// Whether some kernel cannot be launched, on a driver that gives every kernel the register count of the
/// first.
pub(crate) fn is_crowded(target: &Target, object: &CompiledObject) -> bool {
    let is_crowded_on =
        |chip| (object.kernels().iter()).any(|it| loader::is_crowded(object, it, chip));
    is_crowded_on(target.chip) || is_crowded_on(object.chip())
}

/// Where local arguments start if a kernel's own arrays end at `end`; `None` if it has none.
pub(crate) fn local_base(layout: &ArgumentLayout, end: u32) -> Option<u32> {
    let alignments = layout
        .arguments()
        .iter()
        .filter_map(|argument| match argument.ty() {
            ParameterType::Local(pointee) => Some(pointee.align()),
            _ => None,
        });
    end.checked_next_multiple_of(alignments.max()?)
}
