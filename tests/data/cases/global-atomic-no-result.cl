kernel void k(global int *p) { atomic_add(p, 3); }
