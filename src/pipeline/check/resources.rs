//! Checks a kernel's resource usage against the limits of the device and of the user.

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::Abilities;
use crate::description::layout::AddressSpace;
use crate::description::subtarget::Limit;
use crate::llvm::{self, Function, Opcode, Value};
use crate::object::CompiledObject;
use crate::transforms::attributes::{group_bounds, required_size};
use crate::transforms::target::Target;

/// `reachable` is every function and variable that `entry` uses, directly or not.
pub(super) fn of_entry(target: &Target, entry: Function, reachable: &[Value]) -> Vec<Diagnostic> {
    let local = Some(llvm::space(AddressSpace::Local));
    let arrays = reachable
        .iter()
        .filter(|global| global.is_variable() && global.ty().space() == local);
    let local_bytes = arrays.fold(0, |end: u64, array| {
        let alignment = array.alignment().max(1);
        end.checked_next_multiple_of(alignment.into())
            .unwrap_or(end)
            .saturating_add(array.value_type().size(target.data()))
    });
    let local_memory =
        local_memory(target, local_bytes).filter(|_| target.can(Abilities::MEMORY_OPS));
    [
        group_size(target, entry),
        local_memory,
        private_memory(target, entry),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Checks what only the back end knows: registers, and local memory that it used for private arrays.
pub(crate) fn of_object(target: &Target, object: &CompiledObject) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for kernel in object.kernels() {
        let found = [
            local_memory(target, kernel.local_memory().into()),
            registers(target, kernel.registers()),
        ];
        findings.extend(
            found
                .into_iter()
                .flatten()
                .map(|finding| finding.in_kernel(kernel.name())),
        );
    }
    if !target.settings().relocatable {
        let undefined = |name| {
            Diagnostic::error(
                Cause::Undefined,
                format!("the object leaves `{name}` undefined"),
            )
        };
        findings.extend(
            object.undefined_symbols().iter().map(|name| {
                undefined(name).with_help("define it, or ask for a relocatable object")
            }),
        );
    }
    findings
}

fn group_size(target: &Target, kernel: Function) -> Option<Diagnostic> {
    let limit = u64::from(target.chip.max_work_group_size());
    let (asked, items) = match required_size(kernel) {
        Some(size @ [x, y, z]) => (
            format!("a work-group of {x}x{y}x{z} is required"),
            size.into_iter().fold(1, u64::saturating_mul),
        ),
        None => group_bounds(kernel).map(|(least, _)| {
            (
                format!("a work-group of at least {least} is required"),
                least,
            )
        })?,
    };
    (items == 0 || items > limit).then(|| {
        Diagnostic::error(
            Cause::WorkGroupSize,
            format!("{asked}, and the device launches from 1 to {limit} work-items in a group"),
        )
        .possible_on(|chip| (1..=u64::from(chip.max_work_group_size())).contains(&items))
        .with_help("require a smaller work-group, and launch more of them")
    })
}

fn local_memory(target: &Target, bytes: u64) -> Option<Diagnostic> {
    let error = |limit| {
        Diagnostic::error(
            Cause::LocalMemory,
            format!("{bytes} bytes of local memory are needed, and {limit}"),
        )
    };
    let device = target.chip.local_memory_per_group();
    if bytes > device.into() {
        let error = error(format!("the device has {device} for a work-group"))
            .possible_on(|chip| bytes <= chip.local_memory_per_group().into());
        return Some(
            error.with_help("make the local arrays smaller, or move them to global memory"),
        );
    }
    let cap = target
        .settings()
        .max_local_memory
        .filter(|&cap| bytes > cap.into())?;
    Some(
        error(format!("the cap is {cap}"))
            .with_help("make the local arrays smaller, or raise the cap"),
    )
}

fn registers(target: &Target, used: u32) -> Option<Diagnostic> {
    let error = |limit| {
        Diagnostic::error(
            Cause::Registers,
            format!("{used} registers are needed, and {limit}"),
        )
    };
    let device = target.chip.max_registers_per_work_item();
    if used > device {
        let error =
            error(format!("a work-item has {device}")).possible_with(Abilities::SCRATCH_MEMORY);
        return Some(
            error.with_help("keep fewer values alive at once, or use smaller private arrays"),
        );
    }
    let cap = target.settings().max_registers.filter(|&cap| used > cap)?;
    Some(
        error(format!("the cap is {cap}"))
            .with_help("keep fewer values alive at once, or raise the cap"),
    )
}

fn private_memory(target: &Target, entry: Function) -> Option<Diagnostic> {
    let size = |slot: Value| {
        Some(
            slot.element_type()?
                .size(target.data())
                .saturating_mul(slot.operand(0).as_int()?.unsigned_abs()),
        )
    };
    let slots: Vec<_> = entry
        .instructions()
        .into_iter()
        .filter(|instruction| instruction.is_a(Opcode::LLVMAlloca))
        .collect();
    let bytes = slots
        .iter()
        .filter_map(|&slot| size(slot))
        .fold(0, |total: u64, bytes| {
            total.saturating_add(bytes.div_ceil(4).saturating_mul(4))
        });
    let (limit, place) = if target.can(Abilities::SCRATCH_MEMORY) || target.record().spills {
        (Limit::PrivateMemory.on(target.chip), "scratch memory holds")
    } else {
        let place = "the registers, where the device keeps them, hold";
        (target.chip.private_bytes_in_registers(), place)
    };
    (bytes > limit.into()).then(|| {
        let first_use = slots
            .iter()
            .flat_map(|slot| slot.users())
            .filter_map(Value::location)
            .min_by_key(|location| location.line());
        Diagnostic::error(
            Cause::PrivateMemory,
            format!("private arrays take {bytes} bytes, and {place} {limit}"),
        )
        .at(first_use)
        .possible_on(|chip| chip != target.chip && bytes <= Limit::PrivateMemory.on(chip).into())
        .with_help("make them smaller, or move them to local or global memory")
    })
}
