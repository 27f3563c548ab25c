// LLVM's first try on cypress takes 64 registers, and a group of 256 leaves 62. The kernel must fit or be refused.
#define EACH _Pragma("unroll") for (int i = 0; i < 32; i++)
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void wide(global float4 *v, int n) {
    float4 s[32];
    EACH s[i] = v[get_global_id(0) + 256 * i];
    for (int t = 0; t < n; t++) {
        EACH s[i] = s[i] * s[(i + 1) % 32] + 1.0f;
    }
    EACH v[get_global_id(0) + 256 * i] = s[i];
}
