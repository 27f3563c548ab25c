/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer int[2] 12 12
arg_in: 1 buffer int[64] NULL
!*/
// Each element must be 12. Clover numbers local arguments from 0, where the array lies; an overlap gives 4.
kernel void k(global int *out, local int *arg) {
    local int own[64];
    size_t l = get_local_id(0);
    own[l] = 10; arg[l] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = own[l ^ 1] + arg[l ^ 1];
}
