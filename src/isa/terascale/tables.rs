//! The rows of the generated tables, and the look-up tables that the compiler builds from them.

use crate::description::device::Encoding;
use crate::isa::generated::terascale::{
    AluType, FIELD_NAMES, FORMATS, LIMITS, OPCODES, Opcode, OpcodeRole, PLACEMENTS, SOURCES,
    SPACES, STACK_SUBENTRIES, STRINGS, Slots, SourceKind, Space, VALUE_NAMES, WordField,
    WordFormat,
};
use crate::isa::table::{BitRange, Encodings, Span};

/// TeraScale's encodings come first, so each one's number is its place in these tables.
const GENERATIONS: usize = LIMITS.len();

/// The part of a program in which an instruction stands. The same bits mean another instruction
/// in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// The control flow with which a program begins.
    Control,
    /// A clause of arithmetic.
    Alu,
    /// A clause of fetches, or of instructions for the global data share.
    Fetch,
}

impl Section {
    /// The size of each of its instructions, in bytes.
    pub const fn instruction_size(self) -> usize {
        match self {
            Self::Control | Self::Alu => 8,
            Self::Fetch => 16,
        }
    }
}

/// See `TsLimits` in td/isa/terascale.td.
pub(crate) struct Limits {
    pub has_trans: bool,
    pub else_after_pushes: bool,
    pub fetch_clause: usize,
    pub constant_ports: usize,
    pub constant_port_channels: u8,
    pub clause_temporaries: u32,
    pub stack_reserve: u32,
    pub narrow_wave: u32,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub comparand_channel: u32,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub address_channels: u8,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub has_narrow_domains: bool,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub first_vertex_buffer: u32,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub rotates_gather: bool,
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub stack_allowance: u32,
    pub push_before_max_loops: u32,
    pub push_before_fails_at_boundary: bool,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub takes_radians: bool,
}

impl Limits {
    pub fn of(encoding: Encoding) -> &'static Self {
        &LIMITS[encoding as usize]
    }

    /// The stack that these loops and pushed masks take, with waves of `wave_size`.
    #[inline]
    pub fn stack_entries(&self, loops: u32, pushes: u32, wave_size: u32) -> u32 {
        let subentries = pushes + pushes.min(1) * self.stack_reserve;
        let is_narrow = wave_size <= self.narrow_wave;
        loops + subentries.div_ceil(STACK_SUBENTRIES << u32::from(is_narrow))
    }

    /// Whether an erratum may break the `ALU_PUSH_BEFORE` that makes push number `pushes`, counted from
    /// 1, inside `loops` loops. The workaround is a separate `PUSH`.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn push_before_may_fail(&self, loops: u32, pushes: u32) -> bool {
        let is_at_boundary = (pushes + 1) % STACK_SUBENTRIES < 2;
        loops > self.push_before_max_loops || self.push_before_fails_at_boundary && is_at_boundary
    }
}

pub(crate) fn is_terascale(encoding: Encoding) -> bool {
    (encoding as usize) < GENERATIONS
}

/// See `TsSource` in td/isa/terascale/registers.td.
pub(crate) struct SourceRow {
    name: Span,
    pub kind: SourceKind,
    pub first: u16,
    pub count: u16,
    pub value: u32,
    encodings: Encodings,
}

impl SourceRow {
    pub const fn new(
        name: Span,
        kind: SourceKind,
        first: u16,
        count: u16,
        value: u32,
        encodings: Encodings,
    ) -> Self {
        Self {
            name,
            kind,
            first,
            count,
            value,
            encodings,
        }
    }

    /// What a value of a `SRC_SEL` field selects; `None` if it is reserved.
    #[inline]
    pub fn selected(encoding: Encoding, select: u16) -> Option<&'static Self> {
        SOURCES.get(usize::from(
            SOURCE_BY_SELECT[encoding as usize][usize::from(select)],
        ))
    }

    pub fn all(encoding: Encoding) -> impl Iterator<Item = &'static Self> + Clone {
        SOURCES
            .iter()
            .filter(move |it| it.encodings.contains(encoding))
    }

    /// A window of the constant cache, of which there are four.
    pub fn window(index: usize) -> &'static Self {
        let mut windows = SOURCES.iter().filter(|it| it.kind == SourceKind::Cache);
        windows.nth(index).expect("td/ has each window")
    }

    /// Whether a source's channel matters.
    pub fn has_channels(&self) -> bool {
        self.count > 1 || matches!(self.kind, SourceKind::Literal | SourceKind::PreviousVector)
    }

    pub fn name(&self) -> &'static str {
        self.name.of(STRINGS)
    }
}

