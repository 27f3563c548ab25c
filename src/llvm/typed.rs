//! Between the typed values that users of inkwell hold and the handles here.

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
    /// As [`borrow`](Self::borrow), for a `build` that gives a value of a type that inkwell models.
    pub(crate) fn borrow_for_value<'ctx>(
        builder: &inkwell::builder::Builder<'ctx>,
        build: impl FnOnce(&Builder) -> Value,
    ) -> Option<AnyValueEnum<'ctx>> {
        Builder::borrow(builder, build).map(|value| unsafe { AnyValueEnum::new(value.0) })
    }
}
