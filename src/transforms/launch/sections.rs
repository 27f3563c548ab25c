//! Putting code and tables where Mesa's loaders look for them.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Linkage, ModuleExt, Value};
use crate::pipeline::Codegen;

const TEXT: &str = ".text";

/// Any name but `.text` would do: the loader puts that section first, and the others after it.
const FUNCTIONS: &str = ".text.functions";

/// LLVM puts a table that holds addresses in a writable section, for a dynamic linker to fill in.
/// One loader does not upload that, and the other refuses it.
pub(crate) fn place_tables(target: &Codegen, module: &Module<'_>) {
    let section = target.processor().abi().data().table_section;
    for table in tables(module) {
        // LLVM finds the right section for any other table, unless the source names one.
        table.set_section(if table.holds_addresses() { section } else { "" });
    }
}

/// Where tables lie among the code, LLVM aligns them with whole words of padding, and seeks such an
/// amount without end after a table of another size.
pub(crate) fn pad_tables(target: &Codegen, module: &Module<'_>) {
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

fn tables(module: &Module<'_>) -> impl Iterator<Item = Value> {
    let in_memory = [AddressSpace::Constant, AddressSpace::Global].map(|it| Some(llvm::space(it)));
    module.variables().into_iter().filter(move |it| {
        it.is_read_only() && !it.is_declaration() && in_memory.contains(&it.ty().space())
    })
}

/// LLVM writes each function before its callers, and Mesa reads the start of `.text` as a kernel's
/// header. A program with shaders is not for that loader, and a relocatable one is left to its linker.
pub(crate) fn put_kernels_first(target: &Codegen, module: &Module<'_>) {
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

/// Clover finds a kernel only in `.text`, by a global symbol, whatever its source says and though
/// LLVM may think it cold. On TeraScale it
/// takes every global symbol for a kernel, and no code can name a variable that is left.
pub(crate) fn export_kernels(target: &Codegen, module: &Module<'_>) {
    if target.settings().relocatable {
        return;
    }
    for (kernel, number) in module.kernels().into_iter().zip(1..) {
        kernel.set_section(TEXT);
        kernel.set_linkage(Linkage::LLVMExternalLinkage);
        if kernel.name().is_empty() {
            kernel.set_name(&format!("__unnamed_{number}"));
        }
    }
    if !target.processor().abi().data().links {
        let defined = module
            .variables()
            .into_iter()
            .filter(|it| !it.is_declaration());
        defined.for_each(Value::make_internal);
    }
}
