// What LLVM makes of these chips: back ends, processors, and what each can emit.
// An ability holds for the newest LLVM; an erratum says where an older one falls short of it.
// Source: llc 19 to 22, clang 19 to 23, and Debian's libclc 19 and 22.

class Ability<int number, string spelling, string prose> : Flag<number, spelling, prose>;

def AbilityMemoryOps : Ability<0, "memory_ops", "Loads and stores to global and local memory.">;
def AbilityCalls : Ability<1, "calls", "Function calls, so recursion and indirect calls too.">;
def AbilityFp64 : Ability<2, "fp64", "Arithmetic on 64-bit floats.">;
def AbilityFp16 : Ability<3, "fp16", "Arithmetic on 16-bit floats, by way of 32-bit floats.">;
def AbilityFmaF32 : Ability<4, "fma_f32", "Fused multiply-add of 32-bit floats.">;
def AbilityFlatPointers : Ability<5, "flat_pointers", "Memory access through generic pointers.">;
def AbilityAtomics64 : Ability<6, "atomics_64", "Atomic operations on 64-bit integers.">;
def AbilityReturningGlobalAtomics : Ability<7, "returning_global_atomics",
    "Global atomic operations whose result is used.">;
def AbilityScratchMemory : Ability<8, "scratch_memory",
    "Private memory outside the registers, for large arrays and spills.">;
def AbilityDynamicAlloca : Ability<9, "dynamic_alloca",
    "Private arrays whose size is known only at run time.">;

// One fault of a back end. The pipeline has a rewrite, a refusal or a warning for each.
// tests/data/errata/NAME.ll shows it in just the major versions of LLVM that are listed. LLVM 23 was
// not tried. A version that is not `searched` in layouts.td may be taken to have it all the same.
class Erratum<string spelling, string prose, string answer, list<int> versions = [19, 20, 21, 22]>
    : Named<spelling, prose> {
  list<int> llvm = versions;
  bit silent = false;
  string workaround = answer;
}

// One that gives an object, and no error. Those who call stock clang are warned of these.
class WrongCode<string spelling, string prose, string answer, list<int> versions = [19, 20, 21, 22]>
    : Erratum<spelling, prose, answer, versions> {
  let silent = true;
}

def ErratumVectorLanes : Erratum<"vector_lanes",
    "Crashes on lanes of one vector that are chosen at run time.",
    "Vectors are scalarised.">;
def ErratumSubvectors : Erratum<"subvectors",
    "Cannot select a vector that is built from a shorter one.",
    "Vectors are scalarised.">;
def ErratumLoopedVectors : Erratum<"looped_vectors",
    "Crashes on a vector of ids that is carried round a loop.",
    "Vectors are scalarised.", [19, 20, 22]>;
def ErratumNarrowVectors : Erratum<"narrow_vectors",
    "Splits and merges some stores of short vectors of bytes without end.",
    "Memory is moved in whole words.">;
def ErratumAtomicAddress : WrongCode<"atomic_address",
    "Gives global atomics a byte address, where the hardware counts 32-bit words.",
    "The address is divided by 4.">;
def ErratumCompareChannel : WrongCode<"compare_channel",
    "Puts the comparand of a global compare-and-swap in channel W, where Mesa uses Z.",
    "A `MOV` in the object copies it to Z.">;
def ErratumWrappingAtomics : Erratum<"wrapping_atomics",
    "Expands an atomic increment that wraps to a compare-and-swap, and cannot select that.",
    "`atomic_inc` and `atomic_dec` become an addition and a subtraction.">;
def ErratumPrivateAtomics : Erratum<"private_atomics",
    "Cannot select an atomic on private memory.",
    "Refused.">;
def ErratumRegionAtomics : Erratum<"region_atomics",
    "Cannot select an atomic on region memory.",
    "Refused.">;
def ErratumNarrowAtomicAccesses : Erratum<"narrow_atomic_accesses",
    "Cannot select an atomic load or store of less than 32 bits.",
    "Refused.">;
def ErratumUnusedLocalReads : Erratum<"unused_local_reads",
    "Crashes on a read of local memory whose result is not used.",
    "The read is dropped, or its result is copied.">;
