//! Kernels that ask whether a buffer is null, where the driver puts the first buffer at that address.

use std::collections::HashSet;

use crate::device::Chip;
use crate::diagnostic::{Cause, Diagnostic};
use crate::layout::AddressSpace;
use crate::llvm::{self, Function, Opcode, Value};
use crate::pipeline::Codegen;

pub(super) fn of_kernel(target: &Codegen, kernel: Function) -> Option<Diagnostic> {
    let is_ambiguous = |chip: Chip| chip.processor().abi().data().buffer_at_null;
    if !kernel.is_kernel() || !is_ambiguous(target.chip) {
        return None;
    }
    let spaces = [
        AddressSpace::Global,
        AddressSpace::Constant,
        AddressSpace::Generic,
    ]
    .map(|it| Some(llvm::space(it)));
    let buffers = kernel
        .parameters()
        .into_iter()
        .filter(|it| spaces.contains(&it.ty().space()));
    let tests = buffers.filter_map(test_for_null);
    let first = tests.min_by_key(|test| test.location().map(|it| it.line()))?;
    let message = "a buffer argument is told from null by its address, and Clover puts the first buffer at 0 too";
    let warning = Diagnostic::warning(Cause::Launch, message).at(first.location());
    Some(
        warning
            .possible_on(|chip| !is_ambiguous(chip))
            .with_help("pass a flag that says whether the buffer is there"),
    )
}

/// An instruction that compares `buffer` with null, or stores its address for the host to do so.
fn test_for_null(buffer: Value) -> Option<Value> {
    use Opcode::*;
    let (mut pending, mut seen) = (vec![buffer], HashSet::new());
    while let Some(value) = pending.pop() {
        for user in value.users() {
            match user.opcode() {
                Some(LLVMICmp) if user.operands().any(Value::is_zero) => return Some(user),
                Some(LLVMStore) if value.ty().is_integer() => return Some(user),
                Some(
                    LLVMPtrToInt | LLVMAddrSpaceCast | LLVMZExt | LLVMInsertElement | LLVMFreeze
                    | LLVMSelect | LLVMPHI,
                ) if seen.insert(user) => pending.push(user),
                _ => {}
            }
        }
    }
    None
}
