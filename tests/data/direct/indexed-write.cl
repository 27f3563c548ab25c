/*!
[config]
name: An element is read just after an indexed write
kernel_name: k

[test]
name: case 1
global_size: 5 0 0
local_size: 5 0 0
arg_in: 1 buffer uint[40] repeat 10 11 12 13
arg_out: 0 buffer uint[5] 13 13 13 1234 13
!*/

kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0);
  uint a[40];
  #pragma nounroll
  for (uint j = 0; j < 40; j++) a[j] = in[j];
  a[i & 31] = 1234;
  o[i] = a[3];
}
