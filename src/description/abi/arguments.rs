//! The layout of the argument buffer.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::convention::Abi;
use super::error::AbiError;
use super::types::ParameterType;
use crate::description::generated::abi::{ArgumentKind, LaunchValue};

/// An implicit launch value, such as the global size, and its location in the argument buffer or
/// the dispatch packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LaunchField {
    pub(crate) value: LaunchValue,
    pub(crate) offset: u32,
    pub(crate) width: u32,
    pub(crate) count: u32,
}

impl LaunchField {
    /// What it holds.
    pub fn value(self) -> LaunchValue {
        self.value
    }

    /// Its offset in bytes.
    pub fn offset(self) -> u32 {
        self.offset
    }

    /// The size in bytes of each of its little-endian integers.
    pub fn width(self) -> u32 {
        self.width
    }

    /// How many integers it has: three if there is one for each dimension.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The offset just past the last of `fields`.
    pub(crate) fn end_of(fields: &[LaunchField]) -> u32 {
        let ends = fields.iter().map(|it| it.offset + it.width * it.count);
        ends.max().unwrap_or(0)
    }
}

/// An explicit kernel argument, and its location in the argument buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    name: String,
    type_name: String,
    ty: ParameterType,
    offset: u32,
    size: u32,
    align: u32,
}

impl Argument {
    /// Its name in the source; empty where that is not known.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type as OpenCL C spells it, such as `float4*`; empty where that is not known.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Its type.
    pub fn ty(&self) -> ParameterType {
        self.ty
    }

    /// How it is passed.
    pub fn kind(&self) -> ArgumentKind {
        self.ty.kind()
    }

    /// Its offset in bytes from the start of the buffer.
    pub fn offset(&self) -> u32 {
        self.offset
    }

    /// Its size in bytes in the buffer.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Its alignment, relative to the start of the explicit arguments (byte 36 on TeraScale).
    pub fn align(&self) -> u32 {
        self.align
    }

    /// The alignment recorded in objects and Clover binaries. For a local pointer it is the
    /// pointee's.
    #[cfg(feature = "inspect")]
    pub(crate) fn type_align(&self) -> u32 {
        match self.ty {
            ParameterType::Local(pointee) => pointee.align(),
            _ => self.align,
        }
    }

    /// Its kind, size and [`type_align`](Self::type_align), as an object's description stores them.
    #[cfg(all(feature = "inspect", feature = "isa"))]
    pub(crate) fn stored(&self) -> [u32; 3] {
        let kind = crate::description::generated::abi::KINDS[self.kind() as usize].stored;
        [kind, self.size, self.type_align()]
    }
}

/// The layout of a kernel's argument buffer: the explicit arguments, and the implicit ones around
/// them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArgumentLayout {
    pub(crate) abi: Abi,
    pub(crate) arguments: Vec<Argument>,
    /// The offset of the implicit arguments that follow the explicit ones.
    pub(crate) suffix_offset: u32,
    pub(crate) prints: bool,
}

impl Abi {
    /// Lays out the arguments of a kernel with these parameters.
    ///
    /// # Errors
    ///
    /// If they take 4 GiB or more.
    pub fn layout(self, parameters: &[ParameterType]) -> Result<ArgumentLayout, AbiError> {
        self.place(parameters).ok_or(AbiError::TooLarge)
    }

    /// Like [`layout`](Self::layout), with a name and a type name for each parameter.
    #[cfg(feature = "inspect")]
    pub(crate) fn named_layout(
        self,
        parameters: Vec<(ParameterType, String, String)>,
    ) -> Result<ArgumentLayout, AbiError> {
        let types: Vec<_> = parameters.iter().map(|&(ty, ..)| ty).collect();
        let mut layout = self.layout(&types)?;
        for (argument, (_, name, type_name)) in layout.arguments.iter_mut().zip(parameters) {
            (argument.name, argument.type_name) = (name, type_name);
        }
        Ok(layout)
    }

    fn place(self, parameters: &[ParameterType]) -> Option<ArgumentLayout> {
        let convention = self.data();
        let (start, address) = (self.first_argument(), convention.address_bytes);
        let mut arguments = Vec::with_capacity(parameters.len());
        let mut used = 0u32;
        for &ty in parameters {
            let (size, align) = match ty {
                ParameterType::Value(value) => (value.size(), value.align()),
                ParameterType::Local(_) => (convention.local_offset_bytes, address),
                ParameterType::Sampler => (convention.sampler_bytes, convention.sampler_bytes),
                ParameterType::Global | ParameterType::Constant | ParameterType::Image => {
                    (address, address)
                }
            };
            let place = used.checked_next_multiple_of(align)?;
            used = place.checked_add(size)?;
            arguments.push(Argument {
                name: String::new(),
                type_name: String::new(),
                ty,
                offset: place.checked_add(start)?,
                size,
                align,
            });
        }
        let suffix_offset = used
            .checked_next_multiple_of(convention.suffix_alignment)?
            .checked_add(start)?;
        suffix_offset.checked_add(LaunchField::end_of(convention.suffix) + address)?;
        Some(ArgumentLayout {
            abi: self,
            arguments,
            suffix_offset,
            prints: false,
        })
    }

    /// The offset of the first explicit argument.
    fn first_argument(self) -> u32 {
        LaunchField::end_of(self.data().prefix)
    }
}

impl ArgumentLayout {
    /// The explicit arguments, in order.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// The implicit arguments that the driver adds, in order of offset.
    pub fn implicit_arguments(&self) -> impl Iterator<Item = LaunchField> + use<> {
        let (convention, base) = (self.abi.data(), self.suffix_offset);
        let suffix = convention.suffix.iter().map(move |&field| LaunchField {
            offset: base + field.offset,
            ..field
        });
        convention.prefix.iter().copied().chain(suffix)
    }

    /// For a kernel that calls `printf`, the byte range that holds the address of the `printf`
    /// buffer.
    pub fn printf_buffer(&self) -> Option<Range<u32>> {
        let start = self.suffix_end();
        (self.prints).then(|| start..start + self.abi.data().address_bytes)
    }

    /// The size of the whole buffer in bytes.
    pub fn size(&self) -> u32 {
        self.printf_buffer().map_or(self.suffix_end(), |it| it.end)
    }

    pub(crate) fn suffix_end(&self) -> u32 {
        self.suffix_offset + LaunchField::end_of(self.abi.data().suffix)
    }
}
