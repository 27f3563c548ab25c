// The layouts of TeraScale's instructions, and the class of an instruction.

// Bits `high` to `low` of an instruction's 32-bit word `word`, in the encodings `sets`. Fields have
// the manuals' names, some shortened. `names` spells the values from 0 on; "" is one without a name.
class TsField<string spelling, int word, int high, int low, list<Encoding> sets = TsAll,
              list<string> names = []>
    : BitRange<!add(!mul(word, 32), low), !add(!sub(high, low), 1)> {
  string name = spelling;
  list<Encoding> encodings = sets;
  list<string> values = names;
}

class TsFlag<string spelling, int word, int place, list<Encoding> sets = TsAll>
    : TsField<spelling, word, place, place, sets>;

// Instructions that are told apart by one field. `section` is the part of a program in which they
// stand. Their first 64 bits, under `mask`, are `pattern`.
class TsSpace<string part, list<TsField> place, int maskBits = 0, int patternBits = 0> {
  string section = part;
  list<TsField> opcode = place;
  int mask = maskBits;
  int pattern = patternBits;
}

def TsSpaceControl : TsSpace<"Control", [TsField<"CF_INST", 1, 29, 23, TsEarly>,
                                         TsField<"CF_INST", 1, 29, 22, TsLate>]>;
def TsSpaceClause : TsSpace<"Control", [TsField<"CF_INST", 1, 29, 26>]>;
def TsSpaceOp2 : TsSpace<"Alu", [TsField<"ALU_INST", 1, 17, 8, TsR600>,
                                 TsField<"ALU_INST", 1, 17, 7, TsFromR700>]>;
def TsSpaceOp3 : TsSpace<"Alu", [TsField<"ALU_INST", 1, 17, 13>]>;
// ALU_INST is 17, LDS_IDX_OP.
def TsSpaceLds : TsSpace<"Alu", [TsField<"LDS_OP", 1, 26, 21>], !shl(31, 45), !shl(17, 45)>;
def TsSpaceFetch : TsSpace<"Fetch", [TsField<"INST", 0, 4, 0>]>;
// INST is 2, MEM; and for the global data share MEM_OP is 4.
def TsSpaceMemory : TsSpace<"Fetch", [TsField<"MEM_OP", 0, 10, 8>], 0x1f, 0x02>;
def TsSpaceGds : TsSpace<"Fetch", [TsField<"GDS_OP", 1, 14, 9>], 0x71f, 0x402>;
// These are no instructions on their own, but the operations of the format CF_RAT.
def TsSpaceRat : TsSpace<?, [TsField<"RAT_INST", 0, 9, 4>]>;

class TsFormat<string spelling, TsSpace opcodes, list<TsField> layout> {
  string name = spelling;
  TsSpace space = opcodes;
  list<TsField> fields = layout;
}

defvar TsIndexModes = ["", "CF_IDX0", "CF_IDX1"];
defvar TsRelativeModes = ["", "LOOP", "GLOBAL"];

// Control flow.

defvar TsControlTail = [
  TsFlag<"VALID_PIXEL_MODE", 1, 22, TsEarly>, TsFlag<"VALID_PIXEL_MODE", 1, 20, TsLate>,
  TsFlag<"BARRIER", 1, 31>, TsFlag<"END_OF_PROGRAM", 1, 21, TsToEvergreen>];
defvar TsControlWord1 = [
  TsField<"POP_COUNT", 1, 2, 0>, TsField<"CF_CONST", 1, 7, 3>,
  TsField<"COND", 1, 9, 8, TsAll, ["ACTIVE", "FALSE", "BOOL", "NOT_BOOL"]>,
  TsField<"COUNT", 1, 12, 10, TsEarly>, TsFlag<"COUNT_3", 1, 19, TsR700>,
  TsField<"COUNT", 1, 15, 10, TsLate>, TsField<"CALL_COUNT", 1, 18, 13, TsEarly>,
  TsFlag<"WHOLE_QUAD_MODE", 1, 30, TsToEvergreen>] # TsControlTail;

