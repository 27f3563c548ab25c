// Where libclc misses the specification on floats alone. real.cl follows.

typedef float real;
#define BY_TYPE(of_floats, of_doubles) (of_floats)

// libclc's counts on a `max` that puts +0 above -0.
BUILTIN float fdim(float x, float y) { return x <= y ? 0 : x - y; }

// libclc's is -infinity at some poles, and underflows on the way for the least negative numbers.
BUILTIN float libclc_lgamma_r(float, int *);
static float lgamma_r_private(float x, int *sign) {
    float result = libclc_lgamma_r(x, sign);
    if (fabs(x) < 0x1p-40f) result = -log(fabs(x));
    return x <= 0 && x == floor(x) ? INFINITY : result;
}
WITH_SECOND_RESULT(float, lgamma_r, int)

BUILTIN float lgamma(float x) {
    int sign;
    return lgamma_r_private(x, &sign);
}
