//! Textures and samplers.

use crate::description::abi::{Addressing, Filter, Image, ImageType};
use crate::runtime::DataError;

/// The faces of a cube map.
pub(crate) const CUBE_FACES: u32 = 6;

/// An image with its mipmap levels, or a cube map.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Never empty.
    pub(crate) levels: Vec<Image>,
    pub(crate) is_cube: bool,
}

impl Texture {
    /// A texture with one level.
    pub fn new(image: Image) -> Texture {
        Texture {
            levels: vec![image],
            is_cube: false,
        }
    }

    /// A texture with mipmaps, the largest first.
    ///
    /// # Errors
    ///
    /// Unless each level has the type, the format and the layers of the first, and is half as large as
    /// the one before, rounded down to no less than 1.
    pub fn with_levels(levels: Vec<Image>) -> Result<Texture, DataError> {
        if levels.is_empty() {
            return Err(DataError("a texture needs at least one level".into()));
        }
        let format = |image: &Image| (image.ty(), image.order(), image.channel_type());
        for (number, (larger, level)) in (1..).zip(levels.iter().zip(&levels[1..])) {
            let mut size = larger.size().to_vec();
            for side in &mut size[..filtered_axes(larger.ty())] {
                *side = (*side / 2).max(1);
            }
            if level.size() != size || format(level) != format(larger) {
                let size = Vec::from_iter(size.iter().map(u32::to_string)).join("x");
                let (ty, order, channels) = format(larger);
                return Err(DataError(format!(
                    "level {number} must be an {ty} of {size} pixels in {order} and {channels}"
                )));
            }
        }
        Ok(Texture {
            levels,
            is_cube: false,
        })
    }

    /// A cube map, whose levels have the faces +x, -x, +y, -y, +z and -z as their layers.
    ///
    /// # Errors
    ///
    /// As [`with_levels`](Self::with_levels), and unless they are arrays of six squares.
    pub fn cube(levels: Vec<Image>) -> Result<Texture, DataError> {
        let levels = Texture::with_levels(levels)?.levels;
        match (levels[0].ty(), levels[0].size()) {
            (ImageType::Image2dArray, &[width, height, CUBE_FACES]) if width == height => {
                Ok(Texture {
                    levels,
                    is_cube: true,
                })
            }
            _ => Err(DataError(
                "a cube map is an image2d_array of six squares".into(),
            )),
        }
    }
}

/// How many of an image's coordinates are not its layer.
pub(crate) fn filtered_axes(ty: ImageType) -> usize {
    let is_array = matches!(ty, ImageType::Image1dArray | ImageType::Image2dArray);
    ty.coordinates() - usize::from(is_array)
}

/// How a texture is sampled. Each instruction says itself which coordinates are normalized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct SamplerState {
    pub(crate) addressing: Addressing,
    pub(crate) filter: Filter,
    pub(crate) mipmaps: Filter,
    pub(crate) comparison: Comparison,
}

impl SamplerState {
    /// A sampler that takes the nearest mipmap level, and compares with [`Comparison::LessEqual`]. The
    /// border is transparent black.
    pub fn new(addressing: Addressing, filter: Filter) -> SamplerState {
        SamplerState {
            addressing,
            filter,
            mipmaps: Filter::Nearest,
            comparison: Comparison::LessEqual,
        }
    }

    /// Sets the filter between mipmap levels.
    pub fn mipmaps(mut self, filter: Filter) -> Self {
        self.mipmaps = filter;
        self
    }

    /// Sets the test of `SAMPLE_C` and its kin.
    pub fn compare(mut self, comparison: Comparison) -> Self {
        self.comparison = comparison;
        self
    }
}

/// How a reference value must relate to a texel for the texel to count as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// The test always fails.
    Never,
    /// The reference is less than the texel.
    Less,
    /// They are equal.
    Equal,
    /// The reference is at most the texel.
    LessEqual,
    /// The reference is greater than the texel.
    Greater,
    /// They differ.
    NotEqual,
    /// The reference is at least the texel.
    GreaterEqual,
    /// The test always passes.
    Always,
}