def TsFormatControl : TsFormat<"CF", TsSpaceControl, [
  TsField<"ADDR", 0, 31, 0, TsEarly>, TsField<"ADDR", 0, 23, 0, TsLate>,
  TsField<"JUMPTABLE_SEL", 0, 26, 24, TsLate,
          ["CONST_A", "CONST_B", "CONST_C", "CONST_D", "CF_IDX0", "CF_IDX1"]>] # TsControlWord1>;

def TsFormatWaveSync : TsFormat<"CF_GWS", TsSpaceControl, [
  TsField<"GWS_OPCODE", 0, 31, 30, TsLate, ["SEMA_V", "SEMA_P", "BARRIER", "INIT"]>,
  TsField<"VALUE", 0, 9, 0>, TsField<"RESOURCE", 0, 20, 16>, TsFlag<"SIGN", 0, 25>,
  TsField<"VAL_INDEX_MODE", 0, 27, 26, TsLate, TsIndexModes # ["MIX"]>,
  TsField<"RESOURCE_INDEX", 0, 29, 28, TsLate, TsIndexModes>] # TsControlWord1>;

// Two windows on constant buffers, which take the same bits in both words that can lock them.
class TsWindows<int a, int b> {
  list<TsField> fields = [
    TsField<"KCACHE_BANK"#a, 0, 25, 22>, TsField<"KCACHE_BANK"#b, 0, 29, 26>,
    TsField<"KCACHE_MODE"#a, 0, 31, 30>, TsField<"KCACHE_MODE"#b, 1, 1, 0>,
    TsField<"KCACHE_ADDR"#a, 1, 9, 2>, TsField<"KCACHE_ADDR"#b, 1, 17, 10>];
}

def TsFormatAluClause : TsFormat<"CF_ALU", TsSpaceClause, TsWindows<0, 1>.fields # [
  TsField<"ADDR", 0, 21, 0>, TsField<"COUNT", 1, 24, 18>,
  TsFlag<"USES_WATERFALL", 1, 25, TsR600>, TsFlag<"ALT_CONST", 1, 25, TsFromR700>,
  TsFlag<"WHOLE_QUAD_MODE", 1, 30>, TsFlag<"BARRIER", 1, 31>]>;

def TsFormatAluExtension : TsFormat<"CF_ALU_EXT", TsSpaceClause, TsWindows<2, 3>.fields # [
  TsField<"BANK_INDEX0", 0, 5, 4, TsLate, TsIndexModes>,
  TsField<"BANK_INDEX1", 0, 7, 6, TsLate, TsIndexModes>,
  TsField<"BANK_INDEX2", 0, 9, 8, TsLate, TsIndexModes>,
  TsField<"BANK_INDEX3", 0, 11, 10, TsLate, TsIndexModes>, TsFlag<"BARRIER", 1, 31>]>;

defvar TsExportFields = [
  TsField<"RW_GPR", 0, 21, 15>, TsFlag<"RW_REL", 0, 22>, TsField<"INDEX_GPR", 0, 29, 23>,
  TsField<"ELEM_SIZE", 0, 31, 30>,
  TsField<"BURST_COUNT", 1, 20, 17, TsEarly>, TsField<"BURST_COUNT", 1, 19, 16, TsLate>,
  TsFlag<"WHOLE_QUAD_MODE", 1, 30, TsEarly>, TsFlag<"MARK", 1, 30, TsLate>] # TsControlTail;
defvar TsBufferFields = [
  TsField<"TYPE", 0, 14, 13, TsEarly, ["WRITE", "WRITE_IND", "READ", "READ_IND"]>,
  TsField<"TYPE", 0, 14, 13, TsLate, ["WRITE", "WRITE_IND", "WRITE_ACK", "WRITE_IND_ACK"]>,
  TsField<"ARRAY_SIZE", 1, 11, 0>, TsField<"COMP_MASK", 1, 15, 12>] # TsExportFields;

