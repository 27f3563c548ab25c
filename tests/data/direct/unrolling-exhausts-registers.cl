/*!
[config]
name: Sixteen sums in a loop that is unrolled 24 times
kernel_name: rows

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 1 buffer float[88] repeat 1 2 3 4
arg_in: 2 buffer float[384] NULL
arg_in: 3 int 1
arg_out: 0 buffer float[16] 11520 11580 11640 11700 11760 11820 11880 11940 12000 12060 12120 12180 12240 12300 12360 12420
!*/

kernel void rows(global float *out, global const float *x, local float *w, int n) {
    _Pragma("nounroll") for (int i = 0; i < 384; i++) w[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum[16] = {0};
    for (int t = 0; t < n; t++) {
        x += 64;
        for (int j = 0; j < 24; j++) {
            float a = x[get_global_id(0) + j * n];
            _Pragma("unroll") for (int i = 0; i < 16; i++) sum[i] += a * w[j * 16 + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 16; i++) out[get_global_id(0) + i * n] = sum[i];
}
