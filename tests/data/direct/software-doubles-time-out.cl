/*!
[config]
name: A chain of 128 multiply-adds of doubles
kernel_name: chain

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer double[2] 0.25 -0.125
arg_out: 0 buffer double[2] -0.3207444799424466 -0.125
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define T double
#define FOUR(s) s s s s
kernel void chain(global T *v) {
    T p = v[0], q = v[1];
    FOUR(FOUR(FOUR(p = mad(p, q, p); q = mad(q, p, q);)))
    v[0] = p + q;
}
