//! Checks loads, stores, stack slots and variables.

use crate::back::llvm::r600::constants::{ConstantMemory, Sources};
use crate::common::diagnostic::{Cause, Diagnostic, Remedy};
use crate::description::device::{Abilities, Capabilities, Errata};
use crate::description::layout::AddressSpace;
use crate::description::subtarget::Subtarget;
use crate::llvm::{self, Function, Opcode, PointerUse, Value};
use crate::toolchain::linked::DIALECT;
use crate::transforms::shaders;
use crate::transforms::target::Target;

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    match instruction.opcode()? {
        Opcode::LLVMAlloca => of_slot(target, instruction),
        Opcode::LLVMAddrSpaceCast => {
            let on_chip = [AddressSpace::Local, AddressSpace::Private].map(llvm::space);
            let needs_aperture = [instruction, instruction.operand(0)].iter().any(|end| {
                end.ty()
                    .space()
                    .is_some_and(|space| on_chip.contains(&space))
            });
            (needs_aperture && !target.can(Abilities::FLAT_POINTERS)).then(flat)
        }
        _ if instruction
            .callee()
            .is_some_and(|callee| callee.name() == target.processor().backend().barrier) =>
        {
            // A shader's barrier is refused on every chip, by `graphics`.
            (!target.can(Abilities::MEMORY_OPS) && !shaders::draws(instruction.block().function()))
                .then(|| no_memory(target, "a barrier is used"))
        }
        _ => instruction
            .accesses()
            .into_iter()
            .find_map(|access| of_access(target, instruction, access)),
    }
}

fn of_slot(target: &Target, slot: Value) -> Option<Diagnostic> {
    let is_static = slot.operand(0).as_int().is_some() && slot.is_in_entry_block();
    if is_static {
        return None;
    }
    let refuse = |why| {
        let message = format!("a private array is allocated dynamically, and {why}");
        Diagnostic::error(Cause::DynamicArray, message)
            .with_help("give it a constant size, at the start of its function")
    };
    if !target.can(Abilities::DYNAMIC_ALLOCA) {
        return Some(
            refuse("the device keeps private arrays in registers")
                .possible_with(Abilities::DYNAMIC_ALLOCA),
        );
    }
    target
        .suffers(Errata::VARIABLE_ARRAYS)
        .then(|| refuse("LLVM has that only from version 22 on"))
}

fn of_access(target: &Target, instruction: Value, access: PointerUse) -> Option<Diagnostic> {
    let space = AddressSpace::from_number(access.space(), DIALECT)?;
    let is_in_shader = || shaders::draws(instruction.block().function());
    let reads_table = || {
        target.record().selects_graphics
            && is_in_shader()
            && shaders::buffer_space(access).is_none()
    };
    match space {
        AddressSpace::Global | AddressSpace::Constant | AddressSpace::Local if !target.can(Abilities::MEMORY_OPS) && !reads_table() => {
            let refusal = no_memory(target, &format!("{} memory is used", space.name()));
            Some(match is_in_shader() {
                true => refusal.with_help("read a constant buffer or a texture, and export the results"),
                false => refusal,
            })
        }
        AddressSpace::Generic if !target.can(Abilities::FLAT_POINTERS) => Some(flat()),
        AddressSpace::Region if instruction.rmw_operation().is_none() || target.suffers(Errata::REGION_ATOMICS) => Some(
            Diagnostic::error(Cause::Unsupported, format!("region memory (address space {}) is used, which LLVM can neither load nor store", access.space()))
                .with_help("use global memory; if the module means constant memory by that number, say that it is of AMDIL's era").remedied_by(Remedy::Era),
        ),
        AddressSpace::Constant if access.writes => {
            Some(Diagnostic::error(Cause::Unsupported, "constant memory is written").with_help("use global memory; if the module is older than LLVM 7, say that it is of AMDIL's era").remedied_by(Remedy::Era))
        }
        AddressSpace::Global if access.writes && !has_byte_stores(&target.subtarget) => {
            let is_narrow = match access.ty {
                Some(ty) => ty.size(target.data()) % 4 != 0,
                None => instruction.operand(2).as_int().is_none_or(|bytes| bytes % 4 != 0),
            };
            is_narrow.then(|| {
                Diagnostic::error(Cause::ByteStores, "less than 32 bits are stored to global memory, and byte_stores is off")
                    .with_help("store whole words, or drop `-byte_addressable_store` from the features")
            })
        }
        _ => None,
    }
}

/// Finds a load that the workaround could not assign to one of r600's two constant memories.
pub(super) fn of_constant_reads(target: &Target, function: Function) -> Option<Diagnostic> {
    let sources = target
        .suffers(Errata::CONSTANT_TABLES)
        .then(|| Sources::of(function))?;
    function.instructions().into_iter().find_map(|instruction| {
        let read = instruction.accesses().into_iter().find(|access| !access.writes)?;
        let (what, help) = match (sources.memory(read.pointer)?, read.ty) {
            (ConstantMemory::Either, _) => ("a constant pointer may lead to a table or to an argument, which the device keeps in different memories", "pass the table as an argument too"),
            (ConstantMemory::Tables(_), None) => ("a constant table is copied with a length that is not a constant of at most 64 KiB", "copy it in a loop"),
            _ => return None,
        };
        Some(Diagnostic::error(Cause::Unsupported, what).at(instruction.location()).possible_without(Errata::CONSTANT_TABLES).with_help(help))
    })
}

fn has_byte_stores(subtarget: &Subtarget) -> bool {
    subtarget.missing(Capabilities::BYTE_STORES).is_empty()
}

pub(super) fn of_variable(target: &Target, variable: Value) -> Option<Diagnostic> {
    let name = variable.name();
    let space = AddressSpace::from_number(variable.ty().space()?, DIALECT)?;
    let refuse = |why: &str, help| {
        Some(
            Diagnostic::error(Cause::Unsupported, format!("the variable `{name}` {why}"))
                .with_help(help),
        )
    };
    match (space, variable.initializer()) {
        (AddressSpace::Local, Some(value)) if !value.is_undef() => refuse(
            "is in local memory, which cannot be initialised",
            "store to it in the kernel",
        ),
        (AddressSpace::Local, _) => None,
        (AddressSpace::Private, _) => refuse(
            "is in private memory, outside any function",
            "make it a stack slot",
        ),
        (AddressSpace::Global, _) if target.suffers(Errata::GLOBAL_VARIABLES) => refuse(
            "is in global memory, where the back end has no variables",
            "make it `constant`, or pass a buffer",
        )
        .map(|error| error.possible_without(Errata::GLOBAL_VARIABLES)),
        (_, None) if !target.settings().relocatable => Some(
            Diagnostic::error(
                Cause::Undefined,
                format!("the variable `{name}` is undefined"),
            )
            .with_help("define it, or link a library that does"),
        ),
        _ => None,
    }
}

fn no_memory(target: &Target, what: &str) -> Diagnostic {
    let generation = target.chip.generation().title();
    Diagnostic::error(
        Cause::MemoryOps,
        format!("{what}, and LLVM has no memory operations for {generation}"),
    )
    .possible_with(Abilities::MEMORY_OPS)
    .with_help("write a shader that exports its results, or choose a later device")
}

fn flat() -> Diagnostic {
    Diagnostic::error(Cause::FlatPointer, "a generic pointer cannot be traced to one address space, and the device has no flat pointers")
        .possible_with(Abilities::FLAT_POINTERS)
        .with_help("qualify the pointer as global, local or private")
}
