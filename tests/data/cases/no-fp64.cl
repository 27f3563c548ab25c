#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *o) { o[0] = o[1] * o[2] + o[3]; }
