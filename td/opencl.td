// The extensions of OpenCL C, and what a device needs for each.
// Source: Khronos's registry of extensions, and the macros that clang 19 and 22 define.

defvar GcnEncodings = [EncodingSouthernIslands, EncodingSeaIslands];
defvar KernelEncodings = [EncodingEvergreen, EncodingCayman] # GcnEncodings;

// Its name is that of its macro. `hints` are substrings of clang's errors when a source needs it.
class Extension<string spelling, list<string> hints, string prose> : Named<spelling, prose> {
  list<string> error_patterns = hints;
  // The feature macros that OpenCL C 3.0 requires along with it.
  list<string> other_macros = [];

  // A device has it if it has all of these. Without memory operations there are no kernels.
  bit implemented = true;
  list<Capability> capabilities = [];
  list<Ability> abilities = [AbilityMemoryOps];

  // On a device that has it, its macro is defined for these encodings, or with this feature.
  // Otherwise it is enabled only for a source that does not compile without it.
  list<Encoding> announced = KernelEncodings;
  Feature announced_by = ?;
  // Whether it is also enabled for a source that only tests its macro.
  bit on_demand = false;
}

// With these on, `0.5` is a double and `sqrt(2)` is ambiguous, so TeraScale has them only on demand.
let announced = GcnEncodings, on_demand = true in {
def ExtFp64 : Extension<"cl_khr_fp64", ["fp64", "double"], "The type `double`."> {
  let other_macros = ["__opencl_c_fp64"];
  let capabilities = [CapDoubleOps];
  let announced_by = FeatureSoftFp64;
}
def ExtFp16 : Extension<"cl_khr_fp16", ["fp16", "half", "HALF_", "_H'"],
    "Arithmetic on the type `half`."> {
  let capabilities = [CapHalfOps];
}
}

let capabilities = [CapByteStores] in
def ExtByteAddressableStore : Extension<"cl_khr_byte_addressable_store", [],
    "Stores of 8 and 16 bits.">;

class Atomics<string spelling, string prose> : Extension<spelling, ["atom"], prose>;

def ExtGlobalInt32BaseAtomics : Atomics<"cl_khr_global_int32_base_atomics",
    "32-bit atomic add, subtract and exchange in global memory.">;
def ExtGlobalInt32ExtendedAtomics : Atomics<"cl_khr_global_int32_extended_atomics",
    "32-bit atomic min, max and bitwise operations in global memory.">;
def ExtLocalInt32BaseAtomics : Atomics<"cl_khr_local_int32_base_atomics",
    "32-bit atomic add, subtract and exchange in local memory.">;
def ExtLocalInt32ExtendedAtomics : Atomics<"cl_khr_local_int32_extended_atomics",
    "32-bit atomic min, max and bitwise operations in local memory.">;
let abilities = [AbilityAtomics64] in {
def ExtInt64BaseAtomics : Atomics<"cl_khr_int64_base_atomics",
    "64-bit atomic add, subtract and exchange.">;
def ExtInt64ExtendedAtomics : Atomics<"cl_khr_int64_extended_atomics",
    "64-bit atomic min, max and bitwise operations.">;
}

// Sources test this macro to choose between an image and a buffer parameter, so defining it changes
// a kernel's signature.
def ExtImage3dWrites : Extension<"cl_khr_3d_image_writes", ["image3d_t", "_image_writes", "_c_images"],
    "Writes to 3D images."> {
  let other_macros = ["__opencl_c_3d_image_writes", "__opencl_c_images"];
  let capabilities = [CapImages];
  let announced = GcnEncodings;
  let announced_by = FeatureSoftImages;
}

def ExtMediaOps : Extension<"cl_amd_media_ops", ["'amd_"],
    "AMD's functions that pack, align, average and compare the bytes of words.">;
def ExtMediaOps2 : Extension<"cl_amd_media_ops2", ["'amd_"],
    "AMD's bit-field, three-operand min, max and median, and further sum-of-differences functions.">;

// clang would announce these on GCN from OpenCL C 2.0 on.
let implemented = false in {
def ExtSubgroups : Extension<"cl_khr_subgroups", ["sub_group"],
    "Sub-group functions, across the work-items of a wave.">;
def ExtMipmapImage : Extension<"cl_khr_mipmap_image", [], "Reads of mipmapped images.">;
def ExtMipmapImageWrites : Extension<"cl_khr_mipmap_image_writes", [],
    "Writes to mipmapped images.">;
}
