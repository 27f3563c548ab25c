//! Checks that the kernels of an object can be launched: by any runtime, and by Clover.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::{needs, notes};
use crate::common::diagnostic::{Cause, Diagnostic, Severity};
use crate::description::abi::Need;
use crate::description::device::{Abilities, OccupancyLimit, ResourceUsage};
use crate::llvm::Function;
use crate::object::loader::BrokenRule;
use crate::object::{CompiledObject, Kernel, LoadError};
use crate::transforms::attributes::stated_group_items;
use crate::transforms::target::Target;

/// The work-group size that `kernel` must support, if it uses too many registers for that.
pub(crate) fn unfit_group(target: &Target, kernel: Function, code: &Kernel) -> Option<u32> {
    let items = stated_group_items(target, kernel)?;
    let occupancy = target.chip.occupancy(code.usage(), items);
    // Exceeding the limit of a single work-item is reported elsewhere.
    let is_possible = code.registers() <= target.chip.max_registers_per_work_item();
    (is_possible && occupancy.groups() == 0 && occupancy.limit() == OccupancyLimit::Registers)
        .then_some(items)
}

/// The most registers with which a group of `items` can be launched.
pub(crate) fn most_registers(target: &Target, items: u32) -> u32 {
    let occupancy = |count| target.chip.occupancy(ResourceUsage::new(count), items);
    let mut counts = 0..=target.chip.max_registers_per_work_item();
    counts.rfind(|&it| occupancy(it).groups() > 0).unwrap_or(0)
}

/// Reports what would stop any runtime from launching a kernel.
pub(crate) fn of_kernels(
    target: &Target,
    module: &Module<'_>,
    object: &CompiledObject,
) -> Vec<Diagnostic> {
    let most = target.processor().abi().data().max_private_bytes;
    let mut findings = Vec::new();
    for (kernel, code) in notes::paired(module, object) {
        let registers = unfit_group(target, kernel, code).map(|items| {
            let used = code.registers();
            let fits = most_registers(target, items);
            let message = format!(
                "{used} registers are needed, and a group of {items} leaves each work-item {fits}"
            );
            Diagnostic::error(Cause::Registers, message)
                .possible_with(Abilities::SCRATCH_MEMORY)
                .with_help("keep fewer values alive at once, or ask for a smaller group")
        });
        let stack = (code.stack_size() > 0 && code.scratch() > most).then(|| {
            let message = format!(
                "a stack of {} bytes and the fixed frames exceed the {most} that scratch memory holds",
                code.stack_size()
            );
            Diagnostic::error(Cause::PrivateMemory, message).with_help("ask for a smaller stack")
        });
        let items = stated_group_items(target, kernel).unwrap_or(1);
        let entries = code
            .stack_entries()
            .filter(|&it| !target.chip.holds_stacks(it, items));
        let nesting = entries.map(|entries| {
            let message = format!(
                "a compute unit cannot give each wave of a group of {items} a control-flow stack of {entries} entries"
            );
            Diagnostic::error(Cause::Launch, message)
                .with_help("nest loops and branches less deeply, or ask for a smaller group")
        });
        findings.extend(
            registers
                .into_iter()
                .chain(stack)
                .chain(nesting)
                .map(|it| it.in_kernel(code.name())),
        );
    }
    findings
}

/// Checks the object against the rules of Mesa's loader.
///
/// A Clover binary must meet them all. For other output a runtime requirement is only a warning, since
/// another runtime may meet it, and objects that are not meant for Clover are skipped. Any other broken
/// rule is a bug in this library or in LLVM.
pub(crate) fn of_loader(
    target: &Target,
    module: &Module<'_>,
    object: &CompiledObject,
    for_clover: bool,
) -> Vec<Diagnostic> {
    let mut errors = object.load_errors();
    // Report one error for each kernel: a requirement comes first, and explains the others.
    let mut explained = HashSet::new();
    errors.retain(|error| {
        error
            .kernel()
            .is_none_or(|it| explained.insert(it.to_owned()))
    });
    let is_foreign = |it: &LoadError| matches!(it.rule, BrokenRule::NoDriver | BrokenRule::Shader);
    let is_relocatable = target.settings().relocatable;
    if !for_clover && (is_relocatable || errors.iter().any(is_foreign)) {
        return Vec::new();
    }
    let paired = notes::paired(module, object).into_iter();
    let kernels: HashMap<_, _> = paired.map(|(kernel, code)| (code.name(), kernel)).collect();
    let finding = |error: &LoadError| {
        let cause = error
            .kernel()
            .and_then(|it| kernels.get(it))
            .zip(error.need());
        let advice = cause.and_then(|(&kernel, need)| needs::advice(kernel, need));
        let help = match (&error.rule, error.need()) {
            (_, Some(need)) => help_for(need),
            (BrokenRule::NoDriver | BrokenRule::Shader, _) => {
                "emit an object, for a driver of your own"
            }
            (BrokenRule::Unplaced(_), _) => "pass the local memory as an argument",
            _ if is_relocatable => "do not ask for a relocatable object",
            _ => "emit a relocatable object, to which Mesa's rules do not apply",
        };
        let suits_others = matches!(error.rule, BrokenRule::Needs(_) | BrokenRule::Unplaced(_));
        let severity = match suits_others && !for_clover {
            true => Severity::Warning,
            false => Severity::Error,
        };
        let finding = Diagnostic::new(severity, Cause::Launch, error.to_string())
            .with_help(advice.as_deref().unwrap_or(help));
        error
            .kernel()
            .into_iter()
            .fold(finding, Diagnostic::in_kernel)
    };
    errors.iter().map(finding).collect()
}

fn help_for(need: Need) -> &'static str {
    match need {
        Need::WritableData => "keep the variable in a buffer, and pass that as an argument",
        Need::Apertures => "make each pointer point into one address space only",
        Need::UncachedReads => {
            "write to another buffer than is read, or share through local memory"
        }
        Need::ReturnBuffer => {
            "ignore the result of a 32-bit integer atomic, or work in local memory; `printf` uses one too"
        }
        Need::ScratchRing => "keep fewer values alive at once, or use smaller private arrays",
        Need::NonzeroAddresses => "pass a flag that says whether a buffer is there",
        Need::EmbeddedPointers => "pass each pointer as a parameter of its own",
        Need::HiddenArguments | Need::Queue | Need::DispatchId => {
            "use OpenCL's work-item functions, and none of HSA's built-ins"
        }
    }
}
