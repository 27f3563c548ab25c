// LLVM has both stores rewrite the same old word, so one is lost. The right values are 7 and 1.
kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0);
  ushort a[40];
  #pragma nounroll
  for (uint j = 0; j < 40; j++) a[j] = in[j];
  a[2] = 7;
  a[3] = 1;
  o[i] = a[i & 3];
}
