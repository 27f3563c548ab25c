// The last carry comes only from adding the first carry, not from x + y.
/*!
[config]
name: carry after sum

[test]
name: three limbs
kernel_name: limbs
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[12] 4 0 0 2 2 0 2 13 0 0 0 1
arg_in: 1 buffer uint[16] 4294967295 1 1 3 4294967295 2 4294967295 3 5 7 4294967295 3 4294967294 1 4294967295 1
!*/
kernel void limbs(global uint *out, global const uint *in) {
  size_t i = get_global_id(0);
  uint x = in[4 * i], y = in[4 * i + 1], a = in[4 * i + 2], b = in[4 * i + 3];
  uint low = a + b, sum = x + y;
  uint middle = sum + (low < a);
  out[3 * i] = low;
  out[3 * i + 1] = middle;
  out[3 * i + 2] = middle < sum;
}
