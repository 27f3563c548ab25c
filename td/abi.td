// How a kernel is launched: the calling convention of Mesa's Clover, the only open driver that
// loads native code for these chips. docs/abi.md states it in prose. Sources:
//   arguments         Mesa 22.3 and 25.0 (clover/core/kernel.cpp)
//   TeraScale         the same (r600/evergreen_compute.c, r600/evergreend.h)
//   GCN               the same (radeonsi/si_compute.c, ac_rtld.c, amd_kernel_code_t.h)
//   system registers  LLVM 22's AMDGPUUsage
// tests/mesa holds these records to what those two versions of Mesa submit.

// OpenCL C's scalars. Each is aligned to its size.
class ScalarType<string spelling, int size, string prose> : Named<spelling, prose> {
  int bytes = size;
}

def ScalarBool : ScalarType<"bool", 1, "A truth value, which OpenCL C passes only within a struct.">;
def ScalarChar : ScalarType<"char", 1, "A signed integer of 8 bits.">;
def ScalarUchar : ScalarType<"uchar", 1, "An unsigned integer of 8 bits.">;
def ScalarShort : ScalarType<"short", 2, "A signed integer of 16 bits.">;
def ScalarUshort : ScalarType<"ushort", 2, "An unsigned integer of 16 bits.">;
def ScalarInt : ScalarType<"int", 4, "A signed integer of 32 bits.">;
def ScalarUint : ScalarType<"uint", 4, "An unsigned integer of 32 bits.">;
def ScalarLong : ScalarType<"long", 8, "A signed integer of 64 bits.">;
def ScalarUlong : ScalarType<"ulong", 8, "An unsigned integer of 64 bits.">;
def ScalarHalf : ScalarType<"half", 2, "A float of 16 bits.">;
def ScalarFloat : ScalarType<"float", 4, "A float of 32 bits.">;
def ScalarDouble : ScalarType<"double", 8, "A float of 64 bits.">;

// `stored` is its number in an object's description, and never changes.
class ArgumentKind<string spelling, int number, string prose> : Named<spelling, prose> {
  int stored = number;
}

def KindValue : ArgumentKind<"value", 0, "A scalar, vector or struct, copied into the buffer.">;
def KindGlobal : ArgumentKind<"global", 1, "The address of a buffer in global memory.">;
def KindConstant : ArgumentKind<"constant", 2, "The address of a buffer that is only read.">;
def KindLocal : ArgumentKind<"local", 3, "An offset in the local memory that the launch adds.">;
def KindImage : ArgumentKind<"image", 4, "The address of the buffer that holds an image.">;
def KindSampler : ArgumentKind<"sampler", 5, "A sampler, as a value of 32 bits.">;

// What a kernel may take from a runtime, and Clover does not give. `stored` is as above.
class Need<string spelling, int number, string prose> : Named<spelling, prose> {
  int stored = number;
}

def NeedWritableData : Need<"writable_data", 0,
    "Variables of the program in global memory, which the runtime must allocate.">;
def NeedApertures : Need<"apertures", 1,
    "The addresses at which generic pointers reach local and private memory.">;
def NeedHiddenArguments : Need<"hidden_arguments", 2,
    "Implicit arguments that only an HSA runtime passes.">;
def NeedQueue : Need<"queue", 3, "The address of an HSA queue.">;
def NeedDispatchId : Need<"dispatch_id", 4, "The number of the launch in its HSA queue.">;
def NeedUncachedReads : Need<"uncached_reads", 5,
    "Global memory that is bound so that reads go past the cache.">;
def NeedReturnBuffer : Need<"return_buffer", 6,
    "A word for each work-item on the chip, to which global atomics write the old value.">;
def NeedScratchRing : Need<"scratch_ring", 7,
    "A ring of scratch memory, for private arrays and values that the registers cannot hold.">;
def NeedNonzeroAddresses : Need<"nonzero_addresses", 8,
    "Buffers none of which lies at address 0, so that a null argument can be told from them.">;
def NeedEmbeddedPointers : Need<"embedded_pointers", 9,
    "The addresses of buffers within an argument that is passed by value.">;

class LaunchValue<string spelling, string prose> : Named<spelling, prose>;

def LaunchGroupCount : LaunchValue<"group_count", "The work-groups along each dimension.">;
def LaunchGlobalSize : LaunchValue<"global_size", "The work-items along each dimension.">;
def LaunchLocalSize : LaunchValue<"local_size", "The work-items of a group along each dimension.">;
def LaunchDimensions : LaunchValue<"dimensions", "The number of dimensions.">;
def LaunchGlobalOffset : LaunchValue<"global_offset", "The global id of the first work-item.">;

