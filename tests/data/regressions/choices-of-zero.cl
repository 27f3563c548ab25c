// A choice between two zeros follows its comparison, at each precision and in vectors.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer uint[8] 0 0 1 1 0 1 0 1
arg_in: 1 buffer float[2] -0.0 0.0
arg_in: 2 buffer double[2] -0.0 0.0
!*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global uint *sign, global const float *f, global const double *d) {
  sign[0] = as_ulong(d[0] < 0.0 ? d[0] : 0.0) >> 63;
  sign[1] = as_ulong(d[0] > 0.0 ? d[0] : 0.0) >> 63;
  sign[2] = as_ulong(d[1] > -0.0 ? d[1] : -0.0) >> 63;
  sign[3] = as_uint(f[1] > -0.0f ? f[1] : -0.0f) >> 31;
  float2 v = vload2(0, f);
  vstore2(as_uint2(v < 0.0f ? v : (float2)(0.0f, -0.0f)) >> 31, 2, sign);
  vstore2(as_uint2(v < v.yx ? v : v.yx) >> 31, 3, sign);
}