def ErratumMovesAcrossSpaces : Erratum<"moves_across_spaces",
    "Cannot lower a memmove between an on-chip memory and another.",
    "It becomes a `memcpy`.">;
def ErratumCanonicalize : Erratum<"canonicalize",
    "Cannot select llvm.canonicalize.",
    "It becomes a multiplication by 1.">;
def ErratumConstantTables : WrongCode<"constant_tables",
    "Reads a constant table from the wrong memory unless the address plainly names it.",
    "Each read names its table. A pointer that may also be an argument is refused.">;
def ErratumShaderArguments : Erratum<"shader_arguments",
    "Aborts on a shader's argument that is not marked inreg.",
    "Arguments are marked `inreg`.">;
def ErratumNarrowShaderArguments : Erratum<"narrow_shader_arguments",
    "Aborts on a shader's argument that is not a whole register of four words.",
    "Refused.">;
def ErratumIndirectArguments : WrongCode<"indirect_arguments",
    "Reads a struct argument's first word as its address.",
    "The struct is passed by value.">;
def ErratumHalfArguments : Erratum<"half_arguments",
    "Cannot load a kernel's argument that is a half.",
    "It is passed as an integer.">;
def ErratumFrozenHalves : Erratum<"frozen_halves",
    "Aborts on a freeze of a half.",
    "The freeze is dropped.", [19, 20]>;
def ErratumFences : Erratum<"fences",
    "Cannot select a fence.",
    "The function's accesses become volatile.">;
def ErratumTraps : Erratum<"traps",
    "Turns a trap into a call of abort, and has no calls.",
    "Refused.">;
def ErratumEndlessLoops : Erratum<"endless_loops",
    "Crashes on a loop without an exit.",
    "An empty loop gets an exit that is never taken. Others are refused.">;
def ErratumGlobalVariables : Erratum<"global_variables",
    "Has no addresses for variables in global memory.",
    "Refused.">;
def ErratumFunctionAddresses : Erratum<"function_addresses",
    "Has no addresses for functions.",
    "Refused.">;
def ErratumRemainders : Erratum<"remainders",
    "Expands frem to a fused multiply-add, which some processors lack.",
    "`frem` calls `fmod`, or is refused.">;
def ErratumFunnelShifts : Erratum<"funnel_shifts",
    "Cannot select a shift from one word into another, which the processor has no instruction for.",
    "Refused.">;
def ErratumHalfConversions : Erratum<"half_conversions",
    "Cannot select a conversion of a half, which the processor has no instruction for.",
    "Refused.">;
def ErratumMinMaxChains : Erratum<"min_max_chains",
    "Crashes when one compare-and-select of floats feeds another.",
    "Empty inline assembly separates them.", [19, 21, 22]>;
def ErratumNarrowAtomics : Erratum<"narrow_atomics",
    "Aborts on an atomic update of less than 32 bits.",
    "Refused.", [19, 20]>;
def ErratumVariableArrays : Erratum<"variable_arrays",
    "Has no private arrays whose size is known only at run time.",
    "Refused.", [19]>;

// Where the code does not fit the way in which Mesa launches it: see abi.td.
def ErratumLocalArguments : WrongCode<"local_arguments",
    "Lays a kernel's own local arrays where Mesa puts its local arguments.",
    "The kernel adds the size of its arrays to each such argument.">;
def ErratumPointerTables : WrongCode<"pointer_tables",
    "Puts a constant table of pointers in a writable section, which Mesa does not load.",
    "It goes with the other tables.">;
def ErratumLaunchSizes : WrongCode<"launch_sizes",
    "Reads the sizes of a launch from the kernel's own arguments, if asked as libclc 22 asks.",
    "Sizes are read from the dispatch packet.">;
def ErratumUnsuppliedRegisters : WrongCode<"unsupplied_registers",
    "Unless it optimises, expects the arguments' address in registers that Mesa does not set.",
    "The kernel declines the registers that it does not read.", [20, 21, 22]>;
def ErratumLocalPointers : WrongCode<"local_pointers",
    "Aligns an argument that points to local memory to 4 bytes, where Mesa aligns it to 8.",
    "It is read from Mesa's offset.">;
def ErratumSharedArrays : WrongCode<"shared_arrays",
    "Moves private arrays to local memory by a wrong group size, so that work-items share them.",
    "They stay in registers or scratch memory.">;
