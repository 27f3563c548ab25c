/*!
[config]
name: A sum that relies on lockstep, within the narrowest wave
kernel_name: total

[test]
name: case 1
global_size: 32 0 0
local_size: 32 0 0
arg_in: 0 buffer int[32] repeat 1
arg_out: 0 buffer int[32] 32 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1
!*/

kernel void total(global int *v) {
    volatile local int s[64];
    int i = get_local_id(0);
    s[i] = v[i];
    s[i + 32] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 16; d; d /= 2) s[i] += s[i + d];
    if (i == 0) v[0] = s[0];
}
