/*!
[config]
name: Two shorts in one private word
kernel_name: k

[test]
name: case 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer uint[40] repeat 10 11 12 13
arg_out: 0 buffer uint[4] 10 11 7 1
!*/

kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0);
  ushort a[40];
  #pragma nounroll
  for (uint j = 0; j < 40; j++) a[j] = in[j];
  a[2] = 7;
  a[3] = 1;
  o[i] = a[i & 3];
}