def ErratumFunctionFirst : WrongCode<"function_first",
    "Starts .text with a called function, whose code Mesa reads as a kernel's header.",
    "Functions get a section of their own.">;
def ErratumFixedStack : WrongCode<"fixed_stack",
    "States no room for recursion, nor for arrays of variable size.",
    "The kernel gets [a stack of a stated size](launching.md#stacks).">;
def ErratumPaddedRegisters : Erratum<"padded_registers",
    "Allocates far more registers than a kernel with local memory uses.",
    "The object states those that are used.", [21, 22]>;
def ErratumRoundedDoubles : WrongCode<"rounded_doubles",
    "Gets floor of a tiny negative double wrong, and drops the sign of a zero from ceil and rint.",
    "`floor` is made from `trunc`, and the others take their operand's sign.">;
def ErratumWideBitCounts : WrongCode<"wide_bit_counts",
    "Counts 31 leading or trailing zeros in a 64-bit 0, as in clz(0L).",
    "Zero is counted apart.">;
def ErratumMinMaxZeros : WrongCode<"min_max_zeros",
    "Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.",
    "One operand of the comparison is hidden.">;
def ErratumZeroMinuends : WrongCode<"zero_minuends",
    "Takes 0 - x on floats for -x, and so gives -0 for 0 - 0.",
    "The zero is hidden.">;
def ErratumSingleBitLanes : WrongCode<"single_bit_lanes",
    "Writes to both lanes or to neither for v[x & 1], where a whole wave has the same x.",
    "The index is hidden.", [22]>;
def ErratumChosenBitCounts : WrongCode<"chosen_bit_counts",
    "Counts in 32 bits for x ? clz(x) : -1, and so is wrong for a narrower x and aborts on a wider.",
    "Zero is counted apart.">;
def ErratumShortDivisions : WrongCode<"short_divisions",
    "Gets some quotients wrong where it can see that the integers have fewer bits than their type.",
    "One operand's known bits are hidden.">;
def ErratumHoistedPhiValues : WrongCode<"hoisted_phi_values",
    "Lets a value from one arm of a branch reach a phi along another path, where three paths meet.",
    "An empty block follows each jump to a phi.", [22]>;
def ErratumTemporalDivergence : WrongCode<"temporal_divergence",
    "Gives a work-item that left a loop early a uniform value of the wave's last iteration.",
    "Uses after the loop get a copy that cannot be folded.", [21, 22]>;
def ErratumUncheckedIndices : WrongCode<"unchecked_indices",
    "Reaches other registers by an index past a vector's end, even one behind a bounds check.",
    "The index is clamped.">;
def ErratumMergedCarries : WrongCode<"merged_carries",
    "Merges (x + y) + carry into one addition, and so gets the carry out of it wrong.",
    "The carry is computed by a comparison.">;
def ErratumWideLiterals : WrongCode<"wide_literals",
    "Cuts some constants of 64 bits that start a loop to their low word.",
    "The high word is hidden.", [22]>;
def ErratumUnalignedLoads : WrongCode<"unaligned_loads",
    "Reads unaligned data by whole words in long copies, in volatile loads and at -O0.",
    "Each word is loaded alone, and a long copy becomes a loop.">;
def ErratumInfiniteFractions : WrongCode<"infinite_fractions",
    "Makes fmin(x - floor(x), 0x1.fffffep-1f) a v_fract, which gives NaN for an infinity.",
    "The difference is hidden.">;
def ErratumUnsavedRegisters : WrongCode<"unsaved_registers",
    "Lets an internal function overwrite registers that its caller keeps, such as its base pointer.",
    "Callees save their registers.">;
def ErratumIrreduciblePhis : WrongCode<"irreducible_phis",
    "Drops a phi's value on one edge of a loop that has several entries.",
    "Each such edge gets a block.", [21, 22]>;
def ErratumUnroundedHalves : WrongCode<"unrounded_halves",
    "Computes on halves as floats, and does not round between one operation and the next.",
    "Each result is hidden, and `fma` is done on doubles.">;
def ErratumVectorSignMasks : Erratum<"vector_sign_masks",
    "Crashes on some choices of a lane from a vector of integers whose sign bits are flipped.",
    "Such arithmetic with a constant is done lane by lane.", [22]>;
