//! Fix-ups of the object from LLVM's TeraScale back end, for the bugs that have no workaround in IR.
//!
//! - `code`: rewrites the machine code of one kernel.
//! - `object`: applies that to an ELF file, and updates its symbols and relocations.

mod code;
mod object;

use std::collections::HashMap;

use inkwell::module::Module;

use crate::isa::terascale::arrays::FIRST_ELEMENT;
use crate::llvm::{Function, Layout, ModuleExt, Opcode};
use crate::object::CompiledObject;
use object::fix_up_object;

/// The bytes of the fixed object; `None` if it needs no fix-up. `module` is as the back end has left it,
/// with only those private arrays that went into registers.
pub(in crate::back::llvm) fn fix_up(
    module: &Module<'_>,
    object: &CompiledObject,
) -> Option<Vec<u8>> {
    let layout = Layout::of(module);
    let ends: HashMap<_, _> = (module.definitions().into_iter())
        .map(|kernel| (kernel.symbol(), end_of_arrays(kernel, layout)))
        .collect();
    fix_up_object(object, |kernel| ends.get(kernel).copied().unwrap_or(0))
}

/// The back end gives each word of private memory a register, in the order of the `alloca`s.
fn end_of_arrays(kernel: Function, layout: Layout) -> u32 {
    const WORD: u64 = 4;
    let mut end = u64::from(FIRST_ELEMENT) * WORD;
    for array in kernel.instructions() {
        if let Some(element) = array
            .element_type()
            .filter(|_| array.is_a(Opcode::LLVMAlloca))
        {
            let count = array.operand(0).as_int().map_or(1, i64::unsigned_abs);
            let start = end.next_multiple_of(WORD.max(array.alignment().into()));
            end = start
                .saturating_add(layout.size(element).saturating_mul(count))
                .min(u32::MAX.into());
        }
    }
    end.div_ceil(WORD) as u32
}