// `count` little-endian integers of `width` bytes each.
class LaunchField<LaunchValue what, int at, int bytes = 4, int items = 3> {
  LaunchValue value = what;
  int offset = at;
  int width = bytes;
  int count = items;
}

class BoundBuffer<string spelling, string prose> : Named<spelling, prose>;

def BoundArguments : BoundBuffer<"arguments", "The argument buffer.">;
def BoundGlobalPool : BoundBuffer<"global_pool",
    "One pool that holds every global and constant buffer; a pointer is an offset in it.">;
def BoundCode : BoundBuffer<"code", "The section .text, for the tables that lie in it.">;
def BoundReturns : BoundBuffer<"returns",
    "The return buffer of the pool's RAT, read past the cache. Clover binds none.">;

class BufferSlot<string spelling, string prose> : Named<spelling, prose>;

def SlotConstantBuffer : BufferSlot<"constant_buffer", "Read through the constant cache.">;
def SlotFetchBuffer : BufferSlot<"fetch_buffer", "Read by fetch instructions.">;
def SlotRat : BufferSlot<"rat", "A random access target, for writes and atomics.">;

// `stride` is the bytes from one index of the slot to the next.
class Binding<BufferSlot kind, int number, BoundBuffer what, int bytes> {
  BufferSlot slot = kind;
  int index = number;
  BoundBuffer buffer = what;
  int stride = bytes;
}

// An ELF type of relocation, from LLVM's AMDGPUUsage. It writes `bytes` of an address from the bit
// `first` on. A relative one takes its own place from the address.
class RelocationRule<int number, int width, int from = 0, bit is_relative = false> {
  int kind = number;
  int bytes = width;
  int first = from;
  bit relative = is_relative;
}

def Abs32Lo : RelocationRule<1, 4>;
def Abs32Hi : RelocationRule<2, 4, 32>;
def Abs64 : RelocationRule<3, 8>;
def Rel32 : RelocationRule<4, 4, 0, true>;
def Rel64 : RelocationRule<5, 8, 0, true>;
def Abs32 : RelocationRule<6, 4>;
def Rel32Lo : RelocationRule<10, 4, 0, true>;
def Rel32Hi : RelocationRule<11, 4, 32, true>;

// A register that the driver programs from the object. One with `begins_record` holds a stage's
// register counts, and opens a function's record in .AMDGPU.config.
class ProgramRegister<string spelling, int number, bit first = false> {
  string name = spelling;
  int address = number;
  bit begins_record = first;
}

def SqPgmResourcesLs : ProgramRegister<"SQ_PGM_RESOURCES_LS", 0x288d4, true>;
def SqLdsAlloc : ProgramRegister<"SQ_LDS_ALLOC", 0x288e8>;
def SqLstmpRingItemsize : ProgramRegister<"SQ_LSTMP_RING_ITEMSIZE", 0x28830>;
def ComputePgmRsrc1 : ProgramRegister<"COMPUTE_PGM_RSRC1", 0xb848, true>;
def ComputePgmRsrc2 : ProgramRegister<"COMPUTE_PGM_RSRC2", 0xb84c>;
def ComputeTmpringSize : ProgramRegister<"COMPUTE_TMPRING_SIZE", 0xb860>;
def SpiTmpringSize : ProgramRegister<"SPI_TMPRING_SIZE", 0x286e8>;

def DbShaderControl : ProgramRegister<"DB_SHADER_CONTROL", 0x2880c>;

// The registers in which a TeraScale shader states its resources, and its share of its stage's
// scratch ring. Source: AMD's register references for R6xx and Evergreen.
class StageRegisters<list<Encoding> sets, bit pixel, int first, int last> {
  list<Encoding> encodings = sets;
  bit is_pixel = pixel;
  int resources = first;
  int ring = last;
}

defvar TeraScaleStages = [
  StageRegisters<[EncodingEvergreen, EncodingCayman], true, 0x28844, 0x28914>,
  StageRegisters<[EncodingEvergreen, EncodingCayman], false, 0x28860, 0x28910>,
  StageRegisters<[EncodingR600, EncodingR700], true, 0x28850, 0x288bc>,
  StageRegisters<[EncodingR600, EncodingR700], false, 0x28868, 0x288b8>
];

