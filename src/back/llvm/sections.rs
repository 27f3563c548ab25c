//! Sections: LLVM puts some code and constant data where Mesa's loaders do not look for them, and does not
//! emit the kernels' description.

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::llvm::ModuleExt;
use crate::object::description::SECTION;
use crate::transforms::launch::description;
use crate::transforms::launch::sections::{TEXT, tables};
use crate::transforms::target::Target;

/// Any name but `.text` would do: the loader puts that section first, and the others after it.
const FUNCTIONS: &str = ".text.functions";

/// LLVM puts a table that holds addresses in a writable section, for a dynamic linker to fill in. One of
/// Mesa's loaders does not upload that section, and the other refuses it.
pub(crate) fn place_tables(target: &Target, module: &Module<'_>) {
    let section = target.processor().abi().data().table_section;
    for table in tables(module) {
        // LLVM finds the right section for any other table, unless the source names one.
        table.set_section(if table.holds_addresses() { section } else { "" });
    }
}

/// LLVM emits each function before its callers, but Mesa reads the start of `.text` as a kernel's header.
/// Programs with shaders do not go to that loader, and a relocatable one is left to its linker.
pub(crate) fn put_kernels_first(target: &Target, module: &Module<'_>) {
    let (entries, others): (Vec<_>, _) = module
        .definitions()
        .into_iter()
        .partition(|it| it.is_entry());
    let is_for_clover = !entries.is_empty() && entries.iter().all(|entry| entry.is_kernel());
    if is_for_clover && !target.settings().relocatable {
        others
            .iter()
            .for_each(|function| function.set_section(FUNCTIONS));
    }
}

/// Pads constant data in `.text` to whole words. LLVM aligns that section with words of padding, and loops
/// forever after a table of any other size.
pub(crate) fn pad_tables(target: &Target, module: &Module<'_>) {
    const WORD: u64 = 4;
    if target.processor().abi().data().table_section != TEXT {
        return;
    }
    for table in tables(module) {
        let size = table.value_type().size(&target.optimizer.data);
        let missing = size.max(1).next_multiple_of(WORD) - size;
        if missing > 0 {
            module.pad_variable(table, missing as u32);
        }
    }
}

/// Adds the description as a global variable, so that LLVM emits it in both the object and the listing.
pub(super) fn embed_description(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if !module.kernels().is_empty() {
        module.add_section(SECTION, &description::section(target, module)?);
    }
    Ok(())
}
