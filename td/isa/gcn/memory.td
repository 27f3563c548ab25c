// GCN's instructions for local memory, buffers, flat addresses, images and exports. Sizes count
// 32-bit words, and an operand of size 0 is left out.

class GcnPresent<list<GcnOperand> operands> {
  list<GcnOperand> all = !filter(operand, operands, !ne(operand.words, 0));
}

class GcnLoads<string addressMode, string accessWidth = "Words">
    : GcnSemantics<["Load", addressMode, accessWidth]>;
class GcnStores<string addressMode, string accessWidth = "Words">
    : GcnSemantics<["Store", addressMode, accessWidth]>;

//===- Local and device-wide shared memory -===//

defvar GcnGdsBit = BitRange<17, 1>;
defvar GcnDsOffset = GcnSetting<GcnOffset, BitRange<0, 16>>;
defvar GcnOneOffset = [GcnDsOffset, GcnSetting<GcnGds, GcnGdsBit>];
defvar GcnTwoOffsets = [GcnSetting<GcnOffset0, BitRange<0, 8>>,
                        GcnSetting<GcnOffset1, BitRange<8, 8>>, GcnSetting<GcnGds, GcnGdsBit>];
defvar GcnAlwaysGds = [GcnDsOffset, GcnSetting<GcnGds, GcnGdsBit, 1, true>];

class Ds<int opcode, int result, int a, int b = 0, list<GcnSetting> settings = GcnOneOffset,
         int address = 1>
    : GcnInstruction<[GcnForm<GcnDs, opcode,
          GcnPresent<[GcnVectors<56, result, true>, GcnVectors<32, address>, GcnVectors<40, a>,
                      GcnVectors<48, b>]>.all, settings>]>;

foreach size = [1, 2] in {
  defvar first = !if(!eq(size, 1), 0, 64);
  defvar width = !cast<string>(!mul(32, size));
  defvar both = !mul(2, size);

  // Atomics, by opcode: without a result, with one, and with their operand in memory too.
  defvar names = ["add", "sub", "rsub", "inc", "dec", "min", "max", "min", "max", "and", "or",
                  "xor", "mskor", "", "", "", "cmpst", "cmpst", "min", "max"];
  defvar types = "uuuuuiiuubbbb   bfff";
  defvar changes = ["Add", "Subtract", "SubtractFrom", "Increment", "Decrement", "SignedMin",
                    "SignedMax", "UnsignedMin", "UnsignedMax", "And", "Or", "Xor", "MaskOr", "", "",
                    "", "CompareSwap", "FloatCompareSwap", "FloatMin", "FloatMax"];
  defvar words = !cast<string>(size);
  foreach i = !range(names) in if !ne(names[i], "") then {
    defvar type = !substr(types, i, 1) # width;
    defvar second = !if(!or(!eq(names[i], "mskor"), !eq(names[i], "cmpst")), size, 0);
    let semantics = ["Atomic", "Local", changes[i], words] in {
      def ds_ # names[i] # _ # type : Ds<!add(first, i), 0, size, second>;
      def ds_ # names[i] # _rtn_ # type : Ds<!add(first, 32, i), size, size, second>;
    }
    if !eq(second, 0) then
      def ds_ # names[i] # _src2_ # type : Ds<!add(first, 128, i), 0, 0>,
                                           GcnSemantics<["AtomicInPlace", changes[i], words]>;
  }

  def ds_write_b # width : Ds<!add(first, 13), 0, size>, GcnStores<"Local">;
  def ds_write2_b # width : Ds<!add(first, 14), 0, size, size, GcnTwoOffsets>,
                            GcnSemantics<["StoreTwo", "1"]>;
  def ds_write2st64_b # width : Ds<!add(first, 15), 0, size, size, GcnTwoOffsets>,
                                GcnSemantics<["StoreTwo", "64"]>;
  def ds_wrxchg_rtn_b # width : Ds<!add(first, 45), size, size>,
                                GcnSemantics<["Atomic", "Local", "Swap", words]>;
  def ds_wrxchg2_rtn_b # width : Ds<!add(first, 46), both, size, size, GcnTwoOffsets>,
                                 GcnSemantics<["SwapTwo", "1"]>;
  def ds_wrxchg2st64_rtn_b # width : Ds<!add(first, 47), both, size, size, GcnTwoOffsets>,
                                     GcnSemantics<["SwapTwo", "64"]>;
  def ds_read_b # width : Ds<!add(first, 54), size, 0>, GcnLoads<"Local">;
  def ds_read2_b # width : Ds<!add(first, 55), both, 0, 0, GcnTwoOffsets>,
                           GcnSemantics<["LoadTwo", "1"]>;
  def ds_read2st64_b # width : Ds<!add(first, 56), both, 0, 0, GcnTwoOffsets>,
                               GcnSemantics<["LoadTwo", "64"]>;
  def ds_write_src2_b # width : Ds<!add(first, 141), 0, 0>,
                                GcnSemantics<["AtomicInPlace", "Swap", words]>;
}

