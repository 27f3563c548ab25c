//! Images and samplers as the command line spells them.

use std::str::FromStr;

use super::png;
use super::text_argument::{Unparsed, fill};
use crate::description::abi::image::ImageHeader;
use crate::description::abi::{
    Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType, Sampler,
};
use crate::runtime::data::excerpt;
use crate::runtime::{DataError, DataType, SamplerState, image};

/// What `image2d:r:float[640x480]` says. All but the first word may be left out.
pub(super) struct ImageRequest {
    ty: ImageType,
    order: Option<ChannelOrder>,
    channel_type: Option<ChannelType>,
    size: Option<Vec<u32>>,
}

impl ImageRequest {
    pub fn parse(head: &str) -> Result<ImageRequest, Unparsed> {
        let bracketed = head.strip_suffix(']').and_then(|it| it.split_once('['));
        let (words, size) = bracketed.unwrap_or((head, ""));
        let mut words = words.split(':');
        let name = words.next().unwrap_or_default();
        let sides = size.split(['x', ',']).map(|side| side.trim().parse());
        let size = (!size.is_empty()).then(|| sides.collect::<Result<_, _>>());
        let mut request = ImageRequest {
            ty: match name.trim_end_matches("_t") {
                "image" => ImageType::Image2d,
                name => name.parse()?,
            },
            order: None,
            channel_type: None,
            size: (size.transpose()).map_err(|_| "expected a size, as in `image2d[640x480]`")?,
        };
        for word in words {
            match (word.parse(), word.parse()) {
                (Ok(order), _) if request.order.is_none() => request.order = Some(order),
                (_, Ok(ty)) if request.channel_type.is_none() => request.channel_type = Some(ty),
                _ => {
                    let orders = ChannelOrder::ALL.iter().map(|it| it.name());
                    let types = ChannelType::ALL.iter().map(|it| it.name());
                    return Err(unexpected(word, [orders.collect(), types.collect()]));
                }
            }
        }
        Ok(request)
    }

    pub fn has_size(&self) -> bool {
        self.size.is_some()
    }

    /// What it leaves out is taken from `model`, or else is `rgba` and `unorm_int8`.
    pub fn header(&self, model: Option<ImageHeader>) -> Result<ImageHeader, Unparsed> {
        let size = (self.size.as_deref()).or(model.as_ref().map(ImageHeader::size));
        let size = size.ok_or(
            "expected a size or a PNG file, as in `image2d[640x480]` or `image2d=@in.png`",
        )?;
        let order = self.order.or(model.map(|it| it.order));
        let channel_type = self.channel_type.or(model.map(|it| it.channel_type));
        Ok(ImageHeader::new(
            self.ty,
            size,
            order.unwrap_or(ChannelOrder::Rgba),
            channel_type.unwrap_or(ChannelType::UnormInt8),
        )?)
    }

    /// The image of the pixels that `values` gives in their stored type. A file's are not repeated.
    pub fn of_values(
        &self,
        is_file: bool,
        values: impl FnOnce(DataType) -> Result<Vec<u8>, Unparsed>,
    ) -> Result<Image, Unparsed> {
        let header = self.header(None)?;
        let (ty, size) = (header.pixel_type(), header.pixel_bytes());
        let given = values(ty)?;
        let pixels = fill(&given, size, is_file).ok_or_else(|| {
            let [given, wanted] = [given.len(), size].map(|bytes| bytes / ty.size());
            format!("{given} pixels of {ty} do not fill an image of {wanted}")
        })?;
        Ok(header.blank().with_pixels(&pixels)?)
    }

    /// Whether `file` is to be read as a picture. Numbers need a size.
    pub fn takes_picture(&self, file: &[u8]) -> bool {
        png::is_png(file) || !self.has_size()
    }

    /// Layers and slices lie one below the other in the picture.
    pub fn of_picture(mut self, file: &[u8]) -> Result<Image, Unparsed> {
        let picture = png::Picture::read(file)?;
        let [width, height] = [0, 1].map(|axis| picture.image.size()[axis]);
        (self.size).get_or_insert_with(|| [width, height, 1][..self.ty.coordinates()].into());
        let header = self.header(Some(picture.image.header))?;
        let size = header.size();
        if [size[0], size[1..].iter().product()] != [width, height] {
            return Err(format!("its {width}x{height} pixels do not fit the {}", self.ty).into());
        }
        Ok(picture.converted(header)?)
    }
}

pub(super) fn sampler(words: &str) -> Result<Sampler, Unparsed> {
    let (is_normalized, addressing, filter) = sampler_modes(words)?;
    Ok(image::sampler(is_normalized, addressing, filter)?)
}

/// Reads words such as `linear,repeat`. The filter is also that between mipmap levels.
impl FromStr for SamplerState {
    type Err = DataError;

    fn from_str(words: &str) -> Result<SamplerState, DataError> {
        let modes = sampler_modes(words).map_err(|error| DataError(error.to_string()));
        modes.map(|(_, addressing, filter)| SamplerState::new(addressing, filter).mipmaps(filter))
    }
}

/// Words such as `linear,normalized,repeat`, in any order.
fn sampler_modes(words: &str) -> Result<(bool, Addressing, Filter), Unparsed> {
    const COORDINATES: [&str; 2] = ["unnormalized", "normalized"];
    let (mut coordinates, mut addressing, mut filter) = (None, None, None);
    for word in words.split(',').map(str::trim).filter(|it| !it.is_empty()) {
        let is_normalized = (COORDINATES.iter()).position(|it| it.eq_ignore_ascii_case(word));
        match (is_normalized, word.parse(), word.parse()) {
            (Some(place), ..) if coordinates.is_none() => coordinates = Some(place == 1),
            (_, Ok(mode), _) if addressing.is_none() => addressing = Some(mode),
            (.., Ok(mode)) if filter.is_none() => filter = Some(mode),
            _ => {
                let modes = Addressing::ALL.iter().map(|it| it.name()).collect();
                let filters = Filter::ALL.iter().map(|it| it.name()).collect();
                return Err(unexpected(word, [COORDINATES.into(), modes, filters]));
            }
        }
    }
    Ok((
        coordinates.unwrap_or(false),
        addressing.unwrap_or(Addressing::ClampToEdge),
        filter.unwrap_or(Filter::Nearest),
    ))
}

fn unexpected<const N: usize>(word: &str, choices: [Vec<&str>; N]) -> Unparsed {
    let choices = choices.map(|names| names.join(", ")).join("; and one of ");
    format!(
        "unexpected `{}`: give at most one of {choices}",
        excerpt(word)
    )
    .into()
}
