// LLVM puts the indexed write and the read of a[3] in one group, where the read is stale.
// The verifier rejects that object, and the pipeline moves the read two groups on.
kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0);
  uint a[40];
  #pragma nounroll
  for (uint j = 0; j < 40; j++) a[j] = in[j];
  a[i & 31] = 1234;
  o[i] = a[3];
}
