kernel void k(global int *o, local int *l) { int *p = o[0] ? (int *)o : (int *)l; o[1] = *(volatile int *)p; }
