//! What only shaders have: their entry, texture fetches and exports.

use crate::isa::generated::terascale::Opcode;

/// How a shader starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShaderEntry {
    /// Otherwise it is a vertex shader.
    pub is_pixel: bool,
    /// The chip or the fetch shader fills this many registers, whether or not the shader reads them.
    pub inputs: u8,
}

/// The fields of an instruction for the texture unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureFetch {
    pub opcode: Opcode,
    pub resource: u8,
    pub sampler: u8,
    /// In half texels.
    pub offsets: [i8; 3],
    /// A mask of the coordinates that run from 0 to 1 across the texture.
    pub normalized: u8,
}

/// A shader's own instructions. Each mask has x in bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GraphicsOp {
    /// Its inputs are four coordinates.
    Texture(TextureFetch),
    /// Fetches the constant of this buffer whose index is its input.
    ReadUniform(u8),
    /// An ALU instruction whose result depends on its slot, such as `DOT4` or `INTERP_XY`. The inputs
    /// are the first source of each vector slot, and then the second of each.
    Vector(Opcode),
    /// Discards the pixel if a comparison of its inputs holds.
    Kill(Opcode),
    /// `kind` and `slot` are the instruction's `TYPE` and `ARRAY_BASE`.
    Export { kind: u8, slot: u8 },
    /// Writes to a stream-out buffer, from the word `first` of the vertex.
    Stream { buffer: u8, first: u16 },
}

impl GraphicsOp {
    pub fn has_effect(self) -> bool {
        use GraphicsOp::{Export, Kill, Stream};
        matches!(self, Kill(_) | Export { .. } | Stream { .. })
    }
}
