//! Images, which kernels take as buffers with a header. `docs/images.md` has the format.

use alloc::vec::Vec;
use core::fmt;

use super::image_format::{ChannelOrder, ChannelType, ImageType};

const MAGIC: u32 = u32::from_le_bytes(*b"RIMG");
const VERSION: u32 = 1;

/// Eight words of header, then zeros that a kernel reads as the border colour.
pub(crate) const HEADER_BYTES: usize = 64;

/// The largest side for which a float coordinate can address every pixel.
const MAX_SIDE: u32 = 1 << 24;

/// An image as a kernel takes it: a buffer with a header, and then the pixels.
///
/// The pixels are stored as OpenCL stores them, row after row with no gaps.
///
/// ```
/// use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
///
/// let blank = Image::new(ImageType::Image2d, &[3, 2], ChannelOrder::R, ChannelType::UnormInt8)?;
/// let buffer = blank.with_pixels(&[1, 2, 3, 4, 5, 6])?.into_buffer();
/// assert_eq!(Image::from_buffer(buffer)?.pixels(), [1, 2, 3, 4, 5, 6]);
/// # Ok::<(), radeon_target::abi::ImageError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) header: ImageHeader,
    buffer: Vec<u8>,
}

/// An image's type, format and size. It is validated on construction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageHeader {
    pub ty: ImageType,
    pub order: ChannelOrder,
    pub channel_type: ChannelType,
    /// The size in each dimension; 1 for dimensions that the type lacks.
    size: [u32; 3],
}

impl Image {
    /// The most bytes that an image's pixels may take.
    pub const MAX_BYTES: usize = 1 << 30;

    /// The size of the header that precedes the pixels.
    pub const HEADER_BYTES: usize = HEADER_BYTES;

    /// The header alone, for a runtime that allocates the buffer itself. The pixels follow it, padded
    /// to a multiple of 4 bytes.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn header(
        ty: ImageType,
        size: &[u32],
        order: ChannelOrder,
        channel_type: ChannelType,
    ) -> Result<[u8; HEADER_BYTES], ImageError> {
        ImageHeader::new(ty, size, order, channel_type).map(ImageHeader::bytes)
    }

    /// An image of zeros. `size` has a number for each coordinate, so an array's layers come last.
    ///
    /// # Errors
    ///
    /// If OpenCL has no such format, or the size does not suit the type or is too large.
    pub fn new(
        ty: ImageType,
        size: &[u32],
        order: ChannelOrder,
        channel_type: ChannelType,
    ) -> Result<Image, ImageError> {
        ImageHeader::new(ty, size, order, channel_type).map(ImageHeader::blank)
    }

    /// Replaces its pixels.
    ///
    /// # Errors
    ///
    /// If `pixels` has the wrong length.
    pub fn with_pixels(mut self, pixels: &[u8]) -> Result<Image, ImageError> {
        let (expected, given) = (self.header.pixel_bytes(), pixels.len());
        if expected != given {
            return Err(ImageError::Length { expected, given });
        }
        self.pixels_mut().copy_from_slice(pixels);
        Ok(self)
    }

    /// Parses an image buffer, such as one that a kernel has written.
    ///
    /// # Errors
    ///
    /// If it has no valid header, or is shorter than the header says.
    pub fn from_buffer(buffer: Vec<u8>) -> Result<Image, ImageError> {
        let header = ImageHeader::of(&buffer)?;
        Ok(Image { header, buffer })
    }

    /// The contents of the global buffer to pass as the kernel's argument.
    pub fn into_buffer(self) -> Vec<u8> {
        self.buffer
    }

    /// Its image type.
    pub fn ty(&self) -> ImageType {
        self.header.ty
    }

    /// Its size along each coordinate.
    pub fn size(&self) -> &[u32] {
        self.header.size()
    }

    /// The components that a pixel holds.
    pub fn order(&self) -> ChannelOrder {
        self.header.order
    }

    /// How each channel is stored.
    pub fn channel_type(&self) -> ChannelType {
        self.header.channel_type
    }

    /// Its pixels, with little-endian channels.
    pub fn pixels(&self) -> &[u8] {
        self.header.pixels(&self.buffer)
    }

    /// Its pixels, mutably.
    pub fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[HEADER_BYTES..][..self.header.pixel_bytes()]
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Image");
        fields.field("header", &self.header).finish_non_exhaustive()
    }
}