// SRC_SEL and DST_SEL have three bits for each channel, x first.
def TsFormatExport : TsFormat<"CF_EXPORT", TsSpaceControl, [
  TsField<"TYPE", 0, 14, 13, TsAll, ["PIXEL", "POS", "PARAM"]>, TsField<"ARRAY_BASE", 0, 12, 0>,
  TsField<"SRC_SEL", 1, 11, 0>] # TsExportFields>;

def TsFormatBufferExport : TsFormat<"CF_MEM", TsSpaceControl,
  [TsField<"ARRAY_BASE", 0, 12, 0>] # TsBufferFields>;

// A RAT, or random access target, is a buffer or image that a kernel can write.
defvar TsRatFields = [TsField<"RAT_ID", 0, 3, 0>, TsField<"RAT_INST", 0, 9, 4>,
                      TsField<"RESOURCE_INDEX", 0, 12, 11, TsLate, TsIndexModes>] # TsBufferFields;
def TsFormatRat : TsFormat<"CF_RAT", TsSpaceControl, TsRatFields>;
def TsFormatRatOperation : TsFormat<"RAT", TsSpaceRat, []>;

// Arithmetic.

class TsSourceFields<int n, int word, int low> {
  list<TsField> fields = [
    TsField<"SRC"#n#"_SEL", word, !add(low, 8), low>, TsFlag<"SRC"#n#"_REL", word, !add(low, 9)>,
    TsField<"SRC"#n#"_CHAN", word, !add(low, 11), !add(low, 10)>];
}

defvar TsAluFields = TsSourceFields<0, 0, 0>.fields # TsSourceFields<1, 0, 13>.fields # [
  TsField<"INDEX_MODE", 0, 28, 26, TsAll,
          ["AR.x", "AR.y", "AR.z", "AR.w", "AL", "GLOBAL", "GLOBAL+AR.x"]>,
  TsField<"PRED_SEL", 0, 30, 29, TsAll, ["OFF", "", "ZERO", "ONE"]>, TsFlag<"LAST", 0, 31>,
  TsField<"BANK_SWIZZLE", 1, 20, 18>, TsField<"DST_CHAN", 1, 30, 29>];
defvar TsResultFields = [TsFlag<"SRC0_NEG", 0, 12>, TsFlag<"SRC1_NEG", 0, 25>,
                         TsFlag<"DST_REL", 1, 28>, TsFlag<"CLAMP", 1, 31>];
defvar TsOutputModifiers = ["", "M2", "M4", "D2"];
defvar TsOp2Fields = TsAluFields # TsResultFields # [
  TsFlag<"SRC0_ABS", 1, 0>, TsFlag<"SRC1_ABS", 1, 1>, TsFlag<"UPDATE_EXEC_MASK", 1, 2>,
  TsFlag<"UPDATE_PRED", 1, 3>, TsFlag<"WRITE_MASK", 1, 4>, TsFlag<"FOG_MERGE", 1, 5, TsR600>,
  TsField<"OMOD", 1, 7, 6, TsR600, TsOutputModifiers>,
  TsField<"OMOD", 1, 6, 5, TsR700 # TsEvergreen, TsOutputModifiers>];
defvar TsCaymanModifier = TsField<"OMOD", 1, 6, 5, TsCayman, TsOutputModifiers>;
defvar TsDestination = TsField<"DST_GPR", 1, 27, 21>;

def TsFormatOp2 : TsFormat<"ALU_OP2", TsSpaceOp2, TsOp2Fields # [TsDestination, TsCaymanModifier]>;

def TsFormatPredicate : TsFormat<"ALU_OP2", TsSpaceOp2, TsOp2Fields # [TsDestination,
  TsField<"EXECUTE_MASK_OP", 1, 6, 5, TsCayman, ["DEACTIVATE", "BREAK", "CONTINUE", "KILL"]>]>;

def TsFormatAddress : TsFormat<"ALU_OP2", TsSpaceOp2, TsOp2Fields # [TsCaymanModifier,
  TsField<"DST_GPR", 1, 27, 21, TsToEvergreen>,
  TsField<"MOVA_DST", 1, 27, 21, TsCayman, ["AR.x", "CF_PC", "CF_IDX0", "CF_IDX1", "GLOBAL_7_0",
                                            "GLOBAL_15_8", "GLOBAL_23_16", "GLOBAL_31_24"]>]>;

