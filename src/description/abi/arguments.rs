//! Where each argument lies in the buffer that the driver fills.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::convention::Abi;
use super::error::AbiError;
use super::types::ParameterType;
use crate::description::generated::abi::{ArgumentKind, LaunchValue};

/// A figure of the launch, and its place in the argument buffer or the dispatch packet.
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

    /// Its first byte.
    pub fn offset(self) -> u32 {
        self.offset
    }

    /// The bytes of each of its little-endian integers.
    pub fn width(self) -> u32 {
        self.width
    }

    /// How many integers it has: three if there is one for each dimension.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The end of the last of `fields`.
    pub(crate) fn end_of(fields: &[LaunchField]) -> u32 {
        let ends = fields.iter().map(|it| it.offset + it.width * it.count);
        ends.max().unwrap_or(0)
    }
}

/// One of a kernel's own parameters, and its place in the argument buffer.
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

    /// Its first byte, counted from the start of the buffer.
    pub fn offset(&self) -> u32 {
        self.offset
    }

    /// The bytes that it takes in the buffer.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Its alignment, which counts from where the kernel's own arguments start: byte 36 on TeraScale.
    pub fn align(&self) -> u32 {
        self.align
    }

    /// The alignment that stored formats state: for a local pointer, that of what it points to.
    #[cfg(feature = "inspect")]
    pub(crate) fn type_align(&self) -> u32 {
        match self.ty {
            ParameterType::Local(pointee) => pointee.align(),
            _ => self.align,
        }
    }

    /// Its kind, its size and [`type_align`](Self::type_align), as a description holds them.
    #[cfg(feature = "_llvm")]
    pub(crate) fn stored(&self) -> [u32; 3] {
        let kind = crate::description::generated::abi::KINDS[self.kind() as usize].stored;
        [kind, self.size, self.type_align()]
    }
}

/// The argument buffer of a kernel: its own arguments, and the implicit ones around them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArgumentLayout {
    pub(crate) abi: Abi,
    pub(crate) arguments: Vec<Argument>,
    /// Where the implicit arguments start that follow the kernel's own.
    pub(crate) suffix_offset: u32,
    pub(crate) prints: bool,
}

impl Abi {
    /// Places the arguments of a kernel with these parameters.
    ///
    /// # Errors
    ///
    /// If they take 4 GiB or more.
    pub fn layout(self, parameters: &[ParameterType]) -> Result<ArgumentLayout, AbiError> {
        self.place(parameters).ok_or(AbiError::TooLarge)
    }

    /// The same, for parameters that each come with a name and the name of their type.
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

    /// Where a kernel's own arguments start.
    fn first_argument(self) -> u32 {
        LaunchField::end_of(self.data().prefix)
    }
}

impl ArgumentLayout {
    /// The kernel's own arguments, in order.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// The figures of the launch that the driver adds, in order of offset.
    pub fn implicit_arguments(&self) -> impl Iterator<Item = LaunchField> + use<> {
        let (convention, base) = (self.abi.data(), self.suffix_offset);
        let suffix = convention.suffix.iter().map(move |&field| LaunchField {
            offset: base + field.offset,
            ..field
        });
        convention.prefix.iter().copied().chain(suffix)
    }

    /// For a kernel that calls `printf`, the bytes with the address of the buffer that it prints to.
    pub fn printf_buffer(&self) -> Option<Range<u32>> {
        let start = self.suffix_end();
        (self.prints).then(|| start..start + self.abi.data().address_bytes)
    }

    /// The bytes of the whole buffer.
    pub fn size(&self) -> u32 {
        self.printf_buffer().map_or(self.suffix_end(), |it| it.end)
    }

    pub(crate) fn suffix_end(&self) -> u32 {
        self.suffix_offset + LaunchField::end_of(self.abi.data().suffix)
    }
}
