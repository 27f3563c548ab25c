//! Seeded launches of `kernels.cl`, all of which OpenCL defines.

use std::array;

use fastrand::Rng;
use radeon_target::abi::{Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType};
use radeon_target::emulate::DataType;

/// The work-items of a read.
const READS: usize = 48;

/// No float in an image or a colour is larger, but for infinities.
pub const LARGEST: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Modes {
    pub is_normalized: bool,
    pub addressing: Addressing,
    pub filter: Filter,
}

#[derive(Debug)]
pub enum Input {
    Words(Vec<[u32; 4]>),
    Image(Image),
    Sampler(Modes),
}

#[derive(Debug)]
pub struct Case {
    pub kernel: String,
    pub items: usize,
    pub inputs: Vec<Input>,
}

pub fn formats() -> impl Iterator<Item = (ChannelOrder, ChannelType)> {
    let pairs = |&order| ChannelType::ALL.iter().map(move |&ty| (order, ty));
    (ChannelOrder::ALL.iter().flat_map(pairs)).filter(|&(order, ty)| order.admits(ty))
}

/// For each format and `types_each` types of image, a launch of each kernel that suits them.
pub fn cases(seed: u64, types_each: usize) -> Vec<Case> {
    let (rng, mut cases) = (&mut Rng::with_seed(seed), Vec::new());
    for (order, channel_type) in formats() {
        for &ty in rng.choose_multiple(ImageType::ALL, types_each) {
            let image = image(rng, ty, order, channel_type);
            cases.extend(launches(rng, &image));
        }
    }
    cases
}

fn image(rng: &mut Rng, ty: ImageType, order: ChannelOrder, channel_type: ChannelType) -> Image {
    let size: Vec<_> = (0..ty.coordinates()).map(|_| rng.u32(1..=6)).collect();
    let mut image = Image::new(ty, &size, order, channel_type).unwrap();
    for channel in image.pixels_mut().chunks_mut(channel_type.bytes()) {
        let encoded = |name: &str, value: f32| {
            let ty: DataType = name.parse().unwrap();
            ty.encode(value.to_string()).unwrap()
        };
        let top = channel.len() - 1;
        match (channel_type, rng.u8(0..8)) {
            (ChannelType::Float, _) => channel.copy_from_slice(&encoded("float", fraction(rng))),
            (ChannelType::HalfFloat, _) => channel.copy_from_slice(&encoded("half", fraction(rng))),
            // The ends of the signed and the unsigned range.
            (_, 0) => channel[top] = 0x80,
            (_, 1) => channel.fill(0xff),
            (_, 2) => {
                channel.fill(0xff);
                channel[top] = 0x7f;
            }
            (_, 3) => {}
            _ => rng.fill(channel),
        }
    }
    image
}

/// Some are small enough for a subnormal half.
fn fraction(rng: &mut Rng) -> f32 {
    (rng.f32() * 2.0 - 1.0) * [LARGEST, 1.0, 1.0, 1e-5][rng.usize(..4)]
}

fn launches(rng: &mut Rng, image: &Image) -> Vec<Case> {
    let (ty, size) = (image.ty(), image.size());
    let suffix = match image.channel_type().name().split('_').next() {
        Some("signed") => "i",
        Some("unsigned") => "ui",
        _ => ["f", "f", "h"][rng.usize(..3)],
    };
    let read = |kernel: String, at: Vec<[u32; 4]>, modes: Option<Modes>| {
        let output = Input::Words(vec![[0; 4]; READS]);
        let inputs = [output, Input::Image(image.clone()), Input::Words(at)];
        Case {
            kernel,
            items: READS,
            inputs: inputs
                .into_iter()
                .chain(modes.map(Input::Sampler))
                .collect(),
        }
    };
    let named = |kernel| format!("{kernel}_{suffix}_{ty}");
    let access = ["read_only", "write_only"][rng.usize(..2)];
    let mut cases = vec![
        read(named("read"), pixels(rng, size, 0), None),
        write(rng, named("write"), image, suffix),
        Case {
            kernel: format!("{access}_{ty}"),
            items: 1,
            inputs: vec![Input::Words(vec![[0; 4]; 4]), Input::Image(image.clone())],
        },
    ];
    if ty == ImageType::Image1dBuffer {
        return cases;
    }
    let modes = Modes {
        is_normalized: false,
        addressing: Addressing::ALL[rng.usize(..3)],
        filter: Filter::Nearest,
    };
    let reach = 3 * i32::from(modes.addressing != Addressing::None);
    cases.push(read(named("int"), pixels(rng, size, reach), Some(modes)));
    for filter in [Filter::Nearest, Filter::Linear] {
        let addressing = Addressing::ALL[rng.usize(..Addressing::ALL.len())];
        let modes = Modes {
            is_normalized: addressing.name().ends_with("repeat") || rng.bool(),
            addressing,
            filter: if suffix.ends_with('i') {
                Filter::Nearest
            } else {
                filter
            },
        };
        cases.push(read(named("float"), points(rng, image, modes), Some(modes)));
        if (ty, suffix) == (ImageType::Image2d, "f") {
            cases.push(read(
                "constant_samplers".into(),
                points(rng, image, modes),
                None,
            ));
        }
    }
    cases
}

/// Integer coordinates, up to `reach` outside the image.
fn pixels(rng: &mut Rng, size: &[u32], reach: i32) -> Vec<[u32; 4]> {
    let mut along = |axis| (size.get(axis)).map_or(0, |&side| rng.i32(-reach..side as i32 + reach));
    Vec::from_iter((0..READS).map(|_| array::from_fn(|axis| along(axis) as u32)))
}

/// Float coordinates. Half of them lie on the edge or the centre of a pixel.
fn points(rng: &mut Rng, image: &Image, modes: Modes) -> Vec<[u32; 4]> {
    let size = image.size();
    let axes = size.len() - usize::from(image.ty().name().ends_with("array"));
    let mut along = |axis: usize| {
        let side = size.get(axis).map_or(0.0, |&side| side as f32);
        let (low, high) = match modes.addressing {
            Addressing::None if axis < axes => (0.5, side - 0.5),
            _ => (-2.0 * side, 3.0 * side),
        };
        let mut at = low + rng.f32() * (high - low);
        if rng.bool() {
            at = (2.0 * at).round() / 2.0;
        }
        if modes.is_normalized && axis < axes {
            at / side
        } else {
            at
        }
    };
    Vec::from_iter((0..READS).map(|_| array::from_fn(|axis| along(axis).to_bits())))
}

/// Writes about half of the pixels, so that a change to their neighbours shows.
fn write(rng: &mut Rng, kernel: String, image: &Image, suffix: &str) -> Case {
    let mut at = pixels(rng, image.size(), 0);
    at.truncate(image.size().iter().product::<u32>().div_ceil(2) as usize);
    at.sort();
    at.dedup();
    let mut component = |_| match (suffix, rng.usize(..16)) {
        ("i", _) => (rng.i32(..) >> rng.u32(..32)) as u32,
        ("ui", _) => rng.u32(..) >> rng.u32(..32),
        (_, edge @ ..6) => [0.0, 1.0, -1.0, 0.5, f32::INFINITY, f32::NEG_INFINITY][edge].to_bits(),
        _ => fraction(rng).to_bits(),
    };
    let colors = at.iter().map(|_| array::from_fn(&mut component)).collect();
    Case {
        kernel,
        items: at.len(),
        inputs: vec![
            Input::Image(image.clone()),
            Input::Words(at),
            Input::Words(colors),
        ],
    }
}
