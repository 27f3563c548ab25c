// The intrinsics and mnemonics of LLVM's two back ends that only some of these chips have, or none.
// Source: each intrinsic of LLVM 19 and 22 compiled with llc for gfx600 and gfx704, and each
// mnemonic assembled with llvm-mc, compared with AMD's instruction set manuals.

// A stem is the start of an intrinsic's name after `llvm.`, up to a dot or the end. The longest
// stem decides. An intrinsic that matches none is available on every processor of its back end.
class Intrinsics<list<Encoding> having, string prefix, list<string> names> {
  list<Encoding> encodings = having;
  list<string> stems = !foreach(name, names, prefix # name);
}

def : Intrinsics<[EncodingEvergreen, EncodingCayman], "r600.", ["rat"]>;

// TeraScale has these instructions too, but LLVM has no r600 intrinsics for them, so the pipeline
// accepts GCN's.
def : Intrinsics<[EncodingEvergreen, EncodingCayman, EncodingSouthernIslands, EncodingSeaIslands],
    "amdgcn.", ["alignbyte", "lerp", "sad.hi.u8", "sad.u8", "sbfe.i32", "ubfe.i32"]>;

def : Intrinsics<[EncodingEvergreen, EncodingCayman, EncodingSouthernIslands, EncodingSeaIslands],
    "amdgcn.", ["interp.mov", "interp.p1", "interp.p2"]>;

def : Intrinsics<[EncodingSouthernIslands], "amdgcn.", ["buffer.wbinvl1.sc"]>;

def : Intrinsics<[EncodingSeaIslands], "amdgcn.", [
  "buffer.wbinvl1.vol", "ds.gws.sema.release.all", "mqsad.u32.u8", "qsad.pk.u16.u8",
  "s.dcache.inv.vol"
]>;

// Volcanic Islands and later.
def : Intrinsics<[], "amdgcn.", [
  "add.max", "add.min", "ashr.pk", "atomic.cond", "bitop3", "cluster", "cvt.f16", "cvt.f32",
  "cvt.pk.bf8", "cvt.pk.f16", "cvt.pk.f32", "cvt.pk.fp8", "cvt.scale", "cvt.scalef32", "cvt.sr",
  "dot4", "ds.add.gs", "ds.atomic", "ds.bpermute", "ds.bvh", "ds.fadd.v2bf16", "ds.load",
  "ds.permute", "ds.read", "ds.sub.gs", "exp.row", "fdot2", "fdot2c", "flat.atomic.fadd",
  "flat.load", "flat.prefetch", "fma.legacy", "global.atomic.csub", "global.atomic.fadd",
  "global.atomic.ordered", "global.load", "global.prefetch", "global.store",
  "image.atomic.add.flt", "image.atomic.max.flt", "image.atomic.min.flt", "image.atomic.pk",
  "image.bvh", "image.bvh8", "interp.inreg", "interp.p1.f16", "interp.p10", "interp.p2.f16",
  "interp.p2.rtz", "lds.direct", "lds.param", "mfma", "mov.dpp", "mov.dpp8", "perm", "permlane",
  "permlane16", "permlane32", "permlane64", "permlanex16", "pk", "pops", "prng",
  "s.barrier.init", "s.barrier.join", "s.barrier.leave", "s.barrier.signal", "s.barrier.wait",
  "s.bitreplicate", "s.buffer.prefetch", "s.cluster", "s.dcache.wb", "s.get", "s.memrealtime",
  "s.monitor", "s.prefetch", "s.sendmsg.rtn", "s.setprio.inc", "s.sleep.var", "s.ttracedata.imm",
  "s.wait", "s.wakeup", "sat.pk4", "sdot2", "sdot4", "sdot8", "smfmac", "sudot4", "sudot8",
  "swmmac", "tanh", "tensor", "udot2", "udot4", "udot8", "update.dpp", "wave.id", "wave.shuffle",
  "wmma"
]>;

// Arithmetic on 16-bit floats came with Volcanic Islands too.
def : Intrinsics<[], "amdgcn.", ["frexp.exp.i16"] # !foreach(name, [
  "class", "cos", "div.fixup", "exp2", "fmad.ftz", "fmed3", "fract", "frexp.mant", "log", "rcp",
  "rsq", "sin", "sqrt"
], name # ".f16")>;

foreach buffer = ["raw", "raw.ptr", "struct", "struct.ptr"] in
  def : Intrinsics<[], "amdgcn." # buffer # ".buffer.atomic.", ["cond.sub", "fadd", "sub.clamp"]>;

