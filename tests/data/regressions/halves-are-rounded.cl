// 127 * 67 is 8512 as a half. The exact sum in the fma lies just above a tie that a float cannot tell it from.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer int[3] 8512 0 26625
arg_in: 1 buffer float[6] 127 67 8512 3 683 0.00000005960464477539063
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global int *out, global const float *in) {
  half a = in[0], b = in[1], c = in[2];
  out[0] = a * b;
  out[1] = a * b - c;
  out[2] = as_ushort(fma((half)in[3], (half)in[4], (half)in[5]));
}
