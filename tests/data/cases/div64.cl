kernel void k(global long *o) { o[0] = o[1] / o[2]; o[3] = (ulong)o[4] % (ulong)o[5]; }
