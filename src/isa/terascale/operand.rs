//! The operands of instructions, gathered from their fields.

use core::fmt;
use core::ops::Range;

use crate::generated::isa::terascale::{Field, Format, Role, SourceKind};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::tables::SourceRow;

/// The values of `INDEX_MODE` that add the loop index, and nothing. The others add `AR`.
const INDEX_LOOP: u32 = 4;
const INDEX_GLOBAL: u32 = 5;
const INDEX_GLOBAL_AR: u32 = 6;

/// The general-purpose registers that an instruction can name.
pub(crate) const REGISTER_COUNT: usize = 128;

/// The value of a channel in `SRC_SEL` or `DST_SEL` that leaves it out.
const MASKED: u32 = 7;

/// The fields of one of an ALU instruction's three sources.
pub(crate) struct SourceFields {
    pub select: Field,
    pub channel: Field,
    pub relative: Field,
    pub negate: Field,
    pub absolute: Option<Field>,
}

pub(crate) const SOURCE_FIELDS: [SourceFields; 3] = [
    SourceFields {
        select: Field::Src0Sel,
        channel: Field::Src0Chan,
        relative: Field::Src0Rel,
        negate: Field::Src0Neg,
        absolute: Some(Field::Src0Abs),
    },
    SourceFields {
        select: Field::Src1Sel,
        channel: Field::Src1Chan,
        relative: Field::Src1Rel,
        negate: Field::Src1Neg,
        absolute: Some(Field::Src1Abs),
    },
    SourceFields {
        select: Field::Src2Sel,
        channel: Field::Src2Chan,
        relative: Field::Src2Rel,
        negate: Field::Src2Neg,
        absolute: None,
    },
];

/// The mode, bank and first line of each window that a clause can lock on a constant buffer.
pub(crate) const WINDOW_FIELDS: [[Field; 3]; 4] = [
    [Field::KcacheMode0, Field::KcacheBank0, Field::KcacheAddr0],
    [Field::KcacheMode1, Field::KcacheBank1, Field::KcacheAddr1],
    [Field::KcacheMode2, Field::KcacheBank2, Field::KcacheAddr2],
    [Field::KcacheMode3, Field::KcacheBank3, Field::KcacheAddr3],
];

/// The constants in a line of the constant cache.
pub(crate) const CACHE_LINE: u32 = 16;

/// The bits of a local-memory instruction's offset, the lowest first.
pub(crate) const LDS_OFFSET_FIELDS: [Field; 6] = [
    Field::IdxOffset0,
    Field::IdxOffset1,
    Field::IdxOffset2,
    Field::IdxOffset3,
    Field::IdxOffset4,
    Field::IdxOffset5,
];

/// A source of an ALU instruction.
#[derive(Clone, Copy)]
pub(crate) struct AluSource {
    pub select: u16,
    /// `None` if `select` is a reserved value.
    pub row: Option<&'static SourceRow>,
    pub channel: u8,
    pub relative: bool,
}

impl AluSource {
    #[inline]
    pub fn kind(&self) -> Option<SourceKind> {
        self.row.map(|row| row.kind)
    }

    /// Its place among the registers or constants of its row.
    #[inline]
    pub fn index(&self) -> u32 {
        (self.select - self.row.map_or(0, |row| row.first)).into()
    }

    #[inline]
    pub fn register(&self) -> Option<RegisterChannel> {
        (self.kind() == Some(SourceKind::Gpr)).then_some(RegisterChannel {
            number: self.select as u8,
            channel: self.channel,
            relative: self.relative,
        })
    }
}

/// One channel of a general-purpose register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterChannel {
    pub number: u8,
    pub channel: u8,
    /// Whether an index is added to `number`.
    pub relative: bool,
}

/// The channels that an instruction outside an ALU clause reads or writes in some registers.
pub(crate) struct RegisterUse {
    pub numbers: Range<u32>,
    /// A bit for each channel, x lowest.
    pub channels: u8,
    pub written: bool,
}

impl Instruction {
    /// The `n`th source of an ALU instruction, whether or not the instruction uses it.
    #[inline]
    pub(crate) fn source(&self, n: usize) -> AluSource {
        let select = self.get(SOURCE_FIELDS[n].select) as u16;
        AluSource {
            select,
            row: SourceRow::selected(self.encoding(), select),
            channel: self.get(SOURCE_FIELDS[n].channel) as u8,
            relative: self.is_set(SOURCE_FIELDS[n].relative),
        }
    }

    /// The sources that an ALU instruction uses.
    #[inline]
    pub(crate) fn sources(&self) -> impl Iterator<Item = AluSource> {
        (0..self.row().sources().len()).map(|n| self.source(n))
    }

