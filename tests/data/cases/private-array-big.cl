kernel void k(global int *o) { int t[1024];
  for (int i = 0; i < o[0]; i++) t[o[i + 3]] = i;
  o[1] = t[o[2]]; }
