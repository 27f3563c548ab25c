// The least integer divided by -1 gives an unspecified value and nothing worse (OpenCL 1.2, 6.3).
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: branch
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 1 7 0
arg_in: 1 buffer int[1] 0
arg_in: 2 int 7
!*/
kernel void branch(global int *out, global int *unspecified, int n) {
  int least = INT_MIN, divisor = -1;
  out[0] = 1;
  if (least / divisor > n) *unspecified = 1;
  if (least % divisor > n) *unspecified = 2;
  out[1] = n;
}
