// A loop that `goto` enters at three places. Each work-item notes the blocks that it passes.
/*!
[config]
kernel_name: k
[test]
global_size: 6 0 0
arg_out: 0 buffer uint[6] 1313 2313 313 123123 23123 3123
arg_in: 1 buffer uint[6] 0 1 3 4 5 7
!*/
kernel void k(global uint *out, global const uint *in) {
  uint x = in[get_global_id(0)], path = 0, rounds = 0;
  switch (x & 3) {
    case 0: goto top;
    case 3: goto bottom;
    default: goto middle;
  }
top:
  path = 10 * path + 1;
  if (x < 4) goto bottom;
middle:
  path = 10 * path + 2;
  // A loop of one block, within the other.
#pragma nounroll
  for (uint i = 0; i < x; i++) path ^= in[i % 6] & 8;
bottom:
  path = 10 * path + 3;
  if (++rounds < 2 * min(x + 1, 1u)) goto top;
  out[get_global_id(0)] = path;
}
