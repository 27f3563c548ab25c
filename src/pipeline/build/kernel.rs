//! A kernel's local arrays, constant tables and required work-group size.

use inkwell::module::{Linkage, Module};
use inkwell::types::ArrayType;
use inkwell::values::{ArrayValue, FunctionValue, GlobalValue, PointerValue};

use crate::description::device::WorkGroupSize;
use crate::description::layout::AddressSpace;
use crate::llvm::{Type, Value};
use crate::pipeline::Codegen;
use crate::transforms::attributes;

impl Codegen {
    /// Adds an array in local memory, of which each work-group gets its own. It starts undefined.
    pub fn add_local_array<'ctx>(
        &self,
        module: &Module<'ctx>,
        name: &str,
        ty: ArrayType<'ctx>,
    ) -> PointerValue<'ctx> {
        let array = self.add_variable(module, name, AddressSpace::Local, ty.get_undef());
        array.as_pointer_value()
    }

    /// Adds a table in constant memory, which is stored in the object.
    pub fn add_constant_table<'ctx>(
        &self,
        module: &Module<'ctx>,
        name: &str,
        values: ArrayValue<'ctx>,
    ) -> PointerValue<'ctx> {
        let table = self.add_variable(module, name, AddressSpace::Constant, values);
        table.set_constant(true);
        table.as_pointer_value()
    }

    /// States that a kernel is only ever launched in groups of this size, as `reqd_work_group_size`
    /// does. Whether the device can launch such a group is checked when the module is compiled.
    pub fn require_group_size(&self, kernel: FunctionValue<'_>, size: WorkGroupSize) {
        let int = Type::of(&kernel.get_type().get_context().i32_type());
        let kernel = Value::of(&kernel).as_function().expect("it is a function");
        attributes::require_size(kernel, size.to_array().map(|it| int.constant(it.into())));
    }

    fn add_variable<'ctx>(
        &self,
        module: &Module<'ctx>,
        name: &str,
        space: AddressSpace,
        contents: ArrayValue<'ctx>,
    ) -> GlobalValue<'ctx> {
        let ty = contents.get_type();
        let variable = module.add_global(ty, self.address_space(space), name);
        variable.set_initializer(&contents);
        variable.set_linkage(Linkage::Internal);
        variable.set_alignment(self.target.data().get_abi_alignment(&ty));
        variable
    }
}