/// See `TsSpace` in td/isa/terascale/formats.td.
pub(crate) struct SpaceRow {
    pub section: Option<Section>,
    pub mask: u64,
    pub pattern: u64,
    pub opcode: [BitRange; GENERATIONS],
}

impl SpaceRow {
    /// The instruction of the space numbered `space` that begins with these bits.
    #[inline]
    pub fn find(space: usize, encoding: Encoding, bits: u64) -> Option<Opcode> {
        let row = &SPACES[space];
        let number = row.opcode[encoding as usize].get(bits) as usize;
        let opcode = OPCODE_BY_NUMBER[encoding as usize][space].get(number)?;
        opcode.filter(|_| bits & row.mask == row.pattern)
    }
}

/// See `TsFormat` in td/isa/terascale/formats.td.
pub(crate) struct FormatRow {
    pub name: Span,
    pub space: Space,
    /// Its run of `PLACEMENTS`.
    pub placements: (u16, u16),
}

impl WordFormat {
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].name.of(STRINGS)
    }

    pub fn space(self) -> &'static SpaceRow {
        &SPACES[FORMATS[self as usize].space as usize]
    }

    /// Its fields, in the order in which a listing shows them.
    pub fn placements(self, encoding: Encoding) -> impl Iterator<Item = &'static Placement> {
        let (first, end) = FORMATS[self as usize].placements;
        let all = PLACEMENTS[first.into()..end.into()].iter();
        all.filter(move |it| it.encodings.contains(encoding))
    }

    /// Where a field is. One that the format lacks has no width.
    #[inline]
    pub fn bits(self, encoding: Encoding, field: WordField) -> BitRange {
        BITS_BY_FIELD[encoding as usize][self as usize][field as usize]
    }
}

/// Where a format has a field. See `TsField` in td/isa/terascale/formats.td.
pub(crate) struct Placement {
    format: WordFormat,
    pub field: WordField,
    pub bits: BitRange,
    encodings: Encodings,
    /// The start and length of its run of `VALUE_NAMES`.
    values: (u8, u8),
}

impl Placement {
    pub const fn new(
        format: WordFormat,
        field: WordField,
        bits: BitRange,
        encodings: Encodings,
        values: (u8, u8),
    ) -> Self {
        Self {
            format,
            field,
            bits,
            encodings,
            values,
        }
    }

    pub fn value_names(&self) -> impl Iterator<Item = (u32, &'static str)> + Clone {
        (0..self.values.1.into()).filter_map(|value| Some((value, self.value_name(value)?)))
    }

    pub fn value_name(&self, value: u32) -> Option<&'static str> {
        let names = &VALUE_NAMES[self.values.0.into()..][..self.values.1.into()];
        let name = names.get(value as usize)?.of(STRINGS);
        Some(name).filter(|name| !name.is_empty())
    }
}

impl WordField {
    pub fn name(self) -> &'static str {
        FIELD_NAMES[self as usize].of(STRINGS)
    }
}

/// See `TsInstruction` in td/isa/terascale/formats.td.
pub(crate) struct OpcodeRow {
    pub opcode: Opcode,
    name: Span,
    pub format: WordFormat,
    numbers: [i16; GENERATIONS],
    slots: [Slots; GENERATIONS],
    scheduled_as: Option<Slots>,
    pub role: OpcodeRole,
    pub result: AluType,
    sources: [AluType; 3],
    source_count: u8,
    pub pushes: u8,
    pub pops: u8,
    pub queued: u8,
    pub needs_doubles: bool,
}

impl OpcodeRow {
    pub const fn new(opcode: Opcode, name: Span, format: WordFormat, numbers: [i16; 4]) -> Self {
        Self {
            opcode,
            name,
            format,
            numbers,
            slots: [Slots::None; _],
            scheduled_as: None,
            role: OpcodeRole::Plain,
            result: AluType::None,
            sources: [AluType::None; _],
            source_count: 0,
            pushes: 0,
            pops: 0,
            queued: 0,
            needs_doubles: false,
        }
    }

