// LLVM states one frame, and Mesa allots what is stated. The kernel must get a stack of a known size.
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
kernel void k(global int *out) { out[0] = fib(out[1]); }
