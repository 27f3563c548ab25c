// OpenCL does not define this sum, but one wave in lockstep computes it. Two waves race.
kernel void total(global int *v) {
    volatile local int s[128];
    int i = get_local_id(0);
    s[i] = v[i];
    s[i + 64] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 32; d; d /= 2) s[i] += s[i + d];
    if (i == 0) v[0] = s[0];
}
