// A lane of a vector whose sign bits are flipped, cleared or set is one side of a choice.
/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[8] 9 0x80000002 3 0x80000006 0x80000001 9 3 0x80000006
arg_in: 1 buffer uint[6] 1 2 0x80000003 4 5 6
!*/
kernel void k(global uint4 *out, global const uint2 *in) {
  uint id = get_global_id(0);
  uint2 flipped = in[0] ^ 0x80000000u, cleared = in[1] & 0x7fffffffu, set = in[2] | 0x80000000u;
  uint4 lanes = (uint4)(flipped, cleared.x, set.y);
  lanes[id] = 9;
  out[id] = lanes;
}