defvar TeraScaleRegisters = [
  SqPgmResourcesLs, SqLdsAlloc, SqLstmpRingItemsize, DbShaderControl,
  ProgramRegister<"SQ_PGM_RESOURCES_GS", 0x28878, true>
] # !foreach(it, TeraScaleStages,
             ProgramRegister<!if(it.is_pixel, "SQ_PGM_RESOURCES_PS", "SQ_PGM_RESOURCES_VS"), it.resources, true>)
  # !foreach(it, TeraScaleStages,
             ProgramRegister<!if(it.is_pixel, "SQ_PSTMP_RING_ITEMSIZE", "SQ_VSTMP_RING_ITEMSIZE"), it.ring>);
defvar GcnRegisters = [
  ComputePgmRsrc1, ComputePgmRsrc2, ComputeTmpringSize, SpiTmpringSize,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_PS", 0xb028, true>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC2_PS", 0xb02c>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_VS", 0xb128, true>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_GS", 0xb228, true>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_ES", 0xb328, true>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_HS", 0xb428, true>,
  ProgramRegister<"SPI_SHADER_PGM_RSRC1_LS", 0xb528, true>,
  ProgramRegister<"SPI_PS_INPUT_ENA", 0x286cc>,
  ProgramRegister<"SPI_PS_INPUT_ADDR", 0x286d0>
];

// Bits that an object states. They lie in a register, or in the word at a byte offset of the
// header before a GCN kernel (`amd_kernel_code_t`), which repeats two registers. `key` is what
// LLVM's listing of that header calls them. Each named record becomes a Rust constant.
class StatedBits<int low, int count> {
  int first = low;
  int width = count;
  int register = ?;
  int header = ?;
  // The byte offset in the descriptor of an HSA kernel.
  int descriptor = ?;
  string key = ?;
}

class RegisterBits<ProgramRegister home, int low, int count> : StatedBits<low, count> {
  let register = home.address;
}

class HeaderBits<int offset, int low, int count> : StatedBits<low, count> {
  let header = offset;
}

class Rsrc1Bits<int low, int count> : RegisterBits<ComputePgmRsrc1, low, count> {
  let header = 48;
  let descriptor = 48;
}

class Rsrc2Bits<int low, int count> : RegisterBits<ComputePgmRsrc2, low, count> {
  let header = 52;
  let descriptor = 52;
}

class PropertyBit<int bitNumber> : HeaderBits<56, bitNumber, 1>;

// Every stage's first register has these fields at the same bits as the compute stage's.
def GPRS : RegisterBits<SqPgmResourcesLs, 0, 8>;
def STACK_ENTRIES : RegisterBits<SqPgmResourcesLs, 8, 8>;
// An object states the count alone; the driver adds that of waves in the upper bits.
def LOCAL_WORDS : RegisterBits<SqLdsAlloc, 0, 32>;
def GROUP_LOCAL_WORDS : RegisterBits<SqLdsAlloc, 0, 14>;
// Each work-item's share of the scratch ring.
def RING_WORDS : RegisterBits<SqLstmpRingItemsize, 0, 15>;

def KILL_ENABLE : RegisterBits<DbShaderControl, 6, 1>;

def RSRC1 : Rsrc1Bits<0, 32>;
// Both count granules, less one.
def VGPR_GRANULES : Rsrc1Bits<0, 6> { let key = "granulated_workitem_vgpr_count"; }
def SGPR_GRANULES : Rsrc1Bits<6, 4> { let key = "granulated_wavefront_sgpr_count"; }
def FLOAT_MODE : Rsrc1Bits<12, 8>;
def RSRC2 : Rsrc2Bits<0, 32>;
def SCRATCH_ENABLED : Rsrc2Bits<0, 1>;
def USER_SGPRS : Rsrc2Bits<1, 5>;
def LOCAL_GRANULES : Rsrc2Bits<15, 9> { let key = "granulated_lds_size"; }
def WAVE_SCRATCH_KIB : RegisterBits<ComputeTmpringSize, 12, 13>;
def SHADER_WAVE_SCRATCH_KIB : RegisterBits<SpiTmpringSize, 12, 13>;

