// How each operation is lowered with the default back end, and the compiler's limits. Source: the
// pipeline itself. tests/pipeline/support.rs compiles each operation for every chip and checks the
// code.

// Where the direct back end compiles kernels.
defvar DirectEncodings = [EncodingEvergreen, EncodingCayman];
defvar TeraScaleEncodings = [EncodingR600, EncodingR700] # DirectEncodings;

// One way to lower an operation. It applies to a subtarget that has everything that it lists.
class Lowering<bit is_native, list<Encoding> where, list<Ability> emitted> {
  bit native = is_native;
  list<Encoding> encodings = where;
  list<Ability> abilities = emitted;
  list<Capability> capabilities = [];
  // Any of these rules it out.
  list<Feature> features = [];
  list<Erratum> errata = [];
  // Its runtime requirement, if it has one that Mesa does not meet.
  Need need = ?;
}

class Native<list<Encoding> where = KernelEncodings, list<Ability> emitted = []>
    : Lowering<true, where, emitted>;

class Emulated<list<Encoding> where, list<Capability> having = []> : Lowering<false, where, []> {
  let capabilities = having;
}

class NativeWith<Need needed, list<Encoding> where, list<Ability> emitted = []> : Native<where, emitted> {
  let need = needed;
}

defvar AllEncodings = TeraScaleEncodings # GcnEncodings;

def ThroughAtomicResults : Emulated<DirectEncodings> { let need = NeedReturnBuffer; }
def GcnByteStores : Native<GcnEncodings> { let capabilities = [CapByteStores]; }
def GcnDynamicArrays : Native<GcnEncodings> { let errata = [ErratumVariableArrays]; }
let capabilities = [CapDoubleOps] in {
def GcnDoubles : Native<GcnEncodings>;
def DirectDoubles : Native<DirectEncodings> { let features = [FeatureSoftFp64]; }
}

// The first lowering that applies is used. If none does, a program that uses the operation is
// refused.
class Operation<string spelling, list<Lowering> all, string prose> : Named<spelling, prose> {
  list<Lowering> lowerings = all;
}

def OpGlobalMemory : Operation<"global_memory", [Native<>],
    "Loads and stores of buffers, and so any kernel that has an effect.">;
def OpLocalMemory : Operation<"local_memory", [Native<>], "Local memory and barriers.">;
def OpByteStores : Operation<"byte_stores", [GcnByteStores, Emulated<DirectEncodings, [CapByteStores]>],
    "Stores of 8 and 16 bits to a buffer.">;
def OpReadBack : Operation<"read_back",
    [Native<GcnEncodings>, NativeWith<NeedUncachedReads, DirectEncodings>],
    "Reading from a buffer what another work-item of the group has written.">;
def OpLargePrivateArrays : Operation<"large_private_arrays",
    [Native<GcnEncodings>, NativeWith<NeedScratchRing, TeraScaleEncodings>],
    "Private arrays that do not fit in the registers.">;
def OpDynamicArrays : Operation<"dynamic_arrays", [GcnDynamicArrays],
    "Private arrays whose size is known only at run time.">;
def OpGenericPointers : Operation<"generic_pointers",
    [NativeWith<NeedApertures, GcnEncodings, [AbilityFlatPointers]>],
    "Generic pointers that may point to either global or local memory.">;
def OpGlobalVariables : Operation<"global_variables", [NativeWith<NeedWritableData, GcnEncodings>],
    "Writable variables in global memory.">;

def OpRecursion : Operation<"recursion", [Native<GcnEncodings>], "Functions that call themselves.">;
def OpIndirectCalls : Operation<"indirect_calls", [Native<GcnEncodings>], "Calls through a pointer.">;

def OpGlobalAtomics : Operation<"global_atomics", [Native<>],
    "Atomics on 32-bit integers in a buffer, whose result is not used.">;
def OpAtomicResults : Operation<"atomic_results",
    [Native<GcnEncodings>, NativeWith<NeedReturnBuffer, DirectEncodings>],
    "Atomics on 32-bit integers in a buffer, whose result is used.">;
def OpLocalAtomics : Operation<"local_atomics", [Native<>],
    "Atomics on 32-bit integers in local memory.">;
def OpWideAtomics : Operation<"wide_atomics", [Native<GcnEncodings>], "Atomics on 64-bit integers.">;
def OpFloatAtomics : Operation<"float_atomics",
    [Emulated<GcnEncodings>, ThroughAtomicResults],
    "Atomic addition of floats in a buffer.">;

def OpLongArithmetic : Operation<"long_arithmetic", [Emulated<AllEncodings>],
    "Addition and multiplication of 64-bit integers.">;
