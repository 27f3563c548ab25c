//! What each of the pipeline's back ends can do.

use super::{Abilities, Chip, Encoding, Errata};

/// See `CodeGenerator` in td/llvm.td.
#[derive(Debug)]
pub(crate) struct CodeGenerator {
    pub encodings: &'static [Encoding],
    pub added_abilities: Abilities,
    pub errata: Option<Errata>,
    pub missing_intrinsics: &'static [&'static str],
    pub selected_intrinsics: &'static [&'static str],
    pub shader_intrinsics: &'static [&'static str],
    pub selects_graphics: bool,
    pub selects_doubles: bool,
    pub selects_media_operations: bool,
    pub spills: bool,
    pub forwards_stores: bool,
    pub remaps_null: bool,
}

impl CodeGenerator {
    pub fn serves(&self, chip: Chip) -> bool {
        self.encodings.contains(&chip.processor().encoding())
    }
}
