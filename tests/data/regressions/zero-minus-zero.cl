// 0 - 0 is +0, also in one lane of a vector and on halves.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer uint[4] 0 1073741824 0 0
arg_in: 1 buffer float[3] 0 0 2
arg_in: 2 buffer ushort[2] 0 15360
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const float *f, global const half *h) {
  vstore2(as_uint2(((float2)(0, 1) - vload2(0, f)) * f[2]), 0, out);
  out[2] = as_uint((((float2)(0, f[2]) - vload2(0, f).yx) * f[2]).x);
  out[3] = as_ushort((half)(((half)0 - h[0]) * h[1]));
}
