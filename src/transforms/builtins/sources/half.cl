// The half functions that cannot be computed by rounding the float overload.

static half fract_private(half x, half *whole) {
    float below = floor((float)x);
    *whole = below;
    if (isinf(below) || x == 0) return copysign(0.0h, x);
    float rest = x - below;
    return rest > 0x1.ffcp-1f ? 0x1.ffcp-1f : rest;
}
WITH_SECOND_RESULT(half, fract, half)

static half modf_private(half x, half *whole) {
    float inner = trunc((float)x);
    *whole = inner;
    return copysign(isinf(inner) ? 0 : x - inner, (float)x);
}
WITH_SECOND_RESULT(half, modf, half)

static half sincos_private(half x, half *cosine) {
    *cosine = cos(x);
    return sin(x);
}
WITH_SECOND_RESULT(half, sincos, half)

BUILTIN half nextafter(half x, half toward) {
    float from = x, to = toward;
    if (isunordered(from, to)) return from + to;
    if (from == to) return toward;
    if (from == 0) return copysign(0x1p-24h, toward);
    return as_half((short)(as_short(x) + ((from < to) == (from > 0) ? 1 : -1)));
}

BUILTIN half nan(ushort code) { return as_half((ushort)(code | 0x7e00)); }
