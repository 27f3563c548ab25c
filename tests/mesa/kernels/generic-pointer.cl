// For OpenCL C 2.0. The pointer needs apertures, which Clover does not pass: a warning for an object, and a
// refusal for a Clover binary.
kernel void k(global int *out, local int *l) { int own[2] = {1, 2}; int *p = out[0] ? (int *)l : out[1] ? (int *)own : (int *)out; out[2] = p[out[3]]; }
