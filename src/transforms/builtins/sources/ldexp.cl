// `ldexp` on doubles, for which libclc relies on an instruction that TeraScale lacks.

BUILTIN double __radeon_ldexp(double x, int n) {
    ulong sign = as_ulong(x) & 1UL << 63, magnitude = as_ulong(x) ^ sign;
    int field = magnitude >> 52;
    if (magnitude == 0 || field == 0x7ff) return x;
    int shift = field ? 0 : clz(magnitude) - 11;
    ulong digits = (magnitude << shift & (1UL << 52) - 1) | 1UL << 52;
    field = max(field, 1) - shift + clamp(n, -4096, 4096);
    if (field >= 0x7ff) return as_double(sign | 0x7ffUL << 52);
    // The leading digit adds one to the field.
    if (field > 0) return as_double(sign | ((ulong)(field - 1) << 52) + digits);
    int lost = min(1 - field, 54);
    return as_double(sign | (digits + (1UL << (lost - 1)) - 1 + (digits >> lost & 1)) >> lost);
}
