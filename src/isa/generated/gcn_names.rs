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

pub(crate) static HEADER_KEYS: [(Span, u16, u8); 66] = [
    (Span(281, 19), 0, 0),
    (Span(300, 18), 0, 0),
    (Span(318, 23), 0, 0),
    (Span(341, 15), 0, 0),
    (Span(356, 22), 0, 32),
    (Span(378, 22), 32, 32),
    (Span(400, 16), 64, 16),
    (Span(416, 25), 80, 16),
    (Span(441, 25), 96, 16),
    (Span(466, 28), 112, 16),
    (Span(494, 29), 128, 64),
    (Span(523, 30), 256, 64),
    (Span(553, 30), 384, 6),
    (Span(583, 31), 390, 4),
    (Span(614, 8), 394, 2),
    (Span(622, 10), 396, 8),
    (Span(632, 4), 404, 1),
    (Span(636, 17), 405, 1),
    (Span(653, 10), 406, 1),
    (Span(663, 16), 407, 1),
    (Span(679, 44), 416, 1),
    (Span(723, 15), 417, 5),
    (Span(738, 19), 422, 1),
    (Span(757, 26), 423, 1),
    (Span(783, 26), 424, 1),
    (Span(809, 26), 425, 1),
    (Span(835, 26), 426, 1),
    (Span(861, 23), 427, 2),
    (Span(884, 20), 429, 2),
    (Span(904, 19), 431, 9),
    (Span(923, 16), 440, 7),
    (Span(939, 34), 448, 1),
    (Span(973, 24), 449, 1),
    (Span(997, 21), 450, 1),
    (Span(1018, 31), 451, 1),
    (Span(1049, 23), 452, 1),
    (Span(1072, 29), 453, 1),
    (Span(1101, 32), 454, 1),
    (Span(1133, 34), 455, 1),
    (Span(1167, 34), 456, 1),
    (Span(1201, 34), 457, 1),
    (Span(1235, 25), 464, 1),
    (Span(1260, 20), 465, 2),
    (Span(1280, 8), 467, 1),
    (Span(1288, 20), 468, 1),
    (Span(1308, 16), 469, 1),
    (Span(1324, 16), 470, 1),
    (Span(1340, 34), 480, 32),
    (Span(1374, 33), 512, 32),
    (Span(1407, 21), 544, 32),
    (Span(1428, 25), 576, 64),
    (Span(1453, 24), 640, 32),
    (Span(1477, 20), 672, 16),
    (Span(1497, 19), 688, 16),
    (Span(1516, 19), 704, 16),
    (Span(1535, 19), 720, 16),
    (Span(1554, 19), 736, 16),
    (Span(1573, 19), 752, 16),
    (Span(1592, 43), 768, 16),
    (Span(1635, 33), 784, 16),
    (Span(1668, 25), 800, 8),
    (Span(1693, 23), 808, 8),
    (Span(1716, 25), 816, 8),
    (Span(1741, 14), 824, 8),
    (Span(1755, 15), 832, 32),
    (Span(1770, 28), 960, 64),
];

