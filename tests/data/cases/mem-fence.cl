kernel void k(global int *o) { o[0] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE); o[1] = 2; }
