//! Finds and filters texels by OpenGL's equations, in floats. A card rounds the weights and the level
//! of detail to a few bits.

use std::array;

use crate::description::abi::{Addressing, ChannelOrder, ChannelType, Filter, Image};
use crate::engine::simulator::terascale::float::float;
use crate::runtime::data::Lane;
use crate::runtime::shader::texture::filtered_axes;
use crate::runtime::shader::{Comparison, SamplerState, Texture};

/// Red, green, blue and alpha: floats, or the integers of an image that holds those.
pub(super) type Texel = [u32; 4];

const BORDER: Texel = [0; 4];

/// One lane's sample.
pub(super) struct Lookup<'a> {
    pub(super) texture: &'a Texture,
    pub(super) sampler: SamplerState,
    /// A layer or a face is always the third.
    pub(super) coordinates: [f32; 3],
    pub(super) is_normalized: [bool; 3],
    /// In texels.
    pub(super) offsets: [f32; 3],
    pub(super) reference: Option<f32>,
}

/// The width, the height, and the depth or the layers.
fn extent(image: &Image) -> [u32; 3] {
    match (image.size(), filtered_axes(image.ty())) {
        (&[width, layers], 1) => [width, 1, layers],
        (size, _) => array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)),
    }
}

/// The size of a level, and the number of levels. Unlike a layer's number, their count is in y for an
/// array of lines.
pub(super) fn dimensions(texture: &Texture, level: u32) -> [u32; 4] {
    let image = texture.levels.get(level as usize);
    let side = |axis| image.map_or(0, |it| it.size().get(axis).copied().unwrap_or(1));
    [side(0), side(1), side(2), texture.levels.len() as u32]
}

/// The texel at whole coordinates, which is 0 outside the texture.
pub(super) fn load(texture: &Texture, level: u32, mut at: [i64; 3]) -> Texel {
    let Some(image) = texture.levels.get(level as usize) else {
        return BORDER;
    };
    let axes = filtered_axes(image.ty());
    let is_array = axes < image.ty().coordinates();
    at[axes..if is_array { 2 } else { 3 }].fill(0);
    texel(image, at)
}

fn texel(image: &Image, at: [i64; 3]) -> Texel {
    let size = extent(image).map(i64::from);
    if (0..3).any(|axis| !(0..size[axis]).contains(&at[axis])) {
        return BORDER;
    }
    let (order, ty, pixel) = (
        image.order(),
        image.channel_type(),
        image.header.pixel_type(),
    );
    let number = (at[2] * size[1] + at[1]) * size[0] + at[0];
    let stored = &image.pixels()[number as usize * pixel.size()..][..pixel.size()];
    let mut texel = [0, 0, 0, if ty.is_integer() { 1 } else { 1f32.to_bits() }];
    for (lane, &component) in pixel.read(stored).zip(order.components()) {
        let normalized = |value: i128, most: u16| (value as f32 / f32::from(most)).max(-1.0);
        texel[component] = match (lane, ty) {
            (Lane::Float(value), _) => (value as f32).to_bits(),
            (Lane::Integer(value), ChannelType::UnormInt8) => normalized(value, 0xff).to_bits(),
            (Lane::Integer(value), ChannelType::SnormInt8) => normalized(value, 0x7f).to_bits(),
            (Lane::Integer(value), ChannelType::UnormInt16) => normalized(value, 0xffff).to_bits(),
            (Lane::Integer(value), ChannelType::SnormInt16) => normalized(value, 0x7fff).to_bits(),
            (Lane::Integer(value), _) => value as u32,
        };
    }
    let [red, .., alpha] = texel;
    match order {
        ChannelOrder::Intensity => [red; 4],
        ChannelOrder::Luminance => [red, red, red, alpha],
        _ => texel,
    }
}

/// A weight of 0 leaves `from` as it is, even beside an infinity.
fn blend(from: Texel, weight: f32, to: impl FnOnce() -> Texel) -> Texel {
    if weight == 0.0 {
        return from;
    }
    let to = to();
    array::from_fn(|n| (float(from[n]) * (1.0 - weight) + float(to[n]) * weight).to_bits())
}

