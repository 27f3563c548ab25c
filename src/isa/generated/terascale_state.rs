// Written by scripts/regenerate from td/isa/. Do not edit.

#![cfg(feature = "inspect")]

use crate::isa::table::{BitRange, Span};

pub(crate) static STATE_FIELDS: [(Span, Span, BitRange, Span); 128] = [
    (Span(0, 17), Span(17, 10), BitRange(0, 1), Span(27, 0)), // RT0_ENABLE
    (Span(0, 17), Span(27, 10), BitRange(1, 1), Span(27, 0)), // RT1_ENABLE
    (Span(0, 17), Span(37, 10), BitRange(2, 1), Span(27, 0)), // RT2_ENABLE
    (Span(0, 17), Span(47, 10), BitRange(3, 1), Span(27, 0)), // RT3_ENABLE
    (Span(0, 17), Span(57, 10), BitRange(4, 1), Span(27, 0)), // RT4_ENABLE
    (Span(0, 17), Span(67, 10), BitRange(5, 1), Span(27, 0)), // RT5_ENABLE
    (Span(0, 17), Span(77, 10), BitRange(6, 1), Span(27, 0)), // RT6_ENABLE
    (Span(0, 17), Span(87, 10), BitRange(7, 1), Span(27, 0)), // RT7_ENABLE
    (Span(97, 14), Span(111, 14), BitRange(0, 4), Span(27, 0)), // OUTPUT0_ENABLE
    (Span(97, 14), Span(125, 14), BitRange(4, 4), Span(27, 0)), // OUTPUT1_ENABLE
    (Span(97, 14), Span(139, 14), BitRange(8, 4), Span(27, 0)), // OUTPUT2_ENABLE
    (Span(97, 14), Span(153, 14), BitRange(12, 4), Span(27, 0)), // OUTPUT3_ENABLE
    (Span(97, 14), Span(167, 14), BitRange(16, 4), Span(27, 0)), // OUTPUT4_ENABLE
    (Span(97, 14), Span(181, 14), BitRange(20, 4), Span(27, 0)), // OUTPUT5_ENABLE
    (Span(97, 14), Span(195, 14), BitRange(24, 4), Span(27, 0)), // OUTPUT6_ENABLE
    (Span(97, 14), Span(209, 14), BitRange(28, 4), Span(27, 0)), // OUTPUT7_ENABLE
    (Span(223, 17), Span(240, 15), BitRange(0, 1), Span(27, 0)), // Z_EXPORT_ENABLE
    (Span(223, 17), Span(255, 25), BitRange(1, 1), Span(27, 0)), // STENCIL_REF_EXPORT_ENABLE
    (Span(223, 17), Span(280, 7), BitRange(4, 2), Span(287, 49)), // Z_ORDER
    (Span(223, 17), Span(336, 11), BitRange(6, 1), Span(27, 0)), // KILL_ENABLE
    (Span(223, 17), Span(347, 23), BitRange(7, 1), Span(27, 0)), // COVERAGE_TO_MASK_ENABLE
    (Span(223, 17), Span(370, 18), BitRange(8, 1), Span(27, 0)), // MASK_EXPORT_ENABLE
    (Span(223, 17), Span(388, 18), BitRange(9, 1), Span(27, 0)), // DUAL_EXPORT_ENABLE
    (Span(223, 17), Span(406, 17), BitRange(10, 1), Span(27, 0)), // EXEC_ON_HIER_FAIL
    (Span(223, 17), Span(423, 12), BitRange(11, 1), Span(27, 0)), // EXEC_ON_NOOP
    (Span(223, 17), Span(435, 21), BitRange(12, 1), Span(27, 0)), // ALPHA_TO_MASK_DISABLE
    (Span(456, 17), Span(473, 15), BitRange(0, 1), Span(27, 0)), // CLIP_DIST_ENA_0
    (Span(456, 17), Span(488, 15), BitRange(1, 1), Span(27, 0)), // CLIP_DIST_ENA_1
    (Span(456, 17), Span(503, 15), BitRange(2, 1), Span(27, 0)), // CLIP_DIST_ENA_2
    (Span(456, 17), Span(518, 15), BitRange(3, 1), Span(27, 0)), // CLIP_DIST_ENA_3
    (Span(456, 17), Span(533, 15), BitRange(4, 1), Span(27, 0)), // CLIP_DIST_ENA_4
    (Span(456, 17), Span(548, 15), BitRange(5, 1), Span(27, 0)), // CLIP_DIST_ENA_5
    (Span(456, 17), Span(563, 15), BitRange(6, 1), Span(27, 0)), // CLIP_DIST_ENA_6
    (Span(456, 17), Span(578, 15), BitRange(7, 1), Span(27, 0)), // CLIP_DIST_ENA_7
    (Span(456, 17), Span(593, 15), BitRange(8, 1), Span(27, 0)), // CULL_DIST_ENA_0
    (Span(456, 17), Span(608, 15), BitRange(9, 1), Span(27, 0)), // CULL_DIST_ENA_1
    (Span(456, 17), Span(623, 15), BitRange(10, 1), Span(27, 0)), // CULL_DIST_ENA_2
    (Span(456, 17), Span(638, 15), BitRange(11, 1), Span(27, 0)), // CULL_DIST_ENA_3
    (Span(456, 17), Span(653, 15), BitRange(12, 1), Span(27, 0)), // CULL_DIST_ENA_4
    (Span(456, 17), Span(668, 15), BitRange(13, 1), Span(27, 0)), // CULL_DIST_ENA_5
    (Span(456, 17), Span(683, 15), BitRange(14, 1), Span(27, 0)), // CULL_DIST_ENA_6
    (Span(456, 17), Span(698, 15), BitRange(15, 1), Span(27, 0)), // CULL_DIST_ENA_7
    (Span(456, 17), Span(713, 18), BitRange(16, 1), Span(27, 0)), // USE_VTX_POINT_SIZE
    (Span(456, 17), Span(731, 17), BitRange(17, 1), Span(27, 0)), // USE_VTX_EDGE_FLAG
    (Span(456, 17), Span(748, 26), BitRange(18, 1), Span(27, 0)), // USE_VTX_RENDER_TARGET_INDX
    (Span(456, 17), Span(774, 21), BitRange(19, 1), Span(27, 0)), // USE_VTX_VIEWPORT_INDX
    (Span(456, 17), Span(795, 17), BitRange(20, 1), Span(27, 0)), // USE_VTX_KILL_FLAG
    (Span(456, 17), Span(812, 19), BitRange(21, 1), Span(27, 0)), // VS_OUT_MISC_VEC_ENA
    (Span(456, 17), Span(831, 22), BitRange(22, 1), Span(27, 0)), // VS_OUT_CCDIST0_VEC_ENA
    (Span(456, 17), Span(853, 22), BitRange(23, 1), Span(27, 0)), // VS_OUT_CCDIST1_VEC_ENA
    (Span(456, 17), Span(875, 24), BitRange(24, 1), Span(27, 0)), // VS_OUT_MISC_SIDE_BUS_ENA
    (Span(456, 17), Span(899, 19), BitRange(25, 1), Span(27, 0)), // USE_VTX_GS_CUT_FLAG
    (Span(918, 11), Span(929, 16), BitRange(0, 1), Span(27, 0)), // PROVIDE_Z_TO_SPI
    (Span(945, 17), Span(962, 8), BitRange(0, 8), Span(27, 0)), // SEMANTIC
    (Span(945, 17), Span(970, 11), BitRange(8, 2), Span(27, 0)), // DEFAULT_VAL
    (Span(945, 17), Span(981, 10), BitRange(10, 1), Span(27, 0)), // FLAT_SHADE
    (Span(945, 17), Span(991, 12), BitRange(11, 1), Span(27, 0)), // SEL_CENTROID
    (Span(945, 17), Span(1003, 10), BitRange(12, 1), Span(27, 0)), // SEL_LINEAR
    (Span(945, 17), Span(1013, 8), BitRange(13, 4), Span(27, 0)), // CYL_WRAP
    (Span(945, 17), Span(1021, 13), BitRange(17, 1), Span(27, 0)), // PT_SPRITE_TEX
    (Span(945, 17), Span(1034, 10), BitRange(18, 1), Span(27, 0)), // SEL_SAMPLE
    (Span(1044, 19), Span(1063, 10), BitRange(0, 6), Span(27, 0)), // NUM_INTERP
    (Span(1044, 19), Span(1073, 12), BitRange(8, 1), Span(27, 0)), // POSITION_ENA
    (Span(1044, 19), Span(1085, 17), BitRange(9, 1), Span(27, 0)), // POSITION_CENTROID
    (Span(1044, 19), Span(1102, 13), BitRange(10, 5), Span(27, 0)), // POSITION_ADDR
    (Span(1044, 19), Span(1115, 9), BitRange(15, 4), Span(27, 0)), // PARAM_GEN
    (Span(1044, 19), Span(1124, 14), BitRange(19, 7), Span(27, 0)), // PARAM_GEN_ADDR
    (Span(1044, 19), Span(1138, 17), BitRange(26, 2), Span(1155, 49)), // BARYC_SAMPLE_CNTL
    (Span(1044, 19), Span(1204, 18), BitRange(28, 1), Span(27, 0)), // PERSP_GRADIENT_ENA
    (Span(1044, 19), Span(1222, 19), BitRange(29, 1), Span(27, 0)), // LINEAR_GRADIENT_ENA
    (Span(1044, 19), Span(1241, 15), BitRange(30, 1), Span(27, 0)), // POSITION_SAMPLE
    (Span(1044, 19), Span(1256, 19), BitRange(31, 1), Span(27, 0)), // BARYC_AT_SAMPLE_ENA
    (Span(1275, 19), Span(1294, 13), BitRange(0, 1), Span(27, 0)), // GEN_INDEX_PIX
    (Span(1275, 19), Span(1307, 18), BitRange(1, 7), Span(27, 0)), // GEN_INDEX_PIX_ADDR
    (Span(1275, 19), Span(1325, 14), BitRange(8, 1), Span(27, 0)), // FRONT_FACE_ENA
    (Span(1275, 19), Span(1339, 15), BitRange(9, 2), Span(27, 0)), // FRONT_FACE_CHAN
    (Span(1275, 19), Span(1354, 19), BitRange(11, 1), Span(27, 0)), // FRONT_FACE_ALL_BITS
    (Span(1275, 19), Span(1373, 15), BitRange(12, 5), Span(27, 0)), // FRONT_FACE_ADDR
    (Span(1275, 19), Span(1388, 8), BitRange(17, 7), Span(27, 0)), // FOG_ADDR
    (Span(1275, 19), Span(1396, 21), BitRange(24, 1), Span(27, 0)), // FIXED_PT_POSITION_ENA
    (Span(1275, 19), Span(1417, 22), BitRange(25, 5), Span(27, 0)), // FIXED_PT_POSITION_ADDR
    (Span(1275, 19), Span(1439, 12), BitRange(30, 1), Span(27, 0)), // POSITION_ULC
    (Span(1451, 17), Span(1468, 16), BitRange(0, 1), Span(27, 0)), // VS_PER_COMPONENT
    (Span(1451, 17), Span(1484, 15), BitRange(1, 5), Span(27, 0)), // VS_EXPORT_COUNT
    (Span(1451, 17), Span(1499, 14), BitRange(8, 1), Span(27, 0)), // VS_EXPORTS_FOG
    (Span(1451, 17), Span(1513, 19), BitRange(9, 5), Span(27, 0)), // VS_OUT_FOG_VEC_ADDR
    (Span(1532, 13), Span(1545, 10), BitRange(0, 8), Span(27, 0)), // SEMANTIC_0
    (Span(1532, 13), Span(1555, 10), BitRange(8, 8), Span(27, 0)), // SEMANTIC_1
    (Span(1532, 13), Span(1565, 10), BitRange(16, 8), Span(27, 0)), // SEMANTIC_2
    (Span(1532, 13), Span(1575, 10), BitRange(24, 8), Span(27, 0)), // SEMANTIC_3
    (Span(1585, 17), Span(1602, 11), BitRange(0, 5), Span(27, 0)), // EXPORT_MODE
    (Span(1613, 19), Span(1632, 8), BitRange(0, 8), Span(27, 0)), // NUM_GPRS
    (Span(1613, 19), Span(1640, 10), BitRange(8, 8), Span(27, 0)), // STACK_SIZE
    (Span(1613, 19), Span(1650, 10), BitRange(21, 1), Span(27, 0)), // DX10_CLAMP
    (Span(1613, 19), Span(1660, 18), BitRange(22, 1), Span(27, 0)), // PRIME_CACHE_PGM_EN
    (Span(1613, 19), Span(1678, 19), BitRange(23, 1), Span(27, 0)), // PRIME_CACHE_ON_DRAW
    (Span(1613, 19), Span(1697, 17), BitRange(24, 3), Span(27, 0)), // FETCH_CACHE_LINES
    (Span(1613, 19), Span(1714, 19), BitRange(28, 1), Span(27, 0)), // UNCACHED_FIRST_INST
    (Span(1613, 19), Span(1733, 18), BitRange(29, 1), Span(27, 0)), // PRIME_CACHE_ENABLE
    (Span(1613, 19), Span(1751, 20), BitRange(30, 1), Span(27, 0)), // PRIME_CACHE_ON_CONST
    (Span(1771, 19), Span(1632, 8), BitRange(0, 8), Span(27, 0)), // NUM_GPRS
    (Span(1771, 19), Span(1640, 10), BitRange(8, 8), Span(27, 0)), // STACK_SIZE
    (Span(1771, 19), Span(1650, 10), BitRange(21, 1), Span(27, 0)), // DX10_CLAMP
    (Span(1771, 19), Span(1660, 18), BitRange(22, 1), Span(27, 0)), // PRIME_CACHE_PGM_EN
    (Span(1771, 19), Span(1678, 19), BitRange(23, 1), Span(27, 0)), // PRIME_CACHE_ON_DRAW
    (Span(1771, 19), Span(1697, 17), BitRange(24, 3), Span(27, 0)), // FETCH_CACHE_LINES
    (Span(1771, 19), Span(1714, 19), BitRange(28, 1), Span(27, 0)), // UNCACHED_FIRST_INST
    (Span(1771, 19), Span(1733, 18), BitRange(29, 1), Span(27, 0)), // PRIME_CACHE_ENABLE
    (Span(1771, 19), Span(1751, 20), BitRange(30, 1), Span(27, 0)), // PRIME_CACHE_ON_CONST
    (Span(1771, 19), Span(1790, 12), BitRange(31, 1), Span(27, 0)), // CLAMP_CONSTS
    (Span(1802, 19), Span(1632, 8), BitRange(0, 8), Span(27, 0)), // NUM_GPRS
    (Span(1802, 19), Span(1640, 10), BitRange(8, 8), Span(27, 0)), // STACK_SIZE
    (Span(1802, 19), Span(1650, 10), BitRange(21, 1), Span(27, 0)), // DX10_CLAMP
    (Span(1802, 19), Span(1660, 18), BitRange(22, 1), Span(27, 0)), // PRIME_CACHE_PGM_EN
    (Span(1802, 19), Span(1678, 19), BitRange(23, 1), Span(27, 0)), // PRIME_CACHE_ON_DRAW
    (Span(1802, 19), Span(1697, 17), BitRange(24, 3), Span(27, 0)), // FETCH_CACHE_LINES
    (Span(1802, 19), Span(1714, 19), BitRange(28, 1), Span(27, 0)), // UNCACHED_FIRST_INST
    (Span(1802, 19), Span(1733, 18), BitRange(29, 1), Span(27, 0)), // PRIME_CACHE_ENABLE
    (Span(1802, 19), Span(1751, 20), BitRange(30, 1), Span(27, 0)), // PRIME_CACHE_ON_CONST
    (Span(1821, 15), Span(1836, 11), BitRange(0, 8), Span(27, 0)), // SEMANTIC_ID
    (Span(1847, 21), Span(1868, 5), BitRange(0, 32), Span(27, 0)), // CLEAR
    (Span(1873, 19), Span(1892, 11), BitRange(0, 8), Span(27, 0)), // REUSE_DEPTH
    (Span(1903, 18), Span(1921, 14), BitRange(0, 1), Span(27, 0)), // PRIMITIVEID_EN
    (Span(1935, 21), Span(1956, 11), BitRange(0, 1), Span(27, 0)), // BUFFER_0_EN
    (Span(1935, 21), Span(1967, 11), BitRange(1, 1), Span(27, 0)), // BUFFER_1_EN
    (Span(1935, 21), Span(1978, 11), BitRange(2, 1), Span(27, 0)), // BUFFER_2_EN
    (Span(1935, 21), Span(1989, 11), BitRange(3, 1), Span(27, 0)), // BUFFER_3_EN
    (Span(2000, 27), Span(2027, 15), BitRange(0, 8), Span(27, 0)), // VTX_REUSE_DEPTH
];

