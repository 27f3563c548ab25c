//! The resources available to TeraScale shaders. See the classes of the same names in
//! td/intrinsics.td.

use core::ops::{Range, RangeInclusive};

use crate::description::generated::intrinsics::SHADER;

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
}

pub(crate) struct ExportSlots {
    pub kind: u32,
    pub first: u32,
    pub count: u32,
}

pub(crate) struct ShaderResources {
    pub first_constant_space: u32,
    pub constant_buffers: u32,
    pub constants_per_buffer: u32,
    pub pixels: ExportSlots,
    pub position: ExportSlots,
    pub parameters: ExportSlots,
}

impl ShaderResources {
    pub(crate) fn get() -> &'static Self {
        &SHADER[0]
    }

    /// The address spaces of the constant buffers.
    pub(crate) fn constant_spaces(&self) -> Range<u32> {
        self.first_constant_space..self.first_constant_space + self.constant_buffers
    }
}
