// On GCN Clover aligns a local pointer to 8 bytes, and LLVM to 4. The code must read where Clover writes.
kernel void two(local int *a, local int *b, global int *out) {
    size_t l = get_local_id(0); a[l] = 1; b[l] = 2; barrier(CLK_LOCAL_MEM_FENCE); out[l] = a[l ^ 1] + b[l ^ 1];
}
kernel void after_int(global int *out, int n, local int *a) {
    size_t l = get_local_id(0); a[l] = n; barrier(CLK_LOCAL_MEM_FENCE); out[l] = a[l ^ 1];
}
