// TeraScale's registers, and what the source of an ALU instruction can select.

let per_work_item = true in {
def TsRegisterGpr : RegisterClass<"R", TsRegisterCount.value, 128, TsAll,
    "General-purpose registers, each of the four channels x, y, z and w.">;
def TsRegisterPV : RegisterClass<"PV", 1, 128, TsAll,
    "The results of the previous group's slots x, y, z and w.">;
def TsRegisterPS : RegisterClass<"PS", 1, 32, TsToEvergreen,
    "The result of the previous group's trans slot.">;
def TsRegisterAR4 : RegisterClass<"AR", 1, 36, TsEarly,
    "The address register: four indices for registers and constants, kept within a clause.">;
def TsRegisterAR : RegisterClass<"AR", 1, 9, TsLate,
    "The address register: an index for registers, kept within a clause.">;
def TsRegisterPredicate : RegisterClass<"PRED", 1, 1, TsAll,
    "The predicate, which switches single instructions off within a clause.">;
def TsRegisterQueueA : RegisterClass<"LDS_OQ_A", 1, 32, TsLate,
    "The head of the first queue of results from local memory.">;
def TsRegisterQueueB : RegisterClass<"LDS_OQ_B", 1, 32, TsLate,
    "The head of the second queue of results from local memory.">;
}
foreach set = 0...3 in
def TsRegisterCache#set : RegisterClass<"KC"#set, 32, 128, !if(!lt(set, 2), TsAll, TsLate),
    "A window on a constant buffer, which a clause locks in the constant cache.">;
def TsRegisterFile : RegisterClass<"C", 256, 128, TsEarly, "The constant file of DirectX 9.">;
def TsRegisterLoop : RegisterClass<"AL", 1, 32, TsAll, "The index of the innermost counted loop.">;
def TsRegisterIndex : RegisterClass<"CF_IDX", 2, 8, TsLate,
    "Indices that are added to the number of a buffer, sampler or other resource.">;

class TsSourceKind<string prose> { string doc = prose; }

def TsSourceKindGpr : TsSourceKind<"A general-purpose register.">;
def TsSourceKindCache : TsSourceKind<"A constant that the clause has locked.">;
def TsSourceKindFile : TsSourceKind<"A constant of the constant file.">;
def TsSourceKindParameter : TsSourceKind<"A pixel shader's parameter, for interpolation.">;
def TsSourceKindInline : TsSourceKind<"A fixed value.">;
def TsSourceKindLiteral : TsSourceKind<"One of the values that follow the group.">;
def TsSourceKindPreviousVector : TsSourceKind<"A result of the previous group's slots x to w.">;
def TsSourceKindPreviousScalar : TsSourceKind<"The result of the previous group's trans slot.">;
def TsSourceKindQueue : TsSourceKind<"The head of a queue of local memory, which stays.">;
def TsSourceKindQueuePop : TsSourceKind<"The same, removed once the group has read it.">;
def TsSourceKindDirect : TsSourceKind<"Local memory, at an address in the first two literals.">;
def TsSourceKindState : TsSourceKind<"A figure about the wave or the chip.">;

// A run of values of a SRC_SEL field.
class TsSource<string spelling, int lowest, TsSourceKind what, list<Encoding> sets, int number = 1> {
  string name = spelling;
  int first = lowest;
  int count = number;
  TsSourceKind kind = what;
  list<Encoding> encodings = sets;
  // Which window or queue it is; for a fixed value, its bits.
  int value = 0;
}

class TsInline<string spelling, int select, int pattern>
    : TsSource<spelling, select, TsSourceKindInline, TsAll> {
  let value = pattern;
}

class TsState<string spelling, int select, list<Encoding> sets = TsLate>
    : TsSource<spelling, select, TsSourceKindState, sets>;

def : TsSource<"R", 0, TsSourceKindGpr, TsAll, TsRegisterCount.value>;
def : TsSource<"KC0", 128, TsSourceKindCache, TsAll, 32>;
def : TsSource<"KC1", 160, TsSourceKindCache, TsAll, 32> { let value = 1; }
def : TsSource<"KC2", 256, TsSourceKindCache, TsLate, 32> { let value = 2; }
def : TsSource<"KC3", 288, TsSourceKindCache, TsLate, 32> { let value = 3; }
def : TsSource<"C", 256, TsSourceKindFile, TsEarly, 256>;
// The manuals give no number for these; it is Mesa's and LLVM's.
def : TsSource<"PARAM", 448, TsSourceKindParameter, TsLate, 33>;
def : TsState<"LDS_BASE_ADDR", 217, TsCayman>;
def : TsState<"LDS_SIZE", 218, TsCayman>;
def : TsSource<"LDS_OQ_A", 219, TsSourceKindQueue, TsLate>;
def : TsSource<"LDS_OQ_B", 220, TsSourceKindQueue, TsLate> { let value = 1; }
def : TsSource<"LDS_OQ_A_POP", 221, TsSourceKindQueuePop, TsLate>;
def : TsSource<"LDS_OQ_B_POP", 222, TsSourceKindQueuePop, TsLate> { let value = 1; }
def : TsSource<"LDS_DIRECT_A", 223, TsSourceKindDirect, TsLate>;
def : TsSource<"LDS_DIRECT_B", 224, TsSourceKindDirect, TsLate> { let value = 1; }
def : TsState<"CLAUSE_GLOBAL", 225, TsCayman>;
def : TsState<"TIME_HI", 227>;
def : TsState<"TIME_LO", 228>;
def : TsState<"MASK_HI", 229>;
def : TsState<"MASK_LO", 230>;
def : TsState<"HW_WAVE_ID", 231>;
def : TsState<"SIMD_ID", 232>;
def : TsState<"SE_ID", 233>;
def : TsState<"HW_THREADGRP_ID", 234>;
def : TsState<"WAVE_ID_IN_GRP", 235>;
def : TsState<"NUM_THREADGRP_WAVES", 236>;
def : TsState<"HW_ALU_ODD", 237>;
def : TsState<"LOOP_IDX", 238>;
def : TsState<"PARAM_BASE_ADDR", 240>;
def : TsState<"NEW_PRIM_MASK", 241>;
def : TsState<"PRIM_MASK_HI", 242>;
def : TsState<"PRIM_MASK_LO", 243>;
def : TsInline<"1_DBL_L", 244, 0>;
def : TsInline<"1_DBL_M", 245, 0x3ff00000>;
def : TsInline<"0_5_DBL_L", 246, 0>;
def : TsInline<"0_5_DBL_M", 247, 0x3fe00000>;
def : TsInline<"0", 248, 0>;
def : TsInline<"1.0", 249, 0x3f800000>;
def : TsInline<"1", 250, 1>;
def : TsInline<"M_1_INT", 251, 0xffffffff>;
def : TsInline<"0.5", 252, 0x3f000000>;
def : TsSource<"LITERAL", 253, TsSourceKindLiteral, TsAll>;
def : TsSource<"PV", 254, TsSourceKindPreviousVector, TsAll>;
def : TsSource<"PS", 255, TsSourceKindPreviousScalar, TsToEvergreen>;
