// Dividing by zero gives an unspecified value and nothing worse (OpenCL 1.2, 6.3).
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: path
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 1 0 0
arg_in: 1 buffer int[1] 0
arg_in: 2 int 0
arg_in: 3 int 5
[test]
kernel_name: lanes
arg_out: 0 buffer int[3] 12 6 4
arg_in: 1 buffer int[4] 12 12 12 12
!*/
kernel void path(global int *out, global int *quotient, int n, int divisor) {
  if (n == 0) {
    out[0] = 1;
    divisor = 0;
  }
  *quotient = 100 / divisor;
}

kernel void lanes(global int *out, global const int4 *in) {
  vstore3((*in / (int4)(1, 2, 3, 0)).xyz, 0, out);
}
