// Written by scripts/regenerate from td/isa/. Do not edit.

use crate::isa::gcn::form::{ModifierData, RegisterFile, SpecialData, Style, Symbols};
use crate::isa::table::{BitRange, Encodings, Span};

pub(crate) const KIND_VECTOR: u8 = 0x01;
pub(crate) const KIND_SCALAR: u8 = 0x02;
pub(crate) const KIND_M0: u8 = 0x04;
pub(crate) const KIND_EXEC: u8 = 0x08;
pub(crate) const KIND_STATUS: u8 = 0x10;
pub(crate) const KIND_INLINE: u8 = 0x20;
pub(crate) const KIND_LITERAL: u8 = 0x40;
pub(crate) const KIND_LDS_DIRECT: u8 = 0x80;
pub(crate) const EXPORT_ENABLE: BitRange = BitRange(0, 4);
pub(crate) const BUFFER_OFFEN: BitRange = BitRange(12, 1);
pub(crate) const BUFFER_IDXEN: BitRange = BitRange(13, 1);
pub(crate) const BUFFER_ADDR64: BitRange = BitRange(15, 1);
pub(crate) const BUFFER_LDS: BitRange = BitRange(16, 1);
pub(crate) const BUFFER_TFE: BitRange = BitRange(55, 1);
pub(crate) const FLAT_GLC: BitRange = BitRange(16, 1);
pub(crate) const IMAGE_DMASK: BitRange = BitRange(8, 4);
pub(crate) const IMAGE_R128: BitRange = BitRange(15, 1);
pub(crate) const IMAGE_TFE: BitRange = BitRange(16, 1);
pub(crate) const EXPORT_COMPR: BitRange = BitRange(10, 1);
pub(crate) const EXPORT_SOURCES: BitRange = BitRange(32, 32);
pub(crate) const HARDWARE_ID: BitRange = BitRange(0, 6);
pub(crate) const HARDWARE_FIRST_BIT: BitRange = BitRange(6, 5);
pub(crate) const HARDWARE_LAST_BIT: BitRange = BitRange(11, 5);
pub(crate) const VM_COUNT: BitRange = BitRange(0, 4);
pub(crate) const EXPORT_COUNT: BitRange = BitRange(4, 3);
pub(crate) const LGKM_COUNT: BitRange = BitRange(8, 4);
pub(crate) const OFFSET_IS_IMMEDIATE: BitRange = BitRange(8, 1);
pub(crate) const FILE_VECTOR: RegisterFile = RegisterFile { prefix: Span(0, 1), first: 256, count: 256 };
pub(crate) const FILE_SCALAR: RegisterFile = RegisterFile { prefix: Span(1, 1), first: 0, count: 104 };
pub(crate) const FILE_TRAP: RegisterFile = RegisterFile { prefix: Span(2, 4), first: 112, count: 12 };
pub(crate) const ZERO_CODE: u16 = 128;
pub(crate) const MOST_INLINE: i32 = 64;
pub(crate) const LEAST_INLINE: i32 = -16;
pub(crate) const FIRST_FLOAT_CODE: u16 = 240;
pub(crate) const LITERAL_CODE: u16 = 255;
pub(crate) const LITERAL_OFFSETS: Encodings = Encodings(0b100000);

pub(crate) static INLINE_FLOATS: [(f32, Span); 8] = [
    (0.5, Span(6, 3)),
    (-0.5, Span(9, 4)),
    (1.0, Span(13, 3)),
    (-1.0, Span(16, 4)),
    (2.0, Span(20, 3)),
    (-2.0, Span(23, 4)),
    (4.0, Span(27, 3)),
    (-4.0, Span(30, 4)),
];

/// A register or condition with a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Special {
    /// Where flat instructions find the wave's private memory.
    FlatScratch,
    /// The low half of `flat_scratch`.
    FlatScratchLo,
    /// The high half of `flat_scratch`.
    FlatScratchHi,
    /// The result of a vector comparison or carry, with a bit for each work-item.
    Vcc,
    /// The low half of `vcc`.
    VccLo,
    /// The high half of `vcc`.
    VccHi,
    /// The address of the trap handler.
    Tba,
    /// The low half of `tba`.
    TbaLo,
    /// The high half of `tba`.
    TbaHi,
    /// The address of the trap handler's data.
    Tma,
    /// The low half of `tma`.
    TmaLo,
    /// The high half of `tma`.
    TmaHi,
    /// The limit of local memory, an index of registers, or the data of a message.
    M0,
    /// The work-items that are active, a bit each.
    Exec,
    /// The low half of `exec`.
    ExecLo,
    /// The high half of `exec`.
    ExecHi,
    /// Whether `vcc` is zero.
    Vccz,
    /// Whether `exec` is zero.
    Execz,
    /// The result of a scalar comparison or carry.
    Scc,
    /// The word of local memory to which `m0` points.
    LdsDirect,
}

