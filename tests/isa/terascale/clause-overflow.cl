// For cayman, LLVM puts more than 128 slots in one clause, and the 7-bit count wraps.
// The verifier rejects that object, and the pipeline cuts the clause in two.
kernel void k(global uint *o, global const uint *in) {
  uint i = get_global_id(0), t = in[i];
  #pragma unroll
  for (uint j = 0; j < 40; j++) t = (t ^ i) * 16777619u;
  o[i] = t;
}
