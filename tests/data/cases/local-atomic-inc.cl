kernel void k(global int *o, local int *p) { *o = atomic_inc(p); }
