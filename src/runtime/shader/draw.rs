//! The vertices or pixels that a shader runs for, and what a driver would bind.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{SamplerState, ShaderStage, Texture};
use crate::description::device::shader::ShaderResources;
use crate::isa::terascale::operand::REGISTER_COUNT;
use crate::runtime::launch::to_bytes;
use crate::runtime::{Element, Launch};

/// The bytes of a register, and of a constant.
pub(crate) const VECTOR_BYTES: usize = 16;

/// One vertex or one pixel of a [`Draw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Invocation {
    /// A vertex, by its index.
    Vertex(u32),
    /// A pixel, by its column and its row. A helper pixel lies just outside the rectangle.
    Pixel(u32, u32),
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Invocation::Vertex(index) => write!(f, "vertex {index}"),
            Invocation::Pixel(x, y) => write!(f, "pixel ({x}, {y})"),
        }
    }
}

/// One run of a shader: some vertices or a rectangle of pixels, their inputs, and what is bound.
///
/// A register that is not given starts as a NaN, and a use of anything that is not bound is a fault.
/// Numbers and sizes are checked when it is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw {
    pub(crate) stage: ShaderStage,
    /// Vertices are one row.
    pub(crate) size: [u32; 2],
    pub(crate) registers: BTreeMap<u32, RegisterInput>,
    pub(crate) parameters: BTreeMap<u32, [[f32; 4]; 3]>,
    pub(crate) constants: BTreeMap<u32, Vec<u8>>,
    pub(crate) resources: BTreeMap<u32, Resource>,
    pub(crate) samplers: BTreeMap<u32, SamplerState>,
    pub(crate) fetch_shader: Option<Vec<u8>>,
    pub(crate) vertex_buffers: BTreeMap<u32, FetchBuffer>,
    pub(crate) semantics: Option<Vec<u8>>,
    pub(crate) loop_constants: BTreeMap<u32, u32>,
    pub(crate) boolean_constants: u32,
    pub(crate) time_limit: Duration,
    pub(crate) threads: Option<NonZeroUsize>,
}

#[derive(Clone, Debug)]
pub(crate) enum RegisterInput {
    /// One vector for each invocation, or one for all.
    Given(Vec<u8>),
    Position,
}

#[derive(Clone, Debug)]
pub(crate) enum Resource {
    Buffer(FetchBuffer),
    Texture(Texture),
}

#[derive(Clone, Debug)]
pub(crate) struct FetchBuffer {
    pub(crate) bytes: Vec<u8>,
    pub(crate) stride: u32,
}

impl Draw {
    /// The most pixels of a draw: 4,096 by 4,096.
    pub const MAX_PIXELS: u32 = 1 << 24;

    /// The most vertices of a draw.
    pub const MAX_VERTICES: u32 = 1 << 20;

    /// How many parameters a pixel shader can have.
    pub const PARAMETERS: u32 = ShaderResources::get().parameters.count;

    /// How many samplers can be bound.
    pub const SAMPLERS: u32 = ShaderResources::get().samplers;

    /// A rectangle of pixels, in quads of two by two. If a side is odd, helper pixels fill the last quads.
    ///
    /// From Evergreen on, `R0.xy` and `R0.zw` start as the barycentric coordinates with which the
    /// shader interpolates its [parameters](Self::parameter).
    pub fn pixels(width: u32, height: u32) -> Draw {
        Draw::new(ShaderStage::Pixel, [width, height])
    }

    /// Vertices. `R0.x` starts as each one's index, and the rest of `R0` as 0.
    pub fn vertices(count: u32) -> Draw {
        Draw::new(ShaderStage::Vertex, [count, 1])
    }

    fn new(stage: ShaderStage, size: [u32; 2]) -> Draw {
        Draw {
            stage,
            size,
            registers: BTreeMap::new(),
            parameters: BTreeMap::new(),
            constants: BTreeMap::new(),
            resources: BTreeMap::new(),
            samplers: BTreeMap::new(),
            fetch_shader: None,
            vertex_buffers: BTreeMap::new(),
            semantics: None,
            loop_constants: BTreeMap::new(),
            boolean_constants: 0,
            time_limit: Launch::DEFAULT_TIME_LIMIT,
            threads: None,
        }
    }

    /// Gives a register four words for each vertex or pixel, row by row, or four for all of them.
    ///
    /// A vertex shader's registers from 1 on are its attributes, which arrive when it executes
    /// `CALL_FS`. A helper pixel gets the values of the nearest pixel.
    pub fn register<T: Element>(mut self, number: u32, values: &[T]) -> Self {
        let input = RegisterInput::Given(to_bytes(values));
        self.registers.insert(number, input);
        self
    }

    /// Gives a register each pixel's position: its centre in x and y, a depth of 0, and a w of 1.
    pub fn position(mut self, register: u32) -> Self {
        self.registers.insert(register, RegisterInput::Position);
        self
    }

    /// Gives a pixel shader's parameter its values at the rectangle's top left, top right and bottom
    /// left corner.
    ///
    /// R600 and R700 interpolate it into the register of the same number. Later chips leave that to the
    /// shader.
    pub fn parameter(mut self, number: u32, corners: [[f32; 4]; 3]) -> Self {
        self.parameters.insert(number, corners);
        self
    }

