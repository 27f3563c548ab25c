//! PNG files.

use std::io::Cursor;

use png::{BitDepth, ColorType, DecodingError, Transformations};

use crate::description::abi::image::ImageHeader;
use crate::description::abi::{ChannelOrder, ChannelType, Image, ImageType};
use crate::runtime::data::{DataError, Lane, NumberKind};

/// A file of a few kilobytes can expand to this much: 8,192 by 8,192 pixels of 8-bit channels.
const MAX_BYTES: usize = 256 << 20;

pub(super) fn is_png(file: &[u8]) -> bool {
    file.starts_with(b"\x89PNG")
}

/// What a PNG file holds.
pub(super) struct Picture {
    pub image: Image,
    /// The factor that stretches the file's own numbers to those of `image`: 85 for two bits.
    stretch: f64,
}

impl Picture {
    pub(super) fn read(file: &[u8]) -> Result<Picture, DataError> {
        if !is_png(file) {
            return Err(DataError("it is not a PNG file".into()));
        }
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let info = decoder.read_header_info().map_err(damaged)?;
        let ty = match info.bit_depth {
            BitDepth::Sixteen => ChannelType::UnormInt16,
            _ => ChannelType::UnormInt8,
        };
        let stretch = match (info.color_type, info.bit_depth as u8) {
            (ColorType::Grayscale, bits @ ..8) => f64::from(255 / ((1 << bits) - 1)),
            _ => 1.0,
        };
        let [width, height] = [info.width, info.height];
        let header = ImageHeader::new(ImageType::Image2d, &[width, height], ChannelOrder::Rgba, ty);
        let header = header.ok().filter(|it| it.pixel_bytes() <= MAX_BYTES);
        let header = header.ok_or_else(|| {
            let limit = MAX_BYTES >> 20;
            DataError(format!(
                "its {width}x{height} pixels pass the limit of {limit} MiB"
            ))
        })?;

        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        if (frame.width, frame.height) != (width, height) {
            return Err(DataError("its first frame does not fill it".into()));
        }
        let sources = match frame.color_type {
            ColorType::GrayscaleAlpha => [0, 0, 0, 1],
            _ => [0, 1, 2, 3],
        };
        let (mut image, bytes) = (header.blank(), ty.bytes());
        let stored = samples.chunks(frame.color_type.samples() * bytes);
        for (pixel, stored) in image.pixels_mut().chunks_mut(4 * bytes).zip(stored) {
            for (channel, source) in pixel.chunks_mut(bytes).zip(sources) {
                channel.copy_from_slice(&stored[source * bytes..][..bytes]);
                channel.reverse();
            }
        }
        Ok(Picture { image, stretch })
    }

    /// The picture with the size and the format of `header`, which has as many
    /// pixels. An integer channel gets the file's number, and any other the same fraction of 1.
    pub(super) fn converted(self, header: ImageHeader) -> Result<Image, DataError> {
        if header == self.image.header {
            return Ok(self.image);
        }
        let (from, to, ty) = (
            self.image.header.pixel_type(),
            header.pixel_type(),
            header.channel_type,
        );
        let scale = unit(ty) / unit(self.image.channel_type());
        let mut image = header.blank();
        let pixels = image.pixels_mut().chunks_mut(to.size());
        for (pixel, source) in pixels.zip(self.image.pixels().chunks(from.size())) {
            let components = header.order.components();
            for (channel, &component) in pixel.chunks_mut(ty.bytes()).zip(components) {
                let value = from.read(source).nth(component).map_or(0.0, number);
                let bits = match to.class {
                    NumberKind::Float => to.float_bits(value * scale),
                    _ if !ty.is_integer() => (value * scale).round() as u64,
                    _ if value / self.stretch <= unit(ty) => (value / self.stretch) as u64,
                    _ => return Err(DataError(format!("{value} is out of range for {ty}"))),
                };
                channel.copy_from_slice(&bits.to_le_bytes()[..ty.bytes()]);
            }
        }
        Ok(image)
    }
}

impl Image {
    /// The picture in a PNG file, as a two-dimensional image with the order `rgba`.
    ///
    /// Its type is `unorm_int16` if the file has 16 bits a channel, and else `unorm_int8`. The
    /// values are the file's own: its gamma and its colour profile are ignored.
    ///
    /// # Errors
    ///
    /// If the file is not a PNG file or is damaged, or as soon as its header asks for more than 256
    /// MiB.
    pub fn from_png(file: &[u8]) -> Result<Image, DataError> {
        Picture::read(file).map(|picture| picture.image)
    }

    /// The image as a PNG file, with its layers or slices one below the other.
    ///
    /// Channels of 8 bits keep that size, and all others get 16 bits. Floats and normalized values
    /// are clamped to the range from 0 to 1, and integers to what fits. A single channel becomes
    /// grey.
    pub fn to_png(&self) -> Vec<u8> {
        let (order, ty) = (self.order(), self.channel_type());
        let (color, bytes) = (color_type(order), ty.bytes().min(2));
        let sample_type = [ChannelType::UnormInt8, ChannelType::UnormInt16][bytes - 1];
        let (pixel_type, places) = (self.header.pixel_type(), places_in_file(order));
        let (most, one) = (unit(sample_type), unit(ty));
        let scale = if ty.is_integer() { 1.0 } else { most / one };

        let pixels = self.pixels().chunks(pixel_type.size());
        let rows = pixels.len() as u32 / self.size()[0];
        let mut samples = vec![0; pixels.len() * color.samples() * bytes];
        for (stored, pixel) in samples.chunks_mut(color.samples() * bytes).zip(pixels) {
            for (lane, place) in pixel_type.read(pixel).zip(places) {
                let sample = (number(lane) * scale).round_ties_even().clamp(0.0, most) as u16;
                stored[place * bytes..][..bytes]
                    .copy_from_slice(&sample.to_be_bytes()[2 - bytes..]);
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size()[0], rows);
        encoder.set_color(color);
        encoder.set_depth([BitDepth::Eight, BitDepth::Sixteen][bytes - 1]);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(&samples))
            .expect("the samples suit the header, and a vector takes any bytes");
        file
    }
}

fn damaged(error: DecodingError) -> DataError {
    DataError(match error {
        DecodingError::IoError(_) => "the PNG file is cut short".into(),
        other => format!("the PNG file is damaged: {other}"),
    })
}

fn color_type(order: ChannelOrder) -> ColorType {
    match order.components() {
        [_] => ColorType::Grayscale,
        [0, 3] => ColorType::GrayscaleAlpha,
        [_, _] => ColorType::Rgb,
        _ => ColorType::Rgba,
    }
}

/// For each channel, its place among the samples of [`color_type`].
fn places_in_file(order: ChannelOrder) -> &'static [usize] {
    match order.channels() {
        4 => order.components(),
        _ => &[0, 1],
    }
}

/// The stored value that stands for 1, which for integers is the greatest.
fn unit(ty: ChannelType) -> f64 {
    let value_bits = match ty.number_kind() {
        NumberKind::Float => 1,
        NumberKind::Signed => 8 * ty.bytes() - 1,
        NumberKind::Unsigned => 8 * ty.bytes(),
    };
    ((1u64 << value_bits) - 1) as f64
}

fn number(lane: Lane) -> f64 {
    match lane {
        Lane::Integer(value) => value as f64,
        Lane::Float(value) => value,
    }
}
