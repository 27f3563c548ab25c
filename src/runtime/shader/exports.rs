//! What a shader has exported.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::draw::VECTOR_BYTES;
use crate::description::abi::{ChannelOrder, ChannelType, Image, ImageType};
use crate::runtime::{DataError, Element};

/// Where a shader sends four floats. It is spelled as in `position`, `parameter2` and `pixel0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Export {
    /// The position of a vertex.
    Position,
    /// One of the three vectors after the position, from 1 on. A driver assigns them to the point
    /// size and the clip distances.
    ExtraPosition(u32),
    /// One of a vertex's 32 parameters, which are interpolated for the pixel shader.
    Parameter(u32),
    /// A pixel's colour for one of 8 render targets.
    Pixel(u32),
    /// A pixel's depth, in x.
    Depth,
}

impl fmt::Display for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Export::Position => f.write_str("position"),
            Export::ExtraPosition(number) => write!(f, "position{number}"),
            Export::Parameter(number) => write!(f, "parameter{number}"),
            Export::Pixel(number) => write!(f, "pixel{number}"),
            Export::Depth => f.write_str("depth"),
        }
    }
}

impl FromStr for Export {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Export, DataError> {
        let (name, digits) = text.split_at(text.find(char::is_numeric).unwrap_or(text.len()));
        Ok(match (name, digits.parse()) {
            ("position", _) if digits.is_empty() => Export::Position,
            ("depth", _) if digits.is_empty() => Export::Depth,
            ("position", Ok(number @ 1..)) => Export::ExtraPosition(number),
            ("parameter", Ok(number)) => Export::Parameter(number),
            ("pixel", Ok(number)) => Export::Pixel(number),
            _ => {
                let forms = "position, positionN, parameterN, pixelN or depth";
                return Err(DataError(format!("an export is {forms}")));
            }
        })
    }
}

/// The results of a [`Draw`](super::Draw).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exports {
    pub(crate) size: [u32; 2],
    /// A vector for each vertex or pixel.
    pub(crate) vectors: BTreeMap<Export, Vec<u8>>,
    pub(crate) discarded: Vec<bool>,
}

impl Exports {
    /// Each export that the shader has executed, in order.
    pub fn list(&self) -> impl Iterator<Item = Export> {
        self.vectors.keys().copied()
    }

    /// Four words for each vertex or pixel, row by row. A word that was not exported is a NaN, as are
    /// those of a discarded pixel.
    pub fn get<T: Element>(&self, export: Export) -> Option<Vec<T>> {
        self.bytes(export).map(T::read_all)
    }

    /// The same words, as bytes.
    pub fn bytes(&self, export: Export) -> Option<&[u8]> {
        self.vectors.get(&export).map(Vec::as_slice)
    }

    /// Whether the pixel of this number, counted row by row, was discarded.
    pub fn is_discarded(&self, pixel: usize) -> bool {
        self.discarded.get(pixel) == Some(&true)
    }

    /// A render target as an image of four floats a pixel. Discarded pixels are transparent black.
    pub fn image(&self, target: u32) -> Option<Image> {
        let (order, ty) = (ChannelOrder::Rgba, ChannelType::Float);
        let colours = self.bytes(Export::Pixel(target))?;
        let image = Image::new(ImageType::Image2d, &self.size, order, ty).ok()?;
        let mut image = image.with_pixels(colours).ok()?;
        let pixels = image.pixels_mut().chunks_mut(VECTOR_BYTES);
        for (pixel, _) in pixels.zip(&self.discarded).filter(|it| *it.1) {
            pixel.fill(0);
        }
        Some(image)
    }
}
