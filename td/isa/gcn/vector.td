// GCN's vector arithmetic, which runs for each work-item. Most instructions have a form of one word
// (`_e32`), and one of two words (`_e64`, the format VOP3) with modifiers and freer operands.

class GcnVectorResult<int first, GcnType type> : GcnVectors<first, type.words, true> {
  let number = type.number;
}

// The sources of a form of one word.
class GcnSource0<GcnType type, list<GcnCodeKind> refused = []>
    : GcnValue<BitRange<0, 9>, type, GcnValues # [GcnKindLiteral], refused>;
class GcnSource1<GcnType type> : GcnVectors<9, type.words> {
  let number = type.number;
}

// `vcc`, which a form of one word uses without a field for it.
class GcnFixedVcc<bit isResult> : GcnValue<BitRange<0, 0>, GcnB64, [GcnKindScalar]> {
  let base = GcnVcc.value;
  let written = isResult;
}

// Source `n` of a VOP3 form. Only the first may come straight from local memory.
class GcnSource<int n, GcnType type, list<GcnCodeKind> refused = []>
    : GcnValue<BitRange<!add(32, !mul(9, n)), 9>, type, GcnValues,
               refused # !if(n, [GcnKindLdsDirect], []) #
               !if(!eq(type.number, "Half"), [GcnKindInline], []) #
               !if(!eq(type.words, 4), GcnScalarValues, [])> {
  let position = n;
}
def GcnMaskSource : GcnValue<BitRange<50, 9>, GcnB64, GcnScalarValues, [GcnKindInline]>;
def GcnCarryResult : GcnScalarResult<BitRange<8, 7>, 2>;

// The sources and modifiers of a VOP3 form. LLVM takes modifiers only on floats. A carry's field
// lies where `abs` and `clamp` otherwise are.
class GcnWide<GcnType result, list<GcnType> types, list<GcnCodeKind> refused = []> {
  list<GcnOperand> sources = !foreach(n, !range(types), GcnSource<n, types[n], refused>);
  int floats = !foldl(0, !range(types), mask, n, !or(mask, !shl(!if(types[n].is_float, 1, 0), n)));
  list<GcnSetting> beside_carry = [GcnSetting<GcnNeg, BitRange<61, !size(types)>, floats>,
                                   GcnSetting<GcnOmod, BitRange<59, 2>, !if(result.scales, -1, 0)>];
  list<GcnSetting> settings = [GcnSetting<GcnAbs, BitRange<8, !size(types)>, floats>,
                               GcnSetting<GcnClamp, BitRange<11, 1>, result.is_float>] #
                              beside_carry;
}

class GcnWideForm<int opcode, GcnType result, list<GcnType> types, string suffix = "_e64",
                  list<GcnCodeKind> refused = []>
    : GcnForm<GcnVop3, opcode,
              [GcnVectorResult<0, result>]<GcnOperand> # GcnWide<result, types, refused>.sources,
              GcnWide<result, types>.settings, suffix>;

// Where the opcodes of the short formats start among those of VOP3. VOPC's start at 0.
defvar GcnWideVop2 = 256;
defvar GcnWideVop1 = 384;

class Vop2<int opcode, GcnType result, GcnType a = result, GcnType b = a,
           list<GcnCodeKind> refused = []> : GcnInstruction<[
  GcnForm<GcnVop2, opcode, [GcnVectorResult<17, result>, GcnSource0<a, refused>, GcnSource1<b>], [],
          "_e32">,
  GcnWideForm<!add(GcnWideVop2, opcode), result, [a, b], "_e64", refused>]>;

// It takes its sources in the opposite order.
class Vop2Reversed<int opcode, GcnType type> : Vop2<opcode, type, type, type, [GcnKindLdsDirect]>;

class Vop2Carry<int opcode, bit carryIn, list<GcnCodeKind> refused = []> : GcnInstruction<[
  GcnForm<GcnVop2, opcode,
          [GcnVectorResult<17, GcnB32>, GcnFixedVcc<true>, GcnSource0<GcnB32, refused>,
           GcnSource1<GcnB32>]<GcnOperand> # !if(carryIn, [GcnFixedVcc<false>]<GcnOperand>, []),
          [], "_e32">,
  GcnForm<GcnVop3, !add(GcnWideVop2, opcode),
          [GcnVectorResult<0, GcnB32>, GcnCarryResult, GcnSource<0, GcnB32, refused>,
           GcnSource<1, GcnB32>]<GcnOperand> # !if(carryIn, [GcnMaskSource]<GcnOperand>, []),
          GcnWide<GcnB32, [GcnB32, GcnB32]>.beside_carry, "_e64">]>;

