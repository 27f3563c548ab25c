//! A kernel's signature, read from its IR.

use crate::layout::AddressSpace;
use crate::llvm::{Function, Layout, Type, space};
use crate::pipeline::attributes::{group_bounds, required_size};
use crate::run::signature::{Parameter, ParameterKind, Signature};

impl Signature {
    pub(super) fn of(kernel: Function, layout: Layout) -> Signature {
        let mut bytes = 0u64;
        let parameters = kernel
            .parameters()
            .into_iter()
            .enumerate()
            .map(|(index, parameter)| {
                let referenced = kernel.passed_in_memory(index);
                let ty = referenced.map_or(parameter.ty(), |(ty, _)| ty);
                let kind = if referenced.is_some() {
                    ParameterKind::ByReference
                } else {
                    ParameterKind::of(ty)
                };
                let (offset, size) = (
                    bytes.next_multiple_of(layout.alignment(ty)),
                    layout.size(ty),
                );
                bytes = offset + size;
                Parameter { kind, offset, size }
            });
        let parameters = parameters.collect();
        Signature {
            parameters,
            bytes,
            required_group_size: required_size(kernel).map(|size| size.map(|size| size as u32)),
            max_group_items: group_bounds(kernel).and_then(|(_, most)| most.try_into().ok()),
        }
    }
}

impl ParameterKind {
    fn of(ty: Type) -> ParameterKind {
        match ty.scalar().space() {
            Some(number) if number == space(AddressSpace::Local) => ParameterKind::Local,
            Some(_) => ParameterKind::Buffer,
            // The pipeline may have turned a half into a 16-bit integer.
            None if ty.bits() <= 16 => ParameterKind::Value { float: None },
            None => ParameterKind::Value {
                float: Some(ty.is_real()),
            },
        }
    }
}
