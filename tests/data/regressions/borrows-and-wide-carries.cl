// The carry or borrow out of the second step does not include that of the first.
/*!
[config]
global_size: 2 0 0
[test]
kernel_name: borrow
arg_out: 0 buffer uint[4] 4294967294 0 4294967295 1
arg_in: 1 buffer uint[8] 0 1 0 1 5 5 0 1
[test]
kernel_name: carry64
arg_out: 0 buffer ulong[4] 2 0 0 1
arg_in: 1 buffer long[8] -1 2 -1 1 -2 1 -1 1
!*/
kernel void borrow(global uint2 *out, global const uint4 *in) {
  uint4 v = in[get_global_id(0)];
  uint first, second, difference = v.x - v.y;
  first = __builtin_usub_overflow(v.z, v.w, &second);
  uint last = __builtin_usub_overflow(difference, first, &second);
  out[get_global_id(0)] = (uint2)(second, last);
}

kernel void carry64(global ulong2 *out, global const ulong4 *in) {
  ulong4 v = in[get_global_id(0)];
  ulong sum = v.x + v.y, middle = sum + (v.z + v.w < v.z);
  out[get_global_id(0)] = (ulong2)(middle, middle < sum);
}
