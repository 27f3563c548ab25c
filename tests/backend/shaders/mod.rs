//! Vertex and pixel shaders, on a chip of each TeraScale generation.
//!
//! - `generated`: the shader fuzzer.

mod generated;

use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;

const CHIPS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// A square image of these floats, four to a pixel.
fn square(words: &[u32]) -> Image {
    let side = (words.len() as u32 / 4).isqrt();
    let image = Image::new(ImageType::Image2d, &[side; 2], ChannelOrder::Rgba, ChannelType::Float);
    image.unwrap().with_pixels(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()))).unwrap()
}

/// The instruction groups of an object's only shader.
fn groups(object: &CompiledObject) -> usize {
    let (code, mut numbers) = (MachineCode::of_object(object, object.chip()).unwrap(), Vec::new());
    let listed = code.routines()[0].disassemble(|line| {
        numbers.extend(line.group());
        Ok::<_, ()>(())
    });
    listed.unwrap();
    numbers.dedup();
    numbers.len()
}
