// The fields of the R700 registers that a Wii U shader's header holds. Their names and places are those
// of the decaf emulator (latte_registers_*.h), since Wii U shaders' sources set them by these names.

// `names` spells the values from 0 on.
class TsStateField<string home, string spelling, int low, int count = 1, list<string> names = []>
    : BitRange<low, count> {
  string register = home;
  string name = spelling;
  list<string> values = names;
}

// Fields of one width, side by side.
multiclass TsStateFields<string home, int low, list<string> spellings, int count = 1> {
  foreach n = !range(spellings) in
  def : TsStateField<home, spellings[n], !add(low, !mul(n, count)), count>;
}

class TsNumbered<string before, int count, string after = ""> {
  list<string> all = !foreach(n, !range(count), before # n # after);
}

foreach stage = ["VS", "PS", "GS"] in {
  defvar home = "SQ_PGM_RESOURCES_" # stage;
  defm : TsStateFields<home, 0, ["NUM_GPRS", "STACK_SIZE"], 8>;
  defm : TsStateFields<home, 21, ["DX10_CLAMP", "PRIME_CACHE_PGM_EN", "PRIME_CACHE_ON_DRAW"]>;
  def : TsStateField<home, "FETCH_CACHE_LINES", 24, 3>;
  defm : TsStateFields<home, 28, ["UNCACHED_FIRST_INST", "PRIME_CACHE_ENABLE", "PRIME_CACHE_ON_CONST"]>;
}
def : TsStateField<"SQ_PGM_RESOURCES_PS", "CLAMP_CONSTS", 31>;

// Vertices.

def : TsStateField<"VGT_PRIMITIVEID_EN", "PRIMITIVEID_EN", 0>;
def : TsStateField<"SPI_VS_OUT_CONFIG", "VS_PER_COMPONENT", 0>;
def : TsStateField<"SPI_VS_OUT_CONFIG", "VS_EXPORT_COUNT", 1, 5>;
def : TsStateField<"SPI_VS_OUT_CONFIG", "VS_EXPORTS_FOG", 8>;
def : TsStateField<"SPI_VS_OUT_CONFIG", "VS_OUT_FOG_VEC_ADDR", 9, 5>;
defm : TsStateFields<"SPI_VS_OUT_ID", 0, TsNumbered<"SEMANTIC_", 4>.all, 8>;
defm : TsStateFields<"PA_CL_VS_OUT_CNTL", 0,
    TsNumbered<"CLIP_DIST_ENA_", 8>.all # TsNumbered<"CULL_DIST_ENA_", 8>.all #
    ["USE_VTX_POINT_SIZE", "USE_VTX_EDGE_FLAG", "USE_VTX_RENDER_TARGET_INDX", "USE_VTX_VIEWPORT_INDX",
     "USE_VTX_KILL_FLAG", "VS_OUT_MISC_VEC_ENA", "VS_OUT_CCDIST0_VEC_ENA", "VS_OUT_CCDIST1_VEC_ENA",
     "VS_OUT_MISC_SIDE_BUS_ENA", "USE_VTX_GS_CUT_FLAG"]>;
def : TsStateField<"SQ_VTX_SEMANTIC_CLEAR", "CLEAR", 0, 32>;
def : TsStateField<"SQ_VTX_SEMANTIC", "SEMANTIC_ID", 0, 8>;
defm : TsStateFields<"VGT_STRMOUT_BUFFER_EN", 0, TsNumbered<"BUFFER_", 4, "_EN">.all>;
def : TsStateField<"VGT_VERTEX_REUSE_BLOCK_CNTL", "VTX_REUSE_DEPTH", 0, 8>;
def : TsStateField<"VGT_HOS_REUSE_DEPTH", "REUSE_DEPTH", 0, 8>;

// Pixels.

def : TsStateField<"SQ_PGM_EXPORTS_PS", "EXPORT_MODE", 0, 5>;

def : TsStateField<"SPI_PS_IN_CONTROL_0", "NUM_INTERP", 0, 6>;
defm : TsStateFields<"SPI_PS_IN_CONTROL_0", 8, ["POSITION_ENA", "POSITION_CENTROID"]>;
def : TsStateField<"SPI_PS_IN_CONTROL_0", "POSITION_ADDR", 10, 5>;
def : TsStateField<"SPI_PS_IN_CONTROL_0", "PARAM_GEN", 15, 4>;
def : TsStateField<"SPI_PS_IN_CONTROL_0", "PARAM_GEN_ADDR", 19, 7>;
def : TsStateField<"SPI_PS_IN_CONTROL_0", "BARYC_SAMPLE_CNTL", 26, 2,
                   ["CENTROIDS_ONLY", "CENTERS_ONLY", "CENTROIDS_AND_CENTERS"]>;
defm : TsStateFields<"SPI_PS_IN_CONTROL_0", 28,
    ["PERSP_GRADIENT_ENA", "LINEAR_GRADIENT_ENA", "POSITION_SAMPLE", "BARYC_AT_SAMPLE_ENA"]>;

def : TsStateField<"SPI_PS_IN_CONTROL_1", "GEN_INDEX_PIX", 0>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "GEN_INDEX_PIX_ADDR", 1, 7>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FRONT_FACE_ENA", 8>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FRONT_FACE_CHAN", 9, 2>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FRONT_FACE_ALL_BITS", 11>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FRONT_FACE_ADDR", 12, 5>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FOG_ADDR", 17, 7>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FIXED_PT_POSITION_ENA", 24>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "FIXED_PT_POSITION_ADDR", 25, 5>;
def : TsStateField<"SPI_PS_IN_CONTROL_1", "POSITION_ULC", 30>;

def : TsStateField<"SPI_PS_INPUT_CNTL", "SEMANTIC", 0, 8>;
def : TsStateField<"SPI_PS_INPUT_CNTL", "DEFAULT_VAL", 8, 2>;
defm : TsStateFields<"SPI_PS_INPUT_CNTL", 10, ["FLAT_SHADE", "SEL_CENTROID", "SEL_LINEAR"]>;
def : TsStateField<"SPI_PS_INPUT_CNTL", "CYL_WRAP", 13, 4>;
defm : TsStateFields<"SPI_PS_INPUT_CNTL", 17, ["PT_SPRITE_TEX", "SEL_SAMPLE"]>;

defm : TsStateFields<"CB_SHADER_MASK", 0, TsNumbered<"OUTPUT", 8, "_ENABLE">.all, 4>;
defm : TsStateFields<"CB_SHADER_CONTROL", 0, TsNumbered<"RT", 8, "_ENABLE">.all>;

defm : TsStateFields<"DB_SHADER_CONTROL", 0, ["Z_EXPORT_ENABLE", "STENCIL_REF_EXPORT_ENABLE"]>;
def : TsStateField<"DB_SHADER_CONTROL", "Z_ORDER", 4, 2,
                   ["LATE_Z", "EARLY_Z_THEN_LATE_Z", "RE_Z", "EARLY_Z_THEN_RE_Z"]>;
defm : TsStateFields<"DB_SHADER_CONTROL", 6,
    ["KILL_ENABLE", "COVERAGE_TO_MASK_ENABLE", "MASK_EXPORT_ENABLE", "DUAL_EXPORT_ENABLE",
     "EXEC_ON_HIER_FAIL", "EXEC_ON_NOOP", "ALPHA_TO_MASK_DISABLE"]>;
def : TsStateField<"SPI_INPUT_Z", "PROVIDE_Z_TO_SPI", 0>;
