//! Function attributes, from the device, its features and the options.

use inkwell::module::Module;

use super::optimizer::Optimizer;
use super::passes;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::{Abilities, Capabilities, Feature};
use crate::description::layout::AddressSpace;
use crate::front::prelude::{DEFAULT_BOUND, STATED_BOUND};
use crate::llvm::{self, Function, ModuleExt};
use crate::transforms::target::Target;

pub(crate) const FEATURES: &str = "target-features";
const GROUP_BOUNDS: &str = "amdgpu-flat-work-group-size";
const REQUIRED_SIZE: &str = "reqd_work_group_size";
const SIZE_HINT: &str = "work_group_size_hint";
/// Marks a kernel whose hint comes from the features, and not from its source.
const DEFAULT_HINT: &str = "radeon-target-default-hint";
const SUBNORMALS: &str = "denormal-fp-math-f32";

/// Whether `function` computes with subnormal floats, and does not flush them.
pub(crate) fn keeps_subnormals(function: Function) -> bool {
    let mode = [SUBNORMALS, "denormal-fp-math"]
        .into_iter()
        .find_map(|it| function.string_attribute(it));
    !mode.is_some_and(|it| it.starts_with("preserve-sign") || it.starts_with("positive-zero"))
}

/// The three sizes of `reqd_work_group_size`.
pub(crate) fn required_size(kernel: Function) -> Option<[u64; 3]> {
    sizes(kernel, REQUIRED_SIZE)
}

/// The three sizes of the source's `work_group_size_hint`.
pub(crate) fn size_hint(kernel: Function) -> Option<[u64; 3]> {
    sizes(kernel, SIZE_HINT).filter(|_| kernel.string_attribute(DEFAULT_HINT).is_none())
}

