// fmin drops the NaN of inf - inf.
/*!
[config]
name: fraction of infinity

[test]
name: wrap
kernel_name: wrap
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer float[3] 0.9999999403953552 0.9999999403953552 0.25
arg_in: 1 buffer float[3] inf -inf 1.25
!*/
kernel void wrap(global float *out, global const float *in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = isnan(x) ? x : fmin(x - floor(x), 0x1.fffffep-1f);
}
