//! Putting code and tables where Mesa's loaders look for them.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Linkage, ModuleExt, Value};
use crate::transforms::target::Target;

const TEXT: &str = ".text";

/// Where tables lie among the code, LLVM aligns them with whole words of padding, and seeks such an
/// amount without end after a table of another size.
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

pub(crate) fn tables(module: &Module<'_>) -> impl Iterator<Item = Value> {
    let in_memory = [AddressSpace::Constant, AddressSpace::Global].map(|it| Some(llvm::space(it)));
    module.variables().into_iter().filter(move |it| {
        it.is_read_only() && !it.is_declaration() && in_memory.contains(&it.ty().space())
    })
}

/// Clover finds a kernel only in `.text`, by a global symbol, whatever its source says and though
/// LLVM may think it cold. On TeraScale it
/// takes every global symbol for a kernel, and no code can name a variable that is left.
pub(crate) fn export_kernels(target: &Target, module: &Module<'_>) {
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
