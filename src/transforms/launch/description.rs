//! The section that describes each kernel to a runtime.

use inkwell::module::Module;

use super::{needs, notes, parameters};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::abi::Need;
use crate::description::device::WorkGroupSize;
use crate::llvm::{CallGraph, Function, ModuleExt};
use crate::object::description::{self, KernelDescription};
use crate::transforms::attributes::{group_bounds, required_size};
use crate::transforms::printf;
use crate::transforms::target::Target;

/// The bytes of the description.
pub(crate) fn section(target: &Target, module: &Module<'_>) -> Result<Vec<u8>, Error> {
    let graph = CallGraph::new(module);
    let uses = needs::of_each_function(target, module);
    let describe = |kernel: Function| {
        let layout = parameters::layout(kernel, module, target.processor().abi());
        let reachable = graph.reachable(kernel);
        let used: Vec<_> = reachable
            .iter()
            .filter_map(|it| uses.get(it))
            .flatten()
            .collect();
        let required = required_size(kernel).map(|size| size.map(|it| it as u32));
        let required_group_size = required.and_then(|[x, y, z]| WorkGroupSize::new(x, y, z));
        let clamp = |items: u64| items.try_into().unwrap_or(u32::MAX);
        let bounds = group_bounds(kernel).map(|(least, most)| (clamp(least), clamp(most)));
        let exact = required_group_size
            .and_then(WorkGroupSize::items)
            .map(|it| (it, it));
        Ok(KernelDescription {
            name: kernel.symbol(),
            layout: layout.map_err(|error| Diagnostic::error(Cause::Input, error.to_string()))?,
            required_group_size,
            group_items: exact
                .or(bounds)
                .unwrap_or((1, target.chip.max_work_group_size())),
            stack_bytes: notes::STACK_BYTES.of(kernel).unwrap_or(0),
            needs: Need::ALL
                .iter()
                .copied()
                .filter(|it| used.contains(&it))
                .collect(),
            formats: printf::formats(kernel).into(),
        })
    };
    let kernels: Result<Vec<_>, Error> = module.kernels().into_iter().map(describe).collect();
    Ok(description::write(&kernels?))
}
