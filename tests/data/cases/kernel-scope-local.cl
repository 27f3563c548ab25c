kernel void k(global int *o) { volatile local short t[4]; t[0] = o[0]; o[1] = t[0]; }