// The digits of the processor's name, such as gfx704.
def MACHINE_MAJOR : HeaderBits<8, 16, 16>;
def MACHINE_MINOR : HeaderBits<12, 0, 16>;
def MACHINE_STEPPING : HeaderBits<12, 16, 16>;
def PRIVATE_BYTES : HeaderBits<60, 0, 32> {
  let descriptor = 4;
  let key = "workitem_private_segment_byte_size";
}
def LOCAL_BYTES : HeaderBits<64, 0, 32> {
  let descriptor = 0;
  let key = "workgroup_group_segment_byte_size";
}
// How many bytes of a lane lie together in scratch memory. The driver copies it to the descriptor.
def PRIVATE_ELEMENT_SIZE : HeaderBits<56, 17, 2>;
def ELEMENT_SIZE : StatedBits<19, 2>;
def DYNAMIC_STACK : PropertyBit<20>;
def ARGUMENT_BYTES : HeaderBits<72, 0, 32>;
def SGPRS : HeaderBits<84, 0, 16>;
def VGPRS : HeaderBits<84, 16, 16>;

// A TeraScale register that a driver programs and no object states. Each record becomes a Rust
// constant. The addresses are from Mesa's evergreend.h. Where every stage has such a register, this
// is the compute stage's.
class DriverRegister<int at> {
  int address = at;
  // For one of an array of registers, the bytes from each to the next.
  int stride = ?;
}

class DriverRegisterArray<int first, int step> : DriverRegister<first> {
  let stride = step;
}

// A word of each fetch buffer's descriptor. The compute stage's descriptors start at number 816.
class FetchDescriptorWord<int word>
    : DriverRegisterArray<!add(0x30000, !mul(816, 32), !mul(word, 4)), 32>;

// The rounding and subnormal modes.
def SQ_PGM_RESOURCES_2_LS : DriverRegister<0x288d8>;
// The return buffer of each RAT.
def CB_IMMED_BASE : DriverRegisterArray<0x28b9c, 4>;
// Word 2 has the buffer's format, and word 3 the bit that makes reads bypass the cache.
def SQ_VTX_CONSTANT_WORD2 : FetchDescriptorWord<2>;
def SQ_VTX_CONSTANT_WORD3 : FetchDescriptorWord<3>;
def FETCH_UNCACHED : StatedBits<2, 1>;
def SQ_LOOP_CONST : DriverRegisterArray<!add(0x3a200, !mul(160, 4)), 4>;
def SQ_BOOL_CONST : DriverRegister<!add(0x3a500, !mul(5, 4))>;
// The scatter buffer on Evergreen, and on Cayman. These two are from Linux's radeon driver.
def SX_MEMORY_EXPORT_BASE : DriverRegister<0x9010>;
def SX_SCATTER_EXPORT_BASE : DriverRegister<0x28358>;

class EntryValue<string spelling, string prose> : Named<spelling, prose>;

def EntryScratchDescriptor : EntryValue<"scratch_descriptor",
    "The buffer descriptor of scratch memory; valid only if the kernel states some.">;
def EntryDispatchPacket : EntryValue<"dispatch_packet", "The address of the dispatch packet.">;
def EntryQueue : EntryValue<"queue", "The address of an HSA queue.">;
def EntryArguments : EntryValue<"arguments", "The address of the argument buffer.">;
def EntryDispatchId : EntryValue<"dispatch_id", "The number of the launch in its HSA queue.">;
def EntryFlatScratch : EntryValue<"flat_scratch", "Where generic pointers find scratch memory.">;
def EntryPrivateSize : EntryValue<"private_size", "The bytes of a work-item's scratch memory.">;
def EntryGroupCountX : EntryValue<"group_count_x", "The work-groups along dimension 0.">;
def EntryGroupCountY : EntryValue<"group_count_y", "The work-groups along dimension 1.">;
def EntryGroupCountZ : EntryValue<"group_count_z", "The work-groups along dimension 2.">;
def EntryGroupIdX : EntryValue<"group_id_x", "The group's index along dimension 0.">;
def EntryGroupIdY : EntryValue<"group_id_y", "The group's index along dimension 1.">;
def EntryGroupIdZ : EntryValue<"group_id_z", "The group's index along dimension 2.">;
def EntryGroupInfo : EntryValue<"group_info", "The wave's place in its group.">;
def EntryScratchOffset : EntryValue<"scratch_offset", "The wave's byte offset in scratch memory.">;
def EntryLocalIdX : EntryValue<"local_id_x", "The work-item's index along dimension 0.">;
def EntryLocalIdY : EntryValue<"local_id_y", "The work-item's index along dimension 1.">;
def EntryLocalIdZ : EntryValue<"local_id_z", "The work-item's index along dimension 2.">;

class RegisterBank<string spelling, string prose> : Named<spelling, prose>;