let semantics = ["Refused", "GlobalDataShare"] in {
  def ds_gws_init : Ds<25, 0, 0, 0, GcnAlwaysGds>;
  def ds_gws_sema_v : Ds<26, 0, 0, 0, GcnAlwaysGds, 0>;
  def ds_gws_sema_br : Ds<27, 0, 0, 0, GcnAlwaysGds>;
  def ds_gws_sema_p : Ds<28, 0, 0, 0, GcnAlwaysGds, 0>;
  def ds_gws_barrier : Ds<29, 0, 0, 0, GcnAlwaysGds>;
}
def ds_write_b8 : Ds<30, 0, 1>, GcnStores<"Local", "Byte">;
def ds_write_b16 : Ds<31, 0, 1>, GcnStores<"Local", "Short">;
def ds_swizzle_b32 : Ds<53, 1, 0>;
def ds_read_i8 : Ds<57, 1, 0>, GcnLoads<"Local", "SignedByte">;
def ds_read_u8 : Ds<58, 1, 0>, GcnLoads<"Local", "Byte">;
def ds_read_i16 : Ds<59, 1, 0>, GcnLoads<"Local", "SignedShort">;
def ds_read_u16 : Ds<60, 1, 0>, GcnLoads<"Local", "Short">;
def ds_consume : Ds<61, 1, 0, 0, GcnOneOffset, 0>;
def ds_append : Ds<62, 1, 0, 0, GcnOneOffset, 0>;
def ds_ordered_count : Ds<63, 1, 0, 0, GcnAlwaysGds>, GcnRefused<"GlobalDataShare">;
let encodings = GcnCI in {
  def ds_nop : Ds<20, 0, 0, 0, [], 0>;
  def ds_gws_sema_release_all : Ds<24, 0, 0, 0, GcnAlwaysGds, 0>, GcnRefused<"GlobalDataShare">;
  def ds_wrap_rtn_b32 : Ds<52, 1, 1, 1>, GcnSemantics<["Atomic", "Local", "Wrap", "1"]>;
  def ds_condxchg32_rtn_b64 : Ds<126, 2, 2>, GcnSemantics<["Atomic", "Local", "SwapIfMarked", "2"]>;
  def ds_write_b96 : Ds<222, 0, 3>, GcnStores<"Local">;
  def ds_write_b128 : Ds<223, 0, 4>, GcnStores<"Local">;
  let in_llvm = GcnNone in
  def ds_condxchg32_rtn_b128 : Ds<253, 4, 4>, GcnRefused<"Undocumented">;
  def ds_read_b96 : Ds<254, 3, 0>, GcnLoads<"Local">;
  def ds_read_b128 : Ds<255, 4, 0>, GcnLoads<"Local">;
}

//===- Buffers and flat addresses -===//

