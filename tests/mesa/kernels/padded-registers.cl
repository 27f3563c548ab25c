// For groups of 64, LLVM 22 allocates 132 registers to this kernel. Local memory alone must limit it, to 8 waves.
kernel void k(global int*p){local int s[2048];int l=get_local_id(0);s[l]=p[l];barrier(CLK_LOCAL_MEM_FENCE);p[l]=s[get_local_size(0)-1-l];}
