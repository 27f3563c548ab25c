// For OpenCL C 2.0. Mesa's loader refuses a writable section: a warning for an object, and a refusal for a
// Clover binary.
global int counter;
kernel void k(global int *out) { out[0] = counter++; }
