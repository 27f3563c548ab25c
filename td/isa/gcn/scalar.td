// GCN's scalar instructions, which run once for a wave. Sizes count 32-bit words.

defvar GcnSdst = BitRange<16, 7>;
defvar GcnSimm16 = BitRange<0, 16>;

defvar GcnConstantKinds = [GcnKindInline, GcnKindLiteral];

class GcnScalarSource<int first, int size, list<GcnCodeKind> refused = []>
    : GcnValue<BitRange<first, 8>, GcnType<size, "Integer">, GcnScalarValues # [GcnKindLiteral],
               refused>;

// The operands of the sizes that are not 0.
class GcnScalarOperands<int result, int a, int b, list<GcnCodeKind> refused = []> {
  list<GcnOperand> all = !filter(operand,
      [GcnScalarResult<GcnSdst, result>, GcnScalarSource<0, a, refused>,
       GcnScalarSource<8, b, refused>]<GcnOperand>, !ne(operand.words, 0));
}

class Sop2<int opcode, int result = 1, int a = result, int b = a, list<GcnCodeKind> refused = []>
    : GcnInstruction<[GcnForm<GcnSop2, opcode, GcnScalarOperands<result, a, b, refused>.all>]>;

def s_add_u32 : Sop2<0>;
def s_sub_u32 : Sop2<1>;
def s_add_i32 : Sop2<2>;
def s_sub_i32 : Sop2<3>;
def s_addc_u32 : Sop2<4>;
def s_subb_u32 : Sop2<5>;
def s_min_i32 : Sop2<6>;
def s_min_u32 : Sop2<7>;
def s_max_i32 : Sop2<8>;
def s_max_u32 : Sop2<9>;
def s_cselect_b32 : Sop2<10>;
def s_cselect_b64 : Sop2<11, 2>;
def s_and_b32 : Sop2<14>;
def s_and_b64 : Sop2<15, 2>;
def s_or_b32 : Sop2<16>;
def s_or_b64 : Sop2<17, 2>;
def s_xor_b32 : Sop2<18>;
def s_xor_b64 : Sop2<19, 2>;
def s_andn2_b32 : Sop2<20>;
def s_andn2_b64 : Sop2<21, 2>;
def s_orn2_b32 : Sop2<22>;
def s_orn2_b64 : Sop2<23, 2>;
def s_nand_b32 : Sop2<24>;
def s_nand_b64 : Sop2<25, 2>;
def s_nor_b32 : Sop2<26>;
def s_nor_b64 : Sop2<27, 2>;
def s_xnor_b32 : Sop2<28>;
def s_xnor_b64 : Sop2<29, 2>;
def s_lshl_b32 : Sop2<30>;
def s_lshl_b64 : Sop2<31, 2, 2, 1>;
def s_lshr_b32 : Sop2<32>;
def s_lshr_b64 : Sop2<33, 2, 2, 1>;
def s_ashr_i32 : Sop2<34>;
def s_ashr_i64 : Sop2<35, 2, 2, 1>;
def s_bfm_b32 : Sop2<36>;
def s_bfm_b64 : Sop2<37, 2, 1, 1>;
def s_mul_i32 : Sop2<38>;
def s_bfe_u32 : Sop2<39>;
def s_bfe_i32 : Sop2<40>;
def s_bfe_u64 : Sop2<41, 2, 2, 1>;
def s_bfe_i64 : Sop2<42, 2, 2, 1>;
let flow = "Indirect" in
def s_cbranch_g_fork : Sop2<43, 0, 2, 2, [GcnKindLiteral]>;
def s_absdiff_i32 : Sop2<44>;

class Sop1<int opcode, int result = 1, int a = result, list<GcnCodeKind> refused = []>
    : GcnInstruction<[GcnForm<GcnSop1, opcode, GcnScalarOperands<result, a, 0, refused>.all>]>;

