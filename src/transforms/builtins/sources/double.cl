// Where libclc misses the specification on doubles alone. real.cl follows.

typedef double real;
#define BY_TYPE(of_floats, of_doubles) (of_doubles)

// These lose the sign of a zero.
#define ODD(name)                                                                                  \
    BUILTIN double libclc_##name(double);                                                          \
    BUILTIN double name(double x) { return x == 0 ? x : libclc_##name(x); }
ODD(asin) ODD(asinpi) ODD(atan) ODD(atanpi) ODD(erf) ODD(expm1) ODD(sin) ODD(tan)

BUILTIN double libclc_sincos(double, double *);
static double sincos_private(double x, double *cosine) {
    double sine = libclc_sincos(x, cosine);
    return x == 0 ? x : sine;
}
WITH_SECOND_RESULT(double, sincos, double)

// libclc 22 gives noise for a power that is far out of range. A base of zero or infinity has the
// same result, and |log2 x| is at least the lesser of 1 and the distance of x from 1.
static double plain_base(double x, double y) {
    bool is_far = fabs(y) > 4096 && fabs(y * (fabs(x) - 1)) > 4096;
    return is_far ? copysign(fabs(x) > 1 ? INFINITY : 0.0, x) : x;
}

BUILTIN double libclc_pow(double, double);
BUILTIN double pow(double x, double y) {
    return libclc_pow(x > 0 || y == trunc(y) ? plain_base(x, y) : x, y);
}

BUILTIN double libclc_powr(double, double);
BUILTIN double powr(double x, double y) { return libclc_powr(x > 0 ? plain_base(x, y) : x, y); }

// libclc 19 loses the sign of a step to zero.
BUILTIN double libclc_nextafter(double, double);
BUILTIN double nextafter(double x, double toward) {
    double result = libclc_nextafter(x, toward);
    return result == 0 && x != 0 ? copysign(0.0, x) : result;
}

BUILTIN double nan(ulong code) { return as_double(code | 0x7ff8UL << 48); }
