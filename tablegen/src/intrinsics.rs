//! The tables of td/intrinsics.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Fields, File};
use crate::llvm::ENCODING;
use crate::records::Records;

const INTRINSICS: Fields = &[
    ("encodings", Slice(&Variant(ENCODING))),
    ("stems", Slice(&Str)),
];

const ASSEMBLER: Fields = &[
    ("prefixes", Slice(&Str)),
    ("suffixes", Slice(&Str)),
    ("aliases", Slice(&Str)),
];

const IMMEDIATE: Fields = &[("meaning", Str), ("count", Int), ("below", Int)];

const GRAPHICS: Fields = &[
    ("names", Slice(&Str)),
    ("immediates", Slice(&Inline("Immediate", IMMEDIATE))),
    ("selected", Bool),
    ("needs_pixels", Bool),
    ("convergent", Bool),
];

const EXPORT_SLOTS: Fields = &[("kind", Int), ("first", Int), ("count", Int)];

const SHADER: Fields = &[
    ("first_constant_space", Int),
    ("constant_buffers", Int),
    ("constants_per_buffer", Int),
    ("resources", Int),
    ("samplers", Int),
    ("vertex_buffers", Int),
    ("loop_constants", Int),
    ("pixels", Inline("ExportSlots", EXPORT_SLOTS)),
    ("depth", Inline("ExportSlots", EXPORT_SLOTS)),
    ("position", Inline("ExportSlots", EXPORT_SLOTS)),
    ("parameters", Inline("ExportSlots", EXPORT_SLOTS)),
    ("table_bytes", Int),
    ("scratch_bytes", Int),
];

const STAGES: Fields = &[
    ("encodings", Slice(&Variant(ENCODING))),
    ("is_pixel", Bool),
    ("resources", Int),
    ("ring", Int),
];

pub fn intrinsics(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::llvm::Encoding;
         use crate::description::device::processor::{AssemblerData, IntrinsicsData};
         use crate::description::device::shader::{ExportSlots, GraphicsIntrinsics, Immediate, ShaderResources, StageRegisters};",
    );
    file.table("Intrinsics", "INTRINSICS", "IntrinsicsData", INTRINSICS)?;
    file.table("Assembler", "ASSEMBLER", "AssemblerData", ASSEMBLER)?;
    file.table(
        "GraphicsIntrinsics",
        "GRAPHICS",
        "GraphicsIntrinsics",
        GRAPHICS,
    )?;
    file.table("ShaderResources", "SHADER", "ShaderResources", SHADER)?;
    file.table("StageRegisters", "STAGES", "StageRegisters", STAGES)?;
    Ok(file.text)
}
