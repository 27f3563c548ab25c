kernel void k(global float4 *o) { o[0] = remainder(o[1], o[2]); }
