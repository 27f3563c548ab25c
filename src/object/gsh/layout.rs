//! The members of each stage's header, named as sources name them.

use crate::isa::assembler::Stage;
use crate::isa::generated::terascale_state::{STATE_FIELDS, STRINGS};
use crate::isa::table::BitRange;

#[derive(Clone, Copy)]
pub(super) enum Member {
    /// This many words, each with this value by default.
    Words(&'static str, usize, u32),
    /// A program's size, and room for its address.
    Program,
    /// The count and the address of a table's rows.
    Table(&'static Table),
    /// Words that only a running program fills in.
    Unused(usize),
}

pub(super) struct Table {
    pub name: &'static str,
    /// Whether each row begins with the address of its name.
    pub has_names: bool,
    pub columns: &'static [Column],
}

pub(super) struct Column {
    pub name: &'static str,
    /// Its value by default, given the row's index.
    pub default: fn(u32) -> u32,
    pub values: Values,
}

/// How the values of a column or field are written.
#[derive(Clone, Copy)]
pub(super) enum Values {
    Integer,
    Float,
    /// The names from 0 on, with blanks between. `_` is a value without one.
    Named(&'static str),
}

pub(super) const MODES: Values =
    Values::Named("UniformRegister UniformBlock GeometryShader ComputeShader");
const SAMPLER_TYPES: Values = Values::Named("SAMPLER1D SAMPLER2D _ SAMPLER3D SAMPLERCUBE");
const TYPES: Values = Values::Named(
    "void bool int uint float double dvec2 dvec3 dvec4 vec2 vec3 vec4 bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 \
     uvec2 uvec3 uvec4 mat2 mat2x3 mat2x4 mat3x2 mat3 mat3x4 mat4x2 mat4x3 mat4 \
     dmat2 dmat2x3 dmat2x4 dmat3x2 dmat3 dmat3x4 dmat4x2 dmat4x3 dmat4",
);
const VEC4: u32 = 11;

const fn column(name: &'static str, default: fn(u32) -> u32, values: Values) -> Column {
    Column {
        name,
        default,
        values,
    }
}

const fn number(name: &'static str, default: fn(u32) -> u32) -> Column {
    column(name, default, Values::Integer)
}

const fn table(name: &'static str, has_names: bool, columns: &'static [Column]) -> Table {
    Table {
        name,
        has_names,
        columns,
    }
}

static UNIFORM_BLOCKS: Table = table(
    "UNIFORM_BLOCKS",
    true,
    &[number("OFFSET", |row| row + 1), number("SIZE", |_| 16)],
);
static UNIFORM_VARS: Table = table(
    "UNIFORM_VARS",
    true,
    &[
        column("TYPE", |_| VEC4, TYPES),
        number("COUNT", |_| 1),
        number("OFFSET", |_| 0),
        number("BLOCK", |_| !0),
    ],
);
static INITIAL_VALUES: Table = table(
    "INITIAL_VALUES",
    false,
    &[
        column("VALUE[0]", |_| 0, Values::Float),
        column("VALUE[1]", |_| 0, Values::Float),
        column("VALUE[2]", |_| 0, Values::Float),
        column("VALUE[3]", |_| 0, Values::Float),
        number("OFFSET", |_| 0),
    ],
);
static LOOP_VARS: Table = table(
    "LOOP_VARS",
    false,
    &[number("OFFSET", |row| row), number("VALUE", |_| 0)],
);
static SAMPLER_VARS: Table = table(
    "SAMPLER_VARS",
    true,
    &[
        column("TYPE", |_| 1, SAMPLER_TYPES),
        number("LOCATION", |row| row),
    ],
);
pub(super) static ATTRIB_VARS: Table = table(
    "ATTRIB_VARS",
    true,
    &[
        column("TYPE", |_| VEC4, TYPES),
        number("COUNT", |_| 0),
        number("LOCATION", |row| row),
    ],
);

const fn word(name: &'static str, default: u32) -> Member {
    Member::Words(name, 1, default)
}

static VERTEX: &[Member] = &[
    word("SQ_PGM_RESOURCES_VS", 0),
    word("VGT_PRIMITIVEID_EN", 0),
    word("SPI_VS_OUT_CONFIG", 0),
    word("NUM_SPI_VS_OUT_ID", 0),
    Member::Words("SPI_VS_OUT_ID", 10, !0),
    word("PA_CL_VS_OUT_CNTL", 0),
    word("SQ_VTX_SEMANTIC_CLEAR", 0),
    word("NUM_SQ_VTX_SEMANTIC", 0),
    Member::Words("SQ_VTX_SEMANTIC", 32, 0xff),
    word("VGT_STRMOUT_BUFFER_EN", 0),
    word("VGT_VERTEX_REUSE_BLOCK_CNTL", 14),
    word("VGT_HOS_REUSE_DEPTH", 16),
    Member::Program,
    word("MODE", 0),
    Member::Table(&UNIFORM_BLOCKS),
    Member::Table(&UNIFORM_VARS),
    Member::Table(&INITIAL_VALUES),
    Member::Table(&LOOP_VARS),
    Member::Table(&SAMPLER_VARS),
    Member::Table(&ATTRIB_VARS),
    word("RING_ITEM_SIZE", 0),
    word("HAS_STREAM_OUT", 0),
    Member::Words("STREAM_OUT_STRIDE", 4, 0),
    Member::Unused(4),
];

/// By default it exports one colour, tests depth early, and interpolates at centres in perspective.
static PIXEL: &[Member] = &[
    word("SQ_PGM_RESOURCES_PS", 0),
    word("SQ_PGM_EXPORTS_PS", 2),
    word("SPI_PS_IN_CONTROL_0", 0x1400_0000),
    word("SPI_PS_IN_CONTROL_1", 0),
    word("NUM_SPI_PS_INPUT_CNTL", 0),
    Member::Words("SPI_PS_INPUT_CNTL", 32, 0),
    word("CB_SHADER_MASK", 0xf),
    word("CB_SHADER_CONTROL", 1),
    word("DB_SHADER_CONTROL", 0x10),
    word("SPI_INPUT_Z", 0),
    Member::Program,
    word("MODE", 0),
    Member::Table(&UNIFORM_BLOCKS),
    Member::Table(&UNIFORM_VARS),
    Member::Table(&INITIAL_VALUES),
    Member::Table(&LOOP_VARS),
    Member::Table(&SAMPLER_VARS),
    Member::Unused(4),
];

static GEOMETRY: &[Member] = &[
    word("SQ_PGM_RESOURCES_GS", 0),
    word("VGT_GS_OUT_PRIM_TYPE", 0),
    word("VGT_GS_MODE", 0),
    word("PA_CL_VS_OUT_CNTL", 0),
    word("SQ_PGM_RESOURCES_VS", 0),
    word("SQ_GS_VERT_ITEMSIZE", 0),
    word("SPI_VS_OUT_CONFIG", 0),
    word("NUM_SPI_VS_OUT_ID", 0),
    Member::Words("SPI_VS_OUT_ID", 10, !0),
    word("VGT_STRMOUT_BUFFER_EN", 0),
    Member::Program,
    Member::Program,
    word("MODE", 2),
    Member::Table(&UNIFORM_BLOCKS),
    Member::Table(&UNIFORM_VARS),
    Member::Table(&INITIAL_VALUES),
    Member::Table(&LOOP_VARS),
    Member::Table(&SAMPLER_VARS),
    word("RING_ITEM_SIZE", 0),
    word("HAS_STREAM_OUT", 0),
    Member::Words("STREAM_OUT_STRIDE", 4, 0),
    Member::Unused(8),
];

/// Each member of a stage's header, and the index of its first word.
pub(super) fn members(stage: Stage) -> impl Iterator<Item = (usize, Member)> + Clone {
    let members = match stage {
        Stage::Vertex => VERTEX,
        Stage::Pixel => PIXEL,
        Stage::Geometry | Stage::Copy => GEOMETRY,
    };
    members.iter().scan(0, |next, &member| {
        *next += member.words();
        Some((*next - member.words(), member))
    })
}

/// The register that has a stage's counts.
pub(super) fn resources(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex | Stage::Copy => "SQ_PGM_RESOURCES_VS",
        Stage::Pixel => "SQ_PGM_RESOURCES_PS",
        Stage::Geometry => "SQ_PGM_RESOURCES_GS",
    }
}

/// The fields of a register.
pub(super) fn fields(
    register: &str,
) -> impl Iterator<Item = (&'static str, BitRange, Values)> + Clone {
    let rows = STATE_FIELDS
        .iter()
        .filter(move |it| it.0.of(STRINGS) == register);
    rows.map(|&(_, name, bits, values)| {
        let values = Some(values.of(STRINGS)).filter(|it| !it.is_empty());
        (
            name.of(STRINGS),
            bits,
            values.map_or(Values::Integer, Values::Named),
        )
    })
}

impl Member {
    pub fn words(self) -> usize {
        match self {
            Self::Words(_, count, _) | Self::Unused(count) => count,
            Self::Program | Self::Table(_) => 2,
        }
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Words(name, ..) => Some(name),
            Self::Table(table) => Some(table.name),
            _ => None,
        }
    }
}