def ErratumDeadLanes : WrongCode<"dead_lanes",
    "Reuses the register of a live lane after a write to another lane that is never read.",
    "A vector that is written and leaves its block is built anew.", [21, 22]>;
def ErratumNegativeOffsets : WrongCode<"negative_offsets",
    "Cuts a negative offset that two addresses share to its low word.",
    "The high word is hidden.">;
def ErratumReloadedParts : WrongCode<"reloaded_parts",
    "Short of scalar registers, reloads part of a wide load from a wrong offset.",
    "A kernel that uses most of them is compiled again, with loads of at most four words.">;
def ErratumSharedHeaders : WrongCode<"shared_headers",
    "Loses the values of lanes that leave the inner of two loops with one header early.",
    "Each loop gets a header.">;
def ErratumLoopSpills : WrongCode<"loop_spills",
    "Loses scalar registers that are first spilled inside a loop.",
    "A kernel that uses most of them is compiled again, with no value undefined on entry to a loop.", [20, 21, 22]>;
def ErratumIdempotentAtomics : Erratum<"idempotent_atomics",
    "Makes a plain load of an atomic that changes nothing, which then looks like a race.",
    "The operand is hidden.">;

// Found by running r600's code.
def ErratumNeighbouringStores : WrongCode<"neighbouring_stores",
    "Loses one of two stores to parts of one word of a private array.",
    "Such stores become volatile.">;
def ErratumChosenZeros : WrongCode<"chosen_zeros",
    "Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.",
    "The choice is made between integers.">;
def ErratumNegativeConversions : WrongCode<"negative_conversions",
    "Converts a negative 64-bit integer to the wrong float.",
    "The magnitude is converted.">;
def ErratumSignBits : WrongCode<"sign_bits",
    "Takes the constant -0 for +0, and so too INT_MIN where a comparison of floats chooses it.",
    "The constant is computed.">;
def ErratumScaledSines : WrongCode<"scaled_sines",
    "Gives SIN and COS turns where they take radians, and multiplies their result by pi.",
    "A polynomial replaces them.">;
def ErratumPromotedArrays : Erratum<"promoted_arrays",
    "Crashes on some private arrays that it has turned into vectors.",
    "A kernel's arrays stay arrays.", [19, 22]>;

class Backend<string targetTriple> {
  string triple = targetTriple;
  // Oldest first.
  list<LayoutSince> layouts;
  // The features of ours that it knows under the same name.
  list<Feature> features;
  // How the names of its own intrinsics start, after `llvm.`.
  string intrinsic_prefix;
  // Intrinsics; those for an id or a size take `.x`, `.y` or `.z`.
  string local_id;
  string group_id;
  string barrier;
  string implicit_arguments;
  int implicit_arguments_space;
  // Where this gives the launch's dispatch packet, sizes are read from that, and not with the
  // three intrinsics below, which this back end would lower to reads of the kernel's arguments.
  string dispatch_packet = ?;
  string local_size = "llvm.r600.read.local.size";
  string global_size = "llvm.r600.read.global.size";
  string group_count = "llvm.r600.read.ngroups";
  // Without scratch memory, the registers that it keeps back from private arrays.
  int reserved_registers = 0;
  // With scratch memory, the bytes of it that it keeps back from them.
  int reserved_stack_bytes = 0;
  // With scratch memory, the lowest cap on registers at which its allocator does not give up.
  int lowest_register_cap = 0;
  // The macros by which clang tells its processors apart, besides `__NAME__` of each.
  list<string> processor_macros;
}

def BackendR600 : Backend<"r600--"> {
  let layouts = [LayoutSince<19, !strconcat("e-p:32:32-", LlvmTypes)>,
                 LayoutSince<22, !strconcat("e-m:e-p:32:32-", LlvmTypes)>];
  let features = [FeatureFp64];
  let intrinsic_prefix = "r600.";
  let local_id = "llvm.r600.read.tidig";
  let group_id = "llvm.r600.read.tgid";
  let barrier = "llvm.r600.group.barrier";
  let implicit_arguments = "llvm.r600.implicitarg.ptr";
  let implicit_arguments_space = SpaceParamI.llvm;
  let reserved_registers = 3;
  let processor_macros = ["__HAS_FMAF__"];
}

