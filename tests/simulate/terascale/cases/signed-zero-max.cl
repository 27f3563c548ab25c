// LLVM turns the choice into MAX, which tests >=, so -0 and +0 give -0. The right value is +0.
kernel void k(global uint *o, global const uint *in) {
  float a = as_float(in[0] | 0x80000000u) , b = as_float(in[1]);
 o[0] = as_uint(a > b ? a : b);
}
