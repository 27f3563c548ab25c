kernel void k(global int *o) { local int t[32768]; /* 128 KiB */
  t[o[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); o[1] = t[o[2]]; }
