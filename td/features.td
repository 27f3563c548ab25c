// The switches of a feature string. Unless marked, they are AMDIL's (Mesa 65917004d, AMDIL.td).

class Feature<string spelling, string prose> : Named<spelling, prose> {
  // The capability that `is_override` reports while the feature is on.
  Capability overrides = ?;
  // Validation fails if the feature is on and this capability is unsupported.
  Capability promises = ?;
  // Validation fails if the feature is on and the chip has 32-bit pointers.
  bit needs_64bit = false;
  // Whether AMDIL had it.
  bit legacy = true;
}

class CapabilityFeature<string spelling, Capability capability, string prose>
    : Feature<spelling, prose> {
  let overrides = capability;
  let promises = capability;
}

let needs_64bit = true in {
def FeaturePtr64On32 : Feature<"64on32BitPtr",
    "Asks for 64-bit pointers that hold 32-bit addresses. The chip alone decides the width.">;
def FeaturePtr64 : Feature<"64BitPtr",
    "Asks for 64-bit pointers. The chip alone decides the width.">;
}
def FeatureBarrierDetect : CapabilityFeature<"barrier_detect", CapBarrierDetect,
    "Makes `barrier_detect` software.">;
def FeatureByteAddressableStore : CapabilityFeature<"byte_addressable_store", CapByteStores,
    "Makes `byte_stores` hardware, from Evergreen on.">;
let overrides = CapDebug in
def FeatureDebug : Feature<"debug",
    "Moves constant, private, local and region memory from hardware to software.">;
def FeatureDumpCode : Feature<"DumpCode", "Asks for a listing of the machine code.">;
def FeatureFp64 : CapabilityFeature<"fp64", CapDoubleOps,
    "Makes `double_ops` hardware where the chip has doubles; turned off, doubles are refused.">;
def FeatureImages : CapabilityFeature<"images", CapImages,
    "Asks for images. The generation alone decides whether there are any.">;
def FeatureMacroDb : CapabilityFeature<"macrodb", CapMacroDb, "Makes `macro_db` software.">;
def FeatureMultiUav : CapabilityFeature<"multi_uav", CapMultiUav,
    "Makes `multi_uav` hardware, from Evergreen on.">;
def FeatureNoAlias : CapabilityFeature<"noalias", CapNoAlias,
    "Makes `no_alias` hardware, from Evergreen on.">;
def FeatureNoInline : CapabilityFeature<"no-inline", CapNoInline, "Makes `no_inline` software.">;
let legacy = false in
def FeatureSoftFp64 : Feature<"soft-fp64",
    "Makes `double_ops` software where it is not hardware.">;
let legacy = false, promises = CapImages in
def FeatureSoftImages : Feature<"soft-images",
    "Defines `__IMAGE_SUPPORT__`. Images are buffers that are sampled in code, with or without it.">;
