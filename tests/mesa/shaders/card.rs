//! Runs the shaders of a draw that Mesa has submitted, with the buffers and the counts of registers,
//! stack and scratch memory that it has programmed. The addresses are from AMD's register guides.

use std::array;

use radeon_target::Chip;
use radeon_target::simulate::{Draw, Export, Exports, Shader, ShaderStage, Simulator};

use super::case::{Case, DISCARDED, Pixel, SIDE, is_late};
use crate::submission::{Dispatch, Memory};

const VGT_PRIMITIVE_TYPE: u32 = 0x8958;
const SPI_PS_INPUT_CNTL_0: u32 = 0x28644;
const SPI_PS_IN_CONTROL_0: u32 = 0x286cc;

/// Mesa's textures follow its constant buffers.
const FIRST_TEXTURE: u32 = 18;

/// The registers of one stage.
struct Stage {
    stage: ShaderStage,
    start: u32,
    resources: u32,
    scratch_words: u32,
    constants: u32,
    /// The number of its first resource among those of all stages.
    first_resource: u32,
}

struct Generation {
    vertex: Stage,
    pixel: Stage,
    fetch_start: u32,
    first_vertex_buffer: u32,
    resource_words: u32,
    /// `SPI_VS_OUT_ID_0`.
    output_ids: u32,
}

fn generation(chip: Chip) -> Generation {
    let of = |early, late| if is_late(chip) { late } else { early };
    Generation {
        vertex: Stage {
            stage: ShaderStage::Vertex,
            start: of(0x28858, 0x2885c),
            resources: of(0x28868, 0x28860),
            scratch_words: of(0x288b8, 0x28910),
            constants: 0x28980,
            first_resource: of(160, 176),
        },
        pixel: Stage {
            stage: ShaderStage::Pixel,
            start: 0x28840,
            resources: of(0x28850, 0x28844),
            scratch_words: of(0x288bc, 0x28914),
            constants: 0x28940,
            first_resource: 0,
        },
        fetch_start: of(0x28894, 0x288a4),
        first_vertex_buffer: of(320, 992),
        resource_words: of(7, 8),
        output_ids: of(0x28614, 0x2861c),
    }
}

struct Card<'a> {
    chip: Chip,
    generation: Generation,
    case: &'a Case,
    state: &'a Dispatch,
    memory: &'a Memory,
}

/// Whether Mesa draws it for itself, as a list of rectangles.
pub fn is_blit(state: &Dispatch) -> bool {
    state.registers[&VGT_PRIMITIVE_TYPE] == 0x11
}

/// The target's pixels after the draw. A point's pixel is its vertex's parameter.
pub fn draw(
    chip: Chip,
    case: &Case,
    state: &Dispatch,
    memory: &Memory,
) -> Result<Vec<Pixel>, String> {
    let card = Card {
        chip,
        generation: generation(chip),
        case,
        state,
        memory,
    };
    let vertices = card.vertices()?;
    let (exports, export) = match case.is_for_vertices {
        true => (vertices, Export::Parameter(0)),
        false => (card.pixels(&vertices)?, Export::Pixel(0)),
    };
    let words = exports.get::<u32>(export).ok_or("nothing is exported")?;
    let pixels = words.as_chunks().0.iter().enumerate();
    let shown = |(number, &pixel)| match exports.is_discarded(number) {
        true => [DISCARDED; 4],
        false => pixel,
    };
    Ok(pixels.map(shown).collect())
}

impl Card<'_> {
    fn word(&self, register: u32) -> u32 {
        self.state.registers.get(&register).copied().unwrap_or(0)
    }

    fn code(&self, start: u32) -> &[u8] {
        let rest = self.memory.rest_of_buffer(self.state.addresses[&start]);
        self.memory.read(rest.start, rest.count())
    }

    /// The bytes and the stride of a buffer.
    fn resource(&self, number: u32) -> Option<(&[u8], u32)> {
        let buffer = (self.state.resources).get(&(number * self.generation.resource_words))?;
        Some((
            self.memory.read(buffer.address, buffer.size as usize),
            buffer.stride,
        ))
    }

    fn vertices(&self) -> Result<Exports, String> {
        let fetch_shader = self.code(self.generation.fetch_start);
        let mut draw = Draw::vertices(self.state.vertices).fetch_shader(fetch_shader);
        for number in 0..16 {
            if let Some((bytes, stride)) =
                self.resource(self.generation.first_vertex_buffer + number)
            {
                draw = draw.vertex_buffer(number, bytes, stride);
            }
        }
        self.run(&self.generation.vertex, draw)
    }

    /// The triangle is twice as wide and as high as the target.
    fn pixels(&self, vertices: &Exports) -> Result<Exports, String> {
        let (control, mut draw) = (self.word(SPI_PS_IN_CONTROL_0), Draw::pixels(SIDE, SIDE));
        for input in 0..control & 63 {
            let wanted = self.word(SPI_PS_INPUT_CNTL_0 + 4 * input);
            let id = |output: u32| {
                self.word(self.generation.output_ids + output / 4 * 4) >> (output % 4 * 8)
            };
            let Some(output) =
                (0..32).find(|&it| id(it) as u8 == wanted as u8 && wanted as u8 != 0)
            else {
                continue;
            };
            let values = vertices.get::<f32>(Export::Parameter(output)).unwrap();
            let is_flat = wanted >> 10 & 1 != 0;
            let corner = |vertex: usize| {
                array::from_fn(|n| match is_flat {
                    true => values[n],
                    false => (values[n] + values[4 * vertex + n]) / 2.0,
                })
            };
            draw = draw.parameter(input, [0, 1, 2].map(corner));
        }
        if control >> 8 & 1 != 0 {
            draw = draw.position(control >> 10 & 31);
        }
        self.run(&self.generation.pixel, draw)
    }

    fn run(&self, stage: &Stage, mut draw: Draw) -> Result<Exports, String> {
        for number in 0..16 {
            if self
                .state
                .addresses
                .contains_key(&(stage.constants + 4 * number))
            {
                let (bytes, _) = self.resource(stage.first_resource + number).unwrap();
                draw = draw.constants(number, bytes);
            }
        }
        if let Some(texture) = self.case.texture() {
            draw = draw
                .texture(FIRST_TEXTURE, texture)
                .sampler(0, self.case.sampler().0);
        }
        let (name, resources) = (stage.stage.to_string(), self.word(stage.resources));
        let shader = Shader::new(&name, stage.stage, self.code(stage.start))
            .registers(resources & 0xff)
            .stack_entries(resources >> 8 & 0xff)
            .scratch(4 * self.word(stage.scratch_words));
        let exports = Simulator::new().run_shader(&shader, &self.chip.into(), &draw);
        exports.map_err(|error| error.to_string())
    }
}