def TsFormatOp3 : TsFormat<"ALU_OP3", TsSpaceOp3, TsAluFields # TsResultFields #
  TsSourceFields<2, 1, 0>.fields # [TsFlag<"SRC2_NEG", 1, 12>, TsDestination]>;

def TsFormatLds : TsFormat<"ALU_LDS", TsSpaceLds, TsAluFields # TsSourceFields<2, 1, 0>.fields # [
  TsFlag<"IDX_OFFSET_0", 1, 27>, TsFlag<"IDX_OFFSET_1", 1, 12>, TsFlag<"IDX_OFFSET_2", 1, 28>,
  TsFlag<"IDX_OFFSET_3", 1, 31>, TsFlag<"IDX_OFFSET_4", 0, 12>, TsFlag<"IDX_OFFSET_5", 0, 25>]>;

// Fetches.

defvar TsDataFormats = [
  "INVALID", "8", "4_4", "3_3_2", "", "16", "16_FLOAT", "8_8", "5_6_5", "6_5_5", "1_5_5_5",
  "4_4_4_4", "5_5_5_1", "32", "32_FLOAT", "16_16", "16_16_FLOAT", "8_24", "8_24_FLOAT", "24_8",
  "24_8_FLOAT", "10_11_11", "10_11_11_FLOAT", "11_11_10", "11_11_10_FLOAT", "2_10_10_10", "8_8_8_8",
  "10_10_10_2", "X24_8_32_FLOAT", "32_32", "32_32_FLOAT", "16_16_16_16", "16_16_16_16_FLOAT", "",
  "32_32_32_32", "32_32_32_32_FLOAT", "", "1", "1_REVERSED", "GB_GR", "BG_RG", "32_AS_8",
  "32_AS_8_8", "5_9_9_9_SHAREDEXP", "8_8_8", "16_16_16", "16_16_16_FLOAT", "32_32_32",
  "32_32_32_FLOAT", "BC1", "BC2", "BC3", "BC4", "BC5", "APC0", "APC1", "APC2", "APC3", "APC4",
  "APC5", "APC6", "APC7", "CTX1"];

defvar TsFetchFields = [TsFlag<"WHOLE_QUAD", 0, 7>, TsField<"SRC_GPR", 0, 22, 16>,
                        TsFlag<"SRC_REL", 0, 23>, TsField<"DST_SEL", 1, 20, 9>];
defvar TsFetchDestination = [TsField<"DST_GPR", 1, 6, 0>, TsFlag<"DST_REL", 1, 7>];
defvar TsElementFields = TsFetchFields # [
  TsField<"SRC_CHAN", 0, 25, 24>,
  TsField<"FORMAT", 1, 27, 22, TsAll, !foreach(it, TsDataFormats, !if(!empty(it), "", "FMT_"#it))>,
  TsField<"NUM_FORMAT", 1, 29, 28, TsAll, ["NORM", "INT", "SCALED"]>, TsFlag<"SIGNED", 1, 30>,
  TsFlag<"SRF_MODE", 1, 31>, TsField<"ENDIAN", 2, 17, 16, TsAll, ["NONE", "8IN16", "8IN32"]>];
defvar TsVertexFields = [TsField<"BUFFER", 0, 15, 8>, TsField<"OFFSET", 2, 15, 0>] # TsElementFields # [
  TsField<"TYPE", 0, 6, 5, TsAll, ["VERTEX", "INSTANCE", "NO_OFFSET"]>,
  TsFlag<"MEGA", 2, 19, TsToEvergreen>, TsField<"MEGA_COUNT", 0, 31, 26, TsToEvergreen>,
  TsField<"LDS_CHAN", 0, 27, 26, TsCayman>, TsField<"STRUCTURED", 0, 29, 28, TsCayman>,
  TsFlag<"LDS_REQ", 0, 30, TsCayman>, TsFlag<"COALESCED", 0, 31, TsCayman>,
  TsFlag<"CONST_FIELDS", 1, 21>, TsFlag<"NO_STRIDE", 2, 18>, TsFlag<"ALT_CONST", 2, 20, TsFromR700>,
  TsField<"RESOURCE_INDEX", 2, 22, 21, TsLate, TsIndexModes>];

