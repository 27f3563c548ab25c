//! Checks an object against the rules by which Mesa loads and launches it. Mesa checks few of them
//! itself: most violations crash the host or give wrong results.

use std::collections::HashSet;

use super::compiled::CompiledObject;
use super::kernel::Kernel;
use super::section::{Relocation, Section};
use crate::description::device::{Chip, ResourceUsage};
use crate::description::generated::abi as bits;
use crate::description::generated::abi::{EntryValue, Need};

/// A reason why Mesa's Clover would refuse an object, or launch it wrongly.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{rule}")]
pub struct LoadError {
    pub(crate) rule: BrokenRule,
    kernel: Option<String>,
}

impl LoadError {
    /// The kernel concerned; `None` if the error is about the whole object.
    pub fn kernel(&self) -> Option<&str> {
        self.kernel.as_deref()
    }

    /// The runtime requirement that Clover does not meet, if that is the error. A runtime that
    /// meets it could run the object.
    pub fn need(&self) -> Option<Need> {
        match self.rule {
            BrokenRule::Needs(need) => Some(need),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BrokenRule {
    #[error("Mesa launches no kernels before Evergreen")]
    NoDriver,
    #[error("Clover launches compute kernels, and this is a shader")]
    Shader,
    #[error("the object does not state the kernel's arguments")]
    Undescribed,
    #[error("Clover does not supply {}", describe_need(*.0))]
    Needs(Need),
    #[error("Mesa loads only relocatable objects, and this one has been through a linker")]
    Linked,
    #[error("Mesa links nothing, and `{}` is undefined", .0.escape_debug())]
    Undefined(String),
    #[error("Mesa treats every global symbol as a kernel, and `{}` is not one", .0.escape_debug())]
    Exported(String),
    #[error("Mesa splits .AMDGPU.config into equal parts, which do not match the kernels")]
    Config,
    #[error("Mesa refuses relocations for the section {}, which it does not load", .0.escape_debug())]
    RelocatedUnloaded(String),
    #[error("Mesa cannot fill in the address of `{}` (relocation type {})", .0.escape_debug(), .1)]
    Relocation(String, u32),
    #[error("the object gives `{}` no address, so Mesa would overlap it with other local memory", .0.escape_debug())]
    Unplaced(String),
    #[error("Mesa reads the start of .text as a kernel's header, and no kernel is there")]
    NoKernelFirst,
    #[error("Mesa finds a kernel only at an aligned offset in .text, and on GCN after a header")]
    Misplaced,
    #[error("the code expects `{}` in a register where Mesa does not put it", .0.name())]
    Displaced(EntryValue),
    #[error("the code expects {0} bytes of arguments, and Clover passes {1}")]
    ArgumentBytes(u32, u32),
    #[error(
        "Mesa gives it the {0} registers and the stack of the first kernel, and then its work-groups do not fit"
    )]
    Crowded(u32),
    #[error("the kernel uses scratch memory, but its header does not enable it")]
    ScratchOff,
}

fn describe_need(need: Need) -> &'static str {
    match need {
        Need::WritableData => "memory for the program's own global variables",
        Need::Apertures => "the addresses by which generic pointers reach local and private memory",
        Need::HiddenArguments => "the implicit arguments of HSA",
        Need::Queue => "an HSA queue",
        Need::UncachedReads => {
            "uncached reads, which the kernel needs because it may read what it has written"
        }
        Need::ReturnBuffer => "a return buffer for the results of global atomics",
        Need::ScratchRing => "a scratch ring for the private memory that its registers cannot hold",
        Need::NonzeroAddresses => "an address other than 0, which is null, for its first buffer",
        Need::EmbeddedPointers => "the addresses of buffers within a struct, an array or a vector",
        Need::DispatchId => "a dispatch id",
    }
}

pub(super) fn check(object: &CompiledObject) -> Vec<LoadError> {
    let error = |rule, kernel: Option<&Kernel>| LoadError {
        rule,
        kernel: kernel.map(|kernel| kernel.name().into()),
    };
    if !object.processor.abi().has_driver() {
        return vec![error(BrokenRule::NoDriver, None)];
    }
    let mut errors = Vec::new();
    for kernel in &object.kernels {
        let rules = of_kernel(object, kernel).into_iter();
        errors.extend(rules.map(|rule| error(rule, Some(kernel))));
    }
    // Mesa does not read the code until it launches a kernel.
    if !object.kernels.is_empty() {
        errors.extend(of_object(object).into_iter().map(|rule| error(rule, None)));
    }
    errors
}

