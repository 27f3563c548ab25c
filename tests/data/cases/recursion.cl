int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
kernel void k(global int *o) { o[0] = fib(o[1]); }