fn sizes(kernel: Function, attribute: &str) -> Option<[u64; 3]> {
    let sizes = kernel
        .metadata(attribute)?
        .into_iter()
        .map(|size| size.as_int().map(|size| u64::from(size as u32)));
    sizes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Sets `reqd_work_group_size`, and removes any bounds that `kernel` had.
pub(crate) fn require_size(kernel: Function, size: [llvm::Value; 3]) {
    kernel.set_metadata(REQUIRED_SIZE, &size);
    kernel.remove_string_attributes(|key| key == GROUP_BOUNDS);
}

/// The fewest and the most work-items that a group of `kernel` may have.
pub(crate) fn group_bounds(kernel: Function) -> Option<(u64, u64)> {
    let bounds = kernel.string_attribute(GROUP_BOUNDS)?;
    let (least, most) = bounds.split_once(',')?;
    Some((least.trim().parse().ok()?, most.trim().parse().ok()?))
}

/// The largest work-group size that `kernel` must support, if its source or the features state one. A bound
/// equal to the device's limit does not count, as it may be an earlier compiler's default.
pub(crate) fn stated_group_items(target: &Target, kernel: Function) -> Option<u32> {
    let required = required_size(kernel).map(|size| size.into_iter().fold(1, u64::saturating_mul));
    let (least, most) = required.map(|it| (it, it)).or(group_bounds(kernel))?;
    let most = u32::try_from(most).unwrap_or(u32::MAX);
    let from_features = target
        .subtarget
        .stated_work_group_size()
        .and_then(|it| it.items());
    match most < target.chip.max_work_group_size() || from_features == Some(most) {
        true => Some(most),
        false => least.try_into().ok().filter(|&least| least > 1),
    }
}

/// Removes clang's default work-group bounds, and keeps those that the source states.
pub(crate) fn forget_default_group_bounds(module: &Module<'_>) {
    for function in module.definitions() {
        match group_bounds(function) {
            Some((1, DEFAULT_BOUND)) => {
                function.remove_string_attributes(|key| key == GROUP_BOUNDS)
            }
            Some((least, STATED_BOUND)) => {
                function.set_string_attribute(GROUP_BOUNDS, &format!("{least},{DEFAULT_BOUND}"))
            }
            _ => {}
        }
    }
}

/// Sets the attributes of the program's own functions, before any library is linked.
pub(crate) fn of_program(target: &Optimizer, module: &Module<'_>) -> Vec<Diagnostic> {
    let capabilities = target.key.capabilities;
    let no_inline = capabilities.contains(Capabilities::NO_INLINE);
    for function in module.definitions() {
        if function.is_kernel() {
            bound_group_size(target, module, function);
            if capabilities.contains(Capabilities::NO_ALIAS) {
                separate_buffers(function);
            }
        } else if no_inline && !function.is_entry() && !function.has_attribute("alwaysinline") {
            function.add_attribute("noinline");
        }
    }
    let ignored = || {
        Diagnostic::warning(
            Cause::Request,
            "`+no-inline` has no effect: the back end has no calls",
        )
    };
    (no_inline && !target.can(Abilities::CALLS))
        .then(ignored)
        .into_iter()
        .collect()
}

/// Sets the attributes of every function, after linking.
pub(crate) fn of_all(target: &Optimizer, module: &Module<'_>) {
    let functions = module.definitions();
    // LLVM inlines only between functions with the same subnormal mode, and a kernel has one mode in
    // hardware.
    let mut modes: Vec<_> = functions
        .iter()
        .filter(|function| function.is_entry())
        .map(|entry| entry.string_attribute(SUBNORMALS))
        .collect();
    modes.dedup();
    for function in functions {
        // The target machine supplies the processor. Attributes inferred for a library are stale once its
        // intrinsics are translated, and are inferred again.
        function.remove_string_attributes(|key| {
            matches!(key, "target-cpu" | FEATURES | "frame-pointer")
                || key.starts_with("amdgpu-no-")
        });
        // Old front ends did not mark functions with barriers as convergent.
        function.add_attribute("convergent");
        match modes.as_slice() {
            [Some(mode)] => function.set_string_attribute(SUBNORMALS, mode),
            [None] => function.remove_string_attributes(|key| key == SUBNORMALS),
            _ => {}
        }
        if let Some(cap) = target
            .settings
            .max_registers
            .filter(|_| function.is_entry() && target.can(Abilities::SCRATCH_MEMORY))
        {
            // The cap itself is checked in the object.
            let lowest = target.processor().backend().lowest_register_cap;
            function.set_string_attribute("amdgpu-num-vgpr", &cap.max(lowest).to_string());
        }
    }
}

/// A default size becomes an upper bound and a hint, never a required size.
fn bound_group_size(target: &Optimizer, module: &Module<'_>, kernel: Function) {
    if kernel.string_attribute(GROUP_BOUNDS).is_some() {
        return;
    }
    if let Some(size) = required_size(kernel) {
        let items = size.into_iter().fold(1, u64::saturating_mul);
        return kernel.set_string_attribute(GROUP_BOUNDS, &format!("{items},{items}"));
    }
    let default = target
        .key
        .default_group_size
        .filter(|_| kernel.metadata(SIZE_HINT).is_none());
    let most = default
        .and_then(|size| size.items())
        .unwrap_or(target.key.max_group_size);
    kernel.set_string_attribute(GROUP_BOUNDS, &format!("1,{most}"));
    if let Some(size) = default {
        let int = module.int_type(32);
        kernel.set_string_attribute(DEFAULT_HINT, "");
        kernel.set_metadata(
            SIZE_HINT,
            &size.to_array().map(|size| int.constant(size.into())),
        );
    }
}

fn separate_buffers(kernel: Function) {
    let buffers = [AddressSpace::Global, AddressSpace::Constant].map(llvm::space);
    for (index, parameter) in kernel.parameters().into_iter().enumerate() {
        if parameter
            .ty()
            .space()
            .is_some_and(|space| buffers.contains(&space))
        {
            kernel.add_parameter_attribute(index, "noalias");
        }
    }
}

/// clang always emits debug information, for error messages. This drops what the user did not ask for.
pub(crate) fn strip_unwanted_lines(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if target.settings().debug_info || target.subtarget.has_feature(Feature::Debug) {
        return Ok(());
    }
    if target.settings().line_tables {
        // The locations of variables would change how GCN's back end schedules.
        return passes::run(&target.optimizer, module, "strip-nonlinetable-debuginfo");
    }
    module.strip_debug_info();
    Ok(())
}
