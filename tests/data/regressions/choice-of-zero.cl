// -0 < 0 is false, so the choice gives +0.
/*!
[config]
name: choice of zero

[test]
name: negative part
kernel_name: negative_part
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer uint[3] 0 3225419776 0
arg_in: 1 buffer float[3] -0.0 -3.0 2.0
!*/
kernel void negative_part(global float *out, global const float *in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = x < 0.0f ? x : 0.0f;
}
