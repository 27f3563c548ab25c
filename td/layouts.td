// Data layouts and address-space numbers. The AMDIL strings are those of Mesa 65917004d. The LLVM
// strings, which llvm.td assembles, are checked against each version's clang in
// tests/versions/.

class Dialect<string spelling, string prose> : Named<spelling, prose> {
  int llvm = ?;
  // Whether its back ends were searched for faults. The others were only given the errata's programs.
  bit searched = false;
}

class LlvmDialect<int major> : Dialect<"llvm" # major, "LLVM " # major # "."> {
  let llvm = major;
}

def DialectAmdil : Dialect<"amdil", "The original AMDIL back end of 2012.">;
let searched = true in
def DialectLlvm19 : LlvmDialect<19>;
def DialectLlvm20 : LlvmDialect<20>;
def DialectLlvm21 : LlvmDialect<21>;
let searched = true in
def DialectLlvm22 : LlvmDialect<22>;
def DialectLlvm23 : LlvmDialect<23>;

// A back end's layout from one major version of LLVM on.
class LayoutSince<int major, string layout> {
  int since = major;
  string text = layout;
}

defvar AmdilTypes =
    "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-"
    "v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-"
    "v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64";
defvar AmdilLayout32 = !strconcat("e-p:32:32:32-", AmdilTypes);
defvar AmdilLayout64 = !strconcat("e-p:64:64:64-", AmdilTypes);

defvar LlvmTypes =
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-"
    "v2048:2048-n32:64-S32-A5-G1";

// AMDIL's numbers are those of AMDIL.h from May 2012; LLVM's are from AMDGPUAddrSpace.h.
class AddressSpace<string spelling, int old, int new, string prose> : Named<spelling, prose> {
  int amdil = old;
  int llvm = new;
}

def SpacePrivate : AddressSpace<"private", 0, 5, "Memory of one work-item: the stack.">;
def SpaceGlobal : AddressSpace<"global", 1, 1, "Buffers that the host and all work-items share.">;
def SpaceConstant : AddressSpace<"constant", 2, 4, "Read-only buffers.">;
def SpaceLocal : AddressSpace<"local", 3, 3, "Memory of one work-group: the LDS.">;
def SpaceRegion : AddressSpace<"region", 4, 2, "On-chip memory of the whole device: the GDS.">;
def SpaceGeneric : AddressSpace<"generic", ?, 0, "A flat pointer into any of the other spaces.">;
def SpaceNone : AddressSpace<"none", 5, ?, "AMDIL's mark for an unknown space.">;
def SpaceParamD : AddressSpace<"param_d", 6, 6,
    "Directly addressed kernel parameters, before GCN.">;
def SpaceParamI : AddressSpace<"param_i", 7, 7,
    "Indirectly addressed kernel parameters, before GCN.">;
def SpaceUserSgpr : AddressSpace<"user_sgpr", 8, ?, "Scalar registers that the driver loads.">;
