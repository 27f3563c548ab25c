//! The section that describes each kernel to a runtime.

use inkwell::module::Module;

use super::{needs, notes, parameters};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::abi::Need;
use crate::description::device::WorkGroupSize;
use crate::llvm::{CallGraph, Function, ModuleExt};
use crate::object::Qualifiers;
use crate::object::description::{self, KernelDescription};
use crate::transforms::attributes::{group_bounds, required_size, size_hint};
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
        let layout = layout.map_err(|error| Diagnostic::error(Cause::Input, error.to_string()))?;
        Ok(KernelDescription {
            name: kernel.symbol(),
            qualifiers: qualifiers(kernel).filter(|it| it.len() == layout.arguments().len()),
            attributes: attributes(kernel, required_group_size),
            layout,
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

fn qualifiers(kernel: Function) -> Option<Vec<Qualifiers>> {
    let of_types = kernel.metadata("kernel_arg_type_qual")?.into_iter();
    of_types
        .zip(kernel.metadata("kernel_arg_access_qual")?)
        .map(|(of_type, access)| {
            Some(Qualifiers::from_metadata(
                &of_type.as_text()?,
                &access.as_text()?,
            ))
        })
        .collect()
}

fn attributes(kernel: Function, required: Option<WorkGroupSize>) -> String {
    let all = [
        required.map(|_| description::required_size_attribute(required)),
        size_hint(kernel).map(|[x, y, z]| format!("work_group_size_hint({x},{y},{z})")),
        hinted_type(kernel).map(|name| format!("vec_type_hint({name})")),
    ];
    Vec::from_iter(all.into_iter().flatten()).join(" ")
}

/// OpenCL's name for the type of `vec_type_hint`.
fn hinted_type(kernel: Function) -> Option<String> {
    let [value, is_signed] = kernel.metadata("vec_type_hint")?[..] else {
        return None;
    };
    let element = value.ty().scalar();
    let name = match element.int_width() {
        Some(8) => "char".into(),
        Some(16) => "short".into(),
        Some(32) => "int".into(),
        Some(64) => "long".into(),
        _ => element.is_real().then(|| element.to_string())?,
    };
    let is_unsigned = !element.is_real() && is_signed.as_int()? == 0;
    let lanes = value.ty().lanes().map(|it| it.to_string());
    Some(
        [
            if is_unsigned { "u" } else { "" },
            &name,
            &lanes.unwrap_or_default(),
        ]
        .concat(),
    )
}
