// The compiler can see that these longs have 24 bits, and the divisors are constants.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer long[4] 8388608 4033 4094 2635249153387078801
arg_in: 1 buffer long[3] 8388608 16519229 -7
!*/
kernel void k(global long *out, global const long *in) {
  out[0] = (as_long(as_ulong(in[0]) << 40) >> 40) / -1;
  out[1] = (as_ulong(in[1]) & 0xffffff) / 4095;
  out[2] = (as_ulong(in[1]) & 0xffffff) % 4095;
  out[3] = as_ulong((long)(int)in[2]) / 7;
}
