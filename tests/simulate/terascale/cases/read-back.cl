// LLVM reads a store back through the cache, and waits for no acknowledgement. The Evergreen manual
// asks for both an acknowledgement and an uncached read (pp. 39 and 102).
kernel void k(global int *p, global int *out) {
    size_t l = get_local_id(0);
    p[l] += 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[l] = p[l ^ 1];
}
