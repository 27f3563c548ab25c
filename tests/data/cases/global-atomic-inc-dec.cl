kernel void k(global int *p) { atomic_inc(p); }
