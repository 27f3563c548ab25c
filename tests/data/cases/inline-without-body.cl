inline int twice(int x) { return 2 * x; }
kernel void k(global int *o) { *o = twice(*o); }