def v_cndmask_b32 : GcnInstruction<[
  GcnForm<GcnVop2, 0, [GcnVectorResult<17, GcnB32>, GcnSource0<GcnB32>, GcnSource1<GcnB32>,
                       GcnFixedVcc<false>], [], "_e32">,
  GcnForm<GcnVop3, GcnWideVop2, [GcnVectorResult<0, GcnB32>, GcnSource<0, GcnB32>,
                                 GcnSource<1, GcnB32>, GcnMaskSource],
          GcnWide<GcnB32, [GcnF32, GcnF32]>.settings, "_e64">]>;

// The number of a lane, which the verifier does not count among the scalar sources.
class GcnLane<int first, int width> : GcnValue<BitRange<first, width>, GcnB32, GcnScalarValues> {
  let role = "Lane";
}
def GcnLaneResult : GcnScalarResult<BitRange<17, 8>, 1, [GcnKindM0]>;
defvar GcnNotVectors = GcnScalarValues # [GcnKindLiteral];

def v_readlane_b32 : GcnInstruction<[
  GcnForm<GcnVop2, 1, [GcnLaneResult, GcnSource0<GcnB32, GcnNotVectors>,
                       GcnLane<9, 8>]>,
  GcnForm<GcnVop3, !add(GcnWideVop2, 1), [GcnScalarResult<BitRange<0, 8>, 1>, GcnSource<0, GcnB32>,
                                          GcnLane<41, 9>], [], "_e64", false>]>;
def v_writelane_b32 : GcnInstruction<[
  GcnForm<GcnVop2, 2, [GcnVectorResult<17, GcnB32>, GcnSource0<GcnB32, [GcnKindVector]>,
                       GcnLane<9, 8>]>,
  GcnForm<GcnVop3, !add(GcnWideVop2, 2), [GcnVectorResult<0, GcnB32>, GcnSource<0, GcnB32>,
                                          GcnLane<41, 9>], [], "_e64", false>]>;
def v_madmk_f32 : GcnInstruction<[GcnForm<GcnVop2, 32,
    [GcnVectorResult<17, GcnF32>, GcnSource0<GcnF32>, GcnConstant, GcnSource1<GcnF32>]>]>;
def v_madak_f32 : GcnInstruction<[GcnForm<GcnVop2, 33,
    [GcnVectorResult<17, GcnF32>, GcnSource0<GcnF32>, GcnSource1<GcnF32>, GcnConstant]>]>;

