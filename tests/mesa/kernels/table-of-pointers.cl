// LLVM would put T in .data.rel.ro, which one of Mesa's loaders does not upload and the other refuses.
constant int A[2] = {1, 2};
constant int B[2] = {5, 6};
constant int *constant T[2] = {A, B};
kernel void k(global int *o) { o[0] = T[o[1]][o[2]]; }