impl Lookup<'_> {
    /// The level of detail for the coordinates' horizontal and vertical gradients.
    pub(super) fn level_of(&self, gradients: [[f32; 4]; 2]) -> f32 {
        let image = &self.texture.levels[0];
        let [horizontal, vertical] = gradients.map(|gradient| {
            let axes = 0..filtered_axes(image.ty());
            let squares = axes.map(|axis| (gradient[axis] * self.scale(image, axis)).powi(2));
            squares.sum::<f32>()
        });
        horizontal.max(vertical).log2() / 2.0
    }

    /// A level of detail within the texture's levels. A NaN becomes 0.
    pub(super) fn clamped(&self, level: f32) -> f32 {
        level.max(0.0).min((self.texture.levels.len() - 1) as f32)
    }

    pub(super) fn sample(&self, level: f32) -> Texel {
        let (level, levels) = (self.clamped(level), &self.texture.levels);
        if self.is_nearest(self.sampler.mipmaps) {
            return self.filtered(&levels[(level - 0.5).ceil() as usize]);
        }
        let next = || self.filtered(&levels[level as usize + 1]);
        blend(self.filtered(&levels[level as usize]), level.fract(), next)
    }

    /// One component of the four texels that a linear filter would blend, in OpenGL's order.
    pub(super) fn gather(&self, component: usize) -> [u32; 4] {
        let image = &self.texture.levels[0];
        let [x, y, z] = self.footprint(image, 0.5).0;
        [(0, 1), (1, 1), (1, 0), (0, 0)]
            .map(|(right, down)| self.tap(image, [x + right, y + down, z])[component])
    }

    /// Integers are never blended.
    fn is_nearest(&self, filter: Filter) -> bool {
        filter == Filter::Nearest || self.texture.levels[0].channel_type().is_integer()
    }

    fn scale(&self, image: &Image, axis: usize) -> f32 {
        match self.is_normalized[axis] {
            true => extent(image)[axis] as f32,
            false => 1.0,
        }
    }

    /// The first texel at `margin` before the sample, and how far the sample is towards the next.
    fn footprint(&self, image: &Image, margin: f32) -> ([i64; 3], [f32; 3]) {
        // A face's coordinates run from 1 to 2.
        let origin = f32::from(self.texture.is_cube);
        let (mut first, mut weights) = ([0; 3], [0.0; 3]);
        let axes = filtered_axes(image.ty());
        for axis in 0..axes {
            let at = (self.coordinates[axis] - origin) * self.scale(image, axis);
            let at = at + self.offsets[axis] - margin;
            (first[axis], weights[axis]) = ((at.floor() as i32).into(), at - at.floor());
        }
        if axes < 3 {
            // Compilers round a layer's number themselves.
            first[2] = (self.coordinates[2] as i64).clamp(0, i64::from(extent(image)[2]) - 1);
        }
        (first, weights)
    }

    fn filtered(&self, image: &Image) -> Texel {
        if self.is_nearest(self.sampler.filter) {
            return self.tap(image, self.footprint(image, 0.0).0);
        }
        let ([x, y, z], [across, down, deep]) = self.footprint(image, 0.5);
        let tap = |x, y, z| self.tap(image, [x, y, z]);
        let row = |y, z| blend(tap(x, y, z), across, || tap(x + 1, y, z));
        let slice = |z| blend(row(y, z), down, || row(y + 1, z));
        blend(slice(z), deep, || slice(z + 1))
    }

    /// One texel, after the sampler's addressing and its comparison.
    fn tap(&self, image: &Image, mut at: [i64; 3]) -> Texel {
        let axes = (0..filtered_axes(image.ty())).zip(extent(image).map(i64::from));
        for (axis, size) in axes {
            let (index, may_repeat) = (at[axis], self.is_normalized[axis]);
            at[axis] = match self.sampler.addressing {
                _ if self.texture.is_cube => index.clamp(0, size - 1),
                Addressing::Clamp => index,
                Addressing::Repeat if may_repeat => index.rem_euclid(size),
                Addressing::MirroredRepeat if may_repeat => {
                    let index = index.rem_euclid(2 * size);
                    index.min(2 * size - 1 - index)
                }
                _ => index.clamp(0, size - 1),
            };
        }
        let texel = texel(image, at);
        let Some(reference) = self.reference else {
            return texel;
        };
        let depth = float(texel[0]);
        let passes = match self.sampler.comparison {
            Comparison::Never => false,
            Comparison::Less => reference < depth,
            Comparison::Equal => reference == depth,
            Comparison::LessEqual => reference <= depth,
            Comparison::Greater => reference > depth,
            Comparison::NotEqual => reference != depth,
            Comparison::GreaterEqual => reference >= depth,
            Comparison::Always => true,
        };
        [f32::from(passes), 0.0, 0.0, 1.0].map(f32::to_bits)
    }
}
