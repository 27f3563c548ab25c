//! A kernel's signature, read from its IR.

use inkwell::module::Module;

use crate::description::abi::{Abi, AbiError};
use crate::description::layout::AddressSpace;
use crate::llvm::{Function, Type, space};
use crate::runtime::signature::{Parameter, ParameterKind, Signature};
use crate::transforms::attributes::{group_bounds, required_size};
use crate::transforms::launch::parameters;

impl Signature {
    pub(super) fn of(
        kernel: Function,
        module: &Module<'_>,
        abi: Abi,
    ) -> Result<Signature, AbiError> {
        let layout = parameters::layout(kernel, module, abi)?;
        let placed = kernel.parameters().into_iter().zip(layout.arguments());
        let parameters = placed
            .enumerate()
            .map(|(index, (parameter, argument))| Parameter {
                kind: match ParameterKind::of_image_or_sampler(argument) {
                    Some(kind) if parameter.is_used() => kind,
                    Some(_) => ParameterKind::Ignored,
                    None if kernel.passed_in_memory(index).is_some() => ParameterKind::ByReference,
                    None => ParameterKind::of(parameter.ty()),
                },
                offset: argument.offset().into(),
                size: argument.size().into(),
            });
        Ok(Signature {
            parameters: parameters.collect(),
            layout,
            required_group_size: required_size(kernel).map(|size| size.map(|size| size as u32)),
            group_items: group_bounds(kernel)
                .and_then(|(least, most)| Some(least.try_into().ok()?..=most.try_into().ok()?))
                .unwrap_or(1..=u32::MAX),
        })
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
