//! Which lane has which vertex or pixel, and the registers that it starts with.
//!
//! Pixels go to lanes in quads, row by row. A quad's lanes have its top left, top right, bottom left
//! and bottom right pixel.

use std::array;
use std::ops::RangeBounds;

use crate::engine::simulator::lanes;
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::running::TeraScaleWave;
use crate::engine::simulator::terascale::setup::ChipSetup;
use crate::isa::generated::terascale::Opcode;
use crate::runtime::shader::draw::{RegisterInput, VECTOR_BYTES};
use crate::runtime::shader::{Draw, ShaderStage};

/// How many lanes a draw takes, with those of helper pixels.
pub(super) fn lanes_in(draw: &Draw) -> u32 {
    let [width, height] = draw.size;
    match draw.stage {
        ShaderStage::Pixel => width.next_multiple_of(2) * height.next_multiple_of(2),
        _ => width,
    }
}

/// The column and the row of a lane, which is counted across all waves.
pub(super) fn place_of(draw: &Draw, lane: u32) -> [u32; 2] {
    let (quad, per_row) = (lane / 4, draw.size[0].div_ceil(2));
    match draw.stage {
        ShaderStage::Pixel => [
            2 * (quad % per_row) + lane % 2,
            2 * (quad / per_row) + lane / 2 % 2,
        ],
        _ => [lane, 0],
    }
}

/// The reverse, for a place within the draw.
pub(super) fn lane_of(draw: &Draw, [x, y, z]: [u32; 3]) -> Option<u32> {
    number_of(draw, [x, y]).filter(|_| z == 0)?;
    Some(match draw.stage {
        ShaderStage::Pixel => 4 * (y / 2 * draw.size[0].div_ceil(2) + x / 2) + 2 * (y % 2) + x % 2,
        _ => x,
    })
}

/// The number of a vertex or a pixel, row by row; `None` for a helper pixel.
pub(super) fn number_of(draw: &Draw, [x, y]: [u32; 2]) -> Option<usize> {
    let [width, height] = draw.size;
    (x < width && y < height).then(|| (y * width + x) as usize)
}

pub(super) fn start(wave: &mut TeraScaleWave, setup: &ChipSetup<'_>, draw: &Draw) {
    if draw.stage == ShaderStage::Vertex {
        load(wave, setup, draw, 0, |[index, _]| [index, 0, 0, 0]);
        return load_given(wave, setup, draw, ..1);
    }
    let first = wave.shader.first_lane;
    let is_helper = |lane| number_of(draw, place_of(draw, first + lane as u32)).is_none();
    wave.shader.invalid = lanes::set_where(is_helper) & wave.lanes;
    let weights = |place: [u32; 2]| [0, 1].map(|n| (place[n] as f32 + 0.5) / draw.size[n] as f32);
    if Opcode::InterpXy.row().number(setup.encoding).is_some() {
        load(wave, setup, draw, 0, |place| {
            let [i, j] = weights(place).map(f32::to_bits);
            [i, j, i, j]
        });
    } else {
        for (&number, corners) in &draw.parameters {
            load(wave, setup, draw, number, |place| {
                array::from_fn(|channel| interpolate(corners.map(|it| it[channel]), weights(place)))
            });
        }
    }
    load_given(wave, setup, draw, ..);
}

/// A value that is the same at all corners keeps its bits, so that it may be an integer.
fn interpolate([p0, p1, p2]: [f32; 3], [i, j]: [f32; 2]) -> u32 {
    match [p1, p2].map(f32::to_bits) == [p0.to_bits(); 2] {
        true => p0.to_bits(),
        false => (p0 + i * (p1 - p0) + j * (p2 - p0)).to_bits(),
    }
}

/// Loads those of the draw's registers that have these numbers.
pub(super) fn load_given(
    wave: &mut TeraScaleWave,
    setup: &ChipSetup<'_>,
    draw: &Draw,
    numbers: impl RangeBounds<u32>,
) {
    let [width, height] = draw.size;
    for (&number, input) in draw.registers.range(numbers) {
        load(wave, setup, draw, number, |[x, y]| match input {
            RegisterInput::Position => [x as f32 + 0.5, y as f32 + 0.5, 0.0, 1.0].map(f32::to_bits),
            RegisterInput::Given(bytes) => {
                let nearest = (y.min(height - 1) * width + x.min(width - 1)) as usize;
                let (words, _) = bytes[nearest * VECTOR_BYTES % bytes.len()..].as_chunks();
                array::from_fn(|channel| u32::from_le_bytes(words[channel]))
            }
        });
    }
}

/// Sets a register in the active lanes, unless the shader has too few registers to use it.
fn load(
    wave: &mut TeraScaleWave,
    setup: &ChipSetup<'_>,
    draw: &Draw,
    register: u32,
    value: impl Fn([u32; 2]) -> [u32; 4],
) {
    if register >= setup.registers {
        return;
    }
    for lane in lanes::members(wave.stack.active) {
        let place = place_of(draw, wave.shader.first_lane + lane as u32);
        for (channel, word) in (0..).zip(value(place)) {
            wave.rows[LaneRow::of(register, channel)][lane] = word;
        }
    }
}
