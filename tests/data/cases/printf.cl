kernel void k(global int *o) { printf("v=%d\n", o[0]); }