fn of_object(object: &CompiledObject) -> Vec<BrokenRule> {
    let (convention, linkage) = (object.processor.abi().data(), &object.linkage);
    let undefined = object.undefined_symbols.iter().cloned();
    let mut broken: Vec<_> = undefined.map(BrokenRule::Undefined).collect();
    broken.extend(linkage.is_linked.then_some(BrokenRule::Linked));
    if convention.links {
        let unloaded = linkage.relocated_unloaded.iter().cloned();
        broken.extend(unloaded.map(BrokenRule::RelocatedUnloaded));
        let is_first = |it: &Kernel| it.symbol_offset() == 0 && is_text(object, it.section());
        broken.extend((!object.kernels.iter().any(is_first)).then_some(BrokenRule::NoKernelFirst));
    } else {
        let kernels: HashSet<_> = object.kernels.iter().map(Kernel::name).collect();
        let others = linkage
            .exported
            .iter()
            .filter(|it| !kernels.contains(it.as_str()));
        broken.extend(others.cloned().map(BrokenRule::Exported));
        let share = linkage.config.len() / object.kernels.len();
        let exported: HashSet<_> = linkage.exported.iter().map(String::as_str).collect();
        let has_share = |it: &Kernel| {
            exported.contains(it.name()) && it.record.as_ref().is_some_and(|it| it.len() == share)
        };
        broken.extend((!object.kernels.iter().all(has_share)).then_some(BrokenRule::Config));
    }
    let mut relocations = object.sections.iter().flat_map(Section::relocations);
    let wrong = relocations.find(|relocation| !resolves_correctly(object, relocation));
    broken.extend(wrong.map(|it| {
        let symbol = it.symbol().to_owned();
        match it.target() {
            None if !object.undefined_symbols.contains(&symbol) => BrokenRule::Unplaced(symbol),
            _ => BrokenRule::Relocation(symbol, it.kind()),
        }
    }));
    broken
}

pub(super) fn resolves_correctly(object: &CompiledObject, relocation: &Relocation) -> bool {
    let convention = object.processor.abi().data();
    let is_found = match relocation.target() {
        Some((section, offset)) => convention.links || is_text(object, section) && offset == 0,
        None => convention.driver_symbols.contains(&relocation.symbol()),
    };
    is_found && relocation.addend().is_none() && convention.relocation(relocation.kind()).is_some()
}

fn is_text(object: &CompiledObject, section: usize) -> bool {
    object.linkage.text == Some(section)
}

/// Whether `kernel`'s largest group no longer fits on `chip` when Mesa gives it the register count
/// and the stack size of the object's first kernel.
pub(crate) fn is_crowded(object: &CompiledObject, kernel: &Kernel, chip: Chip) -> bool {
    let (first, sizes) = (&object.kernels[0], kernel.group_sizes(chip));
    let fits = |items| {
        chip.occupancy(ResourceUsage::new(first.registers()), items)
            .groups()
            > 0
            && chip.holds_stacks(first.stack_entries().unwrap_or(0), items)
    };
    object.processor.abi().data().first_kernel_is_floor && !sizes.is_empty() && !fits(*sizes.end())
}

fn of_kernel(object: &CompiledObject, kernel: &Kernel) -> Vec<BrokenRule> {
    let convention = object.processor.abi().data();
    if kernel.is_shader() {
        return vec![BrokenRule::Shader];
    }
    let mut broken: Vec<_> = kernel
        .needs()
        .iter()
        .copied()
        .map(BrokenRule::Needs)
        .collect();
    broken.extend(kernel.layout().is_none().then_some(BrokenRule::Undescribed));
    let is_placed = is_text(object, kernel.section())
        && kernel
            .symbol_offset()
            .is_multiple_of(convention.code_alignment)
        && kernel.header().map_or(0, <[u8]>::len) == convention.header_bytes;
    broken.extend((!is_placed).then_some(BrokenRule::Misplaced));

    let floor = object.kernels[0].registers();
    broken.extend(is_crowded(object, kernel, object.chip()).then_some(BrokenRule::Crowded(floor)));

    // A value that Mesa omits is harmless if the code never reads it and no later value is shifted.
    let is_supplied = |value| (convention.entry.iter()).any(|it| it.value == value && it.supplied);
    let unset = kernel.entry_registers().iter().filter(|it| !it.is_set());
    let displaced = unset.map(|it| it.value()).find(|&value| is_supplied(value));
    broken.extend(displaced.map(BrokenRule::Displaced));

    if let (Some(bytes), Some(layout)) = (kernel.stated(bits::ARGUMENT_BYTES), kernel.layout())
        && ![layout.suffix_offset, layout.suffix_end()].contains(&bytes)
    {
        broken.push(BrokenRule::ArgumentBytes(bytes, layout.size()));
    }
    if kernel.scratch() > 0 && kernel.stated(bits::SCRATCH_ENABLED) == Some(0) {
        broken.push(BrokenRule::ScratchOff);
    }
    broken
}