pub(crate) static SPECIALS: [SpecialData; 20] = [
    SpecialData { special: Special::FlatScratch, name: Span(34, 12), code: 104, words: 2, kind: KIND_SCALAR, encodings: Encodings(0b100000), reserves: 4 },
    SpecialData { special: Special::FlatScratchLo, name: Span(46, 15), code: 104, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b100000), reserves: 4 },
    SpecialData { special: Special::FlatScratchHi, name: Span(61, 15), code: 105, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b100000), reserves: 4 },
    SpecialData { special: Special::Vcc, name: Span(76, 3), code: 106, words: 2, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 2 },
    SpecialData { special: Special::VccLo, name: Span(79, 6), code: 106, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 2 },
    SpecialData { special: Special::VccHi, name: Span(85, 6), code: 107, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 2 },
    SpecialData { special: Special::Tba, name: Span(91, 3), code: 108, words: 2, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::TbaLo, name: Span(94, 6), code: 108, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::TbaHi, name: Span(100, 6), code: 109, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::Tma, name: Span(106, 3), code: 110, words: 2, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::TmaLo, name: Span(109, 6), code: 110, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::TmaHi, name: Span(115, 6), code: 111, words: 1, kind: KIND_SCALAR, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::M0, name: Span(121, 2), code: 124, words: 1, kind: KIND_M0, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::Exec, name: Span(123, 4), code: 126, words: 2, kind: KIND_EXEC, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::ExecLo, name: Span(127, 7), code: 126, words: 1, kind: KIND_EXEC, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::ExecHi, name: Span(134, 7), code: 127, words: 1, kind: KIND_EXEC, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::Vccz, name: Span(141, 8), code: 251, words: 0, kind: KIND_STATUS, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::Execz, name: Span(149, 9), code: 252, words: 0, kind: KIND_STATUS, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::Scc, name: Span(158, 7), code: 253, words: 0, kind: KIND_STATUS, encodings: Encodings(0b110000), reserves: 0 },
    SpecialData { special: Special::LdsDirect, name: Span(165, 14), code: 254, words: 1, kind: KIND_LDS_DIRECT, encodings: Encodings(0b110000), reserves: 0 },
];

/// A setting of an instruction besides its operands. A flag has the value 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Modifier {
    /// Bit n negates source n.
    Neg,
    /// Bit n takes the absolute value of source n.
    Abs,
    /// Limits the result to the range from 0 to 1.
    Clamp,
    /// Multiplies the result: 1 by 2, 2 by 4, and 3 by 0.5.
    Omod,
    /// Bytes to add to the address.
    Offset,
    /// The place of the first of two elements.
    Offset0,
    /// The place of the second of two elements.
    Offset1,
    /// Uses the device's shared memory, not the group's.
    Gds,
    /// The address has an index.
    Idxen,
    /// The address has an offset.
    Offen,
    /// The address has 64 bits.
    Addr64,
    /// Passes the first cache; an atomic returns the old value.
    Glc,
    /// Asks the second cache not to keep the data.
    Slc,
    /// Loads into local memory, not into registers.
    Lds,
    /// One more register tells whether the access failed.
    Tfe,
    /// The layout of an element in the low four bits, and its kind of number in the next three.
    DataFormat,
    /// The channels of an image to read or write.
    Dmask,
    /// Coordinates count texels.
    Unorm,
    /// The image's descriptor has 128 bits.
    R128,
    /// Reports a level of detail that is not resident.
    Lwe,
    /// The image is an array.
    Da,
    /// It is the last export of its kind.
    Done,
    /// Each register of an export holds two halves.
    Compr,
    /// `exec` tells which pixels are valid.
    Vm,
}