def GcnBufferOffen : GcnField<12, 1>;
def GcnBufferIdxen : GcnField<13, 1>;
def GcnBufferAddr64 : GcnField<15, 1>;
def GcnBufferLds : GcnField<16, 1>;
def GcnBufferTfe : GcnField<55, 1>;
def GcnFlatGlc : GcnField<16, 1>;

class GcnBufferOperands<GcnOperand data> {
  list<GcnOperand> all = [data, GcnVectors<32, 1, false, "BufferAddress">,
                          GcnAligned<BitRange<48, 5>, 2, 4>,
                          GcnValue<BitRange<56, 8>, GcnB32, GcnScalarValues>];
}

defvar GcnBufferSettings = [
  GcnSetting<GcnIdxen, GcnBufferIdxen>, GcnSetting<GcnOffen, GcnBufferOffen>,
  GcnSetting<GcnAddr64, GcnBufferAddr64>, GcnSetting<GcnOffset, BitRange<0, 12>>,
  GcnSetting<GcnGlc, BitRange<14, 1>>, GcnSetting<GcnSlc, BitRange<54, 1>>];
defvar GcnUnspelledTfe = [GcnSetting<GcnTfe, GcnBufferTfe, 0>];

class MubufLoad<int opcode, int size> : GcnInstruction<[
  GcnForm<GcnMubuf, opcode, GcnBufferOperands<GcnVectors<40, size, true, "BufferResult">>.all,
          GcnBufferSettings # [GcnSetting<GcnLds, GcnBufferLds, !eq(size, 1)>,
                               GcnSetting<GcnTfe, GcnBufferTfe>]>]>;