impl ImageHeader {
    pub fn new(
        ty: ImageType,
        size: &[u32],
        order: ChannelOrder,
        channel_type: ChannelType,
    ) -> Result<ImageHeader, ImageError> {
        if !order.admits(channel_type) {
            return Err(ImageError::Format(order, channel_type));
        }
        let most = match ty {
            ImageType::Image1dBuffer => u32::MAX,
            _ => MAX_SIDE,
        };
        if size.len() != ty.coordinates() || size.contains(&0) {
            return Err(ImageError::Size(ty));
        }
        let header = ImageHeader {
            ty,
            order,
            channel_type,
            size: core::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)),
        };
        if header.pixel_bytes() > Image::MAX_BYTES || size.iter().any(|&side| side > most) {
            return Err(ImageError::TooLarge);
        }
        Ok(header)
    }

    /// Parses the header of `buffer`, and checks that the buffer is long enough for the pixels.
    pub fn of(buffer: &[u8]) -> Result<ImageHeader, ImageError> {
        ImageHeader::of_start(buffer, buffer.len())
    }

    /// As [`of`](Self::of), for a buffer of `given` bytes that begins with `start`.
    pub fn of_start(start: &[u8], given: usize) -> Result<ImageHeader, ImageError> {
        let bytes = start.get(..HEADER_BYTES).ok_or(ImageError::NoHeader)?;
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        match (word(0), word(1)) {
            (MAGIC, VERSION) => {}
            (MAGIC, other) => return Err(ImageError::Version(other)),
            _ => return Err(ImageError::NoHeader),
        }
        let (Some(ty), Some(order), Some(channel_type)) = (
            ImageType::from_code(word(2)),
            ChannelOrder::from_code(word(3)),
            ChannelType::from_code(word(4)),
        ) else {
            return Err(ImageError::DamagedHeader);
        };
        let size = [5, 6, 7].map(word);
        let header = ImageHeader::new(ty, &size[..ty.coordinates()], order, channel_type)?;
        let expected = header.buffer_bytes();
        if header.bytes() != bytes {
            Err(ImageError::DamagedHeader)
        } else if given < expected {
            Err(ImageError::Length { expected, given })
        } else {
            Ok(header)
        }
    }

    fn bytes(self) -> [u8; HEADER_BYTES] {
        let codes = [self.ty.code(), self.order.code(), self.channel_type.code()];
        let words = [MAGIC, VERSION].into_iter().chain(codes).chain(self.size);
        let mut bytes = words.flat_map(u32::to_le_bytes);
        core::array::from_fn(|_| bytes.next().unwrap_or(0))
    }

    pub fn blank(self) -> Image {
        let mut buffer = alloc::vec![0; self.buffer_bytes()];
        buffer[..HEADER_BYTES].copy_from_slice(&self.bytes());
        Image {
            header: self,
            buffer,
        }
    }

    pub fn size(&self) -> &[u32] {
        &self.size[..self.ty.coordinates()]
    }

    pub fn pixel_bytes(self) -> usize {
        let pixel = self.order.channels() * self.channel_type.bytes();
        (self.size.into_iter()).fold(pixel, |bytes, side| bytes.saturating_mul(side as usize))
    }

    /// The pixels in `buffer`, whose header this is.
    pub fn pixels(self, buffer: &[u8]) -> &[u8] {
        &buffer[HEADER_BYTES..][..self.pixel_bytes()]
    }

    /// Rounded up, because a kernel reads whole words.
    fn buffer_bytes(self) -> usize {
        HEADER_BYTES + self.pixel_bytes().next_multiple_of(4)
    }
}

/// Why an image could not be made or read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageError {
    /// OpenCL does not pair this order with this type.
    Format(ChannelOrder, ChannelType),
    /// The size contains a 0, or has the wrong number of dimensions for this type.
    Size(ImageType),
    /// The pixels exceed [`Image::MAX_BYTES`], or a side exceeds 16,777,216.
    TooLarge,
    /// The pixels or the buffer have the wrong number of bytes.
    #[non_exhaustive]
    Length {
        /// The length that the image's size and format require.
        expected: usize,
        /// The actual length.
        given: usize,
    },
    /// The buffer does not start with an image header.
    NoHeader,
    /// The header has this unknown version.
    Version(u32),
    /// The header has an unknown code or an invalid word.
    DamagedHeader,
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Format(order, ty) => {
                write!(f, "the order {order} cannot have the type {ty}, but only")?;
                let mut admitted = ChannelType::ALL.iter().filter(|&&it| order.admits(it));
                admitted.try_for_each(|it| write!(f, " {it}"))
            }
            Self::Size(ty) => {
                let numbers = ["one number", "two numbers", "three numbers"][ty.coordinates() - 1];
                write!(f, "the size of an {ty} is {numbers} above 0")
            }
            Self::TooLarge => write!(
                f,
                "an image may have {} MiB of pixels, and {MAX_SIDE} along a side",
                Image::MAX_BYTES >> 20
            ),
            Self::Length { expected, given } => {
                write!(f, "the image takes {expected} bytes, and {given} are given")
            }
            Self::NoHeader => f.write_str("the buffer does not begin with an image's header"),
            Self::Version(version) => write!(
                f,
                "the image's header is of version {version}, and only {VERSION} is known"
            ),
            Self::DamagedHeader => f.write_str("the image's header is damaged"),
        }
    }
}

impl core::error::Error for ImageError {}
