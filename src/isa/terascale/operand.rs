//! The operands of instructions, gathered from their fields.

use core::fmt;
use core::ops::Range;

pub(crate) use crate::isa::generated::terascale::REGISTER_COUNT;
use crate::isa::generated::terascale::{OpcodeRole, SourceKind, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::tables::SourceRow;

/// The values of `INDEX_MODE` that add the loop index, and nothing. The others add `AR`.
const INDEX_LOOP: u32 = 4;
const INDEX_GLOBAL: u32 = 5;
const INDEX_GLOBAL_AR: u32 = 6;

/// The value of a channel in `SRC_SEL` or `DST_SEL` that leaves it out.
const MASKED: u32 = 7;

/// The fields of one of an ALU instruction's three sources.
pub(crate) struct SourceFields {
    pub select: WordField,
    pub channel: WordField,
    pub relative: WordField,
    pub negate: WordField,
    pub absolute: Option<WordField>,
}

pub(crate) const SOURCE_FIELDS: [SourceFields; 3] = [
    SourceFields {
        select: WordField::Src0Sel,
        channel: WordField::Src0Chan,
        relative: WordField::Src0Rel,
        negate: WordField::Src0Neg,
        absolute: Some(WordField::Src0Abs),
    },
    SourceFields {
        select: WordField::Src1Sel,
        channel: WordField::Src1Chan,
        relative: WordField::Src1Rel,
        negate: WordField::Src1Neg,
        absolute: Some(WordField::Src1Abs),
    },
    SourceFields {
        select: WordField::Src2Sel,
        channel: WordField::Src2Chan,
        relative: WordField::Src2Rel,
        negate: WordField::Src2Neg,
        absolute: None,
    },
];

/// The mode, bank and first line of each window that a clause can lock on a constant buffer.
pub(crate) const WINDOW_FIELDS: [[WordField; 3]; 4] = [
    [
        WordField::KcacheMode0,
        WordField::KcacheBank0,
        WordField::KcacheAddr0,
    ],
    [
        WordField::KcacheMode1,
        WordField::KcacheBank1,
        WordField::KcacheAddr1,
    ],
    [
        WordField::KcacheMode2,
        WordField::KcacheBank2,
        WordField::KcacheAddr2,
    ],
    [
        WordField::KcacheMode3,
        WordField::KcacheBank3,
        WordField::KcacheAddr3,
    ],
];

/// The constants in a line of the constant cache.
pub(crate) const CACHE_LINE: u32 = 16;

/// The mode of a window to whose lines the loop index is added.
pub(crate) const LOCK_LOOP_INDEX: u32 = 3;

/// The bits of a local-memory instruction's offset, the lowest first.
pub(crate) const LDS_OFFSET_FIELDS: [WordField; 6] = [
    WordField::IdxOffset0,
    WordField::IdxOffset1,
    WordField::IdxOffset2,
    WordField::IdxOffset3,
    WordField::IdxOffset4,
    WordField::IdxOffset5,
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
    /// Most callers want only one of its fields, hence `inline(always)`.
    #[inline(always)]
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
        let writes = self.format() == WordFormat::Op3 || self.is_set(WordField::WriteMask);
        (writes && self.has(WordField::DstGpr)).then(|| RegisterChannel {
            number: self.get(WordField::DstGpr) as u8,
            channel: self.get(WordField::DstChan) as u8,
            relative: self.is_set(WordField::DstRel),
        })
    }

    /// Whether the relative operands of an ALU instruction add the address register.
    pub(crate) fn indexes_by_address(&self) -> bool {
        !matches!(self.get(WordField::IndexMode), INDEX_LOOP | INDEX_GLOBAL)
    }

    /// Whether they name registers that waves share, and not the work-item's own.
    pub(crate) fn indexes_shared_registers(&self) -> bool {
        matches!(
            self.get(WordField::IndexMode),
            INDEX_GLOBAL | INDEX_GLOBAL_AR
        )
    }

    pub(crate) fn reads_address(&self) -> bool {
        let writes_relative = self.is_set(WordField::DstRel) && self.destination().is_some();
        (writes_relative || self.sources().any(|it| it.relative)) && self.indexes_by_address()
    }

    /// On Cayman `MOVA_INT` can load other registers than `AR`.
    pub(crate) fn loads_address(&self) -> bool {
        self.role() == OpcodeRole::Address && !self.is_set(WordField::MovaDst)
    }

    /// The offset of the control-flow instruction to which this one can go.
    pub(crate) fn target(&self) -> Option<usize> {
        use OpcodeRole::{Call, Jump, LoopEnd, LoopExit, LoopStart, Pop, Push};
        matches!(
            self.role(),
            Jump | Push | Pop | LoopStart | LoopEnd | LoopExit | Call
        )
        .then(|| self.address())
    }

    /// `ADDR` in bytes.
    pub(crate) fn address(&self) -> usize {
        (self.get(WordField::Addr) as usize).saturating_mul(8)
    }

    /// The length of the clause that it runs: instructions, and in an ALU clause pairs of literals.
    pub(crate) fn clause_length(&self) -> usize {
        (self.get(WordField::Count)
            + (self.get(WordField::Count3) << self.place(WordField::Count).1)) as usize
            + 1
    }

    /// `None` if `ADDR` cannot say this many bytes.
    pub(crate) fn with_address(self, bytes: usize) -> Option<Self> {
        let words = u32::try_from(bytes / 8)
            .ok()
            .filter(|_| bytes.is_multiple_of(8))?;
        self.try_with(WordField::Addr, words)
    }

    /// The longest clause that its `COUNT` can say.
    pub(crate) fn longest_clause(&self) -> usize {
        1 << (self.place(WordField::Count).1 + self.place(WordField::Count3).1)
    }

    pub(crate) fn with_clause_length(self, length: usize) -> Option<Self> {
        let (count, low) = (
            u32::try_from(length.checked_sub(1)?).ok()?,
            self.place(WordField::Count),
        );
        (self.try_with(WordField::Count, count & low.max())?)
            .try_with(WordField::Count3, count >> low.1)
    }

    /// Whether the next control-flow instruction does not follow it.
    pub(crate) fn ends_flow(&self) -> bool {
        self.role() == OpcodeRole::End || self.is_set(WordField::EndOfProgram)
    }

    /// How many constants it locks in a window.
    pub(crate) fn locked_constants(&self, window: usize) -> u32 {
        self.get(WINDOW_FIELDS[window][0]).min(2) * CACHE_LINE
    }

    /// The three bits for each channel of `SRC_SEL` or `DST_SEL`.
    pub(crate) fn swizzle(&self, field: WordField) -> impl Iterator<Item = u32> + use<> {
        let value = self.get(field);
        (0..self.place(field).1 / 3).map(move |channel| value >> (3 * channel) & 7)
    }

    /// The registers that a fetch, export or write to memory uses.
    pub(crate) fn register_uses(&self) -> impl Iterator<Item = RegisterUse> + use<> {
        let selected = self.swizzle(WordField::SrcSel).filter(|&select| select < 4);
        let selected = selected.fold(0, |all, channel| all | 1 << channel);
        let filled = (0..).zip(self.swizzle(WordField::DstSel));
        let filled = filled.fold(0, |all, (channel, it)| {
            all | u8::from(it != MASKED) << channel
        });
        let (single, mask) = (
            1 << self.get(WordField::SrcChan),
            self.get(WordField::CompMask) as u8,
        );
        // The odd types are those with an index.
        let index = self.get(WordField::Type) as u8 & 1;
        let burst = self.get(WordField::BurstCount) + 1;
        let uses = |field, count, channels, written| RegisterUse {
            numbers: self.get(field)..self.get(field) + count,
            channels: if self.has(field) { channels } else { 0 },
            written,
        };
        let pair = match self.format() {
            WordFormat::Export | WordFormat::BufferExport | WordFormat::Rat => [
                uses(WordField::RwGpr, burst, selected | mask, false),
                uses(
                    WordField::IndexGpr,
                    1,
                    index & u8::from(self.has(WordField::CompMask)),
                    false,
                ),
            ],
            WordFormat::MemoryRead => [
                uses(
                    WordField::SrcGpr,
                    1,
                    single * self.get(WordField::Indexed) as u8,
                    false,
                ),
                uses(WordField::DstGpr, burst, filled, true),
            ],
            WordFormat::Vertex | WordFormat::Semantic => [
                uses(WordField::SrcGpr, 1, single, false),
                uses(WordField::DstGpr, 1, filled, true),
            ],
            _ => [
                uses(WordField::SrcGpr, 1, selected, false),
                uses(WordField::DstGpr, burst, filled | mask, true),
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
