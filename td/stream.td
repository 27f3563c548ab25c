// The command stream that launches a kernel on Evergreen and Cayman. docs/streams.md describes it. Sources:
//   packets, registers and their order   Mesa 25.0 (r600/evergreen_compute.c, evergreen_state.c,
//                                        r600_hw_context.c, r600_state_common.c, evergreend.h)
//   relocations, the LS stage's ring     Linux 6.1 (radeon/evergreen_cs.c, evergreend.h)
// tests/mesa holds these records to what Mesa submits, and tests/card to what Linux accepts.

// A packet of type 3. One that sets registers counts them from the address `first_register`.
class Opcode<string spelling, int opcode, string prose, int base = 0> : Named<spelling, prose> {
  int number = opcode;
  int first_register = base;
}

def OpNop : Opcode<"NOP", 0x10, "Does nothing. Linux reads a relocation from it.">;
def OpClearState : Opcode<"CLEAR_STATE", 0x12, "Resets the context registers.">;
def OpDeallocState : Opcode<"DEALLOC_STATE", 0x14, "Releases a launch's context, on Cayman.">;
def OpDispatchDirect : Opcode<"DISPATCH_DIRECT", 0x15, "Starts the work-groups.">;
def OpContextControl : Opcode<"CONTEXT_CONTROL", 0x28, "Says which state is loaded and shadowed.">;
def OpCpDma : Opcode<"CP_DMA", 0x41, "Copies memory.">;
def OpSurfaceSync : Opcode<"SURFACE_SYNC", 0x43, "Flushes or invalidates caches, and waits for that.">;
def OpEventWrite : Opcode<"EVENT_WRITE", 0x46, "Sends an event down the pipeline.">;
def OpSetConfigReg : Opcode<"SET_CONFIG_REG", 0x68, "Sets registers that all contexts share.", 0x8000>;
def OpSetContextReg : Opcode<"SET_CONTEXT_REG", 0x69, "Sets registers of a context.", 0x28000>;
def OpSetLoopConst : Opcode<"SET_LOOP_CONST", 0x6c, "Sets loop constants.", 0x3a200>;
def OpSetResource : Opcode<"SET_RESOURCE", 0x6d, "Sets the descriptor of a fetch buffer.", 0x30000>;
def OpSetCtlConst : Opcode<"SET_CTL_CONST", 0x6f, "Sets a constant of vertex fetches.", 0x3cff0>;

class StreamBuffer<string spelling, string prose> : Named<spelling, prose>;

def BufferCode : StreamBuffer<"code", "The section .text, with the tables that lie in it.">;
def BufferArguments : StreamBuffer<"arguments", "The argument buffer.">;
def BufferGlobalPool : StreamBuffer<"global_pool", "The pool of all global and constant buffers.">;
def BufferReturns : StreamBuffer<"returns", "The return buffer. It needs no contents.">;
def BufferScratchRing : StreamBuffer<"scratch_ring", "The scratch ring of every shader engine. It needs no contents.">;
def BufferSource : StreamBuffer<"source", "What a copy reads.">;
def BufferDestination : StreamBuffer<"destination", "What a copy writes.">;

// Each record becomes a Rust constant.
class StreamFigure<int figure> {
  int value = figure;
}

// A packet of type 2, which pads a stream to a multiple of STREAM_ALIGNMENT words.
def FILLER : StreamFigure<0x80000000>;
def STREAM_ALIGNMENT : StreamFigure<8>;
// Most registers hold an address or a size in units of 256 bytes.
def ADDRESS_SHIFT : StreamFigure<8>;
def ADDRESS_BITS : StreamFigure<40>;
// Mesa numbers a work-item's word of the return buffer (engine * 256 + wave slot) * 64 + lane.
def WAVE_SLOTS : StreamFigure<256>;
def RETURN_WORDS_PER_WAVE : StreamFigure<64>;
// Linux wants a colour buffer's pitch to be a multiple of the pipe interleave, which is at most this.
def PITCH_ALIGNMENT : StreamFigure<512>;
def LANES_PER_PIPE : StreamFigure<16>;
def MAX_CONSTANT_BYTES : StreamFigure<65536>;
// The largest power of two that the count of CP_DMA holds.
def MAX_COPY_BYTES : StreamFigure<!shl(1, 20)>;
// 32_32_32_32_FLOAT, which Mesa gives the fetch buffer that mirrors a constant buffer.
def CONSTANT_FORMAT : StreamFigure<0x23>;

