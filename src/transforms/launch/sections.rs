//! Gives code and constant data the sections and linkage that Mesa's loaders expect.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Linkage, ModuleExt, Value};
use crate::transforms::target::Target;

pub(crate) const TEXT: &str = ".text";

pub(crate) fn tables(module: &Module<'_>) -> impl Iterator<Item = Value> {
    let in_memory = [AddressSpace::Constant, AddressSpace::Global].map(|it| Some(llvm::space(it)));
    module.variables().into_iter().filter(move |it| {
        it.is_read_only() && !it.is_declaration() && in_memory.contains(&it.ty().space())
    })
}

/// Clover finds a kernel only as a global symbol in `.text`, so this overrides the source's section and
/// LLVM's placement of cold code. On TeraScale Clover takes every global symbol for a kernel, so variables
/// become internal; no other code could refer to them anyway.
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
