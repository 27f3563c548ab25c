// In a relocatable object the tables are global symbols, which Mesa takes for kernels on TeraScale. No such
// object may become a Clover binary.
constant int A[4] = {1, 2, 3, 4};
constant int B[4] = {5, 6, 7, 8};
kernel void a(global int *o) { o[0] = A[o[1]]; }
kernel void b(global int *o) { local int l[32]; l[o[2]] = 1; barrier(CLK_LOCAL_MEM_FENCE); o[0] = B[o[1]] + l[o[3]]; }
