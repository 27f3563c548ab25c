kernel void k(global short2 *o, short4 v, ushort2 m) { *o = shuffle(v, m); }