def s_mov_b32 : Sop1<3>;
def s_mov_b64 : Sop1<4, 2>;
def s_cmov_b32 : Sop1<5>;
def s_cmov_b64 : Sop1<6, 2>;
def s_not_b32 : Sop1<7>;
def s_not_b64 : Sop1<8, 2>;
def s_wqm_b32 : Sop1<9>;
def s_wqm_b64 : Sop1<10, 2>;
def s_brev_b32 : Sop1<11>;
def s_brev_b64 : Sop1<12, 2>;
def s_bcnt0_i32_b32 : Sop1<13>;
def s_bcnt0_i32_b64 : Sop1<14, 1, 2>;
def s_bcnt1_i32_b32 : Sop1<15>;
def s_bcnt1_i32_b64 : Sop1<16, 1, 2>;
def s_ff0_i32_b32 : Sop1<17>;
def s_ff0_i32_b64 : Sop1<18, 1, 2>;
def s_ff1_i32_b32 : Sop1<19>;
def s_ff1_i32_b64 : Sop1<20, 1, 2>;
def s_flbit_i32_b32 : Sop1<21>;
def s_flbit_i32_b64 : Sop1<22, 1, 2>;
def s_flbit_i32 : Sop1<23>;
def s_flbit_i32_i64 : Sop1<24, 1, 2>;
def s_sext_i32_i8 : Sop1<25>;
def s_sext_i32_i16 : Sop1<26>;
def s_bitset0_b32 : Sop1<27>;
def s_bitset0_b64 : Sop1<28, 2, 1>;
def s_bitset1_b32 : Sop1<29>;
def s_bitset1_b64 : Sop1<30, 2, 1>;
def s_getpc_b64 : Sop1<31, 2, 0>;
let flow = "Indirect" in
def s_setpc_b64 : Sop1<32, 0, 2, GcnConstantKinds # [GcnKindStatus]>;
let flow = "Call" in
def s_swappc_b64 : Sop1<33, 2>;
let flow = "Indirect" in
def s_rfe_b64 : Sop1<34, 0, 2, GcnConstantKinds # [GcnKindStatus]>, GcnRefused<"Debugging">;
let implicit = "WritesExec" in {
  def s_and_saveexec_b64 : Sop1<36, 2>;
  def s_or_saveexec_b64 : Sop1<37, 2>;
  def s_xor_saveexec_b64 : Sop1<38, 2>;
  def s_andn2_saveexec_b64 : Sop1<39, 2>;
  def s_orn2_saveexec_b64 : Sop1<40, 2>;
  def s_nand_saveexec_b64 : Sop1<41, 2>;
  def s_nor_saveexec_b64 : Sop1<42, 2>;
  def s_xnor_saveexec_b64 : Sop1<43, 2>;
}
def s_quadmask_b32 : Sop1<44>;
def s_quadmask_b64 : Sop1<45, 2>;
let implicit = "IndexesSource" in {
  def s_movrels_b32 : Sop1<46, 1, 1, GcnConstantKinds>;
  def s_movrels_b64 : Sop1<47, 2, 2, GcnConstantKinds # [GcnKindStatus]>;
}
let implicit = "IndexesResult" in {
  def s_movreld_b32 : Sop1<48>;
  def s_movreld_b64 : Sop1<49, 2>;
}
let flow = "Indirect" in
def s_cbranch_join : Sop1<50, 0, 1, GcnConstantKinds>;
let in_llvm = GcnNone in
def s_mov_regrd_b32 : Sop1<51>, GcnRefused<"Debugging">;
def s_abs_i32 : Sop1<52>;
let in_llvm = GcnNone in
def s_mov_fed_b32 : Sop1<53>, GcnRefused<"Debugging">;

class Sopc<int opcode, int a = 1>
    : GcnInstruction<[GcnForm<GcnSopc, opcode, GcnScalarOperands<0, a, 1>.all>]>;

def s_bitcmp0_b32 : Sopc<12>;
def s_bitcmp1_b32 : Sopc<13>;
def s_bitcmp0_b64 : Sopc<14, 2>;
def s_bitcmp1_b64 : Sopc<15, 2>;
def s_setvskip : Sopc<16>;

def GcnHex16 : GcnOperand<"Hex", GcnSimm16>;
def GcnTarget : GcnOperand<"Branch", GcnSimm16>;
def GcnHardwareRegister : GcnOperand<"HardwareRegister", GcnSimm16>;
def GcnHardwareId : GcnField<0, 6>;
def GcnHardwareFirstBit : GcnField<6, 5>;
def GcnHardwareLastBit : GcnField<11, 5>;
// The word after the instruction, whatever the other operands are.
def GcnConstant : GcnOperand<"Constant", BitRange<0, 0>> {
  let base = GcnConstants.literal;
  let kinds = [GcnKindLiteral];
}
def GcnSopkResult : GcnScalarResult<GcnSdst, 1>;
class GcnSopkSource<int size> : GcnValue<GcnSdst, GcnType<size, "Integer">, GcnScalarRegisters>;

class Sopk<int opcode, list<GcnOperand> operands = [GcnSopkResult, GcnHex16]>
    : GcnInstruction<[GcnForm<GcnSopk, opcode, operands>]>;

def s_movk_i32 : Sopk<0>;
def s_cmovk_i32 : Sopk<2>;
def s_addk_i32 : Sopk<15>;
def s_mulk_i32 : Sopk<16>;
def s_cbranch_i_fork : Sopk<17, [GcnSopkSource<2>, GcnTarget]>;
def s_getreg_b32 : Sopk<18, [GcnSopkResult, GcnHardwareRegister]>;
def s_setreg_b32 : Sopk<19, [GcnHardwareRegister, GcnSopkSource<1>]>;
let in_llvm = GcnNone in
def s_getreg_regrd_b32 : Sopk<20, [GcnSopkResult, GcnHardwareRegister]>, GcnRefused<"Debugging">;
def s_setreg_imm32_b32 : Sopk<21, [GcnHardwareRegister, GcnConstant]>;

