/*!
[config]
name: mirror
kernel_name: mirror
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: reverses, weighs and adds
arg_out: 0 buffer int[4] 112 115 114 111
arg_in: 1 buffer int[4] 1 2 3 4
arg_in: 2 int 100

[test]
name: repeated input
arg_out: 0 buffer int[4] 6 10 14 22
arg_in: 1 buffer int[4] repeat 2
arg_in: 2 int 0
!*/

constant int weights[4] = {3, 5, 7, 11};

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void mirror(global int *restrict out, global const int *restrict in, int bias) {
    local int tile[4];
    size_t i = get_local_id(0);
    tile[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[3 - i] * weights[i] + bias;
}

kernel void fill(global float *out, float2 pair) { out[get_global_id(0)] = pair.x - pair.y; }
