//! A kernel's signature, read from its object.

use crate::description::abi::{Abi, ArgumentLayout, ParameterType, ValueType};
use crate::description::device::Chip;
use crate::object::Kernel;
use crate::runtime::launch::Contents;
use crate::runtime::signature::{Parameter, ParameterKind, Signature};
use crate::runtime::{Argument, DataType};

/// The largest alignment of any OpenCL C type.
const MAX_ALIGNMENT: u32 = 128;

/// If the object does not state the kernel's parameters, they are inferred from `arguments`.
pub(super) fn of(kernel: &Kernel, chip: Chip, arguments: &[Argument]) -> Result<Signature, String> {
    let layout = match kernel.layout() {
        Some(stated) => stated.clone(),
        None => layout_of(chip.processor().abi(), arguments)
            .ok_or("its arguments have no valid layout")?,
    };
    let parameters = layout.arguments().iter().map(|argument| {
        let kind = match argument.ty() {
            ParameterType::Value(_) => {
                let ty = argument.type_name().parse::<DataType>().ok();
                ParameterKind::Value {
                    float: ty.and_then(DataType::is_wide_float),
                }
            }
            ParameterType::Local(_) => ParameterKind::Local,
            _ => ParameterKind::of_image_or_sampler(argument).unwrap_or(ParameterKind::Buffer),
        };
        Parameter {
            kind,
            offset: argument.offset().into(),
            size: argument.size().into(),
        }
    });
    Ok(Signature {
        parameters: parameters.collect(),
        layout,
        required_group_size: kernel.required_group_size().map(|size| size.to_array()),
        group_items: kernel.group_sizes(chip),
    })
}

fn layout_of(abi: Abi, arguments: &[Argument]) -> Option<ArgumentLayout> {
    let parameter = |argument: &Argument| {
        Some(match &argument.0 {
            Contents::Value {
                bytes, alignment, ..
            } => {
                let size = u32::try_from(bytes.len()).ok()?;
                let natural = 1 << (size | MAX_ALIGNMENT).trailing_zeros();
                ParameterType::Value(ValueType::new(size, alignment.unwrap_or(natural))?)
            }
            Contents::Buffer(_)
            | Contents::DeviceBuffer(..)
            | Contents::Same(_)
            | Contents::Null => ParameterType::Global,
            &(Contents::Local(bytes) | Contents::LocalOrNull(bytes)) => {
                let alignment = 1 << (bytes as u32 | MAX_ALIGNMENT).trailing_zeros();
                ParameterType::Local(ValueType::new(alignment, alignment)?)
            }
        })
    };
    abi.layout(
        &arguments
            .iter()
            .map(parameter)
            .collect::<Option<Vec<_>>>()?,
    )
    .ok()
}
