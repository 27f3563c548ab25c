// libclc scales a vector only if the sum of its squares is out of range, and so loses any one square
// that underflows. Here the greatest lane is always brought near 1, by a power of two.

#define OVER2(f, v) f((v).x, (v).y)
#define OVER3(f, v) f(OVER2(f, v), (v).z)
#define OVER4(f, v) f(OVER3(f, v), (v).w)

// `word` is the unsigned integer as wide as `real`.
#define OF_VECTORS(real, word, n)                                                                  \
    /* As integers, magnitudes keep their order, and a NaN is above all. */                        \
    static BUILTIN word greatest(real##n p) { return OVER##n(max, as_##word##n(fabs(p))); }        \
                                                                                                   \
    BUILTIN real length(real##n p) {                                                               \
        word unit = binade(greatest(p));                                                           \
        p *= inverse(unit);                                                                        \
        return sqrt(dot(p, p)) * as_##real(unit);                                                  \
    }                                                                                              \
                                                                                                   \
    BUILTIN real##n normalize(real##n p) {                                                         \
        word most = greatest(p);                                                                   \
        if (most == as_##word((real)INFINITY)) {                                                   \
            p = copysign(isinf(p) ? (real##n)1 : (real##n)0, p);                                   \
            most = as_##word((real)1);                                                             \
        }                                                                                          \
        real##n scaled = p * inverse(binade(most));                                                \
        real squares = dot(scaled, scaled);                                                        \
        return squares == 0 ? p : scaled * rsqrt(squares);                                         \
    }

#define OF_TYPE(real, word, least)                                                                 \
    /* The power of two at or below a magnitude, if both it and its inverse are normal. */         \
    static BUILTIN word binade(word bits) {                                                        \
        return clamp(bits & as_##word((real)INFINITY), as_##word(least), as_##word(1 / least));    \
    }                                                                                              \
    static BUILTIN real inverse(word power) { return as_##real(2 * as_##word((real)1) - power); }  \
                                                                                                   \
    BUILTIN real length(real p) { return fabs(p); }                                                \
    BUILTIN real distance(real a, real b) { return fabs(a - b); }                                  \
    BUILTIN real normalize(real p) { return p == 0 || isnan(p) ? p : copysign((real)1, p); }       \
    OF_VECTORS(real, word, 2) OF_VECTORS(real, word, 3) OF_VECTORS(real, word, 4)

OF_TYPE(float, uint, FLT_MIN)
OF_TYPE(double, ulong, DBL_MIN)

// The difference of two floats may be subnormal, and so be flushed, where the distance is normal.
// If it is that short, both points are scaled first. Lanes that would overflow then are equal.
#define DISTANCES(n)                                                                               \
    BUILTIN float distance(float##n a, float##n b) {                                               \
        float##n apart = a - b;                                                                    \
        bool is_short = greatest(apart) < as_uint(0x1p-100f);                                      \
        if (is_short) apart = a == b ? 0 : a * 0x1p32f - b * 0x1p32f;                              \
        return length(apart) * (is_short ? 0x1p-32f : 1);                                          \
    }                                                                                              \
    BUILTIN double distance(double##n a, double##n b) { return length(a - b); }

DISTANCES(2) DISTANCES(3) DISTANCES(4)
