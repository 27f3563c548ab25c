kernel void k(void) { }
