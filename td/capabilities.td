// The capabilities of AMDIL, with the ids of AMDILDeviceInfo::Caps (Mesa 65917004d, June 2012).
// On a subtarget each is unsupported, software or hardware; amdil.td has the rules.

class Capability<int number, string spelling, string prose>
    : Flag<!sub(number, 1), spelling, prose> {
  int id = number;
}

def CapHalfOps : Capability<1, "half_ops",
    "Arithmetic on 16-bit floats.">;
def CapDoubleOps : Capability<2, "double_ops",
    "Arithmetic on 64-bit floats.">;
def CapByteOps : Capability<3, "byte_ops",
    "Arithmetic on 8-bit integers.">;
def CapShortOps : Capability<4, "short_ops",
    "Arithmetic on 16-bit integers.">;
def CapLongOps : Capability<5, "long_ops",
    "Arithmetic on 64-bit integers.">;
def CapImages : Capability<6, "images",
    "Reading and writing OpenCL images.">;
def CapByteStores : Capability<7, "byte_stores",
    "Writing a single byte to global memory.">;
def CapConstantMem : Capability<8, "constant_mem",
    "The constant address space; hardware means real constant buffers.">;
def CapLocalMem : Capability<9, "local_mem",
    "Memory shared by a work-group; hardware means the LDS.">;
def CapPrivateMem : Capability<10, "private_mem",
    "Per-work-item stack memory; hardware means the scratch buffer.">;
def CapRegionMem : Capability<11, "region_mem",
    "Memory shared by the whole device; hardware means the GDS.">;
def CapFma : Capability<12, "fma",
    "Fused multiply-add.">;
def CapArenaSegment : Capability<13, "arena_segment",
    "Giving each pointer its own arena segment (UAV ids 12 to 1023).">;
def CapMultiUav : Capability<14, "multi_uav",
    "Giving each pointer its own UAV (ids 0 to 7).">;
def CapReserved0 : Capability<15, "reserved0",
    "Placeholder; never set.">;
def CapNoAlias : Capability<16, "no_alias",
    "Kernel pointer arguments are taken not to overlap, so loads may be cached.">;
def CapSigned24BitOps : Capability<17, "signed_24bit_ops",
    "Signed 24-bit multiply and multiply-add.">;
def CapDebug : Capability<18, "debug",
    "Exists only as an override; no device ever reports it.">;
def CapCachedMem : Capability<19, "cached_mem",
    "Cached reads of global memory.">;
def CapBarrierDetect : Capability<20, "barrier_detect",
    "Finding and dropping redundant barriers.">;
def CapReserved1 : Capability<21, "reserved1",
    "Placeholder; never set.">;
def CapByteLdsOps : Capability<22, "byte_lds_ops",
    "Byte-sized LDS accesses.">;
def CapArenaVectors : Capability<23, "arena_vectors",
    "Vector-sized accesses to the arena UAV.">;
def CapTmrReg : Capability<24, "tmr_reg",
    "The timer register.">;
def CapNoInline : Capability<25, "no_inline",
    "Function inlining is turned off.">;
def CapMacroDb : Capability<26, "macro_db",
    "The compiler expands library macros itself instead of leaving them to the driver.">;
def CapHw64BitDivMod : Capability<27, "hw_64bit_div_mod",
    "64-bit integer division and remainder.">;
def CapArenaUav : Capability<28, "arena_uav",
    "The byte-addressed arena UAV.">;
def CapPrivateUav : Capability<29, "private_uav",
    "Private memory kept in a UAV; never set.">;
