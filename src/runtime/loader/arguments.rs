//! Puts a launch's buffers on the device, fills the argument buffer, and reads the results back.

use serde_bytes::ByteBuf;

use super::Refusal;
use super::allocations::Allocations;
use crate::description::abi::{
    ArgumentBuffer, ArgumentLayout, ArgumentValue, NdRange, ParameterType,
};
use crate::runtime::launch::{Contents, resolve};
use crate::runtime::signature::{ParameterKind, Signature, check_image};
use crate::runtime::{Argument, Buffer, BufferKind, Device, DeviceError, printf};

pub(super) struct PlacedArguments {
    pub(super) filled: ArgumentBuffer,
    /// For each argument that is a buffer of the host, its copy. That of `printf` is the last.
    copies: Vec<Option<Buffer>>,
}

/// Checks what [`Signature::check`] cannot see of the arguments that are already on the device.
pub(super) fn check_device_buffers(
    device: &dyn Device,
    signature: &Signature,
    arguments: &[Argument],
) -> Result<(), Refusal> {
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let &Contents::DeviceBuffer(buffer) = resolve(arguments, index)? else {
            continue;
        };
        let address =
            (device.address(buffer)).map_err(|error| format!("argument {index}: {error}"))?;
        if !device.global_pool().contains(&address) {
            return Err(format!("argument {index} was not allocated as a global buffer").into());
        }
        if let ParameterKind::Image(ty) = parameter.kind {
            check_image(&read(device, buffer)?, ty)
                .map_err(|reason| format!("argument {index} {reason}"))?;
        }
    }
    Ok(())
}

/// `arguments` must have been checked against `layout`.
pub(super) fn place(
    allocations: &mut Allocations<'_>,
    layout: &ArgumentLayout,
    range: &NdRange,
    arguments: &[Argument],
) -> Result<PlacedArguments, Refusal> {
    // Where buffers are bound as one pool, a pointer is an offset in it.
    let origin = match layout.abi.bindings() {
        [] => 0,
        _ => allocations.device.global_pool().start,
    };
    let printed = printf::empty_buffer(layout);
    let own = (arguments.iter()).zip(layout.arguments().iter().map(|it| it.ty()));
    let all = own.chain(printed.iter().map(|it| (it, ParameterType::Global)));
    let (mut copies, mut values) = (Vec::new(), Vec::new());
    for (index, (argument, ty)) in all.enumerate() {
        let mut copy = None;
        values.push(match (&argument.0, ty) {
            (Contents::Value { bytes, .. }, _) => ArgumentValue::Bytes(bytes),
            (Contents::Buffer(bytes), _) => {
                let name = format!("argument {index}");
                let (buffer, address) = allocations.upload(&name, BufferKind::Global, bytes)?;
                copy = Some(buffer);
                ArgumentValue::Address(address - origin)
            }
            (&Contents::DeviceBuffer(buffer), _) => {
                ArgumentValue::Address(allocations.device.address(buffer)? - origin)
            }
            (&Contents::Same(earlier), _) => {
                copy = copies[earlier];
                values[earlier]
            }
            (&(Contents::Local(bytes) | Contents::LocalOrNull(bytes)), ParameterType::Local(_)) => {
                ArgumentValue::Local(bytes.try_into().unwrap_or(u32::MAX))
            }
            _ => ArgumentValue::Address(0),
        });
        copies.push(copy);
    }
    let filled = layout.fill(range, &values)?;
    Ok(PlacedArguments { filled, copies })
}

impl PlacedArguments {
    /// The contents of each buffer that was copied from the host.
    pub(super) fn read_back(
        &self,
        device: &dyn Device,
    ) -> Result<Vec<Option<ByteBuf>>, DeviceError> {
        let contents = |copy: &Option<Buffer>| copy.map(|it| read(device, it)).transpose();
        self.copies.iter().map(contents).collect()
    }
}

fn read(device: &dyn Device, buffer: Buffer) -> Result<ByteBuf, DeviceError> {
    let mut bytes = vec![0; buffer.size() as usize];
    device.read(buffer, 0, &mut bytes)?;
    Ok(bytes.into())
}
