// libclc 19 has `mad_hi` only as a macro of its own headers.

#define ONE(type) BUILTIN type mad_hi(type a, type b, type c) { return mul_hi(a, b) + c; }
#define WIDTHS(type) ONE(type) ONE(type##2) ONE(type##3) ONE(type##4) ONE(type##8) ONE(type##16)
#define SIGNS(type) WIDTHS(type) WIDTHS(u##type)

SIGNS(char) SIGNS(short) SIGNS(int) SIGNS(long)