def PACKET_TYPE : StatedBits<30, 2>;
// The words of the body, less one.
def PACKET_COUNT : StatedBits<16, 14>;
def PACKET_OPCODE : StatedBits<8, 8>;
def PACKET_COMPUTE : StatedBits<1, 1>;
def FETCH_STRIDE : StatedBits<8, 11>;
def FETCH_FORMAT : StatedBits<20, 6>;
// In eights of elements, less one.
def PITCH_TILE_MAX : StatedBits<0, 11>;
def GROUP_WAVES : StatedBits<14, 18>;
def LS_THREADS : StatedBits<8, 8>;
def LS_STACK_ENTRIES : StatedBits<16, 12>;
def ENGINE_INDEX : StatedBits<16, 14>;

// One packet. `words` is its body, less the offset of a register. A named record becomes a Rust
// constant, and the code adds a launch's own figures to those words.
class Command<Opcode packet, list<int> body, string what = "", bit for_compute = false> {
  Opcode opcode = packet;
  // The event, or the first register.
  string name = what;
  int address = ?;
  list<int> words = body;
  // Whether it is for the compute context, and not that of graphics.
  bit is_compute = for_compute;
  // If set, it is only for chips of this encoding, and for those with or without a vertex cache.
  Encoding encoding = ?;
  bit vertex_cache = ?;
}

class SetRegisters<Opcode packet, string register, int at, list<int> values, bit for_compute>
    : Command<packet, values, register, for_compute> {
  let address = at;
}

class SetConfig<string register, int at, list<int> values = [0]>
    : SetRegisters<OpSetConfigReg, register, at, values, false>;
class SetGraphics<string register, int at, list<int> values = [0]>
    : SetRegisters<OpSetContextReg, register, at, values, false>;
class SetCompute<string register, int at, list<int> values = [0]>
    : SetRegisters<OpSetContextReg, register, at, values, true>;
class SetLoopConstant<int at, bit for_compute>
    // 4,095 rounds, from 0 in steps of 1.
    : SetRegisters<OpSetLoopConst, "SQ_LOOP_CONST_" # !div(!sub(at, OpSetLoopConst.first_register), 4),
                   at, [0x01000fff], for_compute>;

class SendEvent<string event, int type, int index = 0>
    : Command<OpEventWrite, [!or(type, !shl(index, 8))], event>;

// Over all addresses, polling every 10 clocks.
class SyncSurfaces<int actions> : Command<OpSurfaceSync, [actions, 0xffffffff, 0, 10]>;

class Restricted<Command it> : Command<it.opcode, it.words, it.name, it.is_compute> {
  let address = it.address;
  let encoding = it.encoding;
}
class OnEvergreen<Command it> : Restricted<it> { let encoding = EncodingEvergreen; }
class OnCayman<Command it> : Restricted<it> { let encoding = EncodingCayman; }
class IfVertexCache<bit has, Command it> : Restricted<it> { let vertex_cache = has; }

// Packets that are the same in every stream. Each record becomes a Rust constant.
class CommandSequence<list<Command> all> {
  list<Command> commands = all;
}

defvar ContextControl = Command<OpContextControl, [0x80000000, 0x80000000]>;
defvar WaitForPixels = SendEvent<"PS_PARTIAL_FLUSH", 0x10, 4>;
defvar WaitForKernels = SendEvent<"CS_PARTIAL_FLUSH", 0x07, 4>;
defvar FlushColourCache = SendEvent<"CACHE_FLUSH_AND_INV_EVENT", 0x16>;

class WaitUntil<int conditions> : SetConfig<"WAIT_UNTIL", 0x8040, [conditions]>;
defvar DmaIdle = !shl(1, 8);
defvar PipelineIdle = !shl(1, 15);

