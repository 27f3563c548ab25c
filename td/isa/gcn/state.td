// What a running wave keeps, and the descriptors that it reads. The facts are from chapters 3, 4 and 8
// of the manual, unless a comment names another source.

// Each of these records becomes a Rust constant.
class GcnStateField<int first, int width> : BitRange<first, width>;
class GcnFigure<int number> {
  int value = number;
}
class GcnQuirk<list<Encoding> sets> {
  list<Encoding> encodings = sets;
}

// The hardware register MODE.
def GcnModeFloat : GcnStateField<0, 8>;
def GcnModeSingleRounding : GcnStateField<0, 2>;
def GcnModeDoubleRounding : GcnStateField<2, 2>;
// Bit 0 keeps subnormal sources, and bit 1 subnormal results.
def GcnModeSingleSubnormals : GcnStateField<4, 2>;
def GcnModeDoubleSubnormals : GcnStateField<6, 2>;
def GcnModeClampsNan : GcnStateField<8, 1>;
def GcnModeIeee : GcnStateField<9, 1>;
def GcnModeSkipsVectors : GcnStateField<GcnVskipBit.value, 1>;
def GcnModeForks : GcnStateField<29, 3>;

// Where MODE's first values lie in COMPUTE_PGM_RSRC1, and the parts of the SGPR that tells a wave's
// place in its group. Both are from LLVM 22's AMDGPUUsage.
def GcnStartFloat : GcnStateField<12, 8>;
def GcnStartClampsNan : GcnStateField<21, 1>;
def GcnStartIeee : GcnStateField<23, 1>;
def GcnGroupWaves : GcnStateField<0, 6>;
def GcnGroupWave : GcnStateField<6, 6>;
def GcnGroupFirstWave : GcnStateField<31, 1>;

// `m0`, as `src_lds_direct` and a load into local memory read it.
def GcnDirectAddress : GcnStateField<0, 16>;
def GcnDirectType : GcnStateField<16, 3>;

// The first 64 bits of a buffer's descriptor, which start with its address.
def GcnAddressBits : GcnFigure<48>;
def GcnDescriptorStride : GcnStateField<48, 14>;
def GcnDescriptorSwizzles : GcnStateField<63, 1>;
// Its other 64 bits.
def GcnDescriptorRecords : GcnStateField<0, 32>;
def GcnDescriptorChannels : GcnStateField<32, 12>;
def GcnDescriptorNumberKind : GcnStateField<44, 3>;
def GcnDescriptorLayout : GcnStateField<47, 4>;
def GcnDescriptorElementSize : GcnStateField<51, 2>;
def GcnDescriptorIndexStride : GcnStateField<53, 2>;
def GcnDescriptorAddsLane : GcnStateField<55, 1>;

// The bits of each channel, from the lowest, in the order of the symbols of `DataLayout`.
def GcnLayouts {
  list<list<int>> channels = [
    [], [8], [16], [8, 8], [32], [16, 16], [11, 11, 10], [10, 11, 11], [2, 10, 10, 10],
    [10, 10, 10, 2], [8, 8, 8, 8], [32, 32], [16, 16, 16, 16], [32, 32, 32], [32, 32, 32, 32], []];
}

// A local address must be in range before its offset is added (LLVM 22's GCNSubtarget.h).
def GcnChecksLocalBase : GcnQuirk<GcnSI>;
// `v_fract` can give 1, and `v_frexp` mistakes infinities and NaN (the same file, and CLRX).
def GcnFractFault : GcnQuirk<GcnSI>;
// The condition that `v_div_scale_f64` gives cannot be used (LLVM 22's GCNSubtarget.h).
def GcnDivScaleFault : GcnQuirk<GcnSI>;

// The last word of a descriptor for untyped accesses to global memory. It only has to state some
// data format, and this is LLVM's.
def GcnUntypedFormat : GcnFigure<0xf000>;