def BackendAmdgcn : Backend<"amdgcn-mesa-mesa3d"> {
  defvar pointers =
      "p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-";
  defvar rest = !strconcat("-p9:192:256:256:32-", LlvmTypes, "-ni:7:8:9");
  let layouts = [LayoutSince<19, "e-" # pointers # "p8:128:128" # rest>,
                 LayoutSince<21, "e-" # pointers # "p8:128:128:128:48" # rest>,
                 LayoutSince<22, "e-m:e-" # pointers # "p8:128:128:128:48" # rest>];
  let features = [FeatureDumpCode, FeatureFp64];
  let intrinsic_prefix = "amdgcn.";
  let local_id = "llvm.amdgcn.workitem.id";
  let group_id = "llvm.amdgcn.workgroup.id";
  let barrier = "llvm.amdgcn.s.barrier";
  let implicit_arguments = "llvm.amdgcn.implicitarg.ptr";
  let implicit_arguments_space = SpaceConstant.llvm;
  let dispatch_packet = "llvm.amdgcn.dispatch.ptr";
  let reserved_stack_bytes = 4;
  let lowest_register_cap = 16;
  let processor_macros = [
    "FP_FAST_FMAF", "__GFX6__", "__GFX7__", "__amdgcn_processor__", "__amdgcn_target_id__",
    "__gfx600__", "__gfx601__", "__gfx602__", "__gfx700__", "__gfx701__", "__gfx702__",
    "__gfx703__", "__gfx704__", "__gfx705__"
  ];
}

// A workaround that is made whatever LLVM's version, or that the object itself shows the need for.
// It has no erratum, since nothing asks for it by name.
class Workaround<Backend back, string prose, string answer> {
  Backend backend = back;
  string doc = prose;
  string workaround = answer;
}

def : Workaround<BackendR600, "Fails on any call.", "Everything is inlined, at every `-O` level.">;
def : Workaround<BackendR600, "Hangs on aligning a table after one whose size is no multiple of 4.",
    "Tables are padded.">;
def : Workaround<BackendR600, "Ignores how many registers a required group size leaves.",
    "The kernel is compiled again without the scheduler, and refused if it still does not fit.">;
def : Workaround<BackendR600, "Gives global atomics the opcodes that need a return buffer.",
    "In the object, they get those without a result.">;
def : Workaround<BackendR600, "Overfills a clause on Cayman, or lets a barrier share its clause.",
    "In the object, the clause is split.">;
def : Workaround<BackendR600, "Reads an array too soon after an indexed write, or through a busy port.",
    "In the object, the group is split or repacked.">;
def : Workaround<BackendR600, "Leaves an array that only indices reach out of the register count.",
    "In the object, the count is raised.">;
def : Workaround<BackendR600, "Writes no end for a kernel that ends in a barrier or a local write.",
    "The object is laid out again, with an end.">;
def : Workaround<BackendR600, "Mixes the cached and the cacheless path to global memory.",
    "In the object, all stores take the cached one.">;
def : Workaround<BackendR600, "Stores bytes and shorts by `MSKOR` on Cayman.",
    "In the object, an `AND` and an `OR` replace it.">;
def : Workaround<BackendR600, "Does not wait for a write before it reads it back.",
    "In the object, each write is acknowledged and waited for.">;
def : Workaround<BackendAmdgcn, "At -O0, loses values in divergent control flow, and return addresses.",
    "Variables are promoted to registers, and the back end runs as at `-O1`.">;
def : Workaround<BackendAmdgcn, "Leaves relocations for debug data, which Mesa refuses.",
    "They are applied.">;

defvar R600Errata = [
  ErratumVectorLanes, ErratumSubvectors, ErratumLoopedVectors, ErratumNarrowVectors,
  ErratumAtomicAddress, ErratumWrappingAtomics, ErratumPrivateAtomics, ErratumRegionAtomics,
  ErratumNarrowAtomicAccesses, ErratumUnusedLocalReads, ErratumMovesAcrossSpaces,
  ErratumCanonicalize, ErratumConstantTables, ErratumShaderArguments, ErratumNarrowShaderArguments,
  ErratumIndirectArguments, ErratumHalfArguments, ErratumFrozenHalves, ErratumFences, ErratumTraps,
  ErratumEndlessLoops, ErratumGlobalVariables, ErratumFunctionAddresses, ErratumLocalArguments,
  ErratumPointerTables, ErratumNeighbouringStores, ErratumChosenZeros, ErratumPromotedArrays,
  ErratumChosenBitCounts, ErratumShortDivisions, ErratumNegativeConversions, ErratumSignBits
];

defvar GcnErrata = [
  ErratumMinMaxChains, ErratumNarrowAtomics, ErratumVariableArrays, ErratumLocalArguments,
  ErratumPointerTables, ErratumLaunchSizes, ErratumUnsuppliedRegisters, ErratumLocalPointers,
  ErratumSharedArrays, ErratumFunctionFirst, ErratumFixedStack, ErratumPaddedRegisters,
  ErratumWideBitCounts, ErratumChosenBitCounts, ErratumShortDivisions, ErratumMinMaxZeros,
  ErratumZeroMinuends, ErratumSingleBitLanes, ErratumHoistedPhiValues, ErratumTemporalDivergence,
  ErratumUncheckedIndices, ErratumMergedCarries, ErratumWideLiterals, ErratumUnalignedLoads,
  ErratumUnsavedRegisters, ErratumIrreduciblePhis, ErratumUnroundedHalves, ErratumIdempotentAtomics,
  ErratumVectorSignMasks, ErratumDeadLanes, ErratumNegativeOffsets, ErratumReloadedParts, ErratumLoopSpills,
  ErratumSharedHeaders
];

// One for each of AMD's instruction set manuals.
class Encoding<string spelling, string prose> : Named<spelling, prose>;

def EncodingR600 : Encoding<"r600", "The instructions of R600.">;
def EncodingR700 : Encoding<"r700", "The instructions of R700.">;
def EncodingEvergreen : Encoding<"evergreen",
    "The instructions of Evergreen, and of the Northern Islands chips with five slots.">;
def EncodingCayman : Encoding<"cayman", "The instructions of the chips with four slots.">;
def EncodingSouthernIslands : Encoding<"southern-islands", "The instructions of GCN 1.">;
def EncodingSeaIslands : Encoding<"sea-islands", "The instructions of GCN 2.">;

// A value of -mcpu. `elf_machine` is the low byte of an object's e_flags.
class Processor<string mcpu, int machine, Backend back> {
  string name = mcpu;
  int elf_machine = machine;
  // On GCN, the number in its name gfxNNN.
  int gfx = 0;
  Backend backend = back;
  Encoding encoding;
  string libclc_file = ?;
  list<Ability> abilities = [];
  // Whether a fused multiply-add of floats is as fast as a product, so that LLVM prefers it.
  bit fast_fma = false;
  list<Erratum> errata = R600Errata # [ErratumRemainders];
}

class ShaderProcessor<string mcpu, int machine, Encoding instructions>
    : Processor<mcpu, machine, BackendR600> {
  let encoding = instructions;
  let errata = R600Errata # [ErratumRemainders, ErratumFunnelShifts, ErratumHalfConversions] #
               !if(!eq(instructions, EncodingR600), [ErratumScaledSines], []<Erratum>);
}

class EvergreenProcessor<string mcpu, int machine, string libclc, list<Ability> own = []>
    : Processor<mcpu, machine, BackendR600> {
  let encoding = EncodingEvergreen;
  let libclc_file = libclc # "-r600--.bc";
  let abilities = [AbilityMemoryOps] # own;
}

class Gfx6Processor<string mcpu, int machine, list<Ability> own = []>
    : Processor<mcpu, machine, BackendAmdgcn> {
  let encoding = EncodingSouthernIslands;
  let libclc_file = "tahiti-amdgcn-mesa-mesa3d.bc";
  let abilities = [AbilityMemoryOps, AbilityCalls, AbilityFp64, AbilityFp16, AbilityFmaF32,
                   AbilityAtomics64, AbilityReturningGlobalAtomics, AbilityScratchMemory,
                   AbilityDynamicAlloca] # own;
  let errata = GcnErrata # [ErratumRoundedDoubles];
}

class Gfx7Processor<string mcpu, int machine> : Gfx6Processor<mcpu, machine, [AbilityFlatPointers]> {
  let encoding = EncodingSeaIslands;
  let errata = GcnErrata # [ErratumInfiniteFractions];
}

def ProcR600 : ShaderProcessor<"r600", 0x01, EncodingR600>;
def ProcR630 : ShaderProcessor<"r630", 0x02, EncodingR600>;
def ProcRS880 : ShaderProcessor<"rs880", 0x03, EncodingR600>;
def ProcRV670 : ShaderProcessor<"rv670", 0x04, EncodingR600>;
def ProcRV710 : ShaderProcessor<"rv710", 0x05, EncodingR700>;
def ProcRV730 : ShaderProcessor<"rv730", 0x06, EncodingR700>;
def ProcRV770 : ShaderProcessor<"rv770", 0x07, EncodingR700>;

def ProcCedar : EvergreenProcessor<"cedar", 0x08, "cedar">;
def ProcCypress : EvergreenProcessor<"cypress", 0x09, "cypress", [AbilityFmaF32]> {
  let errata = R600Errata;
}
def ProcJuniper : EvergreenProcessor<"juniper", 0x0a, "cedar">;
def ProcRedwood : EvergreenProcessor<"redwood", 0x0b, "cedar">;
def ProcSumo : EvergreenProcessor<"sumo", 0x0c, "cedar">;
def ProcBarts : EvergreenProcessor<"barts", 0x0d, "barts">;
def ProcCaicos : EvergreenProcessor<"caicos", 0x0e, "barts">;
def ProcCayman : EvergreenProcessor<"cayman", 0x0f, "cayman", [AbilityFmaF32]> {
  let encoding = EncodingCayman;
  let errata = R600Errata # [ErratumCompareChannel];
}
def ProcTurks : EvergreenProcessor<"turks", 0x10, "barts">;

let fast_fma = true in
def ProcTahiti : Gfx6Processor<"tahiti", 0x20> { let gfx = 600; }
def ProcPitcairn : Gfx6Processor<"pitcairn", 0x21> { let gfx = 601; }
def ProcVerde : Gfx6Processor<"verde", 0x21> { let gfx = 601; }
def ProcOland : Gfx6Processor<"oland", 0x3a> { let gfx = 602; }
def ProcHainan : Gfx6Processor<"hainan", 0x3a> { let gfx = 602; }

def ProcKaveri : Gfx7Processor<"kaveri", 0x22> { let gfx = 700; }
let fast_fma = true in
def ProcHawaii : Gfx7Processor<"hawaii", 0x23> { let gfx = 701; }
def ProcKabini : Gfx7Processor<"kabini", 0x25> { let gfx = 703; }
def ProcBonaire : Gfx7Processor<"bonaire", 0x26> { let gfx = 704; }
// No chip selects these two, but objects built elsewhere may name them.
let fast_fma = true in
def ProcGfx702 : Gfx7Processor<"gfx702", 0x24> { let gfx = 702; }
def ProcGfx705 : Gfx7Processor<"gfx705", 0x3b> { let gfx = 705; }

// What one of the pipeline's back ends can do, where it differs from LLVM's for the same processor.
class CodeGenerator {
  // The instruction sets that it makes code for.
  list<Encoding> encodings;
  list<Ability> added_abilities = [];
  // The errata that it shares, and so the rewrites and refusals that it needs. Unset, it has them all.
  list<Erratum> errata = ?;
  // The intrinsics that `llc` compiles and it does not, by the stems of their names.
  list<string> missing_intrinsics = [];
  // Where LLVM has too many to list, those that it does compile, besides any that is one instruction
  // or reads a value of the launch.
  list<string> selected_intrinsics = [];
  // Those that it compiles in a shader, and not in a kernel.
  list<string> shader_intrinsics = [];
  // In a TeraScale shader it takes every graphics intrinsic, constant tables, and any read of a
  // constant buffer.
  bit selects_graphics = false;
  // It uses a TeraScale chip's instructions on doubles.
  bit selects_doubles = false;
  // It takes the intrinsics of AMD's media operations as the built-in functions spell them.
  bit selects_media_operations = false;
  // It spills to scratch memory on TeraScale.
  bit spills = false;
  // It takes any control flow, so a stored value can be forwarded to a load under a test of the address.
  bit forwards_stores = false;
  // It gives null a value that no buffer has.
  bit remaps_null = false;
}

def CodeGeneratorLlvm : CodeGenerator {
  let encodings = [EncodingR600, EncodingR700, EncodingEvergreen, EncodingCayman,
                   EncodingSouthernIslands, EncodingSeaIslands];
}

// The direct back end has a record for each family.
def CodeGeneratorTeraScale : CodeGenerator {
  let encodings = [EncodingR600, EncodingR700, EncodingEvergreen, EncodingCayman];
  let added_abilities = [AbilityReturningGlobalAtomics];
  let errata = [
    ErratumShaderArguments, ErratumNarrowShaderArguments, ErratumIndirectArguments,
    ErratumWrappingAtomics, ErratumRegionAtomics, ErratumTraps, ErratumGlobalVariables,
    ErratumFunctionAddresses, ErratumRemainders
  ];
  // None comes from standard OpenCL C. Any other that it lacks would abort `llc` too.
  let missing_intrinsics = [
    // Graphics.
    "r600.rat",
    // Arithmetic of other languages.
    "clmul", "experimental.constrained", "sdiv.fix", "sincos", "smul.fix", "sshl.sat", "udiv.fix",
    "umul.fix", "ushl.sat",
    // What a vectoriser makes for other targets.
    "experimental.memset.pattern", "get.active.lane.mask", "masked", "stepvector",
    "vector.deinterleave2", "vector.interleave2", "vector.reverse", "vector.splice", "vp",
    // Questions with a fixed answer.
    "allow", "get.dynamic.area.offset", "get.rounding", "readcyclecounter", "readsteadycounter"
  ];
  let shader_intrinsics = [
    "r600.cube", "r600.ddx", "r600.ddy", "r600.dot4", "r600.kill", "r600.store", "r600.tex", "r600.texc",
    "r600.txb", "r600.txbc", "r600.txf", "r600.txl", "r600.txlc", "r600.txq"
  ];
  let selects_graphics = true;
  let selects_doubles = true;
  let selects_media_operations = true;
  let spills = true;
  let forwards_stores = true;
  let remaps_null = true;
}

def CodeGeneratorGcn : CodeGenerator {
  let encodings = [EncodingSouthernIslands, EncodingSeaIslands];
  let errata = [];
  let selected_intrinsics = [
    "amdgcn.alignbyte", "amdgcn.ballot", "amdgcn.lerp", "amdgcn.readfirstlane", "amdgcn.s.barrier",
    "amdgcn.s.sleep", "amdgcn.sad.hi.u8", "amdgcn.sad.u8", "amdgcn.sbfe", "amdgcn.ubfe",
    "amdgcn.wave.barrier", "amdgcn.wavefrontsize",
    // Integers.
    "abs", "bitreverse", "bswap", "ctlz", "ctpop", "cttz", "fshl", "fshr", "ptrmask", "sadd", "scmp",
    "smax", "smin", "smul.with", "ssub", "uadd", "ucmp", "umax", "umin", "umul.with", "usub",
    // Floating point.
    "canonicalize", "ceil", "convert", "copysign", "cos", "exp", "exp10", "exp2", "fabs", "floor", "fma",
    "fmuladd", "fptosi", "fptoui", "frexp", "is.fpclass", "ldexp", "log", "log10", "log2", "maximum",
    "maximumnum", "maxnum", "minimum", "minimumnum", "minnum", "nearbyint", "rint", "round", "roundeven",
    "sin", "sqrt", "trunc",
    // What the pipeline expands.
    "experimental.cttz.elts", "llrint", "llround", "lrint", "lround", "pow", "powi", "vector.reduce",
    // Memory and control.
    "debugtrap", "memcpy", "memmove", "memset", "stackrestore", "stacksave", "trap", "ubsantrap",
    // Hints.
    "annotation", "arithmetic.fence", "assume", "dbg", "donothing", "expect",
    "experimental.noalias.scope.decl", "fake.use", "invariant", "is.constant", "launder", "lifetime",
    "objectsize", "prefetch", "pseudoprobe", "ptr.annotation", "sideeffect", "strip", "var.annotation"
  ];
  let selects_media_operations = true;
}