def v_add_f32 : Vop2<3, GcnF32>;
def v_sub_f32 : Vop2<4, GcnF32>;
def v_subrev_f32 : Vop2Reversed<5, GcnF32>;
def v_mac_legacy_f32 : Vop2<6, GcnF32>;
def v_mul_legacy_f32 : Vop2<7, GcnF32>;
def v_mul_f32 : Vop2<8, GcnF32>;
def v_mul_i32_i24 : Vop2<9, GcnB32>;
def v_mul_hi_i32_i24 : Vop2<10, GcnB32>;
def v_mul_u32_u24 : Vop2<11, GcnB32>;
def v_mul_hi_u32_u24 : Vop2<12, GcnB32>;
def v_min_legacy_f32 : Vop2<13, GcnF32>;
def v_max_legacy_f32 : Vop2<14, GcnF32>;
def v_min_f32 : Vop2<15, GcnF32>;
def v_max_f32 : Vop2<16, GcnF32>;
def v_min_i32 : Vop2<17, GcnB32>;
def v_max_i32 : Vop2<18, GcnB32>;
def v_min_u32 : Vop2<19, GcnB32>;
def v_max_u32 : Vop2<20, GcnB32>;
def v_lshr_b32 : Vop2<21, GcnB32>;
def v_lshrrev_b32 : Vop2Reversed<22, GcnB32>;
def v_ashr_i32 : Vop2<23, GcnB32>;
def v_ashrrev_i32 : Vop2Reversed<24, GcnB32>;
def v_lshl_b32 : Vop2<25, GcnB32>;
def v_lshlrev_b32 : Vop2Reversed<26, GcnB32>;
def v_and_b32 : Vop2<27, GcnB32>;
def v_or_b32 : Vop2<28, GcnB32>;
def v_xor_b32 : Vop2<29, GcnB32>;
def v_bfm_b32 : Vop2<30, GcnB32>;
def v_mac_f32 : Vop2<31, GcnF32>;
def v_bcnt_u32_b32 : Vop2<34, GcnB32>;
def v_mbcnt_lo_u32_b32 : Vop2<35, GcnB32>;
def v_mbcnt_hi_u32_b32 : Vop2<36, GcnB32>;
def v_add_i32 : Vop2Carry<37, false>;
def v_sub_i32 : Vop2Carry<38, false>;
def v_subrev_i32 : Vop2Carry<39, false, [GcnKindLdsDirect]>;
def v_addc_u32 : Vop2Carry<40, true>;
def v_subb_u32 : Vop2Carry<41, true>;
def v_subbrev_u32 : Vop2Carry<42, true, [GcnKindLdsDirect]>;
def v_ldexp_f32 : Vop2<43, GcnF32, GcnF32, GcnB32>;
def v_cvt_pkaccum_u8_f32 : Vop2<44, GcnB32, GcnF32, GcnB32>;
def v_cvt_pknorm_i16_f32 : Vop2<45, GcnB32, GcnF32>;
def v_cvt_pknorm_u16_f32 : Vop2<46, GcnB32, GcnF32>;
def v_cvt_pkrtz_f16_f32 : Vop2<47, GcnF16, GcnF32>;
def v_cvt_pk_u16_u32 : Vop2<48, GcnB32>;
def v_cvt_pk_i16_i32 : Vop2<49, GcnB32>;

class Vop1<int opcode, GcnType result, GcnType a = result, list<GcnCodeKind> refused = []>
    : GcnInstruction<[
  GcnForm<GcnVop1, opcode, [GcnVectorResult<17, result>, GcnSource0<a, refused>], [], "_e32">,
  GcnWideForm<!add(GcnWideVop1, opcode), result, [a], "_e64", refused>]>;

class Vop1Bare<int opcode> : GcnInstruction<[
  GcnForm<GcnVop1, opcode, []>, GcnForm<GcnVop3, !add(GcnWideVop1, opcode), [], [], "_e64">]>;

def v_readfirstlane_b32 : GcnInstruction<[
  GcnForm<GcnVop1, 2, [GcnLaneResult, GcnSource0<GcnB32, GcnNotVectors>]>,
  GcnForm<GcnVop3, !add(GcnWideVop1, 2), [GcnScalarResult<BitRange<0, 8>, 1>, GcnSource<0, GcnB32>],
          [], "_e64", false>]>;

