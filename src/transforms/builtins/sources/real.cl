// Where libclc misses the specification on both floats and doubles. `real` is one of the two.

#define REAL(x) ((real)(x))

// The next three have the wrong sign at some of their zeros.
BUILTIN real libclc_cospi(real);
BUILTIN real cospi(real x) {
    real result = libclc_cospi(x);
    return result == 0 ? 0 : result;
}

BUILTIN real libclc_sinpi(real);
BUILTIN real sinpi(real x) {
    real result = libclc_sinpi(x);
    return result == 0 ? copysign(REAL(0), x) : result;
}

BUILTIN real libclc_tanpi(real);
BUILTIN real tanpi(real x) {
    real result = libclc_tanpi(x), turns = x * REAL(0.5);
    return result == 0 ? copysign(REAL(0), turns == trunc(turns) ? x : -x) : result;
}

static real fract_private(real x, real *whole) {
    const real below_one = BY_TYPE(0x1.fffffep-1f, 0x1.fffffffffffffp-1);
    *whole = floor(x);
    real rest = x - *whole;
    rest = rest > below_one ? below_one : rest;
    return x == 0 || isinf(x) ? copysign(REAL(0), x) : rest;
}
WITH_SECOND_RESULT(real, fract, real)

// The Taylor series of 1 / Γ(1 + t), the last term first.
static constant real RECIPROCAL_GAMMA[] = {
    7.782263439905071e-12,  1.0434267116911005e-10,  -1.18127457048702e-09,  5.002007644469223e-09,
    6.116095104481416e-09,  -2.056338416977607e-07,  1.133027231981696e-06,  -1.2504934821426706e-06,
    -2.013485478078824e-05, 0.0001280502823881162,   -0.00021524167411495098, -0.0011651675918590652,
    0.0072189432466631,     -0.009621971527876973,   -0.04219773455554433,   0.16653861138229148,
    -0.04200263503409524,   -0.6558780715202539,     0.5772156649015329,     1.0,
};

// Stirling's series for the logarithm, in 1 / x² and the last term first.
static constant real STIRLING[] = {
    1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12,
};

static real polynomial(constant real *terms, int first, int end, real x) {
    real sum = terms[first];
    for (int term = first + 1; term < end; term++) sum = mad(sum, x, terms[term]);
    return sum;
}

// Steps by Γ(x + 1) = x Γ(x) to within a half of 1. Each factor is exact, being nearer to zero than x.
static real small_gamma(real x) {
    real t = x - rint(x), product = 1;
    real reciprocal = polynomial(RECIPROCAL_GAMMA, BY_TYPE(8, 0), 20, t);
    bool is_above = x > t;
    for (real factor = is_above ? x - 1 : x; is_above ? factor > t : factor <= t; factor += is_above ? -1 : 1) {
        product *= factor;
    }
    return (is_above ? product : 1) / (is_above ? reciprocal : reciprocal * product);
}

// libclc's is exp(lgamma(x)), which is off by hundreds of units.
BUILTIN real tgamma(real x) {
    if (x == 0) return copysign(REAL(INFINITY), x);
    if (isnan(x) || (x < 0 && x == floor(x))) return NAN;
    if (fabs(x) < 12) return small_gamma(x);
    // Past this the result is out of range, and the factors are still within it.
    real size = fmin(fabs(x), BY_TYPE(44.0f, 200.0)), inverse = 1 / size;
    real series = inverse * polynomial(STIRLING, BY_TYPE(4, 0), 7, inverse * inverse);
    real root = pow(size, size * REAL(0.5) - REAL(0.25));
    real rest = root * exp(-size) * (REAL(2.5066282746310007) * exp(series));
    return x > 0 ? root * rest : -REAL(M_PI) / (x * sinpi(x) * rest) / root;
}
