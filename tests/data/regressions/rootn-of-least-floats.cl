// A result between FLT_MIN and twice that is a normal float, and is not flushed.
/*!
[config]
name: rootn near the least normal float
kernel_name: root
[test]
name: the first root
global_size: 1 0 0
arg_out: 0 buffer float[1] 2e-38 tolerance 16 ulp
arg_in: 1 float 2e-38
arg_in: 2 int 1
!*/
kernel void root(global float *out, float x, int n) { *out = rootn(x, n); }
