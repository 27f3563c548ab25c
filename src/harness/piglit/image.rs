//! What follows `image` and `sampler` in `arg_in` and `arg_out`.

use std::fmt::Display;
use std::str::FromStr;

use super::sections::{boolean, unsigned};
use crate::description::abi::image::ImageHeader;
use crate::description::abi::{ImageType, Sampler};
use crate::runtime::data::excerpt;
use crate::runtime::image;

/// Keys, each followed by its value.
struct ArgumentSettings<'a>(&'a [[&'a str; 2]]);

impl<'a> ArgumentSettings<'a> {
    fn new(words: &'a [&'a str], keys: &[&str]) -> Result<Self, String> {
        let (pairs, rest) = words.as_chunks();
        for (place, [key, _]) in pairs.iter().enumerate() {
            if !keys.contains(key) || pairs[..place].iter().any(|[earlier, _]| earlier == key) {
                let (key, keys) = (excerpt(key), keys.join(", "));
                return Err(format!("unexpected `{key}`: give each of {keys} once"));
            }
        }
        match rest {
            [key] => Err(format!("`{}` has no value", excerpt(key))),
            _ => Ok(ArgumentSettings(pairs)),
        }
    }

    fn text(&self, key: &str) -> Result<&'a str, String> {
        let pair = self.0.iter().find(|[known, _]| *known == key);
        Ok(pair.ok_or_else(|| format!("`{key}` is missing"))?[1])
    }

    fn get<T: FromStr<Err: Display>>(&self, key: &str) -> Result<T, String> {
        named(self.text(key)?)
    }
}

fn named<T: FromStr<Err: Display>>(name: &str) -> Result<T, String> {
    name.parse().map_err(|error: T::Err| error.to_string())
}

pub(super) fn parse_sampler(words: &[&str]) -> Result<Sampler, String> {
    let keys @ [normalized, addressing, filter] =
        ["normalized_coords", "addressing_mode", "filter_mode"];
    let settings = ArgumentSettings::new(words, &keys)?;
    image::sampler(
        boolean(settings.text(normalized)?)?,
        settings.get(addressing)?,
        settings.get(filter)?,
    )
}

/// piglit itself makes only `2d` images, and has no `image_depth` or `image_array_size`.
pub(super) fn parse_header(words: &[&str]) -> Result<ImageHeader, String> {
    let keys @ [ty, width, height, depth, layers, order, channel_type] = [
        "image_type",
        "image_width",
        "image_height",
        "image_depth",
        "image_array_size",
        "image_channel_order",
        "image_channel_data_type",
    ];
    let settings = ArgumentSettings::new(words, &keys)?;
    let ty = named(&format!("image{}", settings.text(ty)?))?;
    let sides = match ty {
        ImageType::Image1dArray => [width, layers, depth],
        ImageType::Image2dArray => [width, height, layers],
        _ => [width, height, depth],
    };
    let size = sides[..ty.coordinates()].iter();
    let size = size.map(|key| unsigned(settings.text(key)?));
    let size = size.collect::<Result<Vec<_>, _>>()?;
    ImageHeader::new(ty, &size, settings.get(order)?, settings.get(channel_type)?)
        .map_err(|error| error.to_string())
}
