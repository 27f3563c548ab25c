//! A run of a TeraScale shader, as plain data.
//!
//! - This file: the shader, with the resources that it states.
//! - `draw`: its vertices or pixels, and what is bound.
//! - `texture`: textures and samplers.
//! - `exports`: its results.

pub(crate) mod draw;
pub(crate) mod exports;
pub(crate) mod texture;

use std::fmt;

use super::RunError;
use crate::description::generated::abi::KILL_ENABLE;
use crate::object::{CompiledObject, Kernel};
pub use draw::{Draw, Invocation};
pub use exports::{Export, Exports};
pub use texture::{Comparison, SamplerState, Texture};

/// A stage of the graphics pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShaderStage {
    /// `amdgpu_vs`.
    Vertex,
    /// `amdgpu_gs`.
    Geometry,
    /// `amdgpu_ps`.
    Pixel,
    /// `amdgpu_cs`.
    Compute,
}

impl fmt::Display for ShaderStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ShaderStage::Vertex => "vertex",
            ShaderStage::Geometry => "geometry",
            ShaderStage::Pixel => "pixel",
            ShaderStage::Compute => "compute",
        })
    }
}

/// A shader's machine code, for [`Simulator::run_shader`](crate::simulate::Simulator::run_shader).
#[derive(Clone)]
#[must_use]
pub struct Shader<'a> {
    pub(crate) name: &'a str,
    pub(crate) stage: ShaderStage,
    pub(crate) code: &'a [u8],
    /// Each is `None` for as many as the chip allows.
    pub(crate) registers: Option<u32>,
    pub(crate) stack_entries: Option<u32>,
    pub(crate) scratch: Option<u32>,
    pub(crate) may_discard: bool,
    /// The object that the code came from, and the entry's offset in its section.
    pub(crate) origin: Option<(&'a CompiledObject, u64)>,
}

impl<'a> Shader<'a> {
    /// Bare code, which may use as many registers and as much stack and scratch memory as a shader
    /// can have. Errors call it `name`.
    pub fn new(name: &'a str, stage: ShaderStage, code: &'a [u8]) -> Self {
        Shader {
            name,
            stage,
            code,
            registers: None,
            stack_entries: None,
            scratch: None,
            may_discard: true,
            origin: None,
        }
    }

    /// The shader of this name, or the only one. It gets no more resources than the object states.
    ///
    /// # Errors
    ///
    /// If the object has no such shader, or has several and none is named.
    pub fn of_object(object: &'a CompiledObject, name: Option<&str>) -> Result<Self, RunError> {
        let shaders = || object.kernels().iter().filter(|it| it.is_shader());
        let found = match name {
            Some(name) => shaders().find(|it| it.name() == name),
            None => shaders().next().filter(|_| shaders().count() == 1),
        };
        let shader = found.ok_or_else(|| RunError::NoSuchShader {
            wanted: name.map(String::from),
            shaders: shaders().map(|it| it.name().into()).collect(),
        })?;
        let mut words = shader.register_words().iter();
        let control = words.find(|it| Some(it.address()) == KILL_ENABLE.register);
        Ok(Shader {
            may_discard: control.is_none_or(|it| KILL_ENABLE.of(it.value()) != 0),
            registers: Some(shader.registers()),
            stack_entries: shader.stack_entries(),
            scratch: Some(shader.scratch()),
            origin: Some((object, shader.entry_offset())),
            ..Shader::new(shader.name(), stage_of(shader), shader.code())
        })
    }

    /// The name by which errors call it.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Whether it runs for vertices or for pixels.
    pub fn stage(&self) -> ShaderStage {
        self.stage
    }

    /// Limits its general-purpose registers, as `NUM_GPRS` does.
    pub fn registers(mut self, count: u32) -> Self {
        self.registers = Some(count);
        self
    }

    /// Limits its control-flow stack, as `STACK_SIZE` does.
    pub fn stack_entries(mut self, count: u32) -> Self {
        self.stack_entries = Some(count);
        self
    }

    /// Limits the scratch memory of each vertex or pixel.
    pub fn scratch(mut self, bytes: u32) -> Self {
        self.scratch = Some(bytes);
        self
    }

    pub(crate) fn invalid(&self, reason: impl fmt::Display) -> RunError {
        RunError::InvalidDraw {
            shader: self.name.into(),
            reason: reason.to_string(),
        }
    }
}

/// A shader's first register is its stage's, and is named for it.
fn stage_of(shader: &Kernel) -> ShaderStage {
    let name = shader.register_words().first().map_or("", |it| it.name());
    match name.rsplit('_').next() {
        Some("VS") => ShaderStage::Vertex,
        Some("PS") => ShaderStage::Pixel,
        Some("GS") => ShaderStage::Geometry,
        _ => ShaderStage::Compute,
    }
}

impl fmt::Debug for Shader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader")
            .field("name", &self.name)
            .field("stage", &self.stage)
            .finish_non_exhaustive()
    }
}
