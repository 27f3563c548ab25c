//! Puts a launch's buffers on the device, fills the argument buffer, and reads the results back.

use serde_bytes::ByteBuf;

use super::Refusal;
use super::allocations::Allocations;
use crate::description::abi::image::HEADER_BYTES;
use crate::description::abi::{
    ArgumentBuffer, ArgumentLayout, ArgumentValue, NdRange, ParameterType,
};
use crate::runtime::launch::{Contents, resolve};
use crate::runtime::signature::{ParameterKind, Signature, check_image};
use crate::runtime::{Argument, Buffer, BufferKind, Device, DeviceError, printf};

pub(super) struct PlacedArguments {
    pub(super) filled: ArgumentBuffer,
    /// For each argument that is a buffer of the host, its copy.
    copies: Vec<Option<Buffer>>,
    printed: Option<Buffer>,
}

/// Checks what [`Signature::check`] cannot see of the arguments that are already on the device.
pub(super) fn check_device_buffers(
    device: &dyn Device,
    signature: &Signature,
    arguments: &[Argument],
) -> Result<(), Refusal> {
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let &Contents::DeviceBuffer(buffer, offset) = resolve(arguments, index)? else {
            continue;
        };
        let address =
            (device.address(buffer)).map_err(|error| format!("argument {index}: {error}"))?;
        if !device.global_pool().contains(&address) {
            return Err(format!("argument {index} was not allocated as a global buffer").into());
        }
        let size = buffer.size();
        let length = size.checked_sub(offset).ok_or_else(|| {
            format!("argument {index} starts at offset {offset} in a buffer of {size} bytes")
        })?;
        if let ParameterKind::Image(ty) = parameter.kind {
            let header = read(device, buffer, offset, length.min(HEADER_BYTES as u64))?;
            check_image(&header, length as usize, ty)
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
    let own = (arguments.iter()).zip(layout.arguments().iter().map(|it| it.ty()));
    let (mut copies, mut values) = (Vec::new(), Vec::new());
    for (index, (argument, ty)) in own.enumerate() {
        let mut copy = None;
        values.push(match (&argument.0, ty) {
            (Contents::Value { bytes, .. }, _) => ArgumentValue::Bytes(bytes),
            (Contents::Buffer(bytes), _) => {
                let name = format!("argument {index}");
                let (buffer, address) = allocations.upload(&name, BufferKind::Global, bytes)?;
                copy = Some(buffer);
                ArgumentValue::Address(address - origin)
            }
            (&Contents::DeviceBuffer(buffer, offset), _) => {
                ArgumentValue::Address(allocations.device.address(buffer)? - origin + offset)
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
    let mut printed = None;
    if let Some((header, size)) = printf::empty_header(layout) {
        let (buffer, address) =
            allocations.allocate("the buffer of `printf`", BufferKind::Global, size.into())?;
        allocations.device.write(buffer, 0, &header)?;
        values.push(ArgumentValue::Address(address - origin));
        printed = Some(buffer);
    }
    let filled = layout.fill(range, &values)?;
    Ok(PlacedArguments {
        filled,
        copies,
        printed,
    })
}

impl PlacedArguments {
    /// The contents of each buffer that was copied from the host, and then the used part of that of `printf`.
    pub(super) fn read_back(
        &self,
        device: &dyn Device,
    ) -> Result<Vec<Option<ByteBuf>>, DeviceError> {
        let whole = |buffer: Buffer| read(device, buffer, 0, buffer.size());
        let used = |buffer: Buffer| {
            let mut end = [0; 4];
            device.read(buffer, 0, &mut end)?;
            read(
                device,
                buffer,
                0,
                buffer.size().min(u32::from_le_bytes(end).into()),
            )
        };
        let copies = self.copies.iter().map(|copy| copy.map(whole).transpose());
        copies
            .chain(self.printed.map(|it| used(it).map(Some)))
            .collect()
    }
}

fn read(
    device: &dyn Device,
    buffer: Buffer,
    offset: u64,
    length: u64,
) -> Result<ByteBuf, DeviceError> {
    let mut bytes = vec![0; length as usize];
    device.read(buffer, offset, &mut bytes)?;
    Ok(bytes.into())
}
