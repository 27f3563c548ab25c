//! Conversions between inkwell's typed values and this folder's handles.

use inkwell::types::AsTypeRef;
use inkwell::values::{AnyValueEnum, AsValueRef};

use super::{Builder, Type, Value};

impl Value {
    pub(crate) fn of(value: &impl AsValueRef) -> Value {
        Value(value.as_value_ref())
    }
}

impl Type {
    pub(crate) fn of(ty: &impl AsTypeRef) -> Type {
        Type(ty.as_type_ref())
    }
}

impl Builder {
    /// Like [`borrow`](Self::borrow), but returns the built value as an inkwell value. Its type
    /// must be one that inkwell models.
    pub(crate) fn borrow_for_value<'ctx>(
        builder: &inkwell::builder::Builder<'ctx>,
        build: impl FnOnce(&Builder) -> Value,
    ) -> Option<AnyValueEnum<'ctx>> {
        Builder::borrow(builder, build).map(|value| unsafe { AnyValueEnum::new(value.0) })
    }
}
