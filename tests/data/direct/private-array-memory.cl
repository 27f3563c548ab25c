/*!
[config]
name: Indexed writes to an array of shorts
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer short[2] 0 6
arg_in: 1 uint 1
arg_in: 2 uint 4
arg_out: 0 buffer short[2] 102 6
!*/

kernel void k(global short *o, uint i, uint j) {
  short a[5] = {0, 14, 8, 1, 99};
  a[i] = 0; a[i + 1] = 0;
  a[j] ^= o[1];
  o[0] = a[0] + a[1] + a[2] + a[3] + a[4];
}
