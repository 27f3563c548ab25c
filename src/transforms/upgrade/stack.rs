//! Stack slots and variables in address space 0, where old modules and front ends that set no layout put
//! them. Each moves to its proper space, and its users get a cast that address space inference removes.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, ModuleExt, Opcode};

pub(super) fn move_out_of_generic_space(module: &Module<'_>) {
    let (generic, private) = (
        llvm::space(AddressSpace::Generic),
        llvm::space(AddressSpace::Private),
    );
    let slots: Vec<_> = module
        .instructions()
        .into_iter()
        .filter(|instruction| instruction.is_a(Opcode::LLVMAlloca))
        .collect();
    for slot in slots {
        let Some(ty) = slot
            .element_type()
            .filter(|_| slot.ty().space() == Some(generic))
        else {
            continue;
        };
        // Lifetime markers must take the `alloca` itself, not a cast of it.
        let markers = slot.users().into_iter().filter(|user| {
            user.intrinsic()
                .is_some_and(|name| name.starts_with("lifetime."))
        });
        markers.for_each(|marker| marker.erase());
        let builder = Builder::before(slot);
        let moved = builder.alloca(ty, slot.operand(0), slot.alignment());
        slot.replace(builder.cast(Opcode::LLVMAddrSpaceCast, moved, slot.ty()));
    }
    for variable in module.variables() {
        match (variable.ty().space(), variable.is_read_only()) {
            (Some(space), true) if space == generic || space == private => {
                module.move_variable(variable, llvm::space(AddressSpace::Constant))
            }
            (Some(space), false) if space == generic => {
                module.move_variable(variable, llvm::space(AddressSpace::Global))
            }
            _ => {}
        }
    }
}
