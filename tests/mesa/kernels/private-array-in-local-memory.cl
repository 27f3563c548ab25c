// Each work-item must have its own array. On GCN LLVM would move it to local memory, and take the group's size
// from the arguments f and g.
kernel void k(global int *out, int a, int b, int c, int d, int e, int f, int g, int h) {
    struct { char c; short s; } t[2] = {{a, b}, {c, d}};
    size_t l = get_local_id(0);
    t[out[l] & 1].s = l;
    out[l] = t[out[l + 1] & 1].s + t[e & 1].c;
}
