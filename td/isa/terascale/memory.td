// The instructions that reach memory: fetches, operations on RATs, and the data shares.

class TsFetch<string mnemonic, int opcode, list<Encoding> sets = TsAll,
              TsFormat layout = TsFormatTexture>
    : TsInstruction<mnemonic, layout, TsSame<opcode, sets>.all>;

def : TsFetch<"FETCH", 0, TsAll, TsFormatVertex>;
def : TsFetch<"SEMANTIC", 1, TsAll, TsFormatSemantic>;
def : TsFetch<"GET_BUFFER_RESINFO", 14, TsLate, TsFormatVertex>;

def : TsFetch<"LD", 3>;
def : TsFetch<"GET_TEXTURE_RESINFO", 4>;
def : TsFetch<"GET_NUMBER_OF_SAMPLES", 5>;
def : TsFetch<"GET_COMP_TEX_LOD", 6>;
def : TsFetch<"GET_GRADIENTS_H", 7>;
def : TsFetch<"GET_GRADIENTS_V", 8>;
def : TsFetch<"GET_LERP", 9, TsEarly>;
def : TsFetch<"SET_TEXTURE_OFFSETS", 9, TsLate>;
def : TsFetch<"KEEP_GRADIENTS", 10, TsFromR700>;
def : TsFetch<"SET_GRADIENTS_H", 11>;
def : TsFetch<"SET_GRADIENTS_V", 12>;
def : TsFetch<"PASS", 13, TsR600>;
def : TsFetch<"SET_CUBEMAP_INDEX", 14, TsEarly>;
def : TsFetch<"FETCH4", 15, TsEarly>;

// Each has a twin, eight further on, that compares the texel with a reference value.
multiclass TsSample<string stem, string suffix, int opcode, list<Encoding> sets = TsAll> {
  def : TsFetch<stem # suffix, opcode, sets>;
  def : TsFetch<stem # "_C" # suffix, !add(opcode, 8), sets>;
}

defm : TsSample<"SAMPLE", "", 16>;
defm : TsSample<"SAMPLE", "_L", 17>;
defm : TsSample<"SAMPLE", "_LB", 18>;
defm : TsSample<"SAMPLE", "_LZ", 19>;
defm : TsSample<"SAMPLE", "_G", 20>;
defm : TsSample<"SAMPLE", "_G_L", 21, TsEarly>;
defm : TsSample<"GATHER4", "", 21, TsLate>;
defm : TsSample<"SAMPLE", "_G_LB", 22>;
defm : TsSample<"SAMPLE", "_G_LZ", 23, TsEarly>;
defm : TsSample<"GATHER4", "_O", 23, TsLate>;

def : TsFetch<"MEM_RD_SCRATCH", 0, TsFromR700, TsFormatMemoryRead>;
def : TsFetch<"MEM_RD_REDUC", 1, TsR700, TsFormatMemoryRead>;
def : TsFetch<"MEM_RD_SCATTER", 2, TsFromR700, TsFormatMemoryRead>;
def : TsFetch<"LOCAL_DS_WRITE", 4, TsR700, TsFormatShareWrite>;
def : TsFetch<"LOCAL_DS_READ", 5, TsR700, TsFormatShareRead>;
def : TsFetch<"MEM_TF_WRITE", 5, TsLate, TsFormatTessellation>;

// What MEM_RAT does. An operation that ends in _RTN writes the old value to a return buffer, and
// `without_return` is the one that does the same to memory and needs no such buffer.
class TsRat<string mnemonic, int opcode, list<Encoding> sets = TsLate, string plain = "">
    : TsInstruction<mnemonic, TsFormatRatOperation, TsSame<opcode, sets>.all> {
  let variant = "RAT_" # mnemonic;
  string without_return = plain;
}

multiclass TsRatAtomic<string mnemonic, int opcode, list<Encoding> sets = TsLate> {
  def : TsRat<mnemonic, opcode, sets>;
  def : TsRat<mnemonic # "_RTN", !add(opcode, 32), sets, "RAT_" # mnemonic>;
}

