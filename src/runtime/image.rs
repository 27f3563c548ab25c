//! Images and samplers as arguments and as results.

use super::data::NumberKind;
use super::{Argument, DataType, Outputs};
use crate::description::abi::image::ImageHeader;
use crate::description::abi::{Addressing, ChannelType, Filter, Image, Sampler};

impl From<Image> for Argument {
    fn from(image: Image) -> Argument {
        Argument::bytes(image.into_buffer())
    }
}

impl From<Sampler> for Argument {
    fn from(sampler: Sampler) -> Argument {
        Argument::scalar(sampler.bits())
    }
}

impl Outputs {
    /// A copy of argument number `index`, if that is an image.
    pub fn image(&self, index: usize) -> Option<Image> {
        Image::from_buffer(self.bytes(index)?.into()).ok()
    }

    /// The pixels of that image, and the type of each.
    #[cfg(feature = "report")]
    pub(crate) fn pixels(&self, index: usize) -> Option<(DataType, &[u8])> {
        let buffer = self.bytes(index)?;
        let header = ImageHeader::of(buffer).ok()?;
        Some((header.pixel_type(), header.pixels(buffer)))
    }
}

impl ChannelType {
    pub(crate) fn number_kind(self) -> NumberKind {
        use ChannelType::*;
        match self {
            SnormInt8 | SnormInt16 | SignedInt8 | SignedInt16 | SignedInt32 => NumberKind::Signed,
            HalfFloat | Float => NumberKind::Float,
            _ => NumberKind::Unsigned,
        }
    }
}

impl ImageHeader {
    pub(crate) fn pixel_type(self) -> DataType {
        DataType {
            class: self.channel_type.number_kind(),
            lane_bytes: self.channel_type.bytes(),
            lanes: self.order.channels(),
        }
    }
}

pub(crate) fn sampler(
    is_normalized: bool,
    addressing: Addressing,
    filter: Filter,
) -> Result<Sampler, String> {
    match is_normalized {
        true => Ok(Sampler::normalized(addressing, filter)),
        false => Sampler::unnormalized(addressing, filter)
            .ok_or_else(|| format!("the mode `{addressing}` needs normalized coordinates")),
    }
}
