// A choice between two zeros follows its comparison when it is made with a mask or a built-in function.
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: chained
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer float[4] 0 0 0 0
[test]
kernel_name: k
arg_out: 0 buffer uint[8] 0 1 0 1 1 0 0 0
arg_in: 1 buffer float[4] 0.0 -0.0 0.0 -0.0
!*/
kernel void chained(global float *out, global const float4 *f) {
  float4 v = f[get_local_id(0)];
  v = fabs(v) == INFINITY ? 0.0f : v != v ? v : v * 2;
  v = v <= -0.0f ? v : -0.0f;
  *out = v.x != v.x ? 1 : v.x;
}

kernel void k(global uint *sign, global const float *f) {
  float4 v = vload4(0, f);
  vstore4(as_uint4(v <= -0.0f ? v : -0.0f) >> 31, 0, sign);
  float a = f[0], b = f[1];
  sign[4] = as_uint(select(a, b, b >= a)) >> 31;
  sign[5] = as_uint(select(b, a, islessequal(a, b))) >> 31;
  int mask = -(a <= b);
  sign[6] = (uint)((mask & as_int(a)) | (~mask & as_int(b))) >> 31;
  sign[7] = as_uint(bitselect(b, a, as_float(-(a >= b)))) >> 31;
}
