//! The constant address space on r600, which is two memories: a program's tables are in its code, and
//! `constant` arguments are in global memory.
//!
//! The back end picks one by looking for a global variable a few instructions behind the address. It finds
//! none behind a `select` or a `phi`, which its own loop passes create even for `table[i]`, and then
//! silently reads the wrong memory. So each load from a table is rewritten as an offset from a variable, in
//! a form that those passes cannot change.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Function, ModuleExt, Opcode, Value};
use crate::transforms::legalize::pointers;

/// Which of the two memories a pointer points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConstantMemory {
    /// With one of the tables, to serve as a base address.
    Tables(Value),
    Arguments,
    Either,
}

/// What a function's constant pointers may have come from.
pub(crate) struct Sources {
    table: Option<Value>,
    has_arguments: bool,
}

fn is_constant_pointer(value: Value) -> bool {
    value.ty().space() == Some(llvm::space(AddressSpace::Constant))
}

impl Sources {
    pub(crate) fn of(function: Function) -> Sources {
        let operands = function
            .instructions()
            .into_iter()
            .flat_map(Value::operands)
            .filter(|&operand| operand.is_constant() && is_constant_pointer(operand));
        let table = operands
            .filter_map(|operand| pointers::underlying_objects(&[operand]))
            .flatten()
            .find(|object| object.is_variable());
        Sources {
            table,
            has_arguments: function.parameters().into_iter().any(is_constant_pointer),
        }
    }

    /// `None` for a pointer into another space.
    pub(crate) fn memory(&self, pointer: Value) -> Option<ConstantMemory> {
        if !is_constant_pointer(pointer) {
            return None;
        }
        let Some(table) = self.table else {
            return Some(ConstantMemory::Arguments);
        };
        let of_object = |object: Value| match object.is_instruction() {
            false if object.is_variable() => ConstantMemory::Tables(table),
            false => ConstantMemory::Arguments,
            // Loaded from memory, or converted from an integer.
            true if !self.has_arguments
                || object.is_a(Opcode::LLVMLoad) && is_constant_pointer(object.operand(0)) =>
            {
                ConstantMemory::Tables(table)
            }
            true => ConstantMemory::Either,
        };
        let Some(underlying_objects) = pointers::underlying_objects(&[pointer]) else {
            return Some(ConstantMemory::Either);
        };
        let memories = underlying_objects
            .iter()
            .filter(|object| !object.is_zero())
            .map(|&object| of_object(object));
        Some(
            match memories.reduce(|all, one| {
                if all == one {
                    all
                } else {
                    ConstantMemory::Either
                }
            }) {
                Some(ConstantMemory::Tables(_)) if underlying_objects[0].is_variable() => {
                    ConstantMemory::Tables(underlying_objects[0])
                }
                memory => memory.unwrap_or(ConstantMemory::Arguments),
            },
        )
    }
}

/// Expands each `memcpy` of known length from a table to loads and stores. The back end would emit a loop.
pub(crate) fn unroll_copies(module: &Module<'_>) {
    for function in module.definitions() {
        let sources = Sources::of(function);
        for copy in function.instructions() {
            let [to, from] = copy.accesses()[..] else {
                continue;
            };
            let (Some(ConstantMemory::Tables(_)), Some(length @ 0..=0x10000)) =
                (sources.memory(from.pointer), copy.operand(2).as_int())
            else {
                continue;
            };
            let builder = Builder::before(copy);
            let alignment = copy
                .argument_alignment(0)
                .min(copy.argument_alignment(1))
                .min(4);
            let mut offset = 0;
            while let Some(bytes) = [4, 2, 1]
                .into_iter()
                .find(|&bytes| bytes <= alignment && i64::from(offset + bytes) <= length)
            {
                let piece = builder.load(
                    builder.int(8 * bytes),
                    builder.offset(from.pointer, offset),
                    bytes,
                );
                builder
                    .store(piece, builder.offset(to.pointer, offset), bytes)
                    .set_volatile(!copy.operand(3).is_zero());
                offset += bytes;
            }
            copy.erase();
        }
    }
}

pub(crate) fn name_tables(module: &Module<'_>) {
    for function in module.definitions() {
        let sources = Sources::of(function);
        let instructions = function.instructions();
        let choosing: HashSet<_> = instructions
            .iter()
            .filter(|one| one.is_a(Opcode::LLVMSelect))
            .map(|select| select.block())
            .collect();
        for load in instructions
            .into_iter()
            .filter(|instruction| instruction.is_a(Opcode::LLVMLoad))
        {
            let pointer = load.operand(0);
            let Some(memory) = sources.memory(pointer) else {
                continue;
            };
            // The back end folds a select of two loads into one load, whose address hides the variable.
            if choosing.contains(&load.block()) {
                load.set_volatile(true);
            }
            if let (ConstantMemory::Tables(table), false) = (memory, pointer.is_constant()) {
                let builder = Builder::before(load);
                let [address, start] = [pointer, table]
                    .map(|pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, builder.int(32)));
                // The loop passes cannot see through a `freeze`, and it is not folded if its operand may be
                // poison.
                let offset = builder.freeze(builder.subtract_without_overflow(address, start));
                load.set_operand(0, builder.gep(builder.int(8), table, &[offset]));
            }
        }
    }
}