pub(crate) static SYMBOLS: [(Symbols, u16, Span); 106] = [
    (Symbols::DataLayout, 0, Span(1798, 23)),
    (Symbols::DataLayout, 1, Span(1821, 17)),
    (Symbols::DataLayout, 2, Span(1838, 18)),
    (Symbols::DataLayout, 3, Span(1856, 19)),
    (Symbols::DataLayout, 4, Span(1875, 18)),
    (Symbols::DataLayout, 5, Span(1893, 21)),
    (Symbols::DataLayout, 6, Span(1914, 24)),
    (Symbols::DataLayout, 7, Span(1938, 24)),
    (Symbols::DataLayout, 8, Span(1962, 26)),
    (Symbols::DataLayout, 9, Span(1988, 26)),
    (Symbols::DataLayout, 10, Span(2014, 23)),
    (Symbols::DataLayout, 11, Span(2037, 21)),
    (Symbols::DataLayout, 12, Span(2058, 27)),
    (Symbols::DataLayout, 13, Span(2085, 24)),
    (Symbols::DataLayout, 14, Span(2109, 27)),
    (Symbols::DataLayout, 15, Span(2136, 27)),
    (Symbols::ExportTarget, 0, Span(2163, 4)),
    (Symbols::ExportTarget, 1, Span(2167, 4)),
    (Symbols::ExportTarget, 2, Span(2171, 4)),
    (Symbols::ExportTarget, 3, Span(2175, 4)),
    (Symbols::ExportTarget, 4, Span(2179, 4)),
    (Symbols::ExportTarget, 5, Span(2183, 4)),
    (Symbols::ExportTarget, 6, Span(2187, 4)),
    (Symbols::ExportTarget, 7, Span(2191, 4)),
    (Symbols::ExportTarget, 8, Span(2195, 4)),
    (Symbols::ExportTarget, 9, Span(2199, 4)),
    (Symbols::ExportTarget, 12, Span(2203, 4)),
    (Symbols::ExportTarget, 13, Span(2207, 4)),
    (Symbols::ExportTarget, 14, Span(2211, 4)),
    (Symbols::ExportTarget, 15, Span(2215, 4)),
    (Symbols::ExportTarget, 32, Span(2219, 6)),
    (Symbols::ExportTarget, 33, Span(2225, 6)),
    (Symbols::ExportTarget, 34, Span(2231, 6)),
    (Symbols::ExportTarget, 35, Span(2237, 6)),
    (Symbols::ExportTarget, 36, Span(2243, 6)),
    (Symbols::ExportTarget, 37, Span(2249, 6)),
    (Symbols::ExportTarget, 38, Span(2255, 6)),
    (Symbols::ExportTarget, 39, Span(2261, 6)),
    (Symbols::ExportTarget, 40, Span(2267, 6)),
    (Symbols::ExportTarget, 41, Span(2273, 6)),
    (Symbols::ExportTarget, 42, Span(2279, 7)),
    (Symbols::ExportTarget, 43, Span(2286, 7)),
    (Symbols::ExportTarget, 44, Span(2293, 7)),
    (Symbols::ExportTarget, 45, Span(2300, 7)),
    (Symbols::ExportTarget, 46, Span(2307, 7)),
    (Symbols::ExportTarget, 47, Span(2314, 7)),
    (Symbols::ExportTarget, 48, Span(2321, 7)),
    (Symbols::ExportTarget, 49, Span(2328, 7)),
    (Symbols::ExportTarget, 50, Span(2335, 7)),
    (Symbols::ExportTarget, 51, Span(2342, 7)),
    (Symbols::ExportTarget, 52, Span(2349, 7)),
    (Symbols::ExportTarget, 53, Span(2356, 7)),
    (Symbols::ExportTarget, 54, Span(2363, 7)),
    (Symbols::ExportTarget, 55, Span(2370, 7)),
    (Symbols::ExportTarget, 56, Span(2377, 7)),
    (Symbols::ExportTarget, 57, Span(2384, 7)),
    (Symbols::ExportTarget, 58, Span(2391, 7)),
    (Symbols::ExportTarget, 59, Span(2398, 7)),
    (Symbols::ExportTarget, 60, Span(2405, 7)),
    (Symbols::ExportTarget, 61, Span(2412, 7)),
    (Symbols::ExportTarget, 62, Span(2419, 7)),
    (Symbols::ExportTarget, 63, Span(2426, 7)),
    (Symbols::HardwareRegister, 1, Span(2433, 11)),
    (Symbols::HardwareRegister, 2, Span(2444, 13)),
    (Symbols::HardwareRegister, 3, Span(2457, 14)),
    (Symbols::HardwareRegister, 4, Span(2471, 12)),
    (Symbols::HardwareRegister, 5, Span(2483, 16)),
    (Symbols::HardwareRegister, 6, Span(2499, 16)),
    (Symbols::HardwareRegister, 7, Span(2515, 13)),
    (Symbols::Message, 1, Span(2528, 13)),
    (Symbols::Message, 3, Span(2541, 22)),
    (Symbols::Message, 18, Span(2563, 20)),
    (Symbols::Message, 19, Span(2583, 25)),
    (Symbols::Message, 34, Span(2608, 21)),
    (Symbols::Message, 35, Span(2629, 26)),
    (Symbols::Message, 50, Span(2655, 25)),
    (Symbols::Message, 51, Span(2680, 30)),
    (Symbols::Message, 274, Span(2710, 20)),
    (Symbols::Message, 275, Span(2730, 25)),
    (Symbols::Message, 290, Span(2755, 21)),
    (Symbols::Message, 291, Span(2776, 26)),
    (Symbols::Message, 306, Span(2802, 25)),
    (Symbols::Message, 307, Span(2827, 30)),
    (Symbols::Message, 530, Span(2857, 20)),
    (Symbols::Message, 531, Span(2877, 25)),
    (Symbols::Message, 546, Span(2902, 21)),
    (Symbols::Message, 547, Span(2923, 26)),
    (Symbols::Message, 562, Span(2949, 25)),
    (Symbols::Message, 563, Span(2974, 30)),
    (Symbols::Message, 786, Span(3004, 20)),
    (Symbols::Message, 787, Span(3024, 25)),
    (Symbols::Message, 802, Span(3049, 21)),
    (Symbols::Message, 803, Span(3070, 26)),
    (Symbols::Message, 818, Span(3096, 25)),
    (Symbols::Message, 819, Span(3121, 30)),
    (Symbols::NumberKind, 0, Span(3151, 20)),
    (Symbols::NumberKind, 1, Span(3171, 20)),
    (Symbols::NumberKind, 2, Span(3191, 22)),
    (Symbols::NumberKind, 3, Span(3213, 22)),
    (Symbols::NumberKind, 4, Span(3235, 19)),
    (Symbols::NumberKind, 5, Span(3254, 19)),
    (Symbols::NumberKind, 6, Span(3273, 24)),
    (Symbols::NumberKind, 7, Span(3297, 20)),
    (Symbols::Parameter, 0, Span(3317, 3)),
    (Symbols::Parameter, 1, Span(3320, 3)),
    (Symbols::Parameter, 2, Span(3323, 2)),
];

