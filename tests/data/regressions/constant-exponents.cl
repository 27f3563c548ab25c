// A constant exponent gives what a variable one does: powr(-4, 2) and powr(0, 0) are NaN,
// rootn(-0, 2) is +0 and rootn(-0, -2) is +inf (OpenCL C 1.2, 7.5.1).
/*!
[config]
name: constant-exponents.cl

[test]
name: powr
kernel_name: powers
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[2] nan nan
arg_in: 1 float -4.0
arg_in: 2 float 0.0

[test]
name: rootn
kernel_name: roots
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[2] 0 2139095040
arg_in: 1 float -0.0
!*/
kernel void powers(global float *out, float negative, float zero) {
  out[0] = powr(negative, 2.0f);
  out[1] = powr(zero, 0.0f);
}

kernel void roots(global float *out, float zero) {
  out[0] = rootn(zero, 2);
  out[1] = rootn(zero, -2);
}