def v_nop : Vop1Bare<0>;
def v_mov_b32 : Vop1<1, GcnB32>;
def v_cvt_i32_f64 : Vop1<3, GcnTruncated, GcnF64>;
def v_cvt_f64_i32 : Vop1<4, GcnF64, GcnB32>;
def v_cvt_f32_i32 : Vop1<5, GcnF32, GcnB32>;
def v_cvt_f32_u32 : Vop1<6, GcnF32, GcnB32>;
def v_cvt_u32_f32 : Vop1<7, GcnTruncated, GcnF32>;
def v_cvt_i32_f32 : Vop1<8, GcnTruncated, GcnF32>;
let in_llvm = GcnNone in
def v_mov_fed_b32 : Vop1<9, GcnB32>, GcnRefused<"Debugging">;
def v_cvt_f16_f32 : Vop1<10, GcnF16, GcnF32>;
def v_cvt_f32_f16 : Vop1<11, GcnF32, GcnF16>;
def v_cvt_rpi_i32_f32 : Vop1<12, GcnB32, GcnF32>;
def v_cvt_flr_i32_f32 : Vop1<13, GcnB32, GcnF32>;
def v_cvt_off_f32_i4 : Vop1<14, GcnF32, GcnB32>;
def v_cvt_f32_f64 : Vop1<15, GcnF32, GcnF64>;
def v_cvt_f64_f32 : Vop1<16, GcnF64, GcnF32>;
def v_cvt_f32_ubyte0 : Vop1<17, GcnF32, GcnB32>;
def v_cvt_f32_ubyte1 : Vop1<18, GcnF32, GcnB32>;
def v_cvt_f32_ubyte2 : Vop1<19, GcnF32, GcnB32>;
def v_cvt_f32_ubyte3 : Vop1<20, GcnF32, GcnB32>;
def v_cvt_u32_f64 : Vop1<21, GcnTruncated, GcnF64>;
def v_cvt_f64_u32 : Vop1<22, GcnF64, GcnB32>;
let encodings = GcnCI in {
  def v_trunc_f64 : Vop1<23, GcnF64>;
  def v_ceil_f64 : Vop1<24, GcnF64>;
  def v_rndne_f64 : Vop1<25, GcnF64>;
  def v_floor_f64 : Vop1<26, GcnF64>;
}
def v_fract_f32 : Vop1<32, GcnF32>;
def v_trunc_f32 : Vop1<33, GcnF32>;
def v_ceil_f32 : Vop1<34, GcnF32>;
def v_rndne_f32 : Vop1<35, GcnF32>;
def v_floor_f32 : Vop1<36, GcnF32>;
def v_exp_f32 : Vop1<37, GcnF32>;
def v_log_clamp_f32 : Vop1<38, GcnF32>;
def v_log_f32 : Vop1<39, GcnF32>;
def v_rcp_clamp_f32 : Vop1<40, GcnF32>;
def v_rcp_legacy_f32 : Vop1<41, GcnF32>;
def v_rcp_f32 : Vop1<42, GcnF32>;
def v_rcp_iflag_f32 : Vop1<43, GcnF32>;
def v_rsq_clamp_f32 : Vop1<44, GcnF32>;
def v_rsq_legacy_f32 : Vop1<45, GcnF32>;
def v_rsq_f32 : Vop1<46, GcnF32>;
def v_rcp_f64 : Vop1<47, GcnF64>;
def v_rcp_clamp_f64 : Vop1<48, GcnF64>;
def v_rsq_f64 : Vop1<49, GcnF64>;
def v_rsq_clamp_f64 : Vop1<50, GcnF64>;
def v_sqrt_f32 : Vop1<51, GcnF32>;
def v_sqrt_f64 : Vop1<52, GcnF64>;
def v_sin_f32 : Vop1<53, GcnF32>;
def v_cos_f32 : Vop1<54, GcnF32>;
def v_not_b32 : Vop1<55, GcnB32>;
def v_bfrev_b32 : Vop1<56, GcnB32>;
def v_ffbh_u32 : Vop1<57, GcnB32>;
def v_ffbl_b32 : Vop1<58, GcnB32>;
def v_ffbh_i32 : Vop1<59, GcnB32>;
def v_frexp_exp_i32_f64 : Vop1<60, GcnTruncated, GcnF64>;
def v_frexp_mant_f64 : Vop1<61, GcnF64>;
def v_fract_f64 : Vop1<62, GcnF64>;
def v_frexp_exp_i32_f32 : Vop1<63, GcnB32, GcnF32>;
def v_frexp_mant_f32 : Vop1<64, GcnF32>;
def v_clrexcp : Vop1Bare<65>;
let implied = GcnM0 in {
  let implicit = "IndexesResult" in
  def v_movreld_b32 : Vop1<66, GcnB32>;
  let implicit = "IndexesSource" in
  def v_movrels_b32 : Vop1<67, GcnB32, GcnB32, GcnNotVectors # [GcnKindLdsDirect]>;
  let implicit = "IndexesBoth" in
  def v_movrelsd_b32 : Vop1<68, GcnB32, GcnB32, GcnNotVectors # [GcnKindLdsDirect]>;
}
let encodings = GcnCI in {
  def v_log_legacy_f32 : Vop1<69, GcnF32>;
  def v_exp_legacy_f32 : Vop1<70, GcnF32>;
}