// The bits of CP_COHER_CNTL.
defvar TextureCache = !shl(1, 23);
defvar VertexCache = !shl(1, 24);
defvar ShaderCaches = !shl(1, 27);
// The twelve colour buffers and the depth buffer, FULL_CACHE_ENA, and the actions of CB, DB and SMX.
defvar WriteCaches = !or(!shl(0x1fff, 6), !shl(1, 20), !shl(3, 25), !shl(1, 28));

class SyncWithFetchCaches<int others> {
  list<Command> commands = [
    IfVertexCache<true, SyncSurfaces<!or(others, TextureCache, VertexCache)>>,
    IfVertexCache<false, SyncSurfaces<!or(others, TextureCache)>>
  ];
}

// EXPORT_SRC_C. Evergreen also ranks its stages here, with kernels and pixels first.
defvar ExportSourceC = 2;
defvar EvergreenSqConfig = !or(ExportSourceC, 0xe4f00000);
defvar ClauseTemporaries = !shl(4, 28);

// The registers that all contexts share.
defvar SharedState = [
  IfVertexCache<true, OnEvergreen<SetConfig<"SQ_CONFIG", 0x8c00, [!or(EvergreenSqConfig, 1)]>>>,
  IfVertexCache<false, OnEvergreen<SetConfig<"SQ_CONFIG", 0x8c00, [EvergreenSqConfig]>>>,
  OnCayman<SetConfig<"SQ_CONFIG", 0x8c00, [ExportSourceC]>>,
  // No stage has registers of its own: the chip hands them out as waves start.
  SetConfig<"SQ_GPR_RESOURCE_MGMT_1", 0x8c04, [ClauseTemporaries]>,
  OnEvergreen<SetConfig<"SQ_GPR_RESOURCE_MGMT_2", 0x8c08, [0, 0]>>,
  SetConfig<"SQ_GLOBAL_GPR_RESOURCE_MGMT_1", 0x8c10, [0, 0]>,
  SetConfig<"SQ_DYN_GPR_CNTL_PS_FLUSH_REQ", 0x8d8c, [0x100]>,
  // Mesa keeps the LS and HS stages off one SIMD, against a hardware bug.
  SetConfig<"SQ_STATIC_THREAD_MGMT_1", 0x8e20, [0xffffffff, 0xffffffff, 0xfffffffe]>,
  // All 8,192 words of local memory go to the LS stage, which runs kernels.
  OnEvergreen<SetConfig<"SQ_LDS_RESOURCE_MGMT", 0x8e2c, [!shl(8192, 16)]>>,
  SetConfig<"SPI_CONFIG_CNTL", 0x9100>,
  SetConfig<"SPI_CONFIG_CNTL_1", 0x913c, [4]>,
  SetConfig<"PA_CL_ENHANCE", 0x8a14, [7]>,
  // Points.
  SetConfig<"VGT_PRIMITIVE_TYPE", 0x8958, [1]>
];

defvar FloatOne = 0x3f800000;
defvar Float64 = 0x42800000;
defvar WidestScissor = [0, 0x40004000];