// LLVM's other back ends.
def : Intrinsics<[], "", [
  "aarch64", "arm", "bpf", "dx", "hexagon", "loongarch", "mips", "nvvm", "ppc", "riscv", "s390",
  "spv", "ve", "wasm", "x86", "xcore"
]>;

// How LLVM's assembler spells GCN instructions. It has none for TeraScale.
class Assembler {
  // How the mnemonics of every GCN generation start, later ones included.
  list<string> prefixes;
  // What may follow a mnemonic, to choose its encoding.
  list<string> suffixes;
  // Later names that it also takes for instructions of these chips.
  list<string> aliases;
}

def : Assembler {
  let prefixes = ["s_", "v_", "ds_", "buffer_", "tbuffer_", "image_", "flat_", "global_", "scratch_"];
  let suffixes = ["_e32", "_e64"];
  let aliases = ["v_add_co_u32", "v_sub_co_u32", "v_subrev_co_u32"];
}

// The resources of TeraScale shaders, and LLVM's intrinsics for them. Source: AMD's manuals for
// R600, R700 and Evergreen (CF_ALU, TEX and CF_ALLOC_EXPORT), and each intrinsic compiled with llc
// 19 and 22.

// An immediate operand: a constant with `count` possible values, starting at -`below`.
class Immediate<string prose, int values, int negatives = 0> {
  string meaning = prose;
  int count = values;
  int below = negatives;
}

def TextureNumber : Immediate<"texture", 256>;
def SamplerNumber : Immediate<"sampler", 18>;
def TexelOffset : Immediate<"offset", 32, 16>;
def CoordinateKind : Immediate<"kind of coordinate", 2>;
def ExportSlot : Immediate<"slot", 8192>;

// The last operands of each of these intrinsics are immediates.
class GraphicsIntrinsics<list<string> intrinsics, list<Immediate> last, string prefix = "r600."> {
  list<string> names = !foreach(name, intrinsics, prefix # name);
  list<Immediate> immediates = last;
  // False where only the direct back end has an instruction for them.
  bit selected = true;
  // Only a pixel shader may call them.
  bit needs_pixels = false;
  // Their result depends on the neighbouring pixels.
  bit convergent = false;
}

defvar TextureOperands =
    !listsplat(TexelOffset, 3) # [TextureNumber, SamplerNumber] # !listsplat(CoordinateKind, 4);
defvar ParameterOperands = [Immediate<"channel", 4>, Immediate<"parameter", 32>, Immediate<"mask", 1>];

let convergent = true in
def : GraphicsIntrinsics<["tex", "texc"], TextureOperands>;
let needs_pixels = true in
def : GraphicsIntrinsics<["kill"], []>;
def : GraphicsIntrinsics<["store.swizzle"], [ExportSlot, Immediate<"kind of export", 3>]>;
def : GraphicsIntrinsics<["store.stream.output"],
    [ExportSlot, Immediate<"stream", 4>, Immediate<"mask", 16>]>;
def : GraphicsIntrinsics<["rat.store.typed"], [Immediate<"target", 16>]>;
let selected = false in {
def : GraphicsIntrinsics<["txf", "txl", "txlc", "txq"], TextureOperands>;
let needs_pixels = true, convergent = true in
def : GraphicsIntrinsics<["ddx", "ddy", "txb", "txbc"], TextureOperands>;
let needs_pixels = true in
def : GraphicsIntrinsics<["interp.mov", "interp.p1", "interp.p2"], ParameterOperands, "amdgcn.">;
}

// The slots from `first` on, in exports of one kind.
class ExportSlots<int type, int start, int slots> {
  int kind = type;
  int first = start;
  int count = slots;
}

class ShaderResources {
  // Constant buffer n is LLVM's address space `first_constant_space` + n.
  int first_constant_space = 8;
  int constant_buffers = 16;
  // Each is four words.
  int constants_per_buffer = 4096;
  // Textures and fetch buffers share their numbers.
  int resources = TextureNumber.count;
  int samplers = SamplerNumber.count;
  int vertex_buffers = 16;
  int loop_constants = 32;
  ExportSlots pixels = ExportSlots<0, 0, 8>;
  ExportSlots depth = ExportSlots<0, 61, 1>;
  // The position, and then the point size and the clip distances.
  ExportSlots position = ExportSlots<1, 60, 4>;
  ExportSlots parameters = ExportSlots<2, 0, 32>;
  // The direct back end puts a shader's constant tables in its code, up to this many bytes.
  int table_bytes = 65536;
  // The scratch memory that the 12 bits of ARRAY_SIZE can address.
  int scratch_bytes = 65536;
}

def : ShaderResources;