class Vopc<int opcode, GcnType a, GcnType b = a> : GcnInstruction<[
  GcnForm<GcnVopc, opcode, [GcnFixedVcc<true>, GcnSource0<a>, GcnSource1<b>], [], "_e32">,
  GcnForm<GcnVop3, opcode,
          [GcnScalarResult<BitRange<0, 8>, 2>, GcnSource<0, a>, GcnSource<1, b>],
          GcnWide<GcnB64, [a, b]>.settings, "_e64">]>;

// The low bits of a comparison's opcode say when it is true: 1 if less, 2 if equal, 4 if greater,
// and for floats 8 if unordered. With `x` it also writes `exec`, and with `s` any NaN signals.
defvar GcnFloatTests = ["f", "lt", "eq", "le", "gt", "lg", "ge", "o",
                        "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"];
defvar GcnIntegerTests = ["f", "lt", "eq", "le", "gt", "ne", "ge", "t"];

foreach x = [0, 1] in foreach wide = [0, 1] in let implicit = !if(x, "WritesExec", "Nothing") in {
  defvar first = !add(!mul(16, x), !mul(32, wide));
  defvar exec = !if(x, "x_", "_");
  defvar size = !if(wide, "64", "32");
  defvar float = !if(wide, GcnF64, GcnF32);
  defvar integer = !if(wide, GcnB64, GcnB32);
  defvar writesExec = !if(x, "true", "false");
  foreach i = !range(GcnFloatTests) in {
    defvar test = GcnFloatTests[i];
    let semantics = ["Compare", !cast<string>(i), "Floats", writesExec] in {
      def v_cmp # exec # test # _f # size : Vopc<!add(first, i), float>;
      def v_cmps # exec # test # _f # size : Vopc<!add(64, first, i), float>;
    }
  }
  foreach i = !range(GcnIntegerTests) in {
    defvar test = GcnIntegerTests[i];
    let semantics = ["Compare", !cast<string>(i), "Signed", writesExec] in
    def v_cmp # exec # test # _i # size : Vopc<!add(128, first, i), integer>;
    let semantics = ["Compare", !cast<string>(i), "Unsigned", writesExec] in
    def v_cmp # exec # test # _u # size : Vopc<!add(192, first, i), integer>;
  }
  def v_cmp # exec # class_f # size : Vopc<!add(136, first), float, GcnB32>,
                                      GcnSemantics<["Classify", writesExec]>;
}

class Vop3<int opcode, GcnType result, list<GcnType> sources = [result, result, result]>
    : GcnInstruction<[GcnWideForm<opcode, result, sources, "">]>;

class Vop3Carry<int opcode, GcnType result, list<GcnType> sources = [result, result, result]>
    : GcnInstruction<[GcnForm<GcnVop3, opcode,
          [GcnVectorResult<0, result>, GcnCarryResult]<GcnOperand> #
          GcnWide<result, sources>.sources,
          GcnWide<result, sources>.beside_carry>]>;