defm : TsRatAtomic<"NOP", 0>;
def : TsRat<"STORE_TYPED", 1>;
def : TsRat<"STORE_RAW", 2, TsEvergreen>;
def : TsRat<"STORE_RAW_FDENORM", 3, TsEvergreen>;
def : TsRat<"XCHG_RTN", 34, TsLate, "RAT_STORE_TYPED">;
def : TsRat<"XCHG_FDENORM_RTN", 35, TsEvergreen, "RAT_STORE_RAW_FDENORM">;
defm : TsRatAtomic<"CMPXCHG_INT", 4>;
defm : TsRatAtomic<"CMPXCHG_FLT", 5, TsEvergreen>;
defm : TsRatAtomic<"CMPXCHG_FDENORM", 6, TsEvergreen>;
defm : TsRatAtomic<"ADD", 7>;
defm : TsRatAtomic<"SUB", 8>;
defm : TsRatAtomic<"RSUB", 9>;
defm : TsRatAtomic<"MIN_INT", 10>;
defm : TsRatAtomic<"MIN_UINT", 11>;
defm : TsRatAtomic<"MAX_INT", 12>;
defm : TsRatAtomic<"MAX_UINT", 13>;
defm : TsRatAtomic<"AND", 14>;
defm : TsRatAtomic<"OR", 15>;
defm : TsRatAtomic<"XOR", 16>;
// Cayman's manual has 17 as reserved, but LLVM stores every byte and short with it there too. It is
// decoded so that such code can be listed and repaired, and the verifier rejects it.
def : TsRat<"MSKOR", 17>;
def : TsRat<"MSKOR_RTN", 49, TsEvergreen, "RAT_MSKOR">;
defm : TsRatAtomic<"INC_UINT", 18>;
defm : TsRatAtomic<"DEC_UINT", 19>;
def : TsRat<"STORE_DWORD", 20, TsCayman>;
def : TsRat<"STORE_SHORT", 21, TsCayman>;
def : TsRat<"STORE_BYTE", 22, TsCayman>;

// An operation of both data shares. The local one (LDS) is reached from an ALU clause and returns
// through queues; the global one (GDS) has clauses of its own.
multiclass TsShare<string mnemonic, int opcode, int operands, int returned = 0> {
  def : TsInstruction<"LDS_" # mnemonic, TsFormatLds, TsSame<opcode, TsLate>.all> {
    let slots = TsVector;
    let sources = !listsplat(TsTypeInteger, operands);
    let queued = returned;
  }
  def : TsFetch<"GDS_" # mnemonic, opcode, TsLate, TsFormatGds>;
}

multiclass TsShareAtomic<string mnemonic, int opcode, int operands = 2> {
  defm : TsShare<mnemonic, opcode, operands>;
  defm : TsShare<mnemonic # "_RET", !add(opcode, 32), operands, 1>;
}

defm : TsShareAtomic<"ADD", 0>;
defm : TsShareAtomic<"SUB", 1>;
defm : TsShareAtomic<"RSUB", 2>;
defm : TsShareAtomic<"INC", 3>;
defm : TsShareAtomic<"DEC", 4>;
defm : TsShareAtomic<"MIN_INT", 5>;
defm : TsShareAtomic<"MAX_INT", 6>;
defm : TsShareAtomic<"MIN_UINT", 7>;
defm : TsShareAtomic<"MAX_UINT", 8>;
defm : TsShareAtomic<"AND", 9>;
defm : TsShareAtomic<"OR", 10>;
defm : TsShareAtomic<"XOR", 11>;
defm : TsShareAtomic<"MSKOR", 12, 3>;
defm : TsShare<"WRITE", 13, 2>;
defm : TsShare<"WRITE_REL", 14, 3>;
defm : TsShare<"WRITE2", 15, 3>;
defm : TsShare<"CMP_STORE", 16, 3>;
defm : TsShare<"CMP_STORE_SPF", 17, 3>;
defm : TsShare<"BYTE_WRITE", 18, 2>;
defm : TsShare<"SHORT_WRITE", 19, 2>;
defm : TsShare<"XCHG_RET", 45, 2, 1>;
defm : TsShare<"XCHG_REL_RET", 46, 3, 2>;
defm : TsShare<"XCHG2_RET", 47, 3, 2>;
defm : TsShare<"CMP_XCHG_RET", 48, 3, 1>;
defm : TsShare<"CMP_XCHG_SPF_RET", 49, 3, 1>;
defm : TsShare<"READ_RET", 50, 1, 1>;
defm : TsShare<"READ_REL_RET", 51, 1, 2>;
defm : TsShare<"READ2_RET", 52, 2, 2>;
defm : TsShare<"READWRITE_RET", 53, 3, 1>;
defm : TsShare<"BYTE_READ_RET", 54, 1, 1>;
defm : TsShare<"UBYTE_READ_RET", 55, 1, 1>;
defm : TsShare<"SHORT_READ_RET", 56, 1, 1>;
defm : TsShare<"USHORT_READ_RET", 57, 1, 1>;
def : TsFetch<"GDS_ATOMIC_ORDERED_ALLOC_RET", 63, TsLate, TsFormatGds>;
