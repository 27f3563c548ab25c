/*!
[config]
name: A table of three bytes before one of words
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 52
!*/

constant uchar a[3] = {1, 2, 3};
constant int b[2] = {40, 50};
kernel void k(global int *o, int i) { *o = a[i] + b[i]; }
