/*!
[config]
name: A group reads what it has written
kernel_name: k

[test]
name: case 1
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] repeat 10 20
arg_out: 1 buffer int[128] repeat 21 11
!*/

kernel void k(global int *p, global int *out) {
    size_t l = get_local_id(0);
    p[l] += 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[l] = p[l ^ 1];
}