// What Mesa sets at the start of every stream. A kernel should depend on little of it, but no card
// has shown which parts can go. Linux refuses a launch without DB_DEPTH_CONTROL.
defvar GraphicsState = [
  SetGraphics<"DB_DEPTH_CONTROL", 0x28800>,
  SetGraphics<"SX_MISC", 0x28350>,
  SetGraphics<"SX_SURFACE_SYNC", 0x28354, [0xf]>,
  SetGraphics<"SQ_ESGS_RING_ITEMSIZE", 0x28900, !listsplat(0, 6)>,
  SetGraphics<"SQ_GS_VERT_ITEMSIZE", 0x2891c, !listsplat(0, 4)>,
  SetGraphics<"VGT_OUTPUT_PATH_CNTL", 0x28a10, [0, 0]>,
  OnEvergreen<SetGraphics<"VGT_HOS_MAX_TESS_LEVEL", 0x28a18, [Float64, FloatOne]>>,
  OnCayman<SetGraphics<"VGT_HOS_MAX_TESS_LEVEL", 0x28a18, [Float64, 0]>>,
  SetGraphics<"VGT_HOS_REUSE_DEPTH", 0x28a20, [16]>,
  SetGraphics<"VGT_GROUP_PRIM_TYPE", 0x28a24, !listsplat(0, 8)>,
  SetGraphics<"VGT_MAX_VTX_INDX", 0x28400, [0xffffffff, 0]>,
  SetGraphics<"VGT_SHADER_STAGES_EN", 0x28b54, [0, 0]>,
  SetGraphics<"VGT_TF_PARAM", 0x28b6c>,
  SetGraphics<"VGT_STRMOUT_DRAW_OPAQUE_OFFSET", 0x28b28>,
  SetGraphics<"VGT_STRMOUT_BUFFER_CONFIG", 0x28b98>,
  SetGraphics<"SQ_VTX_SEMANTIC_CLEAR", 0x288f0, [0xffffffff]>,
  SetRegisters<OpSetCtlConst, "SQ_VTX_BASE_VTX_LOC", 0x3cff0, [0], false>,
  SetGraphics<"DB_RENDER_OVERRIDE2", 0x28010>,
  SetGraphics<"DB_STENCIL_CLEAR", 0x28028>,
  SetGraphics<"DB_SRESULTS_COMPARE_STATE0", 0x28ac0, [0, 0, 0]>,
  SetGraphics<"PA_SC_SCREEN_SCISSOR_TL", 0x28030, WidestScissor>,
  SetGraphics<"PA_SC_GENERIC_SCISSOR_TL", 0x28240, WidestScissor>,
  SetGraphics<"PA_SC_WINDOW_OFFSET", 0x28200>,
  SetGraphics<"PA_SC_CLIPRECT_RULE", 0x2820c, [0xffff]>,
  SetGraphics<"PA_SC_EDGERULE", 0x28230, [0xaaaaaaaa]>,
  SetGraphics<"PA_SU_HARDWARE_SCREEN_OFFSET", 0x28234>,
  SetGraphics<"PA_CL_NANINF_CNTL", 0x28820>,
  OnCayman<SetGraphics<"PA_SC_CENTROID_PRIORITY_0", 0x28bd4, [0x76543210, 0xfedcba98]>>,
  OnCayman<SetGraphics<"GDS_ADDR_SIZE", 0x28724, [0x3fff]>>,
  SetGraphics<"SPI_THREAD_GROUPING", 0x286c8>,
  SetGraphics<"SPI_FOG_CNTL", 0x286dc>,
  SetGraphics<"SPI_PS_IN_CONTROL_2", 0x286e4, [0, 0]>,
  SetGraphics<SqLdsAlloc.name, SqLdsAlloc.address, [0, 0]>,
  SetGraphics<"SQ_PGM_RESOURCES_2_PS", 0x28848>,
  SetGraphics<"SQ_PGM_RESOURCES_2_VS", 0x28864>,
  SetGraphics<"SQ_PGM_RESOURCES_2_GS", 0x2887c>,
  SetGraphics<"SQ_PGM_RESOURCES_2_ES", 0x28894>,
  SetGraphics<"SQ_PGM_RESOURCES_FS", 0x288a8>,
  SetGraphics<"SQ_PGM_RESOURCES_2_HS", 0x288c0>,
  SetGraphics<"SQ_PGM_RESOURCES_2_LS", SQ_PGM_RESOURCES_2_LS.address>,
  // Empty constant buffers, so that the chip preloads nothing from stale addresses.
  SetGraphics<"ALU_CONST_BUFFER_SIZE_PS_0", 0x28140, !listsplat(0, 16)>,
  SetGraphics<"ALU_CONST_BUFFER_SIZE_VS_0", 0x28180, !listsplat(0, 16)>,
  SetGraphics<"ALU_CONST_BUFFER_SIZE_GS_0", 0x281c0, !listsplat(0, 16)>,
  SetGraphics<"ALU_CONST_BUFFER_SIZE_HS_0", 0x28f80, !listsplat(0, 16)>,
  SetGraphics<"ALU_CONST_BUFFER_SIZE_LS_0", 0x28fc0, !listsplat(0, 16)>
] # !foreach(stage, !range(5), SetLoopConstant<!add(OpSetLoopConst.first_register, !mul(stage, 128)), false>);