    pub const fn alu(mut self, slots: [Slots; 4], result: AluType, sources: &[AluType]) -> Self {
        self.sources
            .split_at_mut(sources.len())
            .0
            .copy_from_slice(sources);
        let source_count = sources.len() as u8;
        Self {
            slots,
            result,
            source_count,
            ..self
        }
    }

    pub const fn scheduled_as(self, slots: Slots) -> Self {
        Self {
            scheduled_as: Some(slots),
            ..self
        }
    }

    pub const fn role(self, role: OpcodeRole) -> Self {
        Self { role, ..self }
    }

    pub const fn pushes(self, pushes: u8) -> Self {
        Self { pushes, ..self }
    }

    pub const fn pops(self, pops: u8) -> Self {
        Self { pops, ..self }
    }

    pub const fn queued(self, queued: u8) -> Self {
        Self { queued, ..self }
    }

    pub const fn needs_doubles(self) -> Self {
        Self {
            needs_doubles: true,
            ..self
        }
    }

    pub fn name(&self) -> &'static str {
        self.name.of(STRINGS)
    }

    /// Its opcode in a generation that has it.
    pub fn number(&self, encoding: Encoding) -> Option<u16> {
        self.numbers[encoding as usize].try_into().ok()
    }

    pub fn slots(&self, encoding: Encoding) -> Slots {
        self.slots[encoding as usize]
    }

    /// The slots in which the direct back end schedules it.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn scheduled_slots(&self, encoding: Encoding) -> Slots {
        self.scheduled_as.unwrap_or(self.slots(encoding))
    }

    pub fn sources(&self) -> &[AluType] {
        &self.sources[..self.source_count.into()]
    }
}

impl Opcode {
    #[inline]
    pub fn row(self) -> &'static OpcodeRow {
        &OPCODES[self as usize]
    }
}

/// Runs the body for each row of a table and each generation. A constant can use no iterator.
macro_rules! each_row {
    ($index:ident in $table:ident, $generation:ident, $body:block) => {
        let mut step = 0;
        while step < $table.len() * GENERATIONS {
            let ($index, $generation) = (step / GENERATIONS, step % GENERATIONS);
            $body
            step += 1;
        }
    };
}

static OPCODE_BY_NUMBER: [[[Option<Opcode>; 256]; SPACES.len()]; GENERATIONS] = {
    let mut table = [[[None; 256]; SPACES.len()]; GENERATIONS];
    each_row!(index in OPCODES, generation, {
        let row = &OPCODES[index];
        if row.numbers[generation] >= 0 {
            let space = FORMATS[row.format as usize].space as usize;
            let entry = &mut table[generation][space][row.numbers[generation] as usize];
            assert!(entry.replace(row.opcode).is_none(), "two instructions share an opcode");
        }
    });
    table
};

static BITS_BY_FIELD: [[[BitRange; FIELD_NAMES.len()]; FORMATS.len()]; GENERATIONS] = {
    let mut table = [[[BitRange(0, 0); FIELD_NAMES.len()]; FORMATS.len()]; GENERATIONS];
    let mut taken = [[0u128; FORMATS.len()]; GENERATIONS];
    each_row!(index in PLACEMENTS, generation, {
        let row = &PLACEMENTS[index];
        if row.encodings.0 >> generation & 1 != 0 {
            let mask = (row.bits.max() as u128) << row.bits.0;
            assert!(taken[generation][row.format as usize] & mask == 0, "two fields overlap");
            taken[generation][row.format as usize] |= mask;
            table[generation][row.format as usize][row.field as usize] = row.bits;
        }
    });
    table
};

static SOURCE_BY_SELECT: [[u8; 512]; GENERATIONS] = {
    let mut table = [[u8::MAX; 512]; GENERATIONS];
    each_row!(index in SOURCES, generation, {
        let row = &SOURCES[index];
        let mut select = row.first;
        while row.encodings.0 >> generation & 1 != 0 && select < row.first + row.count {
            table[generation][select as usize] = index as u8;
            select += 1;
        }
    });
    table
};
