/*!
[config]
name: The greater of two zeros is the second
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 1 buffer uint[2] 0 0
arg_out: 0 buffer uint[1] 0
!*/

kernel void k(global uint *o, global const uint *in) {
  float a = as_float(in[0] | 0x80000000u) , b = as_float(in[1]);
 o[0] = as_uint(a > b ? a : b);
}
