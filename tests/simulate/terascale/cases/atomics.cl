// LLVM gives these atomics the opcodes that write a return buffer, which Clover does not bind, and on
// cayman has the comparand in the wrong channel. The pipeline fixes up both.
kernel void add(global int *p, int v) { atomic_add(p + 5, v); }
kernel void swap(global int *p, int old, int new) { atomic_cmpxchg(p + 5, old, new); }
kernel void byte(global char *p, char v) { p[20] = v; }
