// The flag afn allows llvm.pow a rough result, but (-2)^3 is still near -8.
/*!
[config]
name: fast-power-of-negative.cl
build_options: -cl-fast-relaxed-math

[test]
name: cube
kernel_name: power
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] -8.0 tolerance 0.01
arg_in: 1 float -2.0
arg_in: 2 float 3.0
!*/
kernel void power(global float *out, float base, float exponent) { *out = __builtin_powf(base, exponent); }
