//! Whether a module's triple and data layout allow it to be compiled for the device.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::layout::{AddressSpace, DataLayout, LayoutSubject};
use crate::llvm::{self, ModuleExt, Type};
use crate::transforms::optimizer::Optimizer;

const ARCHITECTURES: [&str; 5] = ["", "amdil", "amdil64", "r600", "amdgcn"];

/// Whether a toolchain for these GPUs wrote the layout: all of them listed OpenCL's 3-element vectors.
pub(super) fn is_radeon(layout: &DataLayout<'_>) -> bool {
    ["v24:32", "v48:64", "v96:128"]
        .iter()
        .all(|spec| layout.as_str().contains(spec))
}

pub(super) fn check_triple(
    target: &Optimizer,
    module: &Module<'_>,
    triple: &str,
) -> Result<(), Diagnostic> {
    let processor = target.processor();
    let uses_hidden_arguments = || {
        module
            .get_function(processor.backend().implicit_arguments)
            .is_some()
    };
    let why = if !ARCHITECTURES.contains(&triple.split('-').next().unwrap_or_default()) {
        "which is not an AMD GPU"
    } else if triple.contains("amdhsa") && uses_hidden_arguments() {
        "whose hidden kernel arguments are not Mesa's"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(
        Cause::ForeignTarget,
        format!("the module was built for `{triple}`, {why}"),
    )
    .with_help(format!("build it for `{}`", processor.triple())))
}

/// `renumbered` gives today's number for each of the module's address spaces, which `module` uses already.
pub(super) fn check(
    target: &Optimizer,
    module: &Module<'_>,
    theirs: &DataLayout<'_>,
    renumbered: impl Fn(u32) -> u32,
) -> Result<(), Diagnostic> {
    let ours = target.layout();
    let diff = theirs.diff(&ours);
    // The spaces that have changed size from one of these toolchains to the next.
    let moved: Vec<_> = (0..10)
        .filter(|&space| theirs.pointer_bits(space) != ours.pointer_bits(renumbered(space)))
        .map(&renumbered)
        .collect();
    let buffers_agree = [AddressSpace::Global, AddressSpace::Constant]
        .iter()
        .all(|&space| !moved.contains(&llvm::space(space)));
    let pointers_can_move =
        is_radeon(theirs) && buffers_agree && !has_pointers_in_aggregates(module, &moved);
    let harmless = |subject| match subject {
        LayoutSubject::Pointer(_) => pointers_can_move,
        LayoutSubject::Float(80) => true,
        _ => false,
    };
    if diff
        .changes()
        .iter()
        .all(|change| !change.moves_sizes() || harmless(change.subject()))
    {
        return Ok(());
    }
    let changes: String = diff
        .changes()
        .iter()
        .map(|change| format!("\n    {change}"))
        .collect();
    let device = &target.device_name;
    Err(Diagnostic::error(
        Cause::ForeignTarget,
        format!("the module's data layout gives other sizes than that of {device}:{changes}"),
    )
    .with_help(format!("build it with the layout `{ours}`")))
}

/// Whether a struct or array holds a pointer into one of `spaces`, so that offsets may depend on its size.
fn has_pointers_in_aggregates(module: &Module<'_>, spaces: &[u32]) -> bool {
    let of_instructions = module
        .instructions()
        .into_iter()
        .filter_map(|instruction| instruction.element_type());
    let outermost = of_instructions.chain(
        module
            .variables()
            .into_iter()
            .map(|variable| variable.value_type()),
    );
    let (mut pending, mut seen): (Vec<Type>, _) =
        (outermost.flat_map(Type::members).collect(), HashSet::new());
    while let Some(ty) = pending.pop() {
        if ty.space().is_some_and(|space| spaces.contains(&space)) {
            return true;
        }
        if seen.insert(ty) {
            pending.extend(ty.members());
        }
    }
    false
}
