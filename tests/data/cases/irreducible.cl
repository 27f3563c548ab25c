kernel void k(global volatile int *o) { int i = get_global_id(0);
  if (o[i]) goto b;
a: o[i + 1] += 1;
b: o[i + 2] += 2;
  if (o[i + 3]) goto a; }
