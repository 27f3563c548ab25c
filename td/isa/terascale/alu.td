// The arithmetic instructions.

defvar TsAny = [TsSlotsAny, TsSlotsAny, TsSlotsAny, TsSlotsVector];
defvar TsVector = !listsplat(TsSlotsVector, 4);
defvar TsPair = !listsplat(TsSlotsPair, 4);
defvar TsFour = !listsplat(TsSlotsFour, 4);
// Cayman spreads the work of the trans unit, which it lacks, over the others.
class TsTrans<TsSlots cayman> { list<TsSlots> all = !listsplat(TsSlotsTrans, 3) # [cayman]; }

// `signature` has a letter for the result and then for each source: f for a float, d for half of a
// double, i for an integer, and - for no result. `early` is the opcode on R600 and R700.
class TsAlu<string mnemonic, string signature, int early, int late = early,
            list<TsSlots> units = TsAny>
    : TsInstruction<mnemonic, !if(!eq(!size(signature), 4), TsFormatOp3, TsFormatOp2),
                    [early, early, late, late]> {
  defvar letters = !foreach(at, !range(!size(signature)), !substr(signature, at, 1));
  defvar types = !foreach(it, letters, !cond(!eq(it, "f"): TsTypeFloat, !eq(it, "d"): TsTypeDouble,
                                             !eq(it, "i"): TsTypeInteger, !eq(it, "-"): TsTypeNone));
  let slots = units;
  let result = !head(types);
  let sources = !tail(types);
  let needs_doubles = !ne(!find(signature, "d"), -1);
}

// One that came with Evergreen.
class TsLateAlu<string mnemonic, string signature, int opcode, list<TsSlots> units = TsVector,
                list<Encoding> sets = TsLate>
    : TsAlu<mnemonic, signature, -1, -1, units> {
  let opcodes = TsSame<opcode, sets>.all;
}

def : TsAlu<"ADD", "fff", 0>;
def : TsAlu<"MUL", "fff", 1>;
def : TsAlu<"MUL_IEEE", "fff", 2>;
def : TsAlu<"MAX", "fff", 3>;
def : TsAlu<"MIN", "fff", 4>;
def : TsAlu<"MAX_DX10", "fff", 5>;
def : TsAlu<"MIN_DX10", "fff", 6>;
def : TsAlu<"FRACT", "ff", 16>;
def : TsAlu<"TRUNC", "ff", 17>;
def : TsAlu<"CEIL", "ff", 18>;
def : TsAlu<"RNDNE", "ff", 19>;
def : TsAlu<"FLOOR", "ff", 20>;
def : TsAlu<"MOV", "ii", 25>;
def : TsAlu<"NOP", "-", 26>;

defvar TsShift = [TsSlotsTrans, TsSlotsAny, TsSlotsAny, TsSlotsVector];
def : TsAlu<"ASHR_INT", "iii", 112, 21, TsShift>;
def : TsAlu<"LSHR_INT", "iii", 113, 22, TsShift>;
def : TsAlu<"LSHL_INT", "iii", 114, 23, TsShift>;
def : TsAlu<"AND_INT", "iii", 48>;
def : TsAlu<"OR_INT", "iii", 49>;
def : TsAlu<"XOR_INT", "iii", 50>;
def : TsAlu<"NOT_INT", "ii", 51>;
def : TsAlu<"ADD_INT", "iii", 52>;
def : TsAlu<"SUB_INT", "iii", 53>;
def : TsAlu<"MAX_INT", "iii", 54>;
def : TsAlu<"MIN_INT", "iii", 55>;
def : TsAlu<"MAX_UINT", "iii", 56>;
def : TsAlu<"MIN_UINT", "iii", 57>;

// Comparisons, which give a value, set the predicate, or discard the pixel.

class TsPredicate<string mnemonic, string signature, int early, int late = early,
                  list<TsSlots> units = TsAny>
    : TsAlu<mnemonic, signature, early, late, units> {
  let format = TsFormatPredicate;
  let role = TsRolePredicate;
}

class TsKill<string mnemonic, string signature, int opcode>
    : TsPredicate<mnemonic, signature, opcode> {
  let role = TsRoleKill;
}

defvar TsConditions = ["E", "GT", "GE", "NE"];
foreach n = 0...3 in {
  defvar condition = TsConditions[n];
  def : TsAlu<"SET"#condition, "fff", !add(8, n)>;
  def : TsAlu<"SET"#condition#"_DX10", "iff", !add(12, n)>;
  def : TsAlu<"SET"#condition#"_INT", "iii", !add(58, n)>;
  def : TsPredicate<"PRED_SET"#condition, "fff", !add(32, n)>;
  def : TsPredicate<"PRED_SET"#condition#"_PUSH", "fff", !add(40, n)>;
  def : TsPredicate<"PRED_SET"#condition#"_INT", "fii", !add(66, n)>;
  def : TsPredicate<"PRED_SET"#condition#"_PUSH_INT", "ffi", !add(74, n)>;
  def : TsKill<"KILL"#condition, "fff", !add(44, n)>;
  def : TsKill<"KILL"#condition#"_INT", "fii", !add(70, n)>;
}
foreach n = 0...1 in {
  defvar condition = TsConditions[!add(n, 1)];
  def : TsAlu<"SET"#condition#"_UINT", "iii", !add(62, n)>;
  def : TsPredicate<"PRED_SET"#condition#"_UINT", "fii", !add(30, n)>;
  def : TsKill<"KILL"#condition#"_UINT", "fii", !add(64, n)>;
}
def : TsPredicate<"PRED_SETLT_PUSH_INT", "ffi", 78>;
def : TsPredicate<"PRED_SETLE_PUSH_INT", "ffi", 79>;
def : TsPredicate<"PRED_SET_INV", "ff", 36>;
def : TsPredicate<"PRED_SET_POP", "fff", 37>;
def : TsPredicate<"PRED_SET_CLR", "f", 38>;
def : TsPredicate<"PRED_SET_RESTORE", "ff", 39>;
foreach n = 0...2 in {
  defvar condition = TsConditions[n];
  def : TsAlu<"CND"#condition, "ffff", !add(24, n), !add(25, n)>;
  def : TsAlu<"CND"#condition#"_INT", "iiii", !add(28, n)>;
}

let role = TsRoleAddress, format = TsFormatAddress in {
def : TsAlu<"MOVA", "-f", 21, -1, TsVector>;
def : TsAlu<"MOVA_FLOOR", "-f", 22, -1, TsVector>;
def : TsAlu<"MOVA_INT", "-i", 24, 204, TsVector>;
def : TsAlu<"MOVA_GPR_INT", "-i", 96, -1, TsTrans<TsSlotsNone>.all>;
}

// The trans unit's.

let slots = TsTrans<TsSlotsThree>.all in {
def : TsAlu<"EXP_IEEE", "ff", 97, 129>;
def : TsAlu<"LOG_CLAMPED", "ff", 98, 130>;
def : TsAlu<"LOG_IEEE", "ff", 99, 131>;
def : TsAlu<"RECIP_CLAMPED", "ff", 100, 132>;
def : TsAlu<"RECIP_FF", "ff", 101, 133>;
def : TsAlu<"RECIP_IEEE", "ff", 102, 134>;
def : TsAlu<"RECIPSQRT_CLAMPED", "ff", 103, 135>;
def : TsAlu<"RECIPSQRT_FF", "ff", 104, 136>;
def : TsAlu<"RECIPSQRT_IEEE", "ff", 105, 137>;
def : TsAlu<"SQRT_IEEE", "ff", 106, 138>;
def : TsAlu<"SIN", "ff", 110, 141>;
def : TsAlu<"COS", "ff", 111, 142>;
def : TsLateAlu<"RECIP_64", "ddd", 149>;
def : TsLateAlu<"RECIP_CLAMPED_64", "ddd", 150>;
def : TsLateAlu<"RECIPSQRT_64", "ddd", 151>;
def : TsLateAlu<"RECIPSQRT_CLAMPED_64", "ddd", 152>;
def : TsLateAlu<"SQRT_64", "ddd", 153>;
}
let slots = TsTrans<TsSlotsFour>.all in {
def : TsAlu<"MULLO_INT", "iii", 115, 143>;
def : TsAlu<"MULHI_INT", "iii", 116, 144>;
def : TsAlu<"MULLO_UINT", "iii", 117, 145>;
def : TsAlu<"MULHI_UINT", "iii", 118, 146>;
}
let slots = TsTrans<TsSlotsVector>.all in {
def : TsAlu<"RECIP_INT", "ii", 119> { let opcodes = [119, 119, 147, -1]; }
def : TsAlu<"RECIP_UINT", "ii", 120> { let opcodes = [120, 120, 148, -1]; }
def : TsAlu<"FLT_TO_UINT", "if", 121, 154>;
def : TsAlu<"INT_TO_FLT", "fi", 108, 155>;
def : TsAlu<"UINT_TO_FLT", "fi", 109, 156>;
def : TsAlu<"MUL_LIT", "ffff", 12, 31>;
def : TsAlu<"MUL_LIT_M2", "ffff", 13, -1>;
def : TsAlu<"MUL_LIT_M4", "ffff", 14, -1>;
def : TsAlu<"MUL_LIT_D2", "ffff", 15, -1>;
}
// On Evergreen, Mesa has it as vector only, and the manual both as trans only and as either. The
// direct back end follows Mesa.
let scheduled_as = TsSlotsVector in
def : TsAlu<"FLT_TO_INT", "if", 107, 80, [TsSlotsTrans, TsSlotsTrans, TsSlotsAny, TsSlotsVector]>;

// Products and sums of several channels.

defvar TsScales = ["", "_M2", "_M4", "_D2"];
foreach n = 0...3 in {
  defvar scale = TsScales[n];
  def : TsAlu<"MULADD"#scale, "ffff", !add(16, n), !add(20, n)>;
  def : TsAlu<"MULADD_IEEE"#scale, "ffff", !add(20, n), !if(n, -1, 24)>;
  def : TsAlu<"MULADD_64"#scale, "dddd", !add(8, n), -1, TsFour>;
}
def : TsLateAlu<"FMA", "ffff", 7> { let needs_doubles = true; }
def : TsAlu<"DOT4", "fff", 80, 190, TsFour>;
def : TsAlu<"DOT4_IEEE", "fff", 81, 191, TsFour>;
def : TsAlu<"CUBE", "fff", 82, 192, TsFour>;
def : TsAlu<"MAX4", "ff", 83, 193, TsFour>;
def : TsLateAlu<"DOT", "fff", 208>;
def : TsLateAlu<"DOT_IEEE", "fff", 175>;
def : TsLateAlu<"MUL_PREV", "ff", 209>;
def : TsLateAlu<"MUL_IEEE_PREV", "ff", 210>;
def : TsLateAlu<"ADD_PREV", "ff", 211>;
def : TsLateAlu<"MULADD_PREV", "fff", 212>;
def : TsLateAlu<"MULADD_IEEE_PREV", "fff", 213>;

// Doubles. From Evergreen on, three of them have a second opcode among the vector instructions.

def : TsAlu<"ADD_64", "ddd", 23, 203, TsPair>;
def : TsAlu<"MUL_64", "ddd", 27, 27, TsFour>;
def : TsAlu<"FLT64_TO_FLT32", "fd", 28, 28, TsPair>;
def : TsAlu<"FLT32_TO_FLT64", "df", 29, 29, TsPair>;
// Each slot of this and of FMA_64 has its own sources, so the scheduler places each by itself.
let scheduled_as = TsSlotsVector in
def : TsLateAlu<"MUL_64", "ddd", 202, TsFour> { let variant = "MUL_64_VECTOR"; }
def : TsLateAlu<"FLT64_TO_FLT32", "fd", 205, TsPair> { let variant = "FLT64_TO_FLT32_VECTOR"; }
def : TsLateAlu<"FLT32_TO_FLT64", "df", 206, TsPair> { let variant = "FLT32_TO_FLT64_VECTOR"; }
def : TsAlu<"FREXP_64", "dd", 7, 196, TsFour>;
def : TsAlu<"LDEXP_64", "ddi", 122, 197, TsPair>;
def : TsAlu<"FRACT_64", "dd", 123, 198, TsPair>;
def : TsPredicate<"PRED_SETGT_64", "idd", 124, 199, TsPair>;
def : TsPredicate<"PRED_SETE_64", "idd", 125, 200, TsPair>;
def : TsPredicate<"PRED_SETGE_64", "idd", 126, 201, TsPair>;
def : TsLateAlu<"SETE_64", "idd", 184, TsPair>;
def : TsLateAlu<"SETNE_64", "idd", 185, TsPair>;
def : TsLateAlu<"SETGT_64", "idd", 186, TsPair>;
def : TsLateAlu<"SETGE_64", "idd", 187, TsPair>;
def : TsLateAlu<"MIN_64", "ddd", 188, TsPair>;
def : TsLateAlu<"MAX_64", "ddd", 189, TsPair>;
def : TsLateAlu<"CNDNE_64", "dddd", 9, TsPair>;
let scheduled_as = TsSlotsVector in
def : TsLateAlu<"FMA_64", "dddd", 10, TsFour>;
let needs_doubles = true in {
def : TsLateAlu<"STORE_FLAGS", "ii", 218>;
def : TsLateAlu<"LOAD_STORE_FLAGS", "ii", 219>;
}

// Bits, bytes and narrow integers.

def : TsLateAlu<"BFREV_INT", "ii", 81, TsAny>;
def : TsLateAlu<"ADDC_UINT", "iii", 82, TsAny>;
def : TsLateAlu<"SUBB_UINT", "iii", 83, TsAny>;
def : TsLateAlu<"BFM_INT", "iii", 160>;
def : TsLateAlu<"BCNT_INT", "ii", 170>;
def : TsLateAlu<"FFBH_UINT", "ii", 171>;
def : TsLateAlu<"FFBL_INT", "ii", 172>;
def : TsLateAlu<"FFBH_INT", "ii", 173>;
def : TsLateAlu<"MBCNT_32HI_INT", "ii", 179>;
def : TsLateAlu<"BCNT_ACCUM_PREV_INT", "ii", 182>;
def : TsLateAlu<"MBCNT_32LO_ACCUM_PREV_INT", "ii", 183>;
def : TsLateAlu<"SAD_ACCUM_PREV_UINT", "iii", 207>;
def : TsLateAlu<"MUL_UINT24", "iii", 181>;
def : TsLateAlu<"MULHI_UINT24", "iii", 178>;
def : TsLateAlu<"MULADD_UINT24", "iiii", 16>;
def : TsLateAlu<"MUL_INT24", "iii", 91, TsVector, TsCayman>;
def : TsLateAlu<"MULHI_INT24", "iii", 92, TsVector, TsCayman>;
def : TsLateAlu<"MULADD_INT24", "iiii", 8, TsVector, TsCayman>;
def : TsLateAlu<"BFE_UINT", "iiii", 4>;
def : TsLateAlu<"BFE_INT", "iiii", 5>;
def : TsLateAlu<"BFI_INT", "iiii", 6>;
def : TsLateAlu<"LERP_UINT", "iiii", 11>;
def : TsLateAlu<"BIT_ALIGN_INT", "iiii", 12>;
def : TsLateAlu<"BYTE_ALIGN_INT", "iiii", 13>;
def : TsLateAlu<"SAD_ACCUM_UINT", "iiii", 14>;
def : TsLateAlu<"SAD_ACCUM_HI_UINT", "iiii", 15>;

// Conversions.

// Mesa's.
def : TsLateAlu<"FLT_TO_INT_TRUNC", "if", 93, TsVector, TsCayman>;
def : TsLateAlu<"FLT32_TO_FLT16_RTZ", "if", 161, TsVector, TsCayman>;
def : TsLateAlu<"FLT32_TO_FLT16", "if", 162>;
def : TsLateAlu<"FLT16_TO_FLT32", "fi", 163>;
foreach byte = 0...3 in
def : TsLateAlu<"UBYTE"#byte#"_FLT", "fi", !add(164, byte)>;
def : TsLateAlu<"FLT_TO_UINT4", "if", 174, TsFour>;
def : TsLateAlu<"FLT_TO_INT_RPI", "if", 176>;
def : TsLateAlu<"FLT_TO_INT_FLOOR", "if", 177>;
def : TsLateAlu<"OFFSET_TO_FLT", "fi", 180>;

// Interpolation of a pixel shader's parameters.

def : TsLateAlu<"INTERP_XY", "fff", 214, TsFour>;
def : TsLateAlu<"INTERP_ZW", "fff", 215, TsFour>;
def : TsLateAlu<"INTERP_X", "fff", 216, TsPair>;
def : TsLateAlu<"INTERP_Z", "fff", 217, TsPair>;
def : TsLateAlu<"INTERP_LOAD_P0", "ff", 224>;
def : TsLateAlu<"INTERP_LOAD_P10", "ff", 225>;
def : TsLateAlu<"INTERP_LOAD_P20", "ff", 226>;

// The state of the wave. SET_MODE takes its two values from the SRC_SEL fields themselves.

def : TsLateAlu<"GROUP_BARRIER", "-", 84, TsAny>;
def : TsLateAlu<"GROUP_SEQ_BEGIN", "-", 85, TsAny, TsEvergreen>;
def : TsLateAlu<"GROUP_SEQ_END", "-", 86, TsAny, TsEvergreen>;
def : TsLateAlu<"SET_MODE", "-", 87, TsAny>;
def : TsLateAlu<"SET_CF_IDX0", "-", 88, TsAny, TsEvergreen>;
def : TsLateAlu<"SET_CF_IDX1", "-", 89, TsAny, TsEvergreen>;
def : TsLateAlu<"SET_LDS_SIZE", "-ii", 90, TsAny>;

// The manual lists these for the chip's own use.
def : TsLateAlu<"LDS_1A", "-ii", 220, TsVector, TsEvergreen>;
def : TsLateAlu<"LDS_1A1D", "-ii", 221, TsVector, TsEvergreen>;
def : TsLateAlu<"LDS_2A", "-ii", 223, TsVector, TsEvergreen>;
