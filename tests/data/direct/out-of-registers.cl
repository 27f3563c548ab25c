/*!
[config]
name: Six hundred values are alive at once
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[600] repeat 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
arg_out: 0 buffer int[600] repeat 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1
!*/

kernel void k(volatile global int *p) {
    int v[600];
    _Pragma("unroll") for (int i = 0; i < 600; i++) v[i] = p[i];
    _Pragma("unroll") for (int i = 0; i < 600; i++) p[i] = v[599 - i];
}