pub(crate) static MODIFIERS: [ModifierData; 24] = [
    ModifierData { modifier: Modifier::Neg, name: Span(179, 3), style: Style::OnOperands },
    ModifierData { modifier: Modifier::Abs, name: Span(182, 3), style: Style::OnOperands },
    ModifierData { modifier: Modifier::Clamp, name: Span(185, 5), style: Style::Flag },
    ModifierData { modifier: Modifier::Omod, name: Span(190, 4), style: Style::Scale },
    ModifierData { modifier: Modifier::Offset, name: Span(194, 6), style: Style::Decimal },
    ModifierData { modifier: Modifier::Offset0, name: Span(200, 7), style: Style::Decimal },
    ModifierData { modifier: Modifier::Offset1, name: Span(207, 7), style: Style::Decimal },
    ModifierData { modifier: Modifier::Gds, name: Span(214, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::Idxen, name: Span(217, 5), style: Style::Flag },
    ModifierData { modifier: Modifier::Offen, name: Span(222, 5), style: Style::Flag },
    ModifierData { modifier: Modifier::Addr64, name: Span(227, 6), style: Style::Flag },
    ModifierData { modifier: Modifier::Glc, name: Span(233, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::Slc, name: Span(236, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::Lds, name: Span(239, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::Tfe, name: Span(242, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::DataFormat, name: Span(245, 6), style: Style::DataFormat },
    ModifierData { modifier: Modifier::Dmask, name: Span(251, 5), style: Style::Hex },
    ModifierData { modifier: Modifier::Unorm, name: Span(256, 5), style: Style::Flag },
    ModifierData { modifier: Modifier::R128, name: Span(261, 4), style: Style::Flag },
    ModifierData { modifier: Modifier::Lwe, name: Span(265, 3), style: Style::Flag },
    ModifierData { modifier: Modifier::Da, name: Span(268, 2), style: Style::Flag },
    ModifierData { modifier: Modifier::Done, name: Span(270, 4), style: Style::Flag },
    ModifierData { modifier: Modifier::Compr, name: Span(274, 5), style: Style::Flag },
    ModifierData { modifier: Modifier::Vm, name: Span(279, 2), style: Style::Flag },
];

pub(crate) static SYMBOLS: [(Symbols, u16, Span); 106] = [
    (Symbols::DataLayout, 0, Span(281, 23)),
    (Symbols::DataLayout, 1, Span(304, 17)),
    (Symbols::DataLayout, 2, Span(321, 18)),
    (Symbols::DataLayout, 3, Span(339, 19)),
    (Symbols::DataLayout, 4, Span(358, 18)),
    (Symbols::DataLayout, 5, Span(376, 21)),
    (Symbols::DataLayout, 6, Span(397, 24)),
    (Symbols::DataLayout, 7, Span(421, 24)),
    (Symbols::DataLayout, 8, Span(445, 26)),
    (Symbols::DataLayout, 9, Span(471, 26)),
    (Symbols::DataLayout, 10, Span(497, 23)),
    (Symbols::DataLayout, 11, Span(520, 21)),
    (Symbols::DataLayout, 12, Span(541, 27)),
    (Symbols::DataLayout, 13, Span(568, 24)),
    (Symbols::DataLayout, 14, Span(592, 27)),
    (Symbols::DataLayout, 15, Span(619, 27)),
    (Symbols::ExportTarget, 0, Span(646, 4)),
    (Symbols::ExportTarget, 1, Span(650, 4)),
    (Symbols::ExportTarget, 2, Span(654, 4)),
    (Symbols::ExportTarget, 3, Span(658, 4)),
    (Symbols::ExportTarget, 4, Span(662, 4)),
    (Symbols::ExportTarget, 5, Span(666, 4)),
    (Symbols::ExportTarget, 6, Span(670, 4)),
    (Symbols::ExportTarget, 7, Span(674, 4)),
    (Symbols::ExportTarget, 8, Span(678, 4)),
    (Symbols::ExportTarget, 9, Span(682, 4)),
    (Symbols::ExportTarget, 12, Span(686, 4)),
    (Symbols::ExportTarget, 13, Span(690, 4)),
    (Symbols::ExportTarget, 14, Span(694, 4)),
    (Symbols::ExportTarget, 15, Span(698, 4)),
    (Symbols::ExportTarget, 32, Span(702, 6)),
    (Symbols::ExportTarget, 33, Span(708, 6)),
    (Symbols::ExportTarget, 34, Span(714, 6)),
    (Symbols::ExportTarget, 35, Span(720, 6)),
    (Symbols::ExportTarget, 36, Span(726, 6)),
    (Symbols::ExportTarget, 37, Span(732, 6)),
    (Symbols::ExportTarget, 38, Span(738, 6)),
    (Symbols::ExportTarget, 39, Span(744, 6)),
    (Symbols::ExportTarget, 40, Span(750, 6)),
    (Symbols::ExportTarget, 41, Span(756, 6)),
    (Symbols::ExportTarget, 42, Span(762, 7)),
    (Symbols::ExportTarget, 43, Span(769, 7)),
    (Symbols::ExportTarget, 44, Span(776, 7)),
    (Symbols::ExportTarget, 45, Span(783, 7)),
    (Symbols::ExportTarget, 46, Span(790, 7)),
    (Symbols::ExportTarget, 47, Span(797, 7)),
    (Symbols::ExportTarget, 48, Span(804, 7)),
    (Symbols::ExportTarget, 49, Span(811, 7)),
    (Symbols::ExportTarget, 50, Span(818, 7)),
    (Symbols::ExportTarget, 51, Span(825, 7)),
    (Symbols::ExportTarget, 52, Span(832, 7)),
    (Symbols::ExportTarget, 53, Span(839, 7)),
    (Symbols::ExportTarget, 54, Span(846, 7)),
    (Symbols::ExportTarget, 55, Span(853, 7)),
    (Symbols::ExportTarget, 56, Span(860, 7)),
    (Symbols::ExportTarget, 57, Span(867, 7)),
    (Symbols::ExportTarget, 58, Span(874, 7)),
    (Symbols::ExportTarget, 59, Span(881, 7)),
    (Symbols::ExportTarget, 60, Span(888, 7)),
    (Symbols::ExportTarget, 61, Span(895, 7)),
    (Symbols::ExportTarget, 62, Span(902, 7)),
    (Symbols::ExportTarget, 63, Span(909, 7)),
    (Symbols::HardwareRegister, 1, Span(916, 11)),
    (Symbols::HardwareRegister, 2, Span(927, 13)),
    (Symbols::HardwareRegister, 3, Span(940, 14)),
    (Symbols::HardwareRegister, 4, Span(954, 12)),
    (Symbols::HardwareRegister, 5, Span(966, 16)),
    (Symbols::HardwareRegister, 6, Span(982, 16)),
    (Symbols::HardwareRegister, 7, Span(998, 13)),
    (Symbols::Message, 1, Span(1011, 13)),
    (Symbols::Message, 3, Span(1024, 22)),
    (Symbols::Message, 18, Span(1046, 20)),
    (Symbols::Message, 19, Span(1066, 25)),
    (Symbols::Message, 34, Span(1091, 21)),
    (Symbols::Message, 35, Span(1112, 26)),
    (Symbols::Message, 50, Span(1138, 25)),
    (Symbols::Message, 51, Span(1163, 30)),
    (Symbols::Message, 274, Span(1193, 20)),
    (Symbols::Message, 275, Span(1213, 25)),
    (Symbols::Message, 290, Span(1238, 21)),
    (Symbols::Message, 291, Span(1259, 26)),
    (Symbols::Message, 306, Span(1285, 25)),
    (Symbols::Message, 307, Span(1310, 30)),
    (Symbols::Message, 530, Span(1340, 20)),
    (Symbols::Message, 531, Span(1360, 25)),
    (Symbols::Message, 546, Span(1385, 21)),
    (Symbols::Message, 547, Span(1406, 26)),
    (Symbols::Message, 562, Span(1432, 25)),
    (Symbols::Message, 563, Span(1457, 30)),
    (Symbols::Message, 786, Span(1487, 20)),
    (Symbols::Message, 787, Span(1507, 25)),
    (Symbols::Message, 802, Span(1532, 21)),
    (Symbols::Message, 803, Span(1553, 26)),
    (Symbols::Message, 818, Span(1579, 25)),
    (Symbols::Message, 819, Span(1604, 30)),
    (Symbols::NumberKind, 0, Span(1634, 20)),
    (Symbols::NumberKind, 1, Span(1654, 20)),
    (Symbols::NumberKind, 2, Span(1674, 22)),
    (Symbols::NumberKind, 3, Span(1696, 22)),
    (Symbols::NumberKind, 4, Span(1718, 19)),
    (Symbols::NumberKind, 5, Span(1737, 19)),
    (Symbols::NumberKind, 6, Span(1756, 24)),
    (Symbols::NumberKind, 7, Span(1780, 20)),
    (Symbols::Parameter, 0, Span(1800, 3)),
    (Symbols::Parameter, 1, Span(1803, 3)),
    (Symbols::Parameter, 2, Span(1806, 2)),
];

pub(crate) const STRINGS: &str = concat!(
    "vsttmp0.5-0.51.0-1.02.0-2.04.0-4.0flat_scratchflat_scratch_loflat_scratch_hivccvcc_lovcc_hi",
    "tbatba_lotba_hitmatma_lotma_him0execexec_loexec_hisrc_vcczsrc_execzsrc_sccsrc_lds_directneg",
    "absclampomodoffsetoffset0offset1gdsidxenoffenaddr64glcslcldstfeformatdmaskunormr128lwedadone",
    "comprvmBUF_DATA_FORMAT_INVALIDBUF_DATA_FORMAT_8BUF_DATA_FORMAT_16BUF_DATA_FORMAT_8_8",
    "BUF_DATA_FORMAT_32BUF_DATA_FORMAT_16_16BUF_DATA_FORMAT_10_11_11BUF_DATA_FORMAT_11_11_10",
    "BUF_DATA_FORMAT_10_10_10_2BUF_DATA_FORMAT_2_10_10_10BUF_DATA_FORMAT_8_8_8_8",
    "BUF_DATA_FORMAT_32_32BUF_DATA_FORMAT_16_16_16_16BUF_DATA_FORMAT_32_32_32",
    "BUF_DATA_FORMAT_32_32_32_32BUF_DATA_FORMAT_RESERVED_15mrt0mrt1mrt2mrt3mrt4mrt5mrt6mrt7mrtz",
    "nullpos0pos1pos2pos3param0param1param2param3param4param5param6param7param8param9param10",
    "param11param12param13param14param15param16param17param18param19param20param21param22param23",
    "param24param25param26param27param28param29param30param31HW_REG_MODEHW_REG_STATUS",
    "HW_REG_TRAPSTSHW_REG_HW_IDHW_REG_GPR_ALLOCHW_REG_LDS_ALLOCHW_REG_IB_STSMSG_INTERRUPT",
    "MSG_GS_DONE, GS_OP_NOPMSG_GS, GS_OP_CUT, 0MSG_GS_DONE, GS_OP_CUT, 0MSG_GS, GS_OP_EMIT, 0",
    "MSG_GS_DONE, GS_OP_EMIT, 0MSG_GS, GS_OP_EMIT_CUT, 0MSG_GS_DONE, GS_OP_EMIT_CUT, 0",
    "MSG_GS, GS_OP_CUT, 1MSG_GS_DONE, GS_OP_CUT, 1MSG_GS, GS_OP_EMIT, 1MSG_GS_DONE, GS_OP_EMIT, 1",
    "MSG_GS, GS_OP_EMIT_CUT, 1MSG_GS_DONE, GS_OP_EMIT_CUT, 1MSG_GS, GS_OP_CUT, 2",
    "MSG_GS_DONE, GS_OP_CUT, 2MSG_GS, GS_OP_EMIT, 2MSG_GS_DONE, GS_OP_EMIT, 2",
    "MSG_GS, GS_OP_EMIT_CUT, 2MSG_GS_DONE, GS_OP_EMIT_CUT, 2MSG_GS, GS_OP_CUT, 3",
    "MSG_GS_DONE, GS_OP_CUT, 3MSG_GS, GS_OP_EMIT, 3MSG_GS_DONE, GS_OP_EMIT, 3",
    "MSG_GS, GS_OP_EMIT_CUT, 3MSG_GS_DONE, GS_OP_EMIT_CUT, 3BUF_NUM_FORMAT_UNORM",
    "BUF_NUM_FORMAT_SNORMBUF_NUM_FORMAT_USCALEDBUF_NUM_FORMAT_SSCALEDBUF_NUM_FORMAT_UINT",
    "BUF_NUM_FORMAT_SINTBUF_NUM_FORMAT_SNORM_OGLBUF_NUM_FORMAT_FLOATp10p20p0",
);
