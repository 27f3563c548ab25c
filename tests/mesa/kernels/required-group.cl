// No report may recommend any size but 64.
__attribute__((reqd_work_group_size(64,1,1))) kernel void k(global int*p){local int s[64];int l=get_local_id(0);s[l]=p[l];barrier(CLK_LOCAL_MEM_FENCE);p[l]=s[63-l];}
