//! Checks atomic operations.

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::{Abilities, Errata};
use crate::description::layout::AddressSpace;
use crate::llvm::RmwOperation::*;
use crate::llvm::{self, Opcode, Value};
use crate::transforms::target::Target;

fn too_wide() -> Diagnostic {
    Diagnostic::error(
        Cause::WideAtomics,
        "64-bit atomics (cl_khr_int64_base_atomics) are used, and the device has none",
    )
    .possible_with(Abilities::ATOMICS_64)
    .with_help("use 32-bit atomics")
}

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    if !instruction.is_atomic() || !target.can(Abilities::MEMORY_OPS) {
        return None;
    }
    let access = instruction.accesses()[0];
    let bytes = access.ty?.size(target.data());
    if bytes > 8 {
        return Some(
            Diagnostic::error(
                Cause::WideAtomics,
                "no device has atomics on more than 64 bits",
            )
            .with_help("use 32-bit atomics"),
        );
    }
    if bytes > 4 && !target.can(Abilities::ATOMICS_64) {
        return Some(too_wide());
    }

    let is_load_or_store = matches!(instruction.opcode()?, Opcode::LLVMLoad | Opcode::LLVMStore);
    let unsupported = |erratum, message: &str, help| {
        target.suffers(erratum).then(|| {
            Diagnostic::error(Cause::Unsupported, message)
                .possible_without(erratum)
                .with_help(help)
        })
    };
    let of_place = (access.space() == llvm::space(AddressSpace::Private)).then(|| {
        unsupported(
            Errata::PRIVATE_ATOMICS,
            "an atomic on private memory",
            "use a volatile access",
        )
    });
    let of_width = (bytes < 4).then(|| match is_load_or_store {
        true => unsupported(
            Errata::NARROW_ATOMIC_ACCESSES,
            "an atomic load or store of less than 32 bits",
            "use a volatile access",
        ),
        false => unsupported(
            Errata::NARROW_ATOMICS,
            "this LLVM has no atomics on less than 32 bits for GCN",
            "use 32-bit atomics, or LLVM 22",
        ),
    });
    if let Some(refusal) = of_place.flatten().or(of_width.flatten()) {
        return Some(refusal);
    }
    if access.space() != llvm::space(AddressSpace::Global)
        || target.can(Abilities::RETURNING_GLOBAL_ATOMICS)
    {
        return None;
    }
    let is_native = instruction.rmw_operation().is_none_or(|operation| {
        matches!(
            operation,
            LLVMAtomicRMWBinOpXchg
                | LLVMAtomicRMWBinOpAdd
                | LLVMAtomicRMWBinOpSub
                | LLVMAtomicRMWBinOpAnd
                | LLVMAtomicRMWBinOpOr
                | LLVMAtomicRMWBinOpXor
                | LLVMAtomicRMWBinOpMax
                | LLVMAtomicRMWBinOpMin
                | LLVMAtomicRMWBinOpUMax
                | LLVMAtomicRMWBinOpUMin
        )
    });
    let what = if instruction.is_used() || !access.writes {
        "the result of a global atomic is used"
    } else if bytes < 4 || !is_native {
        "a global atomic needs a compare-and-swap loop, which uses its result"
    } else {
        return None;
    };
    Some(
        Diagnostic::error(
            Cause::AtomicResult,
            format!("{what}, and the back end has only the forms without one"),
        )
        .possible_with(Abilities::RETURNING_GLOBAL_ATOMICS)
        .with_help("ignore the result of a 32-bit integer atomic, or work in local memory"),
    )
}
