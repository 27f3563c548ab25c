//! The launch ABI: the calling convention of Mesa's Clover, from `td/abi.td`. `docs/abi.md`
//! describes it.
//!
//! [`Abi`] lays out a kernel's parameters as an [`ArgumentLayout`], which fills the argument buffer
//! for an [`NdRange`].
//!
//! - `convention`: [`Abi`], and the buffers that the driver binds.
//! - `types`: the types of parameters.
//! - `arguments`: the layout of the argument buffer.
//! - `fill`: filling that buffer and the dispatch packet.
//! - `entry`: the registers that hold ids and addresses at kernel entry.
//! - `stated`: the bit fields in which an object records its resource use.
//! - `image`, `image_format`: images as buffers, and OpenCL's image and sampler constants.
//! - `error`: [`AbiError`].
//!
//! ```
//! use radeon_target::Subtarget;
//! use radeon_target::abi::{ArgumentValue, NdRange, ParameterType};
//!
//! let abi = Subtarget::new("cypress", "")?.abi();
//! let layout = abi.layout(&[ParameterType::Global, ParameterType::Value("float3".parse()?)])?;
//! let offsets: Vec<_> = layout.arguments().iter().map(|it| it.offset()).collect();
//! assert_eq!(offsets, [36, 52]);
//!
//! let values = [ArgumentValue::Address(0x1000), ArgumentValue::Bytes(&[0; 16])];
//! let buffer = layout.fill(&NdRange::new(&[1024], &[64])?, &values)?;
//! assert_eq!(buffer.bytes()[..4], 16u32.to_le_bytes()); // the number of groups
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod arguments;
pub(crate) mod convention;
pub(crate) mod entry;
pub(crate) mod error;
pub(crate) mod fill;
pub(crate) mod image;
mod image_format;
pub(crate) mod stated;
#[cfg(test)]
mod tests;
pub(crate) mod types;

pub use arguments::{Argument, ArgumentLayout, LaunchField};
pub use convention::{Abi, Binding};
pub use entry::EntryRegister;
pub use error::AbiError;
pub use fill::{ArgumentBuffer, ArgumentValue, NdRange};
pub use image::{Image, ImageError};
pub use image_format::{Addressing, ChannelOrder, ChannelType, Filter, ImageType, Sampler};
pub use types::{ParameterType, ValueType};

pub use super::generated::abi::{
    ArgumentKind, BoundBuffer, BufferSlot, EntryValue, LaunchValue, Need, RegisterBank, ScalarType,
};
