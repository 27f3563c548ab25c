// The first clamp keeps a NaN and the second replaces it, however the bound is spelled.
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: literal
arg_out: 0 buffer float[3] 1 0 0
arg_in: 1 buffer float[2] nan nan
[test]
kernel_name: through_calls
arg_out: 0 buffer float[1] 2
arg_in: 1 buffer float[1] nan
[test]
kernel_name: beside_doubles
arg_out: 0 buffer float[2] 3 0.25
arg_in: 1 buffer float[2] nan 0.75
!*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void literal(global float *out, global const float *in) {
  float x = in[0] > 1.0f ? 1.0f : in[0];
  out[0] = x < 1.0f ? x : 1.0f;
  float2 v = vload2(0, in);
  v = v < 0.0f ? 0.0f : v;
  vstore2(v > 0.0f ? v : 0.0f, 0, out + 1);
}

float at_most(float x, float bound) { return bound < x ? bound : x; }
float least(float x, float bound) { return x < bound ? x : bound; }

kernel void through_calls(global float *out, global const float *in) {
  out[0] = least(at_most(in[0], 2), 2);
}

// Software floating point has the program simplified again.
kernel void beside_doubles(global float *out, global const float *in) {
  out[0] = least(at_most(in[0], 3), 3);
  out[1] = in[1] / (in[1] + 2.25 + 1e-12);
}
