// Most writes of `v.y` are dead. `x` shares a register with `v.x`, and must outlive the last one.
/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[12] 1 1 1 0 1 0  9 9 9 0 2 0
arg_in: 1 uint 8
arg_in: 2 buffer uint[2] 1 9
!*/
kernel void k(global uint *out, uint flags, global const uint *in) {
  uint id = get_global_id(0), x = in[id], count = 0;
  uchar sum = x;
  ulong2 v = x;
  for (; count < (x & 7); count++)
    if (flags & 1) sum = 244;
  for (char i = 0; i < (char)(sum << (x & 7) & 3); i++)
    for (uint j = 0; j < 4; j++) {
      v.y = (ulong)id + count;
      if (flags & 4) sum += (uchar)v.x;
    }
  out += id * 6;
  out[0] = (char)x;
  out[1] = sum;
  out[2] = v.x;
  out[3] = v.x >> 32;
  out[4] = v.y;
  out[5] = v.y >> 32;
}