    /// Binds a constant buffer. It is also the resource of the same number, unless another is bound
    /// there. Buffer 0 is also the constant file of R600 and R700.
    pub fn constants<T: Element>(mut self, buffer: u32, values: &[T]) -> Self {
        self.constants.insert(buffer, to_bytes(values));
        self
    }

    /// Binds a buffer for fetches, with `stride` bytes from one index to the next. A fetch that states
    /// no format reads four floats.
    pub fn buffer<T: Element>(mut self, resource: u32, values: &[T], stride: u32) -> Self {
        let bytes = to_bytes(values);
        let buffer = Resource::Buffer(FetchBuffer { bytes, stride });
        self.resources.insert(resource, buffer);
        self
    }

    /// Binds a texture. Textures and [buffers](Self::buffer) share their numbers.
    pub fn texture(mut self, resource: u32, texture: Texture) -> Self {
        self.resources.insert(resource, Resource::Texture(texture));
        self
    }

    /// Binds a sampler.
    pub fn sampler(mut self, number: u32, sampler: SamplerState) -> Self {
        self.samplers.insert(number, sampler);
        self
    }

    /// Sets the code that `CALL_FS` calls.
    pub fn fetch_shader(mut self, code: &[u8]) -> Self {
        self.fetch_shader = Some(code.into());
        self
    }

    /// Binds one of the fetch shader's 16 buffers. On R600 and R700 its code numbers them from 160.
    pub fn vertex_buffer<T: Element>(mut self, number: u32, values: &[T], stride: u32) -> Self {
        let bytes = to_bytes(values);
        self.vertex_buffers
            .insert(number, FetchBuffer { bytes, stride });
        self
    }

    /// Sets the ids of the semantic fetches that fill registers 1, 2 and so on. Other semantic fetches
    /// then do nothing. Without this table, id 0 fills register 1, id 1 register 2, and so on.
    pub fn semantics(mut self, ids: &[u8]) -> Self {
        self.semantics = Some(ids.into());
        self
    }

    /// Sets the value of an `SQ_LOOP_CONST`, which has a counted loop's trip count, first index and step.
    pub fn loop_constant(mut self, number: u32, value: u32) -> Self {
        self.loop_constants.insert(number, value);
        self
    }

    /// Sets the 32 boolean constants, a bit for each.
    pub fn boolean_constants(mut self, bits: u32) -> Self {
        self.boolean_constants = bits;
        self
    }

    /// Replaces [`Launch::DEFAULT_TIME_LIMIT`]. [`Duration::MAX`] is no limit.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Limits the threads that run waves. The default is one for each core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// The number of its vertices or pixels.
    pub(crate) fn count(&self) -> usize {
        (self.size[0] as usize).saturating_mul(self.size[1] as usize)
    }

    /// Says why no shader could run with it.
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_pixels = self.stage == ShaderStage::Pixel;
        let (what, most) = match is_pixels {
            true => ("pixels", Draw::MAX_PIXELS),
            false => ("vertices", Draw::MAX_VERTICES),
        };
        let count = self.count();
        if !(1..=most as usize).contains(&count) {
            return Err(format!("a draw has 1 to {most} {what}, not {count}"));
        }
        let limits = ShaderResources::get();
        check_numbers("register", &self.registers, REGISTER_COUNT as u32)?;
        check_numbers("parameter", &self.parameters, Draw::PARAMETERS)?;
        check_numbers("constant buffer", &self.constants, limits.constant_buffers)?;
        check_numbers("resource", &self.resources, limits.resources)?;
        check_numbers("sampler", &self.samplers, Draw::SAMPLERS)?;
        check_numbers("vertex buffer", &self.vertex_buffers, limits.vertex_buffers)?;
        check_numbers("loop constant", &self.loop_constants, limits.loop_constants)?;
        for (number, input) in &self.registers {
            match input {
                RegisterInput::Given(bytes)
                    if bytes.len() != VECTOR_BYTES && bytes.len() != VECTOR_BYTES * count =>
                {
                    return Err(format!(
                        "register {number} is given {} bytes; it takes {VECTOR_BYTES} for each of \
                         the {count} {what}, or {VECTOR_BYTES} for all",
                        bytes.len()
                    ));
                }
                RegisterInput::Position if !is_pixels => {
                    return Err("only pixels are given a position".into());
                }
                _ => {}
            }
        }
        if is_pixels && (self.fetch_shader.is_some() || !self.vertex_buffers.is_empty()) {
            Err("only vertices have a fetch shader and vertex buffers".into())
        } else if !is_pixels && !self.parameters.is_empty() {
            Err("only pixels are given parameters; a vertex has its attributes in registers".into())
        } else {
            Ok(())
        }
    }
}

fn check_numbers<T>(what: &str, bound: &BTreeMap<u32, T>, count: u32) -> Result<(), String> {
    match bound.range(count..).next() {
        Some((number, _)) => Err(format!(
            "there is no {what} {number}: they run from 0 to {}",
            count - 1
        )),
        None => Ok(()),
    }
}