def OpIntegerDivision : Operation<"integer_division", [Emulated<AllEncodings>],
    "Division and remainder of 32-bit integers.">;
def OpLongDivision : Operation<"long_division", [Emulated<AllEncodings>],
    "Division and remainder of 64-bit integers.">;
def OpLongShifts : Operation<"long_shifts", [Native<GcnEncodings>, Emulated<TeraScaleEncodings>],
    "Shifts of 64-bit integers.">;
def OpBitCounts : Operation<"bit_counts", [Native<>, Emulated<AllEncodings>],
    "Population count of a 32-bit integer.">;
def OpFloatFma : Operation<"float_fma",
    [Native<KernelEncodings, [AbilityFmaF32]>, Emulated<AllEncodings>],
    "Fused multiply-add of floats, which rounds once.">;
def OpHalfArithmetic : Operation<"half_arithmetic", [Emulated<AllEncodings, [CapHalfOps]>],
    "Arithmetic on 16-bit floats.">;
def OpDoubleArithmetic : Operation<"double_arithmetic",
    [GcnDoubles, DirectDoubles, Emulated<AllEncodings, [CapDoubleOps]>],
    "Addition, multiplication and multiply-add of doubles.">;
def OpDoubleDivision : Operation<"double_division", [GcnDoubles, Emulated<AllEncodings, [CapDoubleOps]>],
    "Division of doubles.">;

def OpImages : Operation<"images", [Emulated<KernelEncodings, [CapImages]>],
    "OpenCL's images and samplers.">;
def OpPrintf : Operation<"printf", [Emulated<GcnEncodings>, ThroughAtomicResults],
    "OpenCL's `printf`.">;

// On GCN a shader has these by way of LLVM's `llvm.amdgcn` intrinsics.
def OpTextureSampling : Operation<"texture_sampling", [Native<AllEncodings>],
    "In a shader, sampling a texture, also with a level or a bias.">;
def OpDerivatives : Operation<"derivatives", [Native<TeraScaleEncodings>, Emulated<GcnEncodings>],
    "In a pixel shader, the difference between a value in neighbouring pixels.">;
def OpDiscard : Operation<"discard", [Native<AllEncodings>], "In a pixel shader, discarding the pixel.">;
def OpInterpolation : Operation<"interpolation", [Native<>],
    "In a pixel shader, interpolating a parameter. Before Evergreen, parameters arrive interpolated.">;

// A program that exceeds a limit is refused. Where `value` is unset, it comes from the chip or its
// ABI.
class Limit<string spelling, string prose> : Named<spelling, prose> {
  int value = ?;
}

class FixedLimit<string spelling, int most, string prose> : Limit<spelling, prose> {
  let value = most;
}

def LimitWorkGroupSize : Limit<"work_group_size", "Work-items per work-group.">;
def LimitLocalMemory : Limit<"local_memory", "Bytes of local memory per work-group.">;
def LimitPrivateMemory : Limit<"private_memory", "Bytes of private memory per work-item, shared by arrays, spills and call frames.">;
// Past these four, LLVM would run out of time or memory. For scale: `inspect` reads objects of 256
// MiB, Mesa offers 1 KiB of arguments, and OpenCL's widest vector has 16 lanes and 1,024 bits.
def LimitConstantData : FixedLimit<"constant_data", !shl(128, 20), "Bytes of constant data per program.">;
def LimitArguments : FixedLimit<"arguments", !shl(64, 10), "Bytes of arguments per kernel.">;
def LimitVectorLanes : FixedLimit<"vector_lanes", 512, "Lanes in a vector type.">;
def LimitIntegerBits : FixedLimit<"integer_bits", 2048, "Bits in an integer type.">;

class Subnormals<string spelling, string prose> : Named<spelling, prose>;

def SubnormalsFlushed : Subnormals<"flushed", "Subnormal inputs and results are flushed to zero.">;
def SubnormalsKept : Subnormals<"kept", "Subnormals are preserved, as IEEE 754 requires.">;
def SubnormalsSelectable : Subnormals<"selectable",
    "Kept in IR unless its `denormal-fp-math-f32` says otherwise, and flushed in OpenCL C.">;

class SubnormalRules<list<Encoding> where, Subnormals of_floats> {
  list<Encoding> encodings = where;
  Subnormals halves = SubnormalsKept;
  Subnormals floats = of_floats;
  Subnormals doubles = SubnormalsKept;
}

def : SubnormalRules<TeraScaleEncodings, SubnormalsFlushed>;
def : SubnormalRules<GcnEncodings, SubnormalsSelectable>;
