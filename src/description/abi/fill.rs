//! Fills the argument buffer and the dispatch packet for a launch, as a driver does.

use alloc::vec;
use alloc::vec::Vec;
use core::array;

use super::arguments::{ArgumentLayout, LaunchField};
use super::convention::Abi;
use super::error::AbiError;
use super::types::ParameterType;
use crate::description::generated::abi::LaunchValue;

/// The work-items of a launch, as `clEnqueueNDRangeKernel` takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NdRange {
    pub(crate) dimensions: u32,
    pub(crate) global_size: [u32; 3],
    pub(crate) group_size: [u32; 3],
    pub(crate) offset: [u32; 3],
}

impl NdRange {
    /// A launch of `global_size` work-items along each dimension, in groups of `group_size`.
    ///
    /// # Errors
    ///
    /// Unless both have the same number of dimensions, from one to three, and each group size is
    /// from 1 to 65,535 and divides its nonzero global size.
    pub fn new(global_size: &[u32], group_size: &[u32]) -> Result<Self, AbiError> {
        let refuse = |rule| Err(AbiError::Range(rule));
        let mut pairs = global_size.iter().zip(group_size);
        if !(1..=3).contains(&global_size.len()) || group_size.len() != global_size.len() {
            refuse("the global size and the group size must have the same 1, 2 or 3 dimensions")
        } else if global_size.contains(&0) || group_size.contains(&0) {
            refuse("no size may be 0")
        } else if group_size.iter().any(|&size| u16::try_from(size).is_err()) {
            refuse("a group size must be under 65,536")
        } else if pairs.any(|(global, &group)| !global.is_multiple_of(group)) {
            refuse("the group size must divide the global size")
        } else {
            Ok(Self {
                dimensions: global_size.len() as u32,
                global_size: padded(global_size, 1),
                group_size: padded(group_size, 1),
                offset: [0; 3],
            })
        }
    }

    /// Sets the global id of the first work-item.
    ///
    /// # Errors
    ///
    /// If `offset` has a different number of dimensions.
    pub fn with_offset(self, offset: &[u32]) -> Result<Self, AbiError> {
        if offset.len() != self.dimensions as usize {
            return Err(AbiError::Range(
                "the offset must have as many dimensions as the global size",
            ));
        }
        let offset = padded(offset, 0);
        Ok(Self { offset, ..self })
    }

    /// A launch value for each dimension. [`LaunchValue::Dimensions`] uses only the first element.
    pub fn get(&self, value: LaunchValue) -> [u32; 3] {
        match value {
            LaunchValue::GroupCount => array::from_fn(|i| self.global_size[i] / self.group_size[i]),
            LaunchValue::GlobalSize => self.global_size,
            LaunchValue::LocalSize => self.group_size,
            LaunchValue::Dimensions => [self.dimensions, 0, 0],
            LaunchValue::GlobalOffset => self.offset,
        }
    }

    pub(crate) fn write(&self, fields: impl IntoIterator<Item = LaunchField>, bytes: &mut [u8]) {
        for field in fields {
            let slots = bytes[field.offset as usize..].chunks_mut(field.width as usize);
            for (slot, value) in slots.zip(self.get(field.value)).take(field.count as usize) {
                slot.copy_from_slice(&value.to_le_bytes()[..slot.len()]);
            }
        }
    }
}

fn padded(sizes: &[u32], filler: u32) -> [u32; 3] {
    array::from_fn(|i| sizes.get(i).copied().unwrap_or(filler))
}

/// What the host passes for one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentValue<'a> {
    /// A value or a sampler, in the device's little-endian bytes.
    Bytes(&'a [u8]),
    /// The address of a buffer or an image, or 0 for null. On TeraScale it is an offset into global
    /// memory.
    Address(u64),
    /// This many bytes of local memory.
    Local(u32),
}

/// A filled argument buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentBuffer {
    bytes: Vec<u8>,
    local_memory: u32,
}

impl ArgumentBuffer {
    /// The bytes to upload. Padding is zero.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes of local memory that the arguments take, not counting the kernel's own local
    /// arrays.
    pub fn local_memory(&self) -> u32 {
        self.local_memory
    }
}

impl ArgumentLayout {
    /// The buffer that Clover would write for these values. Local arguments get offsets from 0; a
    /// kernel compiled by this library adds the size of its own local arrays. A kernel that has a
    /// [`printf_buffer`](Self::printf_buffer) takes its address as one more value.
    ///
    /// # Errors
    ///
    /// If the values do not match the parameters in number, kind or size.
    pub fn fill(
        &self,
        range: &NdRange,
        values: &[ArgumentValue<'_>],
    ) -> Result<ArgumentBuffer, AbiError> {
        use ParameterType::*;
        let own = (self.arguments.iter()).map(|it| (it.ty(), it.offset()..it.offset() + it.size()));
        let slots = own.chain(self.printf_buffer().map(|place| (Global, place)));
        let (expected, given) = (slots.clone().count(), values.len());
        if expected != given {
            return Err(AbiError::Count { expected, given });
        }
        let mut bytes = vec![0; self.size() as usize];
        range.write(self.implicit_arguments(), &mut bytes);
        let mut local_memory = 0u32;
        for (index, ((ty, place), value)) in slots.zip(values).enumerate() {
            let expected = place.end - place.start;
            let slot = &mut bytes[place.start as usize..place.end as usize];
            let number = match (ty, *value) {
                (Value(_) | Sampler, ArgumentValue::Bytes(value)) if value.len() == slot.len() => {
                    slot.copy_from_slice(value);
                    continue;
                }
                (Value(_) | Sampler, ArgumentValue::Bytes(_)) => {
                    return Err(AbiError::Size { index, expected });
                }
                (Global | Constant | Image, ArgumentValue::Address(address)) => address,
                (Local(pointee), ArgumentValue::Local(size)) => {
                    let start = local_memory.checked_next_multiple_of(pointee.align());
                    let end = start.and_then(|start| start.checked_add(size));
                    local_memory = end.ok_or(AbiError::TooLarge)?;
                    u64::from(local_memory - size)
                }
                _ => {
                    let expected = ty.kind();
                    return Err(AbiError::Kind { index, expected });
                }
            };
            if number
                .checked_shr(8 * expected)
                .is_some_and(|rest| rest != 0)
            {
                return Err(AbiError::Size { index, expected });
            }
            slot.copy_from_slice(&number.to_le_bytes()[..slot.len()]);
        }
        Ok(ArgumentBuffer {
            bytes,
            local_memory,
        })
    }
}

impl Abi {
    /// The dispatch packet of a launch. Fields that kernels cannot rely on under Mesa are zero. It
    /// is empty on TeraScale.
    pub fn fill_dispatch_packet(self, range: &NdRange) -> Vec<u8> {
        let mut bytes = vec![0; self.data().dispatch_packet_bytes];
        range.write(self.dispatch_packet().iter().copied(), &mut bytes);
        bytes
    }
}
