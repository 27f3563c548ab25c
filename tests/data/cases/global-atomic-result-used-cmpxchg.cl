kernel void k(global int *p, global int *o) { *o = atomic_cmpxchg(p, 1, 2); }