def BankGpr : RegisterBank<"gpr", "TeraScale's registers of four channels.">;
def BankSgpr : RegisterBank<"sgpr", "GCN's scalar registers, which a wave shares.">;
def BankVgpr : RegisterBank<"vgpr", "GCN's vector registers.">;

// A value in registers at a kernel's first instruction, of `words` times 32 bits.
class EntryRule<EntryValue what, RegisterBank file> {
  EntryValue value = what;
  RegisterBank bank = file;
  int words = 1;
  // The word of the bank where it starts. If unset, it follows the last value that is present.
  int fixed = ?;
  // It is present if these bits are at least `enabled_from`, or always if there are none.
  StatedBits enable = ?;
  int enabled_from = 1;
  // Whether the driver loads it, and not the chip.
  bit from_driver = false;
  // Mesa neither writes nor skips those that it does not supply, so they displace what follows.
  bit supplied = true;
}

class Channel<EntryValue what, int gpr, int channel> : EntryRule<what, BankGpr> {
  let fixed = !add(!mul(gpr, 4), channel);
}

class UserSgprs<EntryValue what, int property, int count, bit byMesa = true>
    : EntryRule<what, BankSgpr> {
  let words = count;
  let enable = PropertyBit<property>;
  let from_driver = true;
  let supplied = byMesa;
}

class SystemSgpr<EntryValue what, StatedBits switch> : EntryRule<what, BankSgpr> {
  let enable = switch;
}

class LocalIdVgpr<EntryValue what, int index> : EntryRule<what, BankVgpr> {
  let fixed = index;
  let enable = Rsrc2Bits<11, 2>;
  let enabled_from = index;
}

// Address 0 is in use in these spaces, so there the null pointer is all ones.
class AllOnesNull<AddressSpace where> {
  AddressSpace space = where;
}

def NullLocal : AllOnesNull<SpaceLocal>;
def NullPrivate : AllOnesNull<SpacePrivate>;
def NullRegion : AllOnesNull<SpaceRegion>;

class Convention {
  list<Encoding> encodings;
  // Those of them for which Mesa has no compute. LLVM lays out their arguments all the same.
  list<Encoding> driverless = [];

  // The argument buffer is `prefix`, then the kernel's own arguments, aligned from the end of
  // the prefix, then `suffix`, whose offsets count from the next multiple of `suffix_alignment`.
  list<LaunchField> prefix = [];
  list<LaunchField> suffix = [LaunchField<LaunchDimensions, 0, 4, 1>,
                              LaunchField<LaunchGlobalOffset, 4>];
  int suffix_alignment = 4;
  // The size and alignment of an address. A local offset has this alignment too.
  int address_bytes;
  int local_offset_bytes = 4;
  int sampler_bytes = 4;
  // What Clover allots for a kernel that prints (clover/core/device.cpp, printf.cpp).
  int printf_buffer_bytes = 1048576;
  list<LaunchField> dispatch_packet = [];
  int dispatch_packet_bytes = 0;
  list<Binding> bindings = [];
  // What a runtime binds besides, for a kernel that states the need.
  list<Binding> needed_bindings = [];
  list<EntryRule> entry;
  // Whether the first buffer gets the address that also stands for null.
  bit buffer_at_null = false;
  // Whether the driver gives each kernel at least the registers and stack of the one at offset 0.
  bit first_kernel_is_floor = false;
  // The most scratch memory of a work-item; 0 where the driver sets none up.
  int max_private_bytes = 0;
  // The most that it can have of a scratch ring, which a runtime sets up if a kernel states the need.
  int max_ring_bytes = 0;
  // What a kernel gets beyond its fixed frames if its stack can grow: LLVM's guess for HSA.
  int default_stack_bytes = 0;

  list<ProgramRegister> registers;
  int code_alignment = 256;
  // The bytes between a kernel's symbol and its first instruction.
  int header_bytes = 0;
  // The first words of that header, as LLVM writes them for a kernel that uses nothing.
  list<int> blank_header = [];
  // The section in which the loader finds constant tables.
  string table_section;
  // Whether the loader uploads every allocated section and relocates. If not, it uploads .text
  // as it is, so only an address that is already an offset in .text is right.
  bit links = false;
  // The relocations that come out right.
  list<RelocationRule> relocations;
  // Undefined symbols that the driver fills in.
  list<string> driver_symbols = [];
  // The buffer descriptor of scratch memory, less its address and ELEMENT_SIZE.
  list<int> scratch_descriptor = [];
}