    /// The register that an ALU instruction writes, if it writes one.
    #[inline]
    pub(crate) fn destination(&self) -> Option<RegisterChannel> {
        let writes = self.format() == Format::Op3 || self.is_set(Field::WriteMask);
        (writes && self.has(Field::DstGpr)).then(|| RegisterChannel {
            number: self.get(Field::DstGpr) as u8,
            channel: self.get(Field::DstChan) as u8,
            relative: self.is_set(Field::DstRel),
        })
    }

    /// Whether the relative operands of an ALU instruction add the address register.
    pub(crate) fn indexes_by_address(&self) -> bool {
        !matches!(self.get(Field::IndexMode), INDEX_LOOP | INDEX_GLOBAL)
    }

    /// Whether they name registers that waves share, and not the work-item's own.
    pub(crate) fn indexes_shared_registers(&self) -> bool {
        matches!(self.get(Field::IndexMode), INDEX_GLOBAL | INDEX_GLOBAL_AR)
    }

    pub(crate) fn reads_address(&self) -> bool {
        let is_relative = |register: RegisterChannel| register.relative;
        self.indexes_by_address()
            && (self.destination().is_some_and(is_relative) || self.sources().any(|it| it.relative))
    }

    /// On Cayman `MOVA_INT` can load other registers than `AR`.
    pub(crate) fn loads_address(&self) -> bool {
        self.role() == Role::Address && !self.is_set(Field::MovaDst)
    }

    /// The offset of the control-flow instruction to which this one can go.
    pub(crate) fn target(&self) -> Option<usize> {
        use Role::{Call, Jump, LoopEnd, LoopExit, LoopStart, Pop, Push};
        matches!(
            self.role(),
            Jump | Push | Pop | LoopStart | LoopEnd | LoopExit | Call
        )
        .then(|| self.address())
    }

    /// `ADDR` in bytes.
    pub(crate) fn address(&self) -> usize {
        (self.get(Field::Addr) as usize).saturating_mul(8)
    }

    /// The length of the clause that it runs: instructions, and in an ALU clause pairs of literals.
    pub(crate) fn clause_length(&self) -> usize {
        (self.get(Field::Count) + (self.get(Field::Count3) << self.place(Field::Count).1)) as usize
            + 1
    }

    /// Whether the next control-flow instruction does not follow it.
    pub(crate) fn ends_flow(&self) -> bool {
        self.role() == Role::End || self.is_set(Field::EndOfProgram)
    }

    /// How many constants it locks in a window.
    pub(crate) fn locked_constants(&self, window: usize) -> u32 {
        self.get(WINDOW_FIELDS[window][0]).min(2) * CACHE_LINE
    }

    /// The three bits for each channel of `SRC_SEL` or `DST_SEL`.
    pub(crate) fn swizzle(&self, field: Field) -> impl Iterator<Item = u32> + use<> {
        let value = self.get(field);
        (0..self.place(field).1 / 3).map(move |channel| value >> (3 * channel) & 7)
    }

    /// The registers that a fetch, export or write to memory uses.
    pub(crate) fn register_uses(&self) -> impl Iterator<Item = RegisterUse> + use<> {
        let selected = self.swizzle(Field::SrcSel).filter(|&select| select < 4);
        let selected = selected.fold(0, |all, channel| all | 1 << channel);
        let filled = (0..).zip(self.swizzle(Field::DstSel));
        let filled = filled.fold(0, |all, (channel, it)| {
            all | u8::from(it != MASKED) << channel
        });
        let (single, mask) = (
            1 << self.get(Field::SrcChan),
            self.get(Field::CompMask) as u8,
        );
        // The odd types are those with an index.
        let index = self.get(Field::Type) as u8 & 1;
        let burst = self.get(Field::BurstCount) + 1;
        let uses = |field, count, channels, written| RegisterUse {
            numbers: self.get(field)..self.get(field) + count,
            channels: if self.has(field) { channels } else { 0 },
            written,
        };
        let pair = match self.format() {
            Format::Export | Format::BufferExport | Format::Rat => [
                uses(Field::RwGpr, burst, selected | mask, false),
                uses(
                    Field::IndexGpr,
                    1,
                    index & u8::from(self.has(Field::CompMask)),
                    false,
                ),
            ],
            Format::MemoryRead => [
                uses(
                    Field::SrcGpr,
                    1,
                    single * self.get(Field::Indexed) as u8,
                    false,
                ),
                uses(Field::DstGpr, burst, filled, true),
            ],
            Format::Vertex | Format::Semantic => [
                uses(Field::SrcGpr, 1, single, false),
                uses(Field::DstGpr, 1, filled, true),
            ],
            _ => [
                uses(Field::SrcGpr, 1, selected, false),
                uses(Field::DstGpr, burst, filled | mask, true),
            ],
        };
        pair.into_iter().filter(|it| it.channels != 0)
    }
}

impl fmt::Display for RegisterChannel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = if self.relative { "[index]" } else { "" };
        let channel = char::from(b"xyzw"[usize::from(self.channel)]);
        write!(f, "R{}{index}.{channel}", self.number)
    }
}
