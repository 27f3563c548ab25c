kernel void k(global float *o) { float m = o[0];
  for (int i = 1; i < 6; i++) m = m > o[i] ? o[i] : m;
  o[0] = fmax(m + o[7], 0.0f); }