def TeraScaleConvention : Convention {
  let encodings = [EncodingR600, EncodingR700, EncodingEvergreen, EncodingCayman];
  let driverless = [EncodingR600, EncodingR700];
  let prefix = [LaunchField<LaunchGroupCount, 0>, LaunchField<LaunchGlobalSize, 12>,
                LaunchField<LaunchLocalSize, 24>];
  let address_bytes = 4;
  let bindings = [
    Binding<SlotConstantBuffer, 0, BoundArguments, 16>,
    Binding<SlotFetchBuffer, 0, BoundArguments, 16>,
    Binding<SlotFetchBuffer, 1, BoundGlobalPool, 1>,
    Binding<SlotFetchBuffer, 2, BoundCode, 1>,
    Binding<SlotFetchBuffer, 3, BoundArguments, 1>,
    Binding<SlotRat, 0, BoundGlobalPool, 4>
  ];
  let needed_bindings = [Binding<SlotFetchBuffer, 4, BoundReturns, 1>];
  let entry = [
    Channel<EntryLocalIdX, 0, 0>, Channel<EntryLocalIdY, 0, 1>, Channel<EntryLocalIdZ, 0, 2>,
    Channel<EntryGroupIdX, 1, 0>, Channel<EntryGroupIdY, 1, 1>, Channel<EntryGroupIdZ, 1, 2>
  ];
  // The 4,096 elements of 16 bytes that ARRAY_SIZE can state.
  let max_ring_bytes = 65536;
  let buffer_at_null = true;
  let first_kernel_is_floor = true;
  let registers = TeraScaleRegisters;
  let table_section = ".text";
  let relocations = [Abs32];
}

def GcnConvention : Convention {
  let encodings = [EncodingSouthernIslands, EncodingSeaIslands];
  let address_bytes = 8;
  let dispatch_packet = [LaunchField<LaunchLocalSize, 4, 2>, LaunchField<LaunchGlobalSize, 12>];
  let dispatch_packet_bytes = 64;
  let entry = [
    UserSgprs<EntryScratchDescriptor, 0, 4>,
    UserSgprs<EntryDispatchPacket, 1, 2>,
    UserSgprs<EntryQueue, 2, 2, false>,
    UserSgprs<EntryArguments, 3, 2>,
    UserSgprs<EntryDispatchId, 4, 2, false>,
    UserSgprs<EntryFlatScratch, 5, 2, false>,
    UserSgprs<EntryPrivateSize, 6, 1, false>,
    UserSgprs<EntryGroupCountX, 7, 1>,
    UserSgprs<EntryGroupCountY, 8, 1>,
    UserSgprs<EntryGroupCountZ, 9, 1>,
    SystemSgpr<EntryGroupIdX, Rsrc2Bits<7, 1>>,
    SystemSgpr<EntryGroupIdY, Rsrc2Bits<8, 1>>,
    SystemSgpr<EntryGroupIdZ, Rsrc2Bits<9, 1>>,
    SystemSgpr<EntryGroupInfo, Rsrc2Bits<10, 1>>,
    SystemSgpr<EntryScratchOffset, SCRATCH_ENABLED>,
    LocalIdVgpr<EntryLocalIdX, 0>,
    LocalIdVgpr<EntryLocalIdY, 1>,
    LocalIdVgpr<EntryLocalIdZ, 2>
  ];
  // The 8,191 KiB that WAVE_SCRATCH_KIB can state, for 64 work-items.
  let max_private_bytes = 131056;
  let default_stack_bytes = 4096;
  let registers = GcnRegisters;
  let header_bytes = 256;
  // Version 1.2, for a GPU, with the code after the header. RSRC1 keeps subnormal doubles, clamps NaN
  // to 0 and is in IEEE mode. Pointers have 64 bits and private elements 4 bytes. The segments are
  // aligned to 16 bytes, a wave has 64 lanes, and nothing calls the kernel.
  let blank_header = [1, 2, 1, 0, 256] # !listsplat(0, 7) # [0xac0000, 0, 0xa0000] # !listsplat(0, 10) #
                     [0x06040404, 0xffffffff];
  let table_section = ".rodata";
  let links = true;
  let relocations = [Abs32Lo, Abs32Hi, Abs64, Rel32, Rel64, Abs32, Rel32Lo, Rel32Hi];
  let driver_symbols = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];
  // Swizzled, with no bound, a data format, an index stride of 64, and the lane's number added.
  let scratch_descriptor = [0, !shl(1, 31), 0xffffffff, !or(!shl(1, 15), !shl(3, 21), !shl(1, 23))];
}
