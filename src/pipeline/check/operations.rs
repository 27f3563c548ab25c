//! Checks for types, intrinsics and control flow that the back end cannot select.

use std::collections::{HashMap, HashSet};

use crate::common::diagnostic::{Cause, Diagnostic, Remedy};
use crate::description::device::{Abilities, Capabilities, Errata};
use crate::description::subtarget::Subtarget;
use crate::llvm::Kind::*;
use crate::llvm::{Function, Opcode, Type, Value};
use crate::transforms::target::Target;

/// Intrinsics that LLVM lowers to calls of libm: for every type, and for doubles only.
const NEED_LIBM: [&str; 8] = [
    "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
];
const NEED_LIBM_ON_DOUBLES: [&str; 9] = [
    "sin", "cos", "exp", "exp2", "exp10", "log", "log2", "log10", "pow",
];

/// The error for doubles, on a subtarget that has them neither in hardware nor in software.
pub(super) fn doubles_unavailable(target: &Target) -> Option<Diagnostic> {
    let has_doubles =
        |subtarget: &Subtarget| subtarget.missing(Capabilities::DOUBLE_OPS).is_empty();
    let by_default = |chip: crate::description::device::Chip| has_doubles(&Subtarget::from(chip));
    if has_doubles(&target.subtarget) {
        return None;
    }
    Some(match by_default(target.chip) {
        true => Diagnostic::error(
            Cause::Doubles,
            "doubles are used, and `-fp64` turns them off",
        )
        .with_help("use floats, or drop `-fp64` from the features"),
        false => Diagnostic::error(
            Cause::Doubles,
            "doubles are used, and the device has no double_ops (cl_khr_fp64)",
        )
        .possible_on(|chip| {
            by_default(chip) && chip.processor().abilities().contains(Abilities::MEMORY_OPS)
        })
        .with_help("use floats, or have doubles done in software with the feature `+soft-fp64`")
        .remedied_by(Remedy::SoftDoubles),
    })
}

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    let unsupported =
        |what: String, help: &str| Diagnostic::error(Cause::Unsupported, what).with_help(help);
    let mut has_double = false;
    for value in instruction.operands().chain([instruction]) {
        let ty = value.ty().scalar();
        match ty.kind() {
            LLVMDoubleTypeKind => has_double = true,
            LLVMFP128TypeKind
            | LLVMX86_FP80TypeKind
            | LLVMPPC_FP128TypeKind
            | LLVMScalableVectorTypeKind => {
                return Some(unsupported(
                    format!("no device has the type `{ty}`"),
                    "use float or double",
                ));
            }
            LLVMBFloatTypeKind if !target.can(Abilities::FP16) => {
                return Some(unsupported(
                    "the back end has no `bfloat`".into(),
                    "use float or half",
                ));
            }
            _ => {}
        }
        let value = if value.is_constant() && value.opcode().is_some() {
            value.operand(0)
        } else {
            value
        };
        if value.as_function().is_some()
            && instruction.called() != Some(value)
            && target.suffers(Errata::FUNCTION_ADDRESSES)
        {
            let message = format!(
                "the address of `{}` is taken, and the back end has no calls",
                value.name()
            );
            return Some(
                Diagnostic::error(Cause::IndirectCall, message)
                    .possible_with(Abilities::CALLS)
                    .with_help("call each function by name"),
            );
        }
    }
    if has_double && let Some(refusal) = doubles_unavailable(target) {
        return Some(refusal);
    }
    if instruction.is_a(Opcode::LLVMFRem) && target.suffers(Errata::REMAINDERS) {
        return Some(
            unsupported("the back end has no `frem`".into(), "call OpenCL's `fmod`")
                .possible_without(Errata::REMAINDERS),
        );
    }

    let name = instruction.intrinsic()?;
    let stem = name.split('.').next()?;
    if stem.starts_with("fpto") && instruction.ty().scalar().int_width() > Some(64) {
        return Some(unsupported(
            format!("the back end has no `llvm.{name}`"),
            "convert to 64 bits or fewer",
        ));
    }
    if NEED_LIBM.contains(&stem) || has_double && NEED_LIBM_ON_DOUBLES.contains(&stem) {
        return Some(unsupported(
            format!("the back end has no `llvm.{name}`"),
            &format!("call OpenCL's `{stem}`"),
        ));
    }
    let is_trap =
        matches!(stem, "trap" | "debugtrap" | "ubsantrap") && target.suffers(Errata::TRAPS);
    is_trap.then(|| {
        unsupported("the back end has no traps".into(), "return instead")
            .possible_without(Errata::TRAPS)
    })
}

pub(super) fn of_shader_arguments(target: &Target, function: Function) -> Option<Diagnostic> {
    if !function.is_entry()
        || function.is_kernel()
        || !target.suffers(Errata::NARROW_SHADER_ARGUMENTS)
    {
        return None;
    }
    let is_register = |ty: &Type| ty.lanes() == Some(4) && ty.size(target.data()) == 16;
    let odd = function
        .parameters()
        .into_iter()
        .map(Value::ty)
        .find(|ty| !is_register(ty))?;
    let error = Diagnostic::error(
        Cause::Unsupported,
        format!("a shader takes `{odd}`, and the back end passes only whole registers"),
    );
    Some(
        error
            .possible_without(Errata::NARROW_SHADER_ARGUMENTS)
            .with_help("take `<4 x float>` or `<4 x i32>`"),
    )
}

/// Finds a loop without an exit.
pub(super) fn of_control_flow(target: &Target, function: Function) -> Option<Diagnostic> {
    if !target.suffers(Errata::ENDLESS_LOOPS) {
        return None;
    }
    let edges = function.edges();
    let (mut predecessors, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (end, successors) in &edges {
        successors
            .iter()
            .for_each(|&successor| predecessors.entry(successor).or_default().push(end.block()));
        pending.extend(successors.is_empty().then(|| end.block()));
    }
    let mut leave = HashSet::new();
    while let Some(block) = pending.pop() {
        leave.insert(block);
        pending.extend(predecessors.remove(&block).unwrap_or_default());
    }
    let (stuck, _) = edges
        .iter()
        .find(|(end, _)| !leave.contains(&end.block()))?;
    let error = Diagnostic::error(
        Cause::Unsupported,
        "a loop has no exit, which the back end cannot express",
    );
    Some(
        error
            .at(stuck.location())
            .possible_without(Errata::ENDLESS_LOOPS)
            .with_help("give the loop an exit"),
    )
}
