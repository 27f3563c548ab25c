// The control-flow instructions, which run clauses, branch, and write to memory.

class TsControl<string mnemonic, int opcode, list<Encoding> sets = TsAll, TsRole does = TsRolePlain,
                TsFormat layout = TsFormatControl>
    : TsInstruction<mnemonic, layout, TsSame<opcode, sets>.all> {
  let role = does;
}

def : TsControl<"NOP", 0> { let variant = "CF_NOP"; }
def : TsControl<"TEX", 1, TsEarly, TsRoleTextureClause>;
def : TsControl<"VTX", 2, TsEarly, TsRoleVertexClause>;
def : TsControl<"VTX_TC", 3, TsEarly, TsRoleVertexClause>;
def : TsControl<"TC", 1, TsLate, TsRoleTextureClause>;
def : TsControl<"VC", 2, TsEvergreen, TsRoleVertexClause>;
def : TsControl<"GDS", 3, TsLate, TsRoleGdsClause>;
def : TsControl<"LOOP_START", 4, TsAll, TsRoleLoopStart>;
def : TsControl<"LOOP_END", 5, TsAll, TsRoleLoopEnd>;
def : TsControl<"LOOP_START_DX10", 6, TsAll, TsRoleLoopStart>;
def : TsControl<"LOOP_START_NO_AL", 7, TsAll, TsRoleLoopStart>;
def : TsControl<"LOOP_CONTINUE", 8, TsAll, TsRoleLoopExit>;
def : TsControl<"LOOP_BREAK", 9, TsAll, TsRoleLoopExit>;
def : TsControl<"JUMP", 10, TsAll, TsRoleJump>;
def : TsControl<"PUSH", 11, TsAll, TsRolePush>;
def : TsControl<"PUSH_ELSE", 12, TsEarly, TsRoleJump> { let pushes = 1; }
def : TsControl<"ELSE", 13, TsAll, TsRoleJump>;
def : TsControl<"POP", 14, TsAll, TsRolePop>;
def : TsControl<"POP_JUMP", 15, TsEarly, TsRolePop>;
def : TsControl<"POP_PUSH", 16, TsEarly, TsRolePop> { let pushes = 1; }
def : TsControl<"POP_PUSH_ELSE", 17, TsEarly, TsRolePop> { let pushes = 1; }
def : TsControl<"CALL", 18, TsAll, TsRoleCall>;
def : TsControl<"CALL_FS", 19>;
def : TsControl<"RETURN", 20, TsAll, TsRoleEnd>;
def : TsControl<"EMIT_VERTEX", 21>;
def : TsControl<"EMIT_CUT_VERTEX", 22>;
def : TsControl<"CUT_VERTEX", 23>;
def : TsControl<"KILL", 24>;
def : TsControl<"WAIT_ACK", 26, TsFromR700>;
// These three are Mesa's.
def : TsControl<"TEX_ACK", 27, TsR700, TsRoleTextureClause>;
def : TsControl<"VTX_ACK", 28, TsR700, TsRoleVertexClause>;
def : TsControl<"VTX_TC_ACK", 29, TsR700, TsRoleVertexClause>;
def : TsControl<"TC_ACK", 27, TsLate, TsRoleTextureClause>;
def : TsControl<"VC_ACK", 28, TsEvergreen, TsRoleVertexClause>;
def : TsControl<"JUMPTABLE", 29, TsLate, TsRoleJump>;
def : TsControl<"GLOBAL_WAVE_SYNC", 30, TsLate, TsRolePlain, TsFormatWaveSync>;
def : TsControl<"HALT", 31, TsLate>;
def : TsControl<"END", 32, TsCayman, TsRoleEnd>;
def : TsControl<"LDS_DEALLOC", 33, TsCayman>;
def : TsControl<"PUSH_WQM", 34, TsCayman, TsRolePush>;
def : TsControl<"POP_WQM", 35, TsCayman, TsRolePop>;
def : TsControl<"ELSE_WQM", 36, TsCayman, TsRoleJump>;
def : TsControl<"JUMP_ANY", 37, TsCayman, TsRoleJump>;
def : TsControl<"REACTIVATE", 38, TsCayman>;
def : TsControl<"REACTIVATE_WQM", 39, TsCayman>;
def : TsControl<"INTERRUPT", 40, TsCayman>;
def : TsControl<"INTERRUPT_AND_SLEEP", 41, TsCayman>;
def : TsControl<"SET_PRIORITY", 42, TsCayman>;

class TsAluClause<string mnemonic, int opcode, list<Encoding> sets = TsAll>
    : TsControl<mnemonic, opcode, sets, TsRoleAluClause, TsFormatAluClause>;

def : TsAluClause<"ALU", 8>;
def : TsAluClause<"ALU_PUSH_BEFORE", 9> { let pushes = 1; }
def : TsAluClause<"ALU_POP_AFTER", 10> { let pops = 1; }
def : TsAluClause<"ALU_POP2_AFTER", 11> { let pops = 2; }
def : TsControl<"ALU_EXTENDED", 12, TsLate, TsRolePlain, TsFormatAluExtension>;
def : TsAluClause<"ALU_CONTINUE", 13, TsToEvergreen>;
def : TsAluClause<"ALU_BREAK", 14, TsToEvergreen>;
def : TsAluClause<"ALU_REACTIVATE_BEFORE", 13, TsCayman>;
def : TsAluClause<"ALU_VALID_PIXEL_MODE", 14, TsCayman>;
def : TsAluClause<"ALU_ELSE_AFTER", 15>;

class TsBufferExport<string mnemonic, int opcode, list<Encoding> sets>
    : TsControl<mnemonic, opcode, sets, TsRolePlain, TsFormatBufferExport>;
class TsRatExport<string mnemonic, int opcode>
    : TsControl<mnemonic, opcode, TsLate, TsRolePlain, TsFormatRat>;

foreach stream = 0...3 in {
  def : TsBufferExport<"MEM_STREAM"#stream, !add(32, stream), TsEarly>;
  foreach buffer = 0...3 in
  def : TsBufferExport<"MEM_STREAM"#stream#"_BUF"#buffer, !add(64, !mul(stream, 4), buffer), TsLate>;
}
def : TsBufferExport<"MEM_SCRATCH", 36, TsEarly>;
def : TsBufferExport<"MEM_WR_SCRATCH", 80, TsLate>;
def : TsBufferExport<"MEM_REDUCTION", 37, TsEarly>;
def : TsInstruction<"MEM_RING", TsFormatBufferExport, [38, 38, 82, 82]>;
def : TsInstruction<"EXPORT", TsFormatExport, [39, 39, 83, 83]>;
def : TsInstruction<"EXPORT_DONE", TsFormatExport, [40, 40, 84, 84]>;
def : TsInstruction<"MEM_EXPORT", TsFormatBufferExport, [41, 58, 85, 85]>;
def : TsRatExport<"MEM_RAT", 86>;
def : TsRatExport<"MEM_RAT_CACHELESS", 87>;
foreach ring = 1...3 in
def : TsBufferExport<"MEM_RING"#ring, !add(87, ring), TsLate>;
def : TsBufferExport<"MEM_EXPORT_COMBINED", 91, TsLate>;
def : TsRatExport<"MEM_RAT_COMBINED_CACHELESS", 92>;
