//! How a kernel is launched: the calling convention of Mesa's Clover, from `td/abi.td`.
//!
//! [`Abi`] is one family's `convention`, and says which buffers the driver binds. It turns a list of
//! parameter `types` into an [`ArgumentLayout`], which places the `arguments` and can `fill` the
//! argument buffer for an [`NdRange`], or give an `error`. It also places the registers that hold
//! ids and addresses at a kernel's `entry`. `stated` reads the fields in which an object states its
//! resources, and `tests` gives all this bad input. `docs/abi.md` has the convention in prose.
//! An `image` is passed as a buffer, and `image_format` has the constants for it and for samplers.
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
