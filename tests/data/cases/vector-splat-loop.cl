kernel void k(global int2 *o, int n) { int2 v = (int)get_local_id(0);
  for (int i = 0; i < n; i++) v = v * v + i;
  *o = v; }
