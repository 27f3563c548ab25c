//! The device's memory for one launch.
//!
//! All address spaces share one range of addresses, so that a cast between them keeps the number
//! and a pointer read back from memory still leads to its object.

use serde_bytes::ByteBuf;

use super::region::Region;
use super::{AddressRange, Code, Storage};
use crate::description::abi::NdRange;
use crate::runtime::launch::Contents;
use crate::runtime::signature::{Parameter, ParameterKind, Signature};
use crate::runtime::{Argument, printf};

/// Each work-item has its own variables at these addresses.
pub(super) const PRIVATE: AddressRange = AddressRange {
    next: 0x0100_0000,
    end: 0x1000_0000,
};
/// A copy of what follows the kernel's own arguments.
pub(in crate::engine::jit) const IMPLICIT_ARGUMENTS: u64 = 0x1001_0000;
pub(in crate::engine::jit) const DISPATCH_PACKET: u64 = 0x1002_0000;
pub(in crate::engine::jit) const ARGUMENTS: u64 = 0x1003_0000;
/// Variables, then whatever a 32-bit argument points to.
pub(in crate::engine::jit) const VARIABLES: AddressRange = AddressRange {
    next: 0x2000_0000,
    end: 0xffff_0000,
};
/// Buffers behind 64-bit pointers, placed so that losing the upper half shows.
const FAR_BUFFERS: AddressRange = AddressRange {
    next: 1 << 40,
    end: 1 << 48,
};

pub(in crate::engine::jit) struct Memory {
    /// In order of address.
    pub(super) regions: Vec<Region>,
    /// For each argument, its buffer. That of `printf` is the last.
    buffers: Vec<Option<Region>>,
}

impl Memory {
    /// Checks the arguments against the parameters and puts them in place.
    pub fn new(
        code: &Code,
        signature: &Signature,
        arguments: &[Argument],
        grid: &NdRange,
        local_limit: u64,
    ) -> Result<Memory, String> {
        signature.check(arguments)?;
        let is_on_device = |it: &Argument| matches!(it.0, Contents::DeviceBuffer(..));
        if let Some(index) = arguments.iter().position(is_on_device) {
            return Err(format!(
                "argument {index} lies on a device, which the IR engine cannot reach; pass its bytes"
            ));
        }
        let mut local_bytes: u64 = code
            .requirements
            .variables
            .iter()
            .filter(|variable| variable.storage == Storage::Local)
            .map(|variable| variable.initial.len() as u64)
            .sum();
        for (parameter, argument) in signature.parameters.iter().zip(arguments) {
            if let (
                ParameterKind::Local,
                &(Contents::Local(bytes) | Contents::LocalOrNull(bytes)),
            ) = (parameter.kind, &argument.0)
            {
                local_bytes = local_bytes.saturating_add(bytes);
            }
        }
        if local_bytes > local_limit {
            return Err(format!(
                "it needs {local_bytes} bytes of local memory, and the device has {local_limit}"
            ));
        }

        let variables = code.requirements.variables.iter();
        let mut regions: Vec<_> = variables
            .map(|variable| {
                Region::new(
                    &variable.name,
                    variable.address,
                    variable.storage,
                    &variable.initial,
                )
            })
            .collect();
        let (layout, range) = (&signature.layout, *grid);
        let printed = layout.printf_buffer().map(|place| Parameter {
            kind: ParameterKind::Buffer,
            offset: place.start.into(),
            size: place.len() as u64,
        });
        let empty = printf::empty_buffer(layout);
        let all = (signature.parameters.iter().chain(&printed)).zip(arguments.iter().chain(&empty));
        let mut buffers = vec![None; all.clone().count()];
        let mut block = vec![0; layout.size() as usize];
        range.write(layout.implicit_arguments(), &mut block);
        let (mut near, mut far) = (code.requirements.free_addresses, FAR_BUFFERS);
        for (index, (parameter, argument)) in all.enumerate() {
            if let Contents::Same(earlier) = argument.0 {
                let first = &signature.parameters[earlier];
                if first.size != parameter.size {
                    return Err(format!(
                        "argument {index} repeats argument {earlier}, whose pointer has another width"
                    ));
                }
                let pointer = first.offset as usize..(first.offset + first.size) as usize;
                block.copy_within(pointer, parameter.offset as usize);
                buffers[index] = buffers[earlier].clone();
                continue;
            }
            let slot = &mut block[parameter.offset as usize..][..parameter.size as usize];
            let (storage, contents) = match &argument.0 {
                Contents::Value { bytes, .. } => {
                    slot.copy_from_slice(bytes);
                    continue;
                }
                Contents::Buffer(bytes) => (Storage::Writable, bytes),
                &(Contents::Local(bytes) | Contents::LocalOrNull(bytes))
                    if parameter.kind == ParameterKind::Local =>
                {
                    (Storage::Local, &vec![0; bytes as usize])
                }
                _ => continue,
            };
            let addresses = if parameter.size == 8 {
                &mut far
            } else {
                &mut near
            };
            let address = addresses.take(contents.len() as u64, 1).ok_or_else(|| {
                format!("argument {index} does not fit in the device's addresses")
            })?;
            slot.iter_mut()
                .zip(address.to_le_bytes())
                .for_each(|(byte, value)| *byte = value);
            let region = Region::new(&format!("argument {index}"), address, storage, contents);
            buffers[index] = (storage == Storage::Writable).then(|| region.clone());
            regions.push(region);
        }
        regions.push(Region::new(
            "the kernel's arguments",
            ARGUMENTS,
            Storage::Constant,
            &block,
        ));
        let implicit = &block[layout.suffix_offset as usize..];
        let packet = layout.abi.fill_dispatch_packet(&range);
        regions.extend([
            Region::new(
                "the implicit arguments",
                IMPLICIT_ARGUMENTS,
                Storage::Constant,
                implicit,
            ),
            Region::new(
                "the dispatch packet",
                DISPATCH_PACKET,
                Storage::Constant,
                &packet,
            ),
        ]);
        regions.sort_by_key(|region| region.address);
        Ok(Memory { regions, buffers })
    }

    pub fn into_buffers(self) -> Vec<Option<ByteBuf>> {
        drop(self.regions);
        // SAFETY: a running kernel borrows the memory, which this call owns.
        let contents = |buffer: Option<Region>| Some(unsafe { buffer?.contents() }.into());
        self.buffers.into_iter().map(contents).collect()
    }
}