// A store, or an atomic, which with `glc` puts the old value in the first registers of its data.
class MubufStore<int opcode, int size> : GcnInstruction<[
  GcnForm<GcnMubuf, opcode, GcnBufferOperands<GcnVectors<40, size>>.all,
          GcnBufferSettings # GcnUnspelledTfe>]>;
class Mtbuf<int opcode, int size, bit isLoad> : GcnInstruction<[
  GcnForm<GcnMtbuf, opcode, GcnBufferOperands<GcnVectors<40, size, isLoad>>.all,
          [GcnSetting<GcnDataFormat, BitRange<19, 7>>] # GcnBufferSettings # GcnUnspelledTfe>]>;

class Flat<int opcode, int result, int data, string role = "Value"> : GcnInstruction<[
  GcnForm<GcnFlat, opcode,
          GcnPresent<[GcnVectors<56, result, true, role>, GcnVectors<32, 2>,
                      GcnVectors<40, data>]>.all,
          [GcnSetting<GcnGlc, GcnFlatGlc>, GcnSetting<GcnSlc, BitRange<17, 1>>] #
          GcnUnspelledTfe>]> {
  let encodings = GcnCI;
}

foreach i = 0...3 in {
  defvar size = !add(i, 1);
  defvar channels = !substr("xyzw", 0, size);
  def buffer_load_format_ # channels : MubufLoad<i, size>, GcnLoads<"Buffer", "Channels">;
  def buffer_store_format_ # channels : MubufStore<!add(4, i), size>,
                                        GcnStores<"Buffer", "Channels">;
  def tbuffer_load_format_ # channels : Mtbuf<i, size, true>, GcnLoads<"Buffer", "Channels">;
  def tbuffer_store_format_ # channels : Mtbuf<!add(4, i), size, false>,
                                         GcnStores<"Buffer", "Channels">;

  defvar part = ["ubyte", "sbyte", "ushort", "sshort"][i];
  defvar accessWidth = ["Byte", "SignedByte", "Short", "SignedShort"][i];
  def buffer_load_ # part : MubufLoad<!add(8, i), 1>, GcnLoads<"Buffer", accessWidth>;
  def flat_load_ # part : Flat<!add(8, i), 1, 0>, GcnLoads<"Flat", accessWidth>;

  defvar words = [1, 2, 4, 3][i];
  defvar data = !if(i, "dwordx" # words, "dword");
  let encodings = !if(!eq(words, 3), GcnCI, GcnBoth) in {
    def buffer_load_ # data : MubufLoad<!add(12, i), words>, GcnLoads<"Buffer">;
    def buffer_store_ # data : MubufStore<!add(28, i), words>, GcnStores<"Buffer">;
  }
  def flat_load_ # data : Flat<!add(12, i), words, 0>, GcnLoads<"Flat">;
  def flat_store_ # data : Flat<!add(28, i), 0, words>, GcnStores<"Flat">;
}
def buffer_store_byte : MubufStore<24, 1>, GcnStores<"Buffer", "Byte">;
def buffer_store_short : MubufStore<26, 1>, GcnStores<"Buffer", "Short">;
def flat_store_byte : Flat<24, 0, 1>, GcnStores<"Flat", "Byte">;
def flat_store_short : Flat<26, 0, 1>, GcnStores<"Flat", "Short">;

// Buffers, flat addresses and images number their atomics alike. Sea Islands drops `rsub`.
defvar GcnAtomics = ["swap", "cmpswap", "add", "sub", "rsub", "smin", "umin", "smax", "umax",
                     "and", "or", "xor", "inc", "dec", "fcmpswap", "fmin", "fmax"];
defvar GcnChanges = ["Swap", "CompareSwap", "Add", "Subtract", "SubtractFrom", "SignedMin",
                     "UnsignedMin", "SignedMax", "UnsignedMax", "And", "Or", "Xor", "Increment",
                     "Decrement", "FloatCompareSwap", "FloatMin", "FloatMax"];

class GcnReturnsInData<string name> {
  string implicit = !if(!eq(!find(name, "cmpswap"), -1), "ReturnsInData", "ReturnsInHalfOfData");
}

foreach i = !range(GcnAtomics) in foreach size = [1, 2] in {
  defvar name = GcnAtomics[i] # !if(!eq(size, 2), "_x2", "");
  defvar opcode = !add(16, !mul(32, size), i);
  defvar data = !if(!eq(!find(name, "cmpswap"), -1), size, !mul(2, size));
  defvar change = [GcnChanges[i], !cast<string>(size)];
  if !eq(GcnAtomics[i], "rsub") then {
    let encodings = GcnSI, in_llvm = GcnNone in
    def buffer_atomic_ # name : MubufStore<opcode, data>, GcnReturnsInData<name>,
        GcnSemantics<["Atomic", "Buffer"] # change>;
  } else {
    def buffer_atomic_ # name : MubufStore<opcode, data>, GcnReturnsInData<name>,
        GcnSemantics<["Atomic", "Buffer"] # change>;
    def flat_atomic_ # name : Flat<opcode, size, data, "FlatResult">,
                              GcnSemantics<["Atomic", "Flat"] # change>;
  }
}

let encodings = GcnSI in
def buffer_wbinvl1_sc : GcnInstruction<[GcnForm<GcnMubuf, 112, []>]>;
let encodings = GcnCI in
def buffer_wbinvl1_vol : GcnInstruction<[GcnForm<GcnMubuf, 112, []>]>;
def buffer_wbinvl1 : GcnInstruction<[GcnForm<GcnMubuf, 113, []>]>;

//===- Images -===//

def GcnImageDmask : GcnField<8, 4>;
def GcnImageR128 : GcnField<15, 1>;
def GcnImageTfe : GcnField<16, 1>;

def GcnImageDescriptor : GcnAligned<BitRange<48, 5>, 2, 8> {
  let role = "ImageDescriptor";
}

// The encoding does not say how many registers hold the address, so `address` is the least.
class Mimg<int opcode, GcnOperand data, int address = 1, bit sampled = false>
    : GcnInstruction<[GcnForm<GcnMimg, opcode,
          GcnPresent<[data, GcnVectors<32, address>, GcnImageDescriptor,
                      GcnAligned<BitRange<53, 5>, 2, !if(sampled, 4, 0)>]>.all,
          [GcnSetting<GcnDmask, GcnImageDmask>, GcnSetting<GcnUnorm, BitRange<12, 1>>,
           GcnSetting<GcnGlc, BitRange<13, 1>>, GcnSetting<GcnSlc, BitRange<25, 1>>,
           GcnSetting<GcnR128, GcnImageR128>, GcnSetting<GcnTfe, GcnImageTfe>,
           GcnSetting<GcnLwe, BitRange<17, 1>>, GcnSetting<GcnDa, BitRange<14, 1>>]>]>,
      GcnRefused<"Image">;

def GcnTexels : GcnVectors<40, 1, true, "ImageData">;
def GcnStoredTexels : GcnVectors<40, 1, false, "ImageData">;
def GcnGathered : GcnVectors<40, 4, true, "Gathered">;

def image_load : Mimg<0, GcnTexels>;
def image_load_mip : Mimg<1, GcnTexels>;
def image_load_pck : Mimg<2, GcnTexels>;
def image_load_pck_sgn : Mimg<3, GcnTexels>;
def image_load_mip_pck : Mimg<4, GcnTexels>;
def image_load_mip_pck_sgn : Mimg<5, GcnTexels>;
def image_store : Mimg<8, GcnStoredTexels>;
def image_store_mip : Mimg<9, GcnStoredTexels>;
def image_store_pck : Mimg<10, GcnStoredTexels>;
def image_store_mip_pck : Mimg<11, GcnStoredTexels>;
def image_get_resinfo : Mimg<14, GcnTexels>;
def image_get_lod : Mimg<96, GcnTexels, 1, true>;

foreach i = !range(GcnAtomics) in {
  defvar name = GcnAtomics[i];
  defvar size = !if(!eq(!find(name, "cmpswap"), -1), 1, 2);
  let encodings = !if(!eq(name, "rsub"), GcnSI, GcnBoth) in
  def image_atomic_ # name
      : Mimg<!add(15, i), GcnVectors<40, size, false, "ImageAtomic">>, GcnReturnsInData<name>;
}

// Sampling may compare depths (`_c`) and take an offset (`_o`), and chooses the level of detail in
// one of eight ways. Each of these but a clamp or a level adds to the least size of the address.
foreach c = [0, 1] in foreach o = [0, 1] in {
  defvar compare = !if(c, "_c", "");
  defvar offset = !if(o, "_o", "");
  foreach i = 0...7 in {
    defvar name = compare # ["", "_cl", "_d", "_d_cl", "_l", "_b", "_b_cl", "_lz"][i] # offset;
    defvar number = !add(!mul(8, c), !mul(16, o), i);
    defvar own = [1, 1, 3, 3, 1, 2, 2, 1];
    defvar address = !add(c, o, own[i]);
    def image_sample # name : Mimg<!add(32, number), GcnTexels, address, true>;
    if !and(!ne(i, 2), !ne(i, 3)) then
      def image_gather4 # name : Mimg<!add(64, number), GcnGathered, address, true>;
  }
  foreach cl = [0, 1] in
    def image_sample # compare # !if(cl, "_cd_cl", "_cd") # offset
        : Mimg<!add(104, cl, !mul(2, c), !mul(4, o)), GcnTexels, !add(3, c, o), true>;
}

//===- Exports -===//

// With `compr`, sources 0 and 1 share the first field, and 2 and 3 the next.
def GcnExportCompr : GcnField<10, 1>;
def GcnExportSources : GcnField<32, 32>;

class GcnExported<int n> : GcnVectors<!add(32, !mul(8, n)), 1, false, "Exported"> {
  let position = n;
}

def exp : GcnInstruction<[GcnForm<GcnExp, 0,
    [GcnOperand<"ExportTarget", BitRange<4, 6>>, GcnExported<0>, GcnExported<1>, GcnExported<2>,
     GcnExported<3>],
    [GcnSetting<GcnDone, BitRange<11, 1>>, GcnSetting<GcnCompr, GcnExportCompr>,
     GcnSetting<GcnVm, BitRange<12, 1>>]>]>, GcnRefused<"Graphics">;
