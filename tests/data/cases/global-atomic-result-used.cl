kernel void k(global int *p, global int *o) { *o = atomic_add(p, 3); }
