// Makes LLVM's back end emit forms that it leaves out of the other programs, and that ACO lacks.

kernel void scalar_at_most(volatile global uint *p, uint a, uint b, int c, int d) {
    if (a > b) p[0] = 1;
    if (c > d) p[1] = 2;
}

kernel void classes_of_doubles(global double *p) {
    p += 3 * get_global_id(0);
    double a = p[0], b = p[1];
    p[2] = isnormal(a) & isnormal(b) ? a : b;
}

kernel void equal_longs(global ulong *p) {
    p += 5 * get_global_id(0);
    p[4] = (p[0] == p[1]) ^ (p[2] == p[3]) ? p[0] : p[3];
}

kernel void conversions(global double *d, global float *f) {
    size_t i = get_global_id(0);
    f[i] = (float)(d[i] + f[i]);
}

kernel void unequal_reals(global double *d, global float *f, global int *o) {
    size_t i = 4 * get_global_id(0);
    o[i] = islessgreater(d[i], d[i + 1]) & islessgreater(d[i + 2], d[i + 3]) ? o[i + 1] : 0;
    o[i + 2] = (!islessgreater(f[i], f[i + 1]) & !islessgreater(f[i + 2], f[i + 3])) ? o[i + 3] : 0;
}

kernel void equal_or_unordered(global double *d, global float *f, global int *o) {
    size_t i = 4 * get_global_id(0);
    o[i] = (!islessgreater(d[i], d[i + 1]) & !islessgreater(d[i + 2], d[i + 3])) ? o[i + 1] : 0;
    o[i + 2] = (islessgreater(f[i], f[i + 1]) & islessgreater(f[i + 2], f[i + 3])) ? o[i + 3] : 0;
}