def TsFormatVertex : TsFormat<"VTX", TsSpaceFetch, TsVertexFields # TsFetchDestination>;
def TsFormatSemantic : TsFormat<"VTX_SEM", TsSpaceFetch,
  [TsField<"SEMANTIC_ID", 1, 7, 0>] # TsVertexFields>;

def TsFormatTexture : TsFormat<"TEX", TsSpaceFetch, TsFetchFields # TsFetchDestination # [
  TsField<"RESOURCE", 0, 15, 8>, TsField<"SAMPLER", 2, 19, 15>, TsField<"SRC_SEL", 2, 31, 20>,
  TsFlag<"BC_FRAC_MODE", 0, 5, TsEarly>, TsField<"INST_MOD", 0, 6, 5, TsLate>,
  TsField<"NORMALIZED", 1, 31, 28>, TsField<"LOD_BIAS", 1, 27, 21>, TsField<"OFFSET_X", 2, 4, 0>,
  TsField<"OFFSET_Y", 2, 9, 5>, TsField<"OFFSET_Z", 2, 14, 10>,
  TsFlag<"ALT_CONST", 0, 24, TsFromR700>, TsField<"RESOURCE_INDEX", 0, 26, 25, TsLate, TsIndexModes>,
  TsField<"SAMPLER_INDEX", 0, 28, 27, TsLate, TsIndexModes>]>;

def TsFormatMemoryRead : TsFormat<"MEM_RD", TsSpaceMemory, TsElementFields # TsFetchDestination # [
  TsField<"ELEM_SIZE", 0, 6, 5>, TsFlag<"UNCACHED", 0, 11>, TsFlag<"INDEXED", 0, 12>,
  TsField<"REQ_SIZE", 0, 14, 13>, TsField<"BURST_COUNT", 0, 29, 26>,
  TsField<"ARRAY_BASE", 2, 12, 0>, TsField<"ARRAY_SIZE", 2, 31, 20>, TsFlag<"MEGA", 2, 19, TsR700>]>;

defvar TsShareSource = [TsField<"SRC_GPR", 0, 17, 11>,
                        TsField<"SRC_REL_MODE", 0, 19, 18, TsAll, TsRelativeModes>];
defvar TsShareDestination = [TsField<"DST_GPR", 1, 6, 0>,
                             TsField<"DST_REL_MODE", 1, 8, 7, TsAll, TsRelativeModes>];

def TsFormatShareWrite : TsFormat<"MEM_DSW", TsSpaceMemory, TsShareSource # [
  TsField<"SRC_SEL", 0, 31, 20>, TsField<"DST_INDEX", 1, 7, 0>, TsField<"DST_STRIDE", 1, 24, 16>,
  TsFlag<"SIMD_WAVE_REL", 1, 31>, TsField<"BURST_COUNT", 2, 3, 0>]>;

def TsFormatShareRead : TsFormat<"MEM_DSR", TsSpaceMemory, TsShareSource # TsShareDestination # [
  TsField<"SRC_SEL", 0, 25, 20>, TsField<"OFFSET", 0, 31, 26>, TsField<"COMP_MASK", 1, 12, 9>,
  TsFlag<"BROADCAST", 1, 16>, TsFlag<"WATERFALL", 1, 17>,
  TsField<"MUX_CNTL", 1, 22, 20, TsAll, ["NONE", "FFT_PERMUTE", "WORD_SELECT"]>,
  TsField<"BURST_COUNT", 2, 3, 0>]>;

// The manuals call OFFSET_GPR a second SRC_GPR.
defvar TsGdsFields = TsShareSource # TsShareDestination # [
  TsField<"SRC_SEL", 0, 28, 20>, TsField<"OFFSET_GPR", 1, 22, 16>, TsField<"UAV_ID", 1, 29, 26>,
  TsField<"RESOURCE_INDEX", 1, 25, 24, TsLate, TsIndexModes>, TsFlag<"ALLOC_CONSUME", 1, 30>,
  TsFlag<"BCAST_FIRST_REQ", 1, 31>, TsField<"DST_SEL", 2, 11, 0>];
