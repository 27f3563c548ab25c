__attribute__((noinline)) int twice(int x) { return x * 2 + 1; }
kernel void k(global int *o) { o[0] = twice(o[1]); }
