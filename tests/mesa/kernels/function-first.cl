// LLVM writes f before k, and Mesa reads the start of .text as a kernel's header. So a kernel must come first.
__attribute__((noinline)) int f(global int *p, int n) { int t[40]; for (int i = 0; i < 40; i++) t[i] = p[i * n]; return t[n]; }
kernel void k(global int *out) { out[get_global_id(0)] = f(out, out[1]); }
