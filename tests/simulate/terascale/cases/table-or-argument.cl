// LLVM makes one pointer of the two, and reads the table's offset in global memory.
constant int defaults[4] = {10, 20, 30, 40};
kernel void k(global int *o, constant int *given, int n) {
  int i = get_global_id(0);
  o[i] = i < n ? given[i] : defaults[i];
}
