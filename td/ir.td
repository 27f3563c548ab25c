// What a front end must write in its IR, or tell LLVM, so that the code fits the launch ABI.
// Sources: llvm/IR/CallingConv.h and AMDGPUUsage. tests/versions/ runs kernels that
// each version of clang compiles with these alone.

class CallingConvention<string keyword, int id, string prose> : Named<keyword, prose> {
  int number = id;
}

def ConventionKernel : CallingConvention<"amdgpu_kernel", 91, "A compute kernel.">;
def ConventionVertex : CallingConvention<"amdgpu_vs", 87, "A vertex shader.">;
def ConventionGeometry : CallingConvention<"amdgpu_gs", 88, "A geometry shader.">;
def ConventionPixel : CallingConvention<"amdgpu_ps", 89, "A pixel shader.">;
def ConventionCompute : CallingConvention<"amdgpu_cs", 90, "A compute shader of a graphics API.">;
def ConventionHull : CallingConvention<"amdgpu_hs", 93, "A hull shader.">;
def ConventionLocal : CallingConvention<"amdgpu_ls", 95, "A vertex shader before tessellation.">;
def ConventionExport : CallingConvention<"amdgpu_es", 96, "The stage before a geometry shader.">;

// An attribute by which a function declines registers that Mesa does not supply. LLVM asks for
// them unless it has proved them unused. A function with one of the needs in `unless` reads them.
class DecliningAttribute<string key, list<Need> needs> {
  string name = key;
  list<Need> unless = needs;
}

def : DecliningAttribute<"amdgpu-no-queue-ptr", [NeedQueue, NeedApertures]>;
def : DecliningAttribute<"amdgpu-no-dispatch-id", [NeedDispatchId]>;
def : DecliningAttribute<"amdgpu-no-flat-scratch-init", [NeedApertures]>;

// What turns off the pass behind an erratum: a target feature while LLVM has one, and from then on
// an option of its command line.
class PassSwitch<Erratum fault, string target_feature, int removed, string llvm_option> {
  list<Erratum> errata = [fault];
  string feature = target_feature;
  int feature_removed_in = removed;
  string option = llvm_option;
}

def : PassSwitch<ErratumSharedArrays, "-promote-alloca", 23, "-disable-promote-alloca-to-lds">;
