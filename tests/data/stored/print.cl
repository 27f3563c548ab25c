kernel void print(int n, float x) { printf("%s %d and %.2f\n", "got", n, x); }

kernel void silent(global int *out) { *out = 7; }
