// Ninety flags leave a divergent loop, and ninety more live at its start. Their lane masks do not fit
// the scalar registers.
/*!
[config]
kernel_name: k
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[12] repeat 0
arg_out: 0 buffer uint[12] 2527 2428 2494 2514 23740 7529 17120 19853 3485187909 1017233273 1722050978 429561497
arg_in: 1 buffer uint[4] 1 2 3 4
!*/
#define TEN(f, a) f(a##0) f(a##1) f(a##2) f(a##3) f(a##4) f(a##5) f(a##6) f(a##7) f(a##8) f(a##9)
#define EACH(f) TEN(f, 1) TEN(f, 2) TEN(f, 3) TEN(f, 4) TEN(f, 5) TEN(f, 6) TEN(f, 7) TEN(f, 8) TEN(f, 9)
#define DECLARE_LATE(n) bool late##n;
#define SET_EARLY(n) bool early##n = x * (2 * n + 1) >> 31;
#define ADD_EARLY(n) if (early##n) out[4 + id] += n;
#define FLIP_EARLY(n) if (early##n) out[8 + id] ^= x;
#define SET_LATE(n) late##n = x * (2 * n + 201) >> 31;
#define ADD_LATE(n) if (late##n) out[id] += n;

kernel void k(volatile global uint *restrict out, global const uint *restrict in) {
  uint id = get_global_id(0), x = in[id];
  EACH(DECLARE_LATE)
  do {
    x = x * 1664525 + 1013904223;
    EACH(SET_EARLY) EACH(ADD_EARLY) EACH(FLIP_EARLY)
    EACH(SET_LATE)
  } while (x & 0x300);
  EACH(ADD_LATE)
}
