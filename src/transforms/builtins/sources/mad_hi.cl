// libclc 19 has `mad_hi` only as a macro of its own headers.

// The sum wraps round, so it is made of unsigned numbers.
#define ONE(type, word)                                                                            \
    BUILTIN type mad_hi(type a, type b, type c) {                                                  \
        return as_##type((word)(as_##word(mul_hi(a, b)) + as_##word(c)));                          \
    }
#define SIGNS(type) ONE(type, u##type) ONE(u##type, u##type)
#define WIDTHS(type) SIGNS(type) SIGNS(type##2) SIGNS(type##3) SIGNS(type##4) SIGNS(type##8) SIGNS(type##16)

WIDTHS(char) WIDTHS(short) WIDTHS(int) WIDTHS(long)
