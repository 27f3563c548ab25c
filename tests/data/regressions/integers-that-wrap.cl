// `abs` of the least integer is 2^31 or 2^63, and the results of `mad_hi`, `mul24` and `mad24` wrap round.
// The optimiser may not assume otherwise when a result is widened or its sign is tested.
/*!
[config]
name: integers that wrap
kernel_name: wrap

[test]
name: at the ends of the range
global_size: 1 0 0
arg_out: 0 buffer long[8] -2147483648 2147483648 1 4294967295 -1073741826 1 1 1
arg_in: 1 int -2147483648
arg_in: 2 int 2147483647
arg_in: 3 long -9223372036854775808
arg_in: 4 ushort 65535
!*/
kernel void wrap(global long *out, int least, int most, long least_long, ushort factor) {
  int positive = most & INT_MAX;
  out[0] = (int)abs(least);
  out[1] = abs(least);
  out[2] = (long)abs(least_long) < 0;
  out[3] = abs_diff(least, most);
  out[4] = mad_hi(positive, positive, positive);
  out[5] = mul24((int)factor, (int)factor) < 0;
  out[6] = mad24((int)factor, 1, positive) < 0;
  out[7] = as_int2(abs((int2)(least, most))).x < 0;
}