pub(crate) const STRINGS: &str = concat!(
    "vsttmp0.5-0.51.0-1.02.0-2.04.0-4.0flat_scratchflat_scratch_loflat_scratch_hivccvcc_lovcc_hi",
    "tbatba_lotba_hitmatma_lotma_him0execexec_loexec_hisrc_vcczsrc_execzsrc_sccsrc_lds_directneg",
    "absclampomodoffsetoffset0offset1gdsidxenoffenaddr64glcslcldstfeformatdmaskunormr128lwedadone",
    "comprvmenable_fwd_progressenable_mem_orderedenable_wavefront_size32enable_wgp_mode",
    "amd_code_version_majoramd_code_version_minoramd_machine_kindamd_machine_version_major",
    "amd_machine_version_minoramd_machine_version_steppingkernel_code_entry_byte_offset",
    "kernel_code_prefetch_byte_sizegranulated_workitem_vgpr_countgranulated_wavefront_sgpr_count",
    "priorityfloat_modeprivenable_dx10_clampdebug_modeenable_ieee_mode",
    "enable_sgpr_private_segment_wave_byte_offsetuser_sgpr_countenable_trap_handler",
    "enable_sgpr_workgroup_id_xenable_sgpr_workgroup_id_yenable_sgpr_workgroup_id_z",
    "enable_sgpr_workgroup_infoenable_vgpr_workitem_idenable_exception_msbgranulated_lds_size",
    "enable_exceptionenable_sgpr_private_segment_bufferenable_sgpr_dispatch_ptr",
    "enable_sgpr_queue_ptrenable_sgpr_kernarg_segment_ptrenable_sgpr_dispatch_id",
    "enable_sgpr_flat_scratch_initenable_sgpr_private_segment_size",
    "enable_sgpr_grid_workgroup_count_xenable_sgpr_grid_workgroup_count_y",
    "enable_sgpr_grid_workgroup_count_zenable_ordered_append_gdsprivate_element_sizeis_ptr64",
    "is_dynamic_callstackis_debug_enabledis_xnack_enabledworkitem_private_segment_byte_size",
    "workgroup_group_segment_byte_sizegds_segment_byte_sizekernarg_segment_byte_size",
    "workgroup_fbarrier_countwavefront_sgpr_countworkitem_vgpr_countreserved_vgpr_first",
    "reserved_vgpr_countreserved_sgpr_firstreserved_sgpr_count",
    "debug_wavefront_private_segment_offset_sgprdebug_private_segment_buffer_sgpr",
    "kernarg_segment_alignmentgroup_segment_alignmentprivate_segment_alignmentwavefront_size",
    "call_conventionruntime_loader_kernel_symbolBUF_DATA_FORMAT_INVALIDBUF_DATA_FORMAT_8",
    "BUF_DATA_FORMAT_16BUF_DATA_FORMAT_8_8BUF_DATA_FORMAT_32BUF_DATA_FORMAT_16_16",
    "BUF_DATA_FORMAT_10_11_11BUF_DATA_FORMAT_11_11_10BUF_DATA_FORMAT_10_10_10_2",
    "BUF_DATA_FORMAT_2_10_10_10BUF_DATA_FORMAT_8_8_8_8BUF_DATA_FORMAT_32_32",
    "BUF_DATA_FORMAT_16_16_16_16BUF_DATA_FORMAT_32_32_32BUF_DATA_FORMAT_32_32_32_32",
    "BUF_DATA_FORMAT_RESERVED_15mrt0mrt1mrt2mrt3mrt4mrt5mrt6mrt7mrtznullpos0pos1pos2pos3param0",
    "param1param2param3param4param5param6param7param8param9param10param11param12param13param14",
    "param15param16param17param18param19param20param21param22param23param24param25param26param27",
    "param28param29param30param31HW_REG_MODEHW_REG_STATUSHW_REG_TRAPSTSHW_REG_HW_ID",
    "HW_REG_GPR_ALLOCHW_REG_LDS_ALLOCHW_REG_IB_STSMSG_INTERRUPTMSG_GS_DONE, GS_OP_NOP",
    "MSG_GS, GS_OP_CUT, 0MSG_GS_DONE, GS_OP_CUT, 0MSG_GS, GS_OP_EMIT, 0MSG_GS_DONE, GS_OP_EMIT, 0",
    "MSG_GS, GS_OP_EMIT_CUT, 0MSG_GS_DONE, GS_OP_EMIT_CUT, 0MSG_GS, GS_OP_CUT, 1",
    "MSG_GS_DONE, GS_OP_CUT, 1MSG_GS, GS_OP_EMIT, 1MSG_GS_DONE, GS_OP_EMIT, 1",
    "MSG_GS, GS_OP_EMIT_CUT, 1MSG_GS_DONE, GS_OP_EMIT_CUT, 1MSG_GS, GS_OP_CUT, 2",
    "MSG_GS_DONE, GS_OP_CUT, 2MSG_GS, GS_OP_EMIT, 2MSG_GS_DONE, GS_OP_EMIT, 2",
    "MSG_GS, GS_OP_EMIT_CUT, 2MSG_GS_DONE, GS_OP_EMIT_CUT, 2MSG_GS, GS_OP_CUT, 3",
    "MSG_GS_DONE, GS_OP_CUT, 3MSG_GS, GS_OP_EMIT, 3MSG_GS_DONE, GS_OP_EMIT, 3",
    "MSG_GS, GS_OP_EMIT_CUT, 3MSG_GS_DONE, GS_OP_EMIT_CUT, 3BUF_NUM_FORMAT_UNORM",
    "BUF_NUM_FORMAT_SNORMBUF_NUM_FORMAT_USCALEDBUF_NUM_FORMAT_SSCALEDBUF_NUM_FORMAT_UINT",
    "BUF_NUM_FORMAT_SINTBUF_NUM_FORMAT_SNORM_OGLBUF_NUM_FORMAT_FLOATp10p20p0",
);
