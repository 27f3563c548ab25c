//! Sizes and offsets under a module's data layout.

use inkwell::llvm_sys::target::*;
use inkwell::module::Module;

use super::{Kind, Type};

/// The data layout of a module, which owns it.
#[derive(Clone, Copy)]
pub(crate) struct Layout(LLVMTargetDataRef);

impl Layout {
    pub fn of(module: &Module<'_>) -> Layout {
        Layout(unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) })
    }

    /// The allocation size: the stride of an array of `ty`.
    pub fn size(self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.0, ty.0) }
    }

    /// The bytes that a load or a store touches.
    pub fn stored_size(self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.0, ty.0) }
    }

    pub fn alignment(self, ty: Type) -> u64 {
        unsafe { LLVMABIAlignmentOfType(self.0, ty.0) }.into()
    }

    /// The offset of a member of a struct, an array or a vector.
    pub fn offset(self, ty: Type, index: u32) -> u64 {
        match ty.kind() {
            Kind::LLVMStructTypeKind => unsafe { LLVMOffsetOfElement(self.0, ty.0, index) },
            _ => u64::from(index) * self.size(ty.element()),
        }
    }

    pub fn pointer_bits(self, address_space: u32) -> u32 {
        8 * unsafe { LLVMPointerSizeForAS(self.0, address_space) }
    }

    /// The type that represents `ty` in the JIT: every pointer becomes an integer of its width.
    pub fn on_host(self, ty: Type) -> Type {
        ty.map_scalars(&|scalar| {
            scalar
                .scalar()
                .space()
                .map_or(scalar, |space| scalar.with_bits(self.pointer_bits(space)))
        })
    }
}

/// The known alignment of an address `offset` bytes past one that has `alignment`.
pub(crate) fn alignment_at(alignment: u32, offset: u32) -> u32 {
    1 << (alignment | offset).trailing_zeros()
}
