/*!
[config]
name: More products than one clause holds
kernel_name: k

[test]
name: case 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[4] 1 2 3 4
arg_out: 0 buffer uint[4] 2172355489 1597792282 3535777027 3296379612
!*/

kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0), t = in[i];
  #pragma unroll
  for (uint j = 0; j < 40; j++) t = (t ^ i) * 16777619u;
  o[i] = t;
}
