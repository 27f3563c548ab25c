// The functions that move, compare or combine numbers of type T, whose integer of the same width is I.
// Every result is exact.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define JOIN(a, b) a##b
#define VECTOR(type, lanes) JOIN(type, lanes)
typedef VECTOR(T, 2) T2;
typedef VECTOR(T, 3) T3;
typedef VECTOR(T, 4) T4;
typedef VECTOR(VECTOR(u, I), 2) U2;

// `numbers` begins with 1, 2, 3 and so on.
kernel void k(global float *out, global float *numbers, global T *scratch) {
    local T3 shared[2];
    for (int i = 0; i < 8; i++) scratch[i] = numbers[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    prefetch(scratch, 8);
    event_t copied = async_work_group_copy(shared, (global T3 *)scratch, 2, 0);
    wait_group_events(1, &copied);
    T3 a = shared[0], b = shared[1];
    T4 c = vload4(1, scratch);
    vstore2(a.zy, 4, scratch);
    T2 pairs[] = {
        b.xz,
        vload2(4, scratch),
        cross(a, b).xy,
        (T2)(dot(a, b), distance(a.xy, c.xx)),
        mix(a.xy, c.zw, (T)0.5),
        smoothstep((T)1, (T)3, a.yz),
        step((T)2, a.xy),
        clamp(a.xz, (T)1.5, (T)2.5),
        ldexp(a.xz, 2),
        shuffle(c, (U2)(3, 1)),
        shuffle2(a.xy, c.xy, (U2)(2, 5)),
        select(a.xy, c.xy, isless(a.xz, a.yy)),
        bitselect(a.xy, -a.xy, (T2)(-(T)0, 0)),
        (T2)(isnormal(a.x), isnan(nan((VECTOR(u, I))1))),
        VECTOR(convert_, VECTOR(T, 2))(signbit(a.xy - a.yy * (T)0.75)),
    };
    for (int i = 0; i < sizeof pairs / sizeof *pairs; i++) vstore2(convert_float2(pairs[i]), i, out);
}
