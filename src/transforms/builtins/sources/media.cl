// cl_amd_media_ops and cl_amd_media_ops2, as Khronos's registry defines them.
//
// An instruction that both families have goes by the name of GCN's intrinsic on both: see ../media.rs.
// What is written out in plain C, the back ends either recognise or have no instruction for.

#define OVERLOAD __attribute__((overloadable))

uint funnel(uint, uint, uint) __asm__("llvm.fshr.i32");
uint align_bytes(uint, uint, uint) __asm__("llvm.amdgcn.alignbyte");
uint average_bytes(uint, uint, uint) __asm__("llvm.amdgcn.lerp");
uint add_distances(uint, uint, uint) __asm__("llvm.amdgcn.sad.u8");
uint add_distances_high(uint, uint, uint) __asm__("llvm.amdgcn.sad.hi.u8");
uint unsigned_field(uint, uint, uint) __asm__("llvm.amdgcn.ubfe.i32");
int signed_field(int, uint, uint) __asm__("llvm.amdgcn.sbfe.i32");

#define LEAST __builtin_elementwise_min
#define MOST __builtin_elementwise_max
#define DISTANCE(a, b) (MOST(a, b) - LEAST(a, b))
#define MEDIAN(a, b, c) MOST(LEAST(a, b), LEAST(MOST(a, b), c))

// Each width is made of two narrower parts.
#define WIDTHS(F, ...)                                                                        \
    F(2, x, y, __VA_ARGS__) F(3, xy, z, __VA_ARGS__) F(4, lo, hi, __VA_ARGS__)                \
    F(8, lo, hi, __VA_ARGS__) F(16, lo, hi, __VA_ARGS__)

#define WIDEN_UNPACK(n, low, high, name)                                                      \
    OVERLOAD float##n name(uint##n a) { return (float##n)(name(a.low), name(a.high)); }
#define UNPACK(byte)                                                                          \
    OVERLOAD float amd_unpack##byte(uint a) { return a >> 8 * byte & 0xff; }                  \
    WIDTHS(WIDEN_UNPACK, amd_unpack##byte)

#define WIDEN_MASK(n, low, high, name)                                                        \
    OVERLOAD uint##n name(uint##n a, uint##n b) {                                             \
        return (uint##n)(name(a.low, b.low), name(a.high, b.high));                           \
    }

#define WIDEN(n, low, high, name, A, B, C)                                                    \
    OVERLOAD A##n name(A##n a, B##n b, C##n c) {                                              \
        return (A##n)(name(a.low, b.low, c.low), name(a.high, b.high, c.high));               \
    }
// A function of `a`, `b` and `c`, in every width. Its result has the type of `a`.
#define OF_THREE(name, A, B, C, result)                                                       \
    OVERLOAD A name(A a, B b, C c) { return result; }                                         \
    WIDTHS(WIDEN, name, A, B, C)
#define ON(T, name, result) OF_THREE(name, T, T, T, result)

// The chips' own instructions for this round or saturate, and the specification does neither.
OVERLOAD uint amd_pack(float4 v) {
    uint4 bytes = convert_uint4_sat(v) & 0xff;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

UNPACK(0) UNPACK(1) UNPACK(2) UNPACK(3)

ON(uint, amd_bitalign, funnel(a, b, c))
ON(uint, amd_bytealign, align_bytes(a, b, c))
ON(uint, amd_lerp, average_bytes(a, b, c))
ON(uint, amd_sad, add_distances(a, b, c))
ON(uint, amd_sadhi, add_distances_high(a, b, c))
ON(uint, amd_sadd, DISTANCE(a, b) + c)

OVERLOAD uint amd_sad4(uint4 a, uint4 b, uint c) {
    return amd_sad(a.w, b.w, amd_sad(a.z, b.z, amd_sad(a.y, b.y, amd_sad(a.x, b.x, c))));
}

OVERLOAD uint amd_bfm(uint a, uint b) { return ((1u << a) - 1) << b; }
WIDTHS(WIDEN_MASK, amd_bfm)

ON(uint, amd_bfe, unsigned_field(a, b, c))
OF_THREE(amd_bfe, int, uint, uint, signed_field(a, b, c))

#define EXTREMES(T) ON(T, amd_min3, LEAST(LEAST(a, b), c)) ON(T, amd_max3, MOST(MOST(a, b), c))
EXTREMES(int) EXTREMES(uint)
ON(int, amd_median3, MEDIAN(a, b, c))
ON(uint, amd_median3, MEDIAN(a, b, c))
ON(float, amd_min3, __builtin_fminf(__builtin_fminf(a, b), c))
ON(float, amd_max3, __builtin_fmaxf(__builtin_fmaxf(a, b), c))

// `sum` of the four bytes from byte `n` of `a` on, and of short `n` of `c`, in the place of that short.
#define WINDOW(sum, n) ((ulong)(ushort)sum((uint)(a >> 8 * n), b, (uint)(c >> 16 * n)) << 16 * n)
#define WINDOWS(sum) (WINDOW(sum, 0) | WINDOW(sum, 1) | WINDOW(sum, 2) | WINDOW(sum, 3))

#ifdef __AMDGCN__
ON(float, amd_median3, __builtin_amdgcn_fmed3f(a, b, c))
ON(uint, amd_sadw, __builtin_amdgcn_sad_u16(a, b, c))
ON(uint, amd_msad, __builtin_amdgcn_msad_u8(a, b, c))
OF_THREE(amd_mqsad, ulong, uint, ulong, __builtin_amdgcn_mqsad_pk_u16_u8(a, b, c))
#else
// All ones in each byte that is not 0.
static uint set_bytes(uint word) {
    uint tops = (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
    return (tops << 1) - (tops >> 7);
}

ON(float, amd_median3,
   __builtin_fmaxf(__builtin_fminf(a, b), __builtin_fminf(__builtin_fmaxf(a, b), c)))
ON(uint, amd_sadw, DISTANCE(a & 0xffff, b & 0xffff) + DISTANCE(a >> 16, b >> 16) + c)
ON(uint, amd_msad, add_distances(a & set_bytes(b), b, c))
OF_THREE(amd_mqsad, ulong, uint, ulong, WINDOWS(amd_msad))
#endif

// LLVM emits this one from Sea Islands on.
#ifdef __GFX7__
OF_THREE(amd_qsad, ulong, uint, ulong, __builtin_amdgcn_qsad_pk_u16_u8(a, b, c))
#else
OF_THREE(amd_qsad, ulong, uint, ulong, WINDOWS(amd_sad))
#endif
