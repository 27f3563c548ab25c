/*!
[config]
name: A vector is stored across two private words
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 1 uint 1
arg_in: 2 uint 2
arg_out: 0 buffer short[1] 0

[test]
name: case 2
global_size: 1 0 0
local_size: 1 0 0
arg_in: 1 uint 1
arg_in: 2 uint 3
arg_out: 0 buffer short[1] 1
!*/

kernel void k(global short *o, uint i, uint j) {
  short a[5] = {0, 14, 8, 1, 99};
  vstore2((short2)0, 0, a + i);
  o[0] = a[j];
}