defvar ComputeState = [
  // 255 blocks of 32 words.
  OnCayman<SetCompute<"SPI_LDS_MGMT", 0x286fc, [!shl(255, 8)]>>,
  // 240 registers for each of six stages. 0 would mean no limit, which meets a hardware bug.
  OnEvergreen<SetGraphics<"SQ_DYN_GPR_RESOURCE_LIMIT_1", 0x28838, [0x3def7bde]>>,
  OnEvergreen<SetCompute<"SQ_DYN_GPR_RESOURCE_LIMIT_1", 0x28838, [0x3def7bde]>>,
  // COMPUTE_MODE and PARTIAL_THD_AT_EOI.
  SetCompute<"VGT_GS_MODE", 0x28a40, [!or(!shl(1, 14), !shl(1, 17))]>,
  SetCompute<"VGT_SHADER_STAGES_EN", 0x28b54, [2]>,
  // The local ids and the group's ids arrive in registers, unpacked.
  SetCompute<"SPI_COMPUTE_INPUT_CNTL", 0x286e8, [7]>,
  SetLoopConstant<SQ_LOOP_CONST.address, true>
];

def DEFAULT_STATE : CommandSequence<
  [ContextControl, WaitForPixels, WaitForKernels] # SharedState # GraphicsState # ComputeState>;

// The waves and the stack of the graphics stages, which get none, and then those of the LS stage.
def SET_STAGE_SHARES : OnEvergreen<SetConfig<"SQ_THREAD_RESOURCE_MGMT_1", 0x8c18, !listsplat(0, 5)>>;

def BEFORE_LAUNCH : CommandSequence<
  [OnEvergreen<WaitUntil<PipelineIdle>>, OnCayman<WaitForPixels>, FlushColourCache] #
  SyncWithFetchCaches<ShaderCaches>.commands>;

// RAT 0 is colour buffer 0, with linear words (COLOR_32, LINEAR_ALIGNED, UINT, BLEND_BYPASS, RAT).
def SET_RAT_BASE : SetCompute<"CB_COLOR0_BASE", 0x28c60>;
def SET_RAT_PITCH : SetCompute<"CB_COLOR0_PITCH", 0x28c64, [0, 0, 0]>;
def SET_RAT_INFO : SetCompute<"CB_COLOR0_INFO", 0x28c70,
  [!or(!shl(0xd, 2), !shl(1, 8), !shl(4, 12), !shl(1, 20), !shl(1, 26))]>;
def SET_RAT_ATTRIB : SetCompute<"CB_COLOR0_ATTRIB", 0x28c74, [0x10]>;
// The index of the last word, as in the Vulkan driver Terakan.
def SET_RAT_DIM : SetCompute<"CB_COLOR0_DIM", 0x28c78>;
// A RAT uses neither mask. Mesa's OpenGL points both at the buffer itself.
def SET_RAT_CMASK : SetCompute<"CB_COLOR0_CMASK", 0x28c7c, [0, 0]>;
def SET_RAT_FMASK : SetCompute<"CB_COLOR0_FMASK", 0x28c84, [0, 0]>;
def SET_RETURN_BASE : SetCompute<"CB_IMMED0_BASE", CB_IMMED_BASE.address>;

def ENABLE_ONE_RAT : CommandSequence<
  !foreach(n, !range(1, 12), SetCompute<"CB_COLOR" # n # "_INFO",
    !if(!lt(n, 8), !add(0x28c70, !mul(n, 0x3c)), !add(0x28e50, !mul(!sub(n, 8), 0x1c)))>) # [
  SetCompute<"CB_TARGET_MASK", 0x28238, [0xf]>,
  // Clover inherits these two from the desktop. allbilly/amdgpu2 got no stores on Redwood until a change
  // that set them. The second is CB_NORMAL with the raster operation that copies.
  SetCompute<"CB_SHADER_MASK", 0x2823c, [0xf]>,
  SetCompute<"CB_COLOR_CONTROL", 0x28808, [!or(!shl(1, 4), !shl(0xcc, 16))]>
]>;