def v_mad_legacy_f32 : Vop3<320, GcnF32>;
def v_mad_f32 : Vop3<321, GcnF32>;
def v_mad_i32_i24 : Vop3<322, GcnB32>;
def v_mad_u32_u24 : Vop3<323, GcnB32>;
def v_cubeid_f32 : Vop3<324, GcnF32>;
def v_cubesc_f32 : Vop3<325, GcnF32>;
def v_cubetc_f32 : Vop3<326, GcnF32>;
def v_cubema_f32 : Vop3<327, GcnF32>;
def v_bfe_u32 : Vop3<328, GcnB32>;
def v_bfe_i32 : Vop3<329, GcnB32>;
def v_bfi_b32 : Vop3<330, GcnB32>;
def v_fma_f32 : Vop3<331, GcnF32>;
def v_fma_f64 : Vop3<332, GcnF64>;
def v_lerp_u8 : Vop3<333, GcnB32>;
def v_alignbit_b32 : Vop3<334, GcnB32>;
def v_alignbyte_b32 : Vop3<335, GcnB32>;
def v_mullit_f32 : Vop3<336, GcnF32>;
def v_min3_f32 : Vop3<337, GcnF32>;
def v_min3_i32 : Vop3<338, GcnB32>;
def v_min3_u32 : Vop3<339, GcnB32>;
def v_max3_f32 : Vop3<340, GcnF32>;
def v_max3_i32 : Vop3<341, GcnB32>;
def v_max3_u32 : Vop3<342, GcnB32>;
def v_med3_f32 : Vop3<343, GcnF32>;
def v_med3_i32 : Vop3<344, GcnB32>;
def v_med3_u32 : Vop3<345, GcnB32>;
def v_sad_u8 : Vop3<346, GcnB32>;
def v_sad_hi_u8 : Vop3<347, GcnB32>;
def v_sad_u16 : Vop3<348, GcnB32>;
def v_sad_u32 : Vop3<349, GcnB32>;
def v_cvt_pk_u8_f32 : Vop3<350, GcnB32, [GcnF32, GcnB32, GcnB32]>;
def v_div_fixup_f32 : Vop3<351, GcnF32>;
def v_div_fixup_f64 : Vop3<352, GcnF64>;
def v_lshl_b64 : Vop3<353, GcnB64, [GcnB64, GcnB32]>;
def v_lshr_b64 : Vop3<354, GcnB64, [GcnB64, GcnB32]>;
def v_ashr_i64 : Vop3<355, GcnB64, [GcnB64, GcnB32]>;
def v_add_f64 : Vop3<356, GcnF64, [GcnF64, GcnF64]>;
def v_mul_f64 : Vop3<357, GcnF64, [GcnF64, GcnF64]>;
def v_min_f64 : Vop3<358, GcnF64, [GcnF64, GcnF64]>;
def v_max_f64 : Vop3<359, GcnF64, [GcnF64, GcnF64]>;
def v_ldexp_f64 : Vop3<360, GcnF64, [GcnF64, GcnB32]>;
def v_mul_lo_u32 : Vop3<361, GcnB32, [GcnB32, GcnB32]>;
def v_mul_hi_u32 : Vop3<362, GcnB32, [GcnB32, GcnB32]>;
def v_mul_lo_i32 : Vop3<363, GcnB32, [GcnB32, GcnB32]>;
def v_mul_hi_i32 : Vop3<364, GcnB32, [GcnB32, GcnB32]>;
def v_div_scale_f32 : Vop3Carry<365, GcnF32>;
def v_div_scale_f64 : Vop3Carry<366, GcnF64>;
let implied = GcnVcc in {
  def v_div_fmas_f32 : Vop3<367, GcnF32>;
  def v_div_fmas_f64 : Vop3<368, GcnF64>;
}
def v_msad_u8 : Vop3<369, GcnB32>;
let encodings = GcnSI, in_llvm = GcnNone in
def v_qsad_u8 : Vop3<370, GcnB64, [GcnB64, GcnB32, GcnB64]>;
let encodings = GcnCI in
def v_qsad_pk_u16_u8 : Vop3<370, GcnB64, [GcnB64, GcnB32, GcnB64]>;
def v_mqsad_pk_u16_u8 : Vop3<371, GcnB64, [GcnB64, GcnB32, GcnB64]>;
def v_trig_preop_f64 : Vop3<372, GcnF64, [GcnF64, GcnB32]>;
let encodings = GcnCI in {
  def v_mqsad_u32_u8 : Vop3<373, GcnB128, [GcnB64, GcnB32, GcnB128]>;
  def v_mad_u64_u32 : Vop3Carry<374, GcnB64, [GcnB32, GcnB32, GcnB64]>;
  def v_mad_i64_i32 : Vop3Carry<375, GcnB64, [GcnB32, GcnB32, GcnB64]>;
}

// A pixel shader's input: its channel in the low two bits, and its number in the rest.
def GcnAttribute : GcnOperand<"Attribute", BitRange<8, 8>>;

class Vintrp<int opcode, GcnOperand source>
    : GcnInstruction<[GcnForm<GcnVintrp, opcode,
          [GcnVectorResult<18, GcnF32>, source, GcnAttribute]>]>,
      GcnRefused<"Graphics">;

def v_interp_p1_f32 : Vintrp<0, GcnVectors<0, 1>>;
def v_interp_p2_f32 : Vintrp<1, GcnVectors<0, 1>>;
def v_interp_mov_f32 : Vintrp<2, GcnOperand<"Parameter", BitRange<0, 8>>>;
