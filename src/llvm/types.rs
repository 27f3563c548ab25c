//! Types.

use inkwell::llvm_sys::LLVMTypeKind as Kind;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMTypeRef;
use inkwell::llvm_sys::target::{LLVMABIAlignmentOfType, LLVMABISizeOfType};
use inkwell::targets::TargetData;

use super::Value;

/// Any type. Types live as long as their context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(super) LLVMTypeRef);

impl Type {
    pub(crate) fn kind(self) -> Kind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub(crate) fn is_void(self) -> bool {
        self.kind() == Kind::LLVMVoidTypeKind
    }

    pub(crate) fn is_float(self) -> bool {
        self.kind() == Kind::LLVMFloatTypeKind
    }

    /// Whether this is a half, or a vector of them.
    pub(crate) fn is_half(self) -> bool {
        self.scalar().kind() == Kind::LLVMHalfTypeKind
    }

    pub(crate) fn int_width(self) -> Option<u32> {
        (self.kind() == Kind::LLVMIntegerTypeKind).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    /// The address space of a pointer.
    pub(crate) fn space(self) -> Option<u32> {
        (self.kind() == Kind::LLVMPointerTypeKind)
            .then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The length of a vector.
    pub(crate) fn lanes(self) -> Option<u32> {
        (self.kind() == Kind::LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The element of a vector, or else the type itself.
    pub(crate) fn scalar(self) -> Type {
        self.lanes()
            .map_or(self, |_| Type(unsafe { LLVMGetElementType(self.0) }))
    }

    /// The element types of an aggregate or a vector.
    pub(crate) fn members(self) -> Vec<Type> {
        unsafe {
            match self.kind() {
                Kind::LLVMArrayTypeKind | Kind::LLVMVectorTypeKind => {
                    vec![Type(LLVMGetElementType(self.0))]
                }
                Kind::LLVMStructTypeKind => (0..LLVMCountStructElementTypes(self.0))
                    .map(|index| Type(LLVMStructGetTypeAtIndex(self.0, index)))
                    .collect(),
                _ => Vec::new(),
            }
        }
    }

    /// The result of a function type, which `self` must be.
    pub(crate) fn result(self) -> Type {
        Type(unsafe { LLVMGetReturnType(self.0) })
    }

    /// Whether a function type is variadic.
    pub(crate) fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    /// The bytes that a value takes in memory; 0 for a type without a size.
    pub(crate) fn size(self, data: &TargetData) -> u64 {
        if self.is_sized() {
            unsafe { LLVMABISizeOfType(data.as_mut_ptr(), self.0) }
        } else {
            0
        }
    }

    pub(crate) fn alignment(self, data: &TargetData) -> u32 {
        if self.is_sized() {
            unsafe { LLVMABIAlignmentOfType(data.as_mut_ptr(), self.0) }
        } else {
            1
        }
    }

    fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    pub(crate) fn array(self, length: u64) -> Type {
        Type(unsafe { LLVMArrayType2(self.0, length) })
    }

    pub(crate) fn vector(self, lanes: u32) -> Type {
        Type(unsafe { LLVMVectorType(self.0, lanes) })
    }

    /// The type of a function that returns `self`.
    pub(crate) fn function(self, parameters: &[Type]) -> Type {
        self.function_of(parameters, false)
    }

    pub(crate) fn variadic_function(self, parameters: &[Type]) -> Type {
        self.function_of(parameters, true)
    }

    fn function_of(self, parameters: &[Type], is_variadic: bool) -> Type {
        let mut raw: Vec<_> = parameters.iter().map(|parameter| parameter.0).collect();
        let count = raw.len() as u32;
        Type(unsafe { LLVMFunctionType(self.0, raw.as_mut_ptr(), count, is_variadic.into()) })
    }

    /// A constant of an integer type, which `self` must be.
    pub(crate) fn constant(self, value: i64) -> Value {
        Value(unsafe { LLVMConstInt(self.0, value as u64, 1) })
    }

    pub(crate) fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }

    pub(crate) fn undef(self) -> Value {
        Value(unsafe { LLVMGetUndef(self.0) })
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&unsafe { super::message(LLVMPrintTypeToString(self.0)) })
    }
}