def TsFormatGds : TsFormat<"MEM_GDS", TsSpaceGds, TsGdsFields>;
def TsFormatTessellation : TsFormat<"MEM_TF", TsSpaceMemory, TsGdsFields>;

// Instructions.

class TsSlots<string prose> { string doc = prose; }

def TsSlotsNone : TsSlots<"It is no ALU instruction.">;
def TsSlotsAny : TsSlots<"Any one slot.">;
def TsSlotsVector : TsSlots<"One of x, y, z and w.">;
def TsSlotsTrans : TsSlots<"The trans slot.">;
def TsSlotsPair : TsSlots<"Both x and y, or both z and w.">;
def TsSlotsThree : TsSlots<"All of x, y and z, and w too if the result is wanted there.">;
def TsSlotsFour : TsSlots<"All of x, y, z and w.">;

class TsType<string prose> { string doc = prose; }

def TsTypeNone : TsType<"No value.">;
def TsTypeInteger : TsType<"An integer, or plain bits.">;
def TsTypeFloat : TsType<"A 32-bit float.">;
def TsTypeDouble : TsType<"Half of a 64-bit float.">;

class TsRole<string prose> { string doc = prose; }

def TsRolePlain : TsRole<"Nothing below.">;
def TsRoleAluClause : TsRole<"Runs a clause of ALU instructions.">;
def TsRoleTextureClause : TsRole<"Runs a clause of fetches through the texture cache.">;
def TsRoleVertexClause : TsRole<"Runs a clause of fetches that can sample no texture.">;
def TsRoleGdsClause : TsRole<"Runs a clause of instructions for the global data share.">;
def TsRoleJump : TsRole<"May pop and go to ADDR.">;
def TsRolePush : TsRole<"Pushes, or else pops and goes to ADDR.">;
def TsRolePop : TsRole<"Pops, and may go to ADDR.">;
def TsRoleLoopStart : TsRole<"Begins a loop; ADDR is after its end.">;
def TsRoleLoopEnd : TsRole<"Ends a loop; ADDR is after its start.">;
def TsRoleLoopExit : TsRole<"Leaves a round or the loop; ADDR is its end.">;
def TsRoleCall : TsRole<"Calls the subroutine at ADDR.">;
def TsRoleEnd : TsRole<"The next instruction does not follow it.">;
def TsRolePredicate : TsRole<"Computes a predicate.">;
def TsRoleKill : TsRole<"Discards pixels.">;
def TsRoleAddress : TsRole<"Loads the address register.">;

// `opcodes` and `slots` have an entry for each of R600, R700, Evergreen and Cayman. An opcode of -1
// says that the generation lacks the instruction.
class TsInstruction<string mnemonic, TsFormat layout, list<int> codes> {
  string name = mnemonic;
  // The name of its variant of `Opcode`, in capitals.
  string variant = mnemonic;
  TsFormat format = layout;
  list<int> opcodes = codes;
  list<TsSlots> slots = !listsplat(TsSlotsNone, 4);
  // Where the direct back end schedules it, if not in `slots`.
  TsSlots scheduled_as = TsSlotsNone;
  TsRole role = TsRolePlain;
  // The types of an ALU instruction's sources and result.
  list<TsType> sources = [];
  TsType result = TsTypeNone;
  // What a control-flow instruction does to the stack, apart from its POP_COUNT.
  int pushes = 0;
  int pops = 0;
  // How many of the two queues of local memory get a value.
  int queued = 0;
  // Only chips with doubles have it.
  bit needs_doubles = false;
}

// The opcodes of an instruction that has the same one in each of `sets`.
class TsSame<int opcode, list<Encoding> sets = TsAll> {
  list<int> all = !foreach(set, TsAll, !if(!empty(!filter(it, sets, !eq(it, set))), -1, opcode));
}
