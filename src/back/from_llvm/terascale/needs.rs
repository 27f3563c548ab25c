//! The runtime requirements that only the direct back end's code has.

use super::writes;
use crate::back::from_llvm::atomic::native_atomic;
use crate::back::isel::ZERO;
use crate::back::isel::atomic::AtomicOp;
use crate::back::terascale::encode::KernelCode;
use crate::back::terascale::isel::memory::GlobalPath;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::abi::Need;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, Opcode, Value};
use crate::transforms::launch::needs;
use crate::transforms::target::Target;

/// Records them on `kernel`, for the object's description.
pub(super) fn note(target: &Target, kernel: Function, layout: Layout, code: &KernelCode) {
    if kernel.instructions().into_iter().any(returns_from_global)
        || writes::path_of(target, kernel, layout) == GlobalPath::CachedWithReads
    {
        needs::note(kernel, Need::ReturnBuffer);
    }
    if code.uses_scratch() {
        needs::note(kernel, Need::ScratchRing);
    }
}

/// A shader has no description in which to state that it needs a scratch ring, so this warns of it.
pub(super) fn of_shader(shader: Function, code: &KernelCode) -> Option<Diagnostic> {
    code.uses_scratch().then(|| {
        let message = format!("shader `{}` needs its stage's scratch ring", shader.name());
        Diagnostic::warning(Cause::Launch, message)
            .with_help("have the driver set one up, or use smaller private arrays")
            .in_kernel(shader.name())
    })
}

/// Whether an instruction's code reads the old value of a word of global memory.
fn returns_from_global(instruction: Value) -> bool {
    let operation = instruction.rmw_operation();
    let is_update = operation.is_some() || instruction.is_a(Opcode::LLVMAtomicCmpXchg);
    is_update && instruction.operand(0).ty().space() == Some(llvm::space(AddressSpace::Global)) && {
        let is_narrow = (1..32).contains(&instruction.operand(1).ty().bits());
        let native = native_atomic(operation, &ZERO.into());
        let loops = matches!(
            native,
            None | Some(AtomicOp::Increment | AtomicOp::Decrement)
        );
        instruction.is_used() || is_narrow || loops
    }
}
