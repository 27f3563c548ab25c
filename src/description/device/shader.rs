//! The resources available to TeraScale shaders. See the classes of the same names in
//! td/intrinsics.td.

use core::ops::{Range, RangeInclusive};

use super::Encoding;
use crate::description::generated::intrinsics::{GRAPHICS, SHADER, STAGES};

pub(crate) struct Immediate {
    pub meaning: &'static str,
    pub count: i64,
    pub below: i64,
}

impl Immediate {
    pub(crate) fn values(&self) -> RangeInclusive<i64> {
        -self.below..=self.count - self.below - 1
    }
}

pub(crate) struct GraphicsIntrinsics {
    pub names: &'static [&'static str],
    pub immediates: &'static [Immediate],
    pub selected: bool,
    pub needs_pixels: bool,
    pub convergent: bool,
}

impl GraphicsIntrinsics {
    /// The record of an intrinsic, by its name without `llvm.`.
    pub(crate) fn of(name: &str) -> Option<&'static Self> {
        GRAPHICS.iter().find(|it| it.names.contains(&name))
    }
}

pub(crate) struct ExportSlots {
    pub kind: u32,
    pub first: u32,
    pub count: u32,
}

impl ExportSlots {
    pub(crate) fn has(&self, kind: u32, slot: u32) -> bool {
        kind == self.kind && (self.first..self.first + self.count).contains(&slot)
    }
}

pub(crate) struct ShaderResources {
    pub first_constant_space: u32,
    pub constant_buffers: u32,
    pub constants_per_buffer: u32,
    pub resources: u32,
    pub samplers: u32,
    pub vertex_buffers: u32,
    pub loop_constants: u32,
    pub pixels: ExportSlots,
    pub depth: ExportSlots,
    pub position: ExportSlots,
    pub parameters: ExportSlots,
    pub table_bytes: u32,
    pub scratch_bytes: u32,
}

/// See the class of this name in td/abi.td.
pub(crate) struct StageRegisters {
    pub encodings: &'static [Encoding],
    pub is_pixel: bool,
    pub resources: u32,
    pub ring: u32,
}

impl StageRegisters {
    pub(crate) fn of(encoding: Encoding, is_pixel: bool) -> &'static Self {
        let suits = |it: &&Self| it.encodings.contains(&encoding) && it.is_pixel == is_pixel;
        STAGES
            .iter()
            .find(suits)
            .expect("each TeraScale generation has both stages")
    }
}

impl ShaderResources {
    pub(crate) const fn get() -> &'static Self {
        &SHADER[0]
    }

    /// The slots to which a stage may export.
    pub(crate) fn export_slots(&self, is_pixel: bool) -> [&ExportSlots; 2] {
        match is_pixel {
            true => [&self.pixels, &self.depth],
            false => [&self.position, &self.parameters],
        }
    }

    /// The address spaces of the constant buffers.
    pub(crate) fn constant_spaces(&self) -> Range<u32> {
        self.first_constant_space..self.first_constant_space + self.constant_buffers
    }
}
