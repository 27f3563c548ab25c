//! `memmove` between local or private memory and another address space.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, ModuleExt};
use crate::transforms::legalize::pointers::redeclare;

/// These memories overlap no other space, so `memcpy` is equivalent. r600 cannot expand the `memmove`.
pub(crate) fn move_across_spaces_as_copy(module: &Module<'_>) {
    let on_chip = [AddressSpace::Local, AddressSpace::Private].map(llvm::space);
    let generic = llvm::space(AddressSpace::Generic);
    for memmove in module
        .functions()
        .into_iter()
        .filter(|function| function.name().starts_with("llvm.memmove.p"))
    {
        for call in memmove.calls() {
            let spaces = [0, 1].map(|index| call.operand(index).ty().space().unwrap_or(generic));
            if spaces[0] != spaces[1]
                && !spaces.contains(&generic)
                && spaces.iter().any(|space| on_chip.contains(space))
            {
                redeclare(call, "memcpy");
            }
        }
    }
}
