//! `memcpy` and its kin.

use inkwell::module::Module;

use crate::layout::AddressSpace;
use crate::llvm::{self, Builder, ModuleExt, Value};

/// On-chip memories overlap no other space. r600 does not know, and gives up on such a `memmove`.
pub(in crate::pipeline) fn move_across_spaces_as_copy(module: &Module<'_>) {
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

/// Makes `call` one of the intrinsic `stem`, in the form that suits its operands now.
pub(in crate::pipeline) fn redeclare(call: Value, stem: &str) {
    let arguments: Vec<_> = call.operands().take(4).collect();
    let spaces: String = arguments
        .iter()
        .filter_map(|argument| argument.ty().space())
        .map(|space| format!(".p{space}"))
        .collect();
    let builder = Builder::before(call);
    let new = builder.call(
        &format!("llvm.{stem}{spaces}.{}", arguments[2].ty()),
        builder.void(),
        &arguments,
    );
    for access in call.accesses() {
        new.set_argument_alignment(access.operand, call.argument_alignment(access.operand));
    }
    call.erase();
}
