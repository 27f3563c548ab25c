// The loop has two entries and two back edges. Lanes pass the first of those in different iterations,
// and each needs its own last `flag`.
/*!
[config]
kernel_name: k
[test]
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[16] repeat 0
arg_out: 0 buffer uint[16] 1040 2015 1025 2032 2024 1014 1011 3030 9 102 6 7 105 3 2 107
arg_in: 1 uint 1
!*/
kernel void k(volatile global uint *out, uint skips) {
  uint id = get_global_id(0), x = id + 1;
  bool flag;
  if (skips == 1) goto middle;
top:
  out[8 + id] += 1;
middle:
  x = x * 1664525 + 1013904223;
  flag = x >> 31;
  out[id] += flag ? 3 : 5;
  if (x & 0x300) goto top;
  if (x & 0x400) {
    out[8 + id] += 100;
    flag = out[id] > 40;
  }
  out[id] += flag ? 1000 : 2000;
  if (x & 0x1000) goto top;
}
