/*!
[config]
name: A continue in a loop with a narrow counter
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[3] 1000 259 12345
arg_in: 1 int 1
arg_in: 2 int 1
arg_out: 0 buffer uint[3] 1000 259 12345

[test]
name: case 2
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[3] 1000 259 12345
arg_in: 1 int 0
arg_in: 2 int 1
arg_out: 0 buffer uint[3] 195 259 12345
!*/

kernel void k(global uint *o, int skip, int step) {
  uint v = o[0];
  uchar n = o[1];
  while (n--) {
    if (skip) continue;
    if (step) v = o[2] % v;
  }
  *o = v;
}
