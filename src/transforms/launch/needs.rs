//! Runtime requirements: what a function needs from its runtime that Clover does not supply.

use std::collections::HashMap;

use inkwell::module::Module;

use super::{null_tests, parameters};
use crate::description::abi::{LaunchField, Need};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, ModuleExt, Opcode, Type, Value};
use crate::transforms::target::Target;
use crate::transforms::{printf, raw_hazards};

/// The attribute that holds the help text for `need`: its cause in the source, and how to avoid it.
fn advice_key(need: Need) -> String {
    format!("radeon-target-advice-{}", need.name())
}

/// Records the cause of each requirement on its kernel, before the source lines are stripped.
pub(crate) fn explain(target: &Target, module: &Module<'_>) {
    for kernel in module.kernels() {
        let arguments = parameters::layout(kernel, module, target.processor().abi()).ok();
        let test =
            arguments.and_then(|it| null_tests::find(target, kernel, &it, Layout::of(module)));
        let of_null = test.map(|test| {
            format!(
                "a buffer is told from null by its address{}; pass a flag that says whether it is there",
                cite(test)
            )
        });
        for (need, advice) in [
            (
                Need::UncachedReads,
                raw_hazards::advice(target, module, kernel),
            ),
            (Need::NonzeroAddresses, of_null),
        ] {
            kernel.remove_string_attributes(|key| key == advice_key(need));
            advice.inspect(|it| kernel.set_string_attribute(&advice_key(need), it));
        }
    }
}

/// Records a requirement that only the back end can find.
pub(crate) fn note(kernel: Function, need: Need) {
    kernel.set_string_attribute(&noted_key(need), "");
}

fn noted_key(need: Need) -> String {
    format!("radeon-target-needs-{}", need.name())
}

/// The help text that [`explain`] recorded.
pub(crate) fn advice(kernel: Function, need: Need) -> Option<String> {
    kernel.string_attribute(&advice_key(need))
}

/// ` at FILE:LINE`, or nothing. The optimiser drops the line of an instruction that it moves, so the line
/// of a user or an operand may be given instead.
pub(crate) fn cite(instruction: Value) -> String {
    let near = [instruction]
        .into_iter()
        .chain(instruction.users())
        .chain(instruction.operands());
    let location = near
        .filter(|it| it.is_instruction())
        .find_map(Value::location);
    location.map_or_else(String::new, |it| format!(" at {it}"))
}

/// The requirements of each defined function, not counting its callees.
pub(crate) fn of_each_function(target: &Target, module: &Module<'_>) -> HashMap<Value, Vec<Need>> {
    let abi = target.processor().abi().data();
    // The address of `printf`'s buffer follows the other implicit arguments.
    let prints = module.kernels().into_iter().any(printf::prints);
    let passed = LaunchField::end_of(abi.suffix) + if prints { abi.address_bytes } else { 0 };
    let of_function = |function: Function| {
        let instructions = function.instructions().into_iter();
        let needs =
            instructions.filter_map(|it| of_instruction(target, Layout::of(module), passed, it));
        let is_noted = |need: &Need| function.string_attribute(&noted_key(*need)).is_some();
        let needs = needs.chain(Need::ALL.iter().copied().filter(is_noted));
        let uncached = raw_hazards::remains(target, function).then_some(Need::UncachedReads);
        let tests_null = advice(function, Need::NonzeroAddresses).map(|_| Need::NonzeroAddresses);
        let embeds = takes_embedded_pointer(function).then_some(Need::EmbeddedPointers);
        let whole = [uncached, tests_null, embeds].into_iter().flatten();
        (*function, needs.chain(whole).collect())
    };
    module.definitions().into_iter().map(of_function).collect()
}

/// Whether a kernel uses a pointer that is a member of a by-value argument.
fn takes_embedded_pointer(kernel: Function) -> bool {
    fn has_pointer(ty: Type) -> bool {
        ty.scalar().space().is_some() || ty.members().into_iter().any(has_pointer)
    }
    let mut parameters = kernel.parameters().into_iter().enumerate();
    kernel.is_kernel()
        && parameters.any(|(index, parameter)| match kernel.passed_in_memory(index) {
            Some((ty, _)) => has_pointer(ty) && parameter.is_used(),
            None => {
                let skips_it =
                    |it: &Value| it.is_a(Opcode::LLVMExtractValue) && !has_pointer(it.ty());
                parameter.ty().space().is_none()
                    && has_pointer(parameter.ty())
                    && !parameter.users().iter().all(skips_it)
            }
        })
}

/// `passed` is the size in bytes of the implicit arguments that follow the kernel's own.
fn of_instruction(target: &Target, data: Layout, passed: u32, instruction: Value) -> Option<Need> {
    if makes_on_chip_pointer_generic(instruction) {
        return Some(Need::Apertures);
    }
    let processor = target.processor();
    let callee = instruction.callee().filter(|_| instruction.is_used())?;
    match &*callee.name() {
        "llvm.amdgcn.is.shared" | "llvm.amdgcn.is.private" => Some(Need::Apertures),
        "llvm.amdgcn.queue.ptr" => Some(Need::Queue),
        "llvm.amdgcn.dispatch.id" => Some(Need::DispatchId),
        name if name == processor.backend().implicit_arguments => {
            let fields = processor.abi().data().suffix;
            reads_beyond(instruction, fields, passed, data).then_some(Need::HiddenArguments)
        }
        _ => None,
    }
}

/// Whether `instruction` casts a pointer to local or private memory to a generic one.
pub(crate) fn makes_on_chip_pointer_generic(instruction: Value) -> bool {
    fn is_cast(value: Value) -> bool {
        let on_chip = [AddressSpace::Local, AddressSpace::Private].map(|it| Some(llvm::space(it)));
        value.is_a(Opcode::LLVMAddrSpaceCast)
            && on_chip.contains(&value.operand(0).ty().scalar().space())
    }
    fn holds_cast(value: Value) -> bool {
        value.is_constant()
            && value.opcode().is_some()
            && (is_cast(value) || value.operands().any(holds_cast))
    }
    is_cast(instruction) && instruction.is_used() || instruction.operands().any(holds_cast)
}

/// Whether the code reads implicit arguments other than `fields`, to which `pointer` points: at a constant
/// offset past `end`, or as an integer narrower than any field.
fn reads_beyond(pointer: Value, fields: &[LaunchField], end: u32, data: Layout) -> bool {
    let is_narrow = |user: &Value| {
        user.is_a(Opcode::LLVMLoad)
            && fields
                .iter()
                .all(|it| data.size(user.ty()) < it.width().into())
    };
    let mut pending = vec![(pointer, 0i64)];
    while let Some((pointer, offset)) = pending.pop() {
        if offset >= end.into() || pointer.users().iter().any(is_narrow) {
            return true;
        }
        for user in pointer
            .users()
            .into_iter()
            .filter(|it| it.is_a(Opcode::LLVMGetElementPtr))
        {
            let step = user
                .element_type()
                .zip(user.operands().nth(1).and_then(Value::as_int));
            let step = step.map(|(ty, count)| count.saturating_mul(data.size(ty) as i64));
            // In unreachable code a `getelementptr` may be its own operand.
            let step = step.filter(|&step| step > 0);
            pending.extend(step.map(|step| (user, offset.saturating_add(step))));
        }
    }
    false
}
