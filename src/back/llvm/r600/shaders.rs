//! A shader's arguments arrive in registers, but r600 expects that only if they are marked `inreg`.

use inkwell::module::Module;

use crate::llvm::ModuleExt;

pub(crate) fn mark_shader_registers(module: &Module<'_>) {
    for shader in module.definitions() {
        if shader.is_entry() && !shader.is_kernel() {
            (0..shader.parameters().len())
                .for_each(|index| shader.add_parameter_attribute(index, "inreg"));
        }
    }
}