pub(crate) const STRINGS: &str = concat!(
    "CB_SHADER_CONTROLRT0_ENABLERT1_ENABLERT2_ENABLERT3_ENABLERT4_ENABLERT5_ENABLERT6_ENABLE",
    "RT7_ENABLECB_SHADER_MASKOUTPUT0_ENABLEOUTPUT1_ENABLEOUTPUT2_ENABLEOUTPUT3_ENABLE",
    "OUTPUT4_ENABLEOUTPUT5_ENABLEOUTPUT6_ENABLEOUTPUT7_ENABLEDB_SHADER_CONTROLZ_EXPORT_ENABLE",
    "STENCIL_REF_EXPORT_ENABLEZ_ORDERLATE_Z EARLY_Z_THEN_LATE_Z RE_Z EARLY_Z_THEN_RE_ZKILL_ENABLE",
    "COVERAGE_TO_MASK_ENABLEMASK_EXPORT_ENABLEDUAL_EXPORT_ENABLEEXEC_ON_HIER_FAILEXEC_ON_NOOP",
    "ALPHA_TO_MASK_DISABLEPA_CL_VS_OUT_CNTLCLIP_DIST_ENA_0CLIP_DIST_ENA_1CLIP_DIST_ENA_2",
    "CLIP_DIST_ENA_3CLIP_DIST_ENA_4CLIP_DIST_ENA_5CLIP_DIST_ENA_6CLIP_DIST_ENA_7CULL_DIST_ENA_0",
    "CULL_DIST_ENA_1CULL_DIST_ENA_2CULL_DIST_ENA_3CULL_DIST_ENA_4CULL_DIST_ENA_5CULL_DIST_ENA_6",
    "CULL_DIST_ENA_7USE_VTX_POINT_SIZEUSE_VTX_EDGE_FLAGUSE_VTX_RENDER_TARGET_INDX",
    "USE_VTX_VIEWPORT_INDXUSE_VTX_KILL_FLAGVS_OUT_MISC_VEC_ENAVS_OUT_CCDIST0_VEC_ENA",
    "VS_OUT_CCDIST1_VEC_ENAVS_OUT_MISC_SIDE_BUS_ENAUSE_VTX_GS_CUT_FLAGSPI_INPUT_ZPROVIDE_Z_TO_SPI",
    "SPI_PS_INPUT_CNTLSEMANTICDEFAULT_VALFLAT_SHADESEL_CENTROIDSEL_LINEARCYL_WRAPPT_SPRITE_TEX",
    "SEL_SAMPLESPI_PS_IN_CONTROL_0NUM_INTERPPOSITION_ENAPOSITION_CENTROIDPOSITION_ADDRPARAM_GEN",
    "PARAM_GEN_ADDRBARYC_SAMPLE_CNTLCENTROIDS_ONLY CENTERS_ONLY CENTROIDS_AND_CENTERS",
    "PERSP_GRADIENT_ENALINEAR_GRADIENT_ENAPOSITION_SAMPLEBARYC_AT_SAMPLE_ENASPI_PS_IN_CONTROL_1",
    "GEN_INDEX_PIXGEN_INDEX_PIX_ADDRFRONT_FACE_ENAFRONT_FACE_CHANFRONT_FACE_ALL_BITS",
    "FRONT_FACE_ADDRFOG_ADDRFIXED_PT_POSITION_ENAFIXED_PT_POSITION_ADDRPOSITION_ULC",
    "SPI_VS_OUT_CONFIGVS_PER_COMPONENTVS_EXPORT_COUNTVS_EXPORTS_FOGVS_OUT_FOG_VEC_ADDR",
    "SPI_VS_OUT_IDSEMANTIC_0SEMANTIC_1SEMANTIC_2SEMANTIC_3SQ_PGM_EXPORTS_PSEXPORT_MODE",
    "SQ_PGM_RESOURCES_GSNUM_GPRSSTACK_SIZEDX10_CLAMPPRIME_CACHE_PGM_ENPRIME_CACHE_ON_DRAW",
    "FETCH_CACHE_LINESUNCACHED_FIRST_INSTPRIME_CACHE_ENABLEPRIME_CACHE_ON_CONST",
    "SQ_PGM_RESOURCES_PSCLAMP_CONSTSSQ_PGM_RESOURCES_VSSQ_VTX_SEMANTICSEMANTIC_ID",
    "SQ_VTX_SEMANTIC_CLEARCLEARVGT_HOS_REUSE_DEPTHREUSE_DEPTHVGT_PRIMITIVEID_ENPRIMITIVEID_EN",
    "VGT_STRMOUT_BUFFER_ENBUFFER_0_ENBUFFER_1_ENBUFFER_2_ENBUFFER_3_ENVGT_VERTEX_REUSE_BLOCK_CNTL",
    "VTX_REUSE_DEPTH",
);
