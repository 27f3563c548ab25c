//! Shaders, in the cases that tests/mesa cannot get from Mesa's compiler.
//!
//! - `results`: what the manuals say that they compute.
//! - `faults`: wrong code, wrong draws and random bytes.
//! - `command`: `run` on them, and the example.

mod command;
mod faults;
mod results;

use radeon_target::abi::{Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType};
use radeon_target::emulate::RunError;
use radeon_target::simulate::{
    Draw, Export, Exports, SamplerState, Shader, ShaderStage, Simulator, Texture,
};

use super::bench::short;
use super::builder;
use crate::support::{assert_has, subtarget};

const CHIPS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// Exports R1 as the colour.
const COLOUR: &str = "EXPORT_DONE RW_GPR=1 SRC_SEL=1672";

/// Exports R1 as the position and R2 as parameter 0.
const VERTEX: &str = "EXPORT_DONE TYPE=1 ARRAY_BASE=60 RW_GPR=1 SRC_SEL=1672
                      EXPORT_DONE TYPE=2 RW_GPR=2 SRC_SEL=1672";

/// `body` is in the form of [`short`]. `TEX` stands for the generation's texture clause.
fn code(chip: &str, body: &str) -> Vec<u8> {
    let set = subtarget(chip).instruction_set();
    let end = ["NOP END_OF_PROGRAM", "END"][usize::from(set.has("END"))];
    let text = short(&format!("{body}\n{end}"));
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let lines = lines.map(|line| {
        let (name, rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
        let name = if name == "TEX" && set.has("TC") {
            "TC"
        } else {
            name
        };
        format!("{name} BARRIER{rest}\n")
    });
    builder::program(set, &lines.collect::<String>())
}

#[allow(clippy::result_large_err)]
fn run(chip: &str, stage: ShaderStage, body: &str, draw: &Draw) -> Result<Exports, RunError> {
    let code = code(chip, body);
    Simulator::new().run_shader(&Shader::new("s", stage, &code), &subtarget(chip), draw)
}

/// R1 of each pixel.
#[track_caller]
fn colours(chip: &str, body: &str, draw: &Draw) -> Vec<[f32; 4]> {
    let exports = run(chip, ShaderStage::Pixel, &format!("{body}\n{COLOUR}"), draw);
    let exports = exports.unwrap_or_else(|error| panic!("{chip} {body}: {error}"));
    let words = exports.get::<f32>(Export::Pixel(0)).unwrap();
    words.as_chunks().0.to_vec()
}

/// R1.x of each pixel.
#[track_caller]
fn reds(chip: &str, body: &str, draw: &Draw) -> Vec<f32> {
    colours(chip, body, draw).iter().map(|it| it[0]).collect()
}

#[track_caller]
fn error(chip: &str, stage: ShaderStage, body: &str, draw: &Draw) -> String {
    run(chip, stage, body, draw).expect_err(body).to_string()
}

/// A row of pixels that have these values in every channel of R2, and 0 in R1.
fn row(values: &[f32]) -> Draw {
    let vectors = Vec::from_iter(values.iter().flat_map(|&it| [it; 4]));
    let draw = Draw::pixels(values.len() as u32, 1).register(1, &[0f32; 4]);
    draw.register(2, &vectors)
}

/// Two levels, whose texels are 1 and 2.
fn with_texture(draw: Draw) -> Draw {
    let level = |side: u32, value: f32| {
        let image = Image::new(
            ImageType::Image2d,
            &[side; 2],
            ChannelOrder::R,
            ChannelType::Float,
        );
        let texels = value.to_le_bytes().repeat((side * side) as usize);
        image.unwrap().with_pixels(&texels).unwrap()
    };
    let texture = Texture::with_levels(vec![level(2, 1.0), level(1, 2.0)]).unwrap();
    let sampler = SamplerState::new(Addressing::Repeat, Filter::Nearest);
    draw.texture(0, texture).sampler(0, sampler)
}

/// The fields of a texture instruction from R2 to R1.
const FROM_R2: &str = "SRC_GPR=2 SRC_SEL=1672 DST_GPR=1 DST_SEL=1672 NORMALIZED=15";
