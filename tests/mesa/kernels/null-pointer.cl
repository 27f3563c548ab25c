// On TeraScale Clover puts the first buffer at address 0, which a null argument also gets.
kernel void null(global int *first, global int *none, global uint *o) { o[0] = (size_t)first; o[1] = (size_t)none; }