def SET_CONSTANT_SIZE : SetCompute<"ALU_CONST_BUFFER_SIZE_LS_0", 0x28fc0>;
def SET_CONSTANT_BASE : SetCompute<"ALU_CONST_CACHE_LS_0", 0x28f40>;
// The address, the last byte, the format, the channels in order, and the type of a valid buffer.
def SET_FETCH_BUFFER : SetRegisters<OpSetResource, "SQ_VTX_CONSTANT_WORD0",
  !sub(SQ_VTX_CONSTANT_WORD2.address, 8),
  [0, 0, 0, !or(!shl(1, 6), !shl(2, 9), !shl(3, 12)), 0, 0, 0, 0xc0000000], true>;

def FLUSH_VGT : SendEvent<"VGT_FLUSH", 0x24>;
// Later writes reach every instance in one shader engine, or in all.
def SELECT_ENGINE : SetConfig<"GRBM_GFX_INDEX", 0x802c, [!shl(1, 30)]>;
def SELECT_ALL_ENGINES : SetConfig<"GRBM_GFX_INDEX", 0x802c, [!shl(3, 30)]>;
def SET_RING_BASE : SetConfig<"SQ_LSTMP_RING_BASE", 0x8e10>;
def SET_RING_SIZE : SetConfig<"SQ_LSTMP_RING_SIZE", 0x8e14>;
def SET_RING_ITEM_SIZE : SetCompute<SqLstmpRingItemsize.name, SqLstmpRingItemsize.address>;

def SET_PROGRAM_START : SetCompute<"SQ_PGM_START_LS", 0x288d0>;
// With DX10_CLAMP.
def SET_PROGRAM_RESOURCES : SetCompute<SqPgmResourcesLs.name, SqPgmResourcesLs.address, [!shl(1, 21)]>;
def SET_FLOAT_MODES : SetCompute<"SQ_PGM_RESOURCES_2_LS", SQ_PGM_RESOURCES_2_LS.address>;

def SET_INDEX_COUNT : SetConfig<"VGT_NUM_INDICES", 0x8970>;
def SET_FIRST_GROUP : SetConfig<"VGT_COMPUTE_START_X", 0x899c, [0, 0, 0]>;
def SET_GROUP_ITEMS : SetConfig<"VGT_COMPUTE_THREAD_GROUP_SIZE", 0x89ac>;
def SET_GROUP_SIZE : SetCompute<"SPI_COMPUTE_NUM_THREAD_X", 0x286ec, [0, 0, 0]>;
def SET_LOCAL_MEMORY : SetCompute<SqLdsAlloc.name, SqLdsAlloc.address>;
// The groups along each dimension, and COMPUTE_SHADER_EN.
def DISPATCH : Command<OpDispatchDirect, [0, 0, 0, 1], "", true>;

// Waits for the kernel, and writes its stores to memory. Cayman hangs in a later SURFACE_SYNC without
// DEALLOC_STATE, and draws wrongly without CLEAR_STATE.
def AFTER_LAUNCH : CommandSequence<SyncWithFetchCaches<ShaderCaches>.commands # [
  OnCayman<WaitForKernels>,
  OnCayman<Command<OpDeallocState, [0], "", true>>,
  OnCayman<WaitForPixels>,
  OnEvergreen<WaitUntil<!or(PipelineIdle, DmaIdle)>>,
  SendEvent<"FLUSH_AND_INV_CB_META", 0x2e>,
  SendEvent<"FLUSH_AND_INV_DB_META", 0x2c>,
  FlushColourCache
] # SyncWithFetchCaches<WriteCaches>.commands # [OnCayman<Command<OpClearState, [0], "", true>>]>;

def BEFORE_COPY : CommandSequence<[ContextControl]>;
// The source, with CP_SYNC so that the next packet waits; the destination; and the bytes.
def COPY : Command<OpCpDma, [0, 0x80000000, 0, 0, 0]>;