foreach i = 0...11 in {
  defvar n = !if(!lt(i, 6), i, !sub(i, 6));
  defvar test = ["eq", "lg", "gt", "ge", "lt", "le"][n] # !if(!lt(i, 6), "_i32", "_u32");
  defvar what = ["ScalarCompare", ["2", "5", "4", "6", "1", "3"][n],
                 !if(!lt(i, 6), "Signed", "Unsigned")];
  def s_cmp_ # test : Sopc<i>, GcnSemantics<what>;
  def s_cmpk_ # test : Sopk<!add(3, i), [GcnSopkSource<1>, GcnHex16]>, GcnSemantics<what>;
}

def GcnCount : GcnOperand<"Decimal", GcnSimm16>;
def GcnMessage : GcnOperand<"Message", GcnSimm16>;
def GcnVmCount : GcnField<0, 4>;
def GcnExportCount : GcnField<4, 3>;
def GcnLgkmCount : GcnField<8, 4>;

class Sopp<int opcode, list<GcnOperand> operands = []>
    : GcnInstruction<[GcnForm<GcnSopp, opcode, operands>]>;

def s_nop : Sopp<0, [GcnCount]>;
let flow = "End" in
def s_endpgm : Sopp<1, [GcnOperand<"UnlessZero", GcnSimm16>]>;
let flow = "Jump" in
def s_branch : Sopp<2, [GcnTarget]>;
def s_cbranch_scc0 : Sopp<4, [GcnTarget]>;
def s_cbranch_scc1 : Sopp<5, [GcnTarget]>;
def s_cbranch_vccz : Sopp<6, [GcnTarget]>;
def s_cbranch_vccnz : Sopp<7, [GcnTarget]>;
def s_cbranch_execz : Sopp<8, [GcnTarget]>;
def s_cbranch_execnz : Sopp<9, [GcnTarget]>;
def s_barrier : Sopp<10>;
let encodings = GcnCI in
def s_setkill : Sopp<11, [GcnCount]>, GcnRefused<"Debugging">;
def s_waitcnt : Sopp<12, [GcnOperand<"Counters", GcnSimm16>]>;
def s_sethalt : Sopp<13, [GcnCount]>, GcnRefused<"Debugging">;
def s_sleep : Sopp<14, [GcnCount]>;
def s_setprio : Sopp<15, [GcnCount]>;
def s_sendmsg : Sopp<16, [GcnMessage]>, GcnRefused<"Message">;
def s_sendmsghalt : Sopp<17, [GcnMessage]>, GcnRefused<"Message">;
let flow = "Call" in
def s_trap : Sopp<18, [GcnCount]>;
def s_icache_inv : Sopp<19>;
def s_incperflevel : Sopp<20, [GcnCount]>;
def s_decperflevel : Sopp<21, [GcnCount]>;
def s_ttracedata : Sopp<22>;
let encodings = GcnCI in {
  def s_cbranch_cdbgsys : Sopp<23, [GcnTarget]>;
  def s_cbranch_cdbguser : Sopp<24, [GcnTarget]>;
  def s_cbranch_cdbgsys_or_user : Sopp<25, [GcnTarget]>;
  def s_cbranch_cdbgsys_and_user : Sopp<26, [GcnTarget]>;
}

// With this bit the offset is a count of words. Without it, it is the code of a register that holds
// a count of bytes or, from Sea Islands on, the code of a literal that counts words.
def GcnOffsetIsImmediate : GcnField<8, 1>;
def GcnScalarOffset : GcnOperand<"ScalarOffset", BitRange<0, 9>> {
  let kinds = GcnScalarRegisters # [GcnKindLiteral];
  list<Encoding> with_literal = GcnCI;
}
class GcnLoaded<int size> : GcnScalarResult<BitRange<15, 7>, size, [GcnKindM0, GcnKindExec]>;

class Smrd<int opcode, list<GcnOperand> operands = []>
    : GcnInstruction<[GcnForm<GcnSmrd, opcode, operands>]>;
class SmrdLoad<int opcode, int size, int baseSize>
    : Smrd<opcode, [GcnLoaded<size>, GcnAligned<BitRange<9, 6>, 1, baseSize>, GcnScalarOffset]>,
      GcnSemantics<["ScalarLoad"]>;

foreach i = 0...4 in {
  defvar size = !shl(1, i);
  defvar data = !if(i, "dwordx" # size, "dword");
  def s_load_ # data : SmrdLoad<i, size, 2>;
  def s_buffer_load_ # data : SmrdLoad<!add(8, i), size, 4>;
}
let encodings = GcnCI in
def s_dcache_inv_vol : Smrd<29>;
def s_memtime : Smrd<30, [GcnLoaded<2>]>;
def s_dcache_inv : Smrd<31>;
