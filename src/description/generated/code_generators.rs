// Written by scripts/regenerate from td/. Do not edit.

use super::llvm::{Abilities, Encoding, Errata};
use crate::description::device::code_generator::CodeGenerator;

pub(crate) static LLVM: CodeGenerator = CodeGenerator {
    encodings: &[
        Encoding::R600,
        Encoding::R700,
        Encoding::Evergreen,
        Encoding::Cayman,
        Encoding::SouthernIslands,
        Encoding::SeaIslands,
    ],
    added_abilities: Abilities::empty(),
    errata: None,
    missing_intrinsics: &[],
    shader_intrinsics: &[],
    selects_graphics: false,
    selects_doubles: false,
    selects_media_operations: false,
    spills: false,
    forwards_stores: false,
    remaps_null: false,
};

pub(crate) static DIRECT: CodeGenerator = CodeGenerator {
    encodings: &[
        Encoding::R600,
        Encoding::R700,
        Encoding::Evergreen,
        Encoding::Cayman,
    ],
    added_abilities: Abilities::RETURNING_GLOBAL_ATOMICS,
    errata: Some(
        Errata::SHADER_ARGUMENTS
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::TRAPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::REMAINDERS),
    ),
    missing_intrinsics: &[
        "r600.rat",
        "clmul",
        "experimental.constrained",
        "sdiv.fix",
        "sincos",
        "smul.fix",
        "sshl.sat",
        "udiv.fix",
        "umul.fix",
        "ushl.sat",
        "experimental.memset.pattern",
        "get.active.lane.mask",
        "masked",
        "stepvector",
        "vector.deinterleave2",
        "vector.interleave2",
        "vector.reverse",
        "vector.splice",
        "vp",
        "allow",
        "get.dynamic.area.offset",
        "get.rounding",
        "readcyclecounter",
        "readsteadycounter",
    ],
    shader_intrinsics: &[
        "r600.cube",
        "r600.ddx",
        "r600.ddy",
        "r600.dot4",
        "r600.kill",
        "r600.store",
        "r600.tex",
        "r600.texc",
        "r600.txb",
        "r600.txbc",
        "r600.txf",
        "r600.txl",
        "r600.txlc",
        "r600.txq",
    ],
    selects_graphics: true,
    selects_doubles: true,
    selects_media_operations: true,
    spills: true,
    forwards_stores: true,
    remaps_null: true,
};
