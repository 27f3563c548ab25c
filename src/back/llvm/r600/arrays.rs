//! Private arrays. r600 crashes on some that it has promoted to vectors. And where it keeps one in
//! registers, two stores to parts of one word may both read the old word, so that one store is lost.

use inkwell::module::Module;

use crate::back::llvm::promote_alloca;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Layout, ModuleExt, Type};
use crate::transforms::target::Target;

pub(crate) fn keep_as_arrays(target: &Target, module: &Module<'_>) {
    if !module.kernels().is_empty() {
        promote_alloca::disable(target, module);
    }
}

/// Makes narrow stores volatile, which keeps them in order.
pub(crate) fn order_narrow_stores(module: &Module<'_>) {
    let (private, layout) = (llvm::space(AddressSpace::Private), Layout::of(module));
    for instruction in module.instructions() {
        let accesses = instruction.accesses().into_iter();
        let mut writes = accesses.filter(|it| it.writes && it.space() == private);
        let is_whole = |ty: Type| {
            layout.stored_size(ty.scalar()).is_multiple_of(4) && instruction.alignment() >= 4
        };
        match writes.next().map(|it| it.ty) {
            Some(Some(ty)) if !is_whole(ty) => instruction.set_volatile(true),
            // The last argument of `memcpy` and `memset` is `isvolatile`.
            Some(None) => instruction.set_operand(3, module.int_type(1).constant(1)),
            _ => {}
        }
    }
}
