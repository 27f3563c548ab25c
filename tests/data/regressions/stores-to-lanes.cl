// Each work-item stores only its own lanes, whatever the vector, the memory or the way to name them.
/*!
[config]
global_size: 4 0 0
local_size: 4 0 0
[test]
kernel_name: bytes
arg_out: 0 buffer uchar[8] 1 3 2 4 9 9 9 9
[test]
kernel_name: three
arg_out: 0 buffer float[3] 3 2 1
[test]
kernel_name: indexed
arg_out: 0 buffer short[4] 10 11 12 13
[test]
kernel_name: shared
arg_out: 0 buffer long[4] 1 3 2 4
!*/
kernel void bytes(global uchar8 *v) {
  size_t id = get_global_id(0);
  if (id == 0) v->s02 = (uchar2)(1, 2);
  if (id == 1) v->lo.odd = (uchar2)(3, 4);
  if (id == 2) v->hi = 9;
}

kernel void three(global float *out) {
  local float3 v;
  size_t id = get_global_id(0);
  if (id == 0) v.zx = (float2)(1, 3);
  if (id == 1) v.y = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) vstore3(v, 0, out);
}

kernel void indexed(global short4 *v) { (*v)[get_global_id(0)] = 10 + get_global_id(0); }

kernel void shared(volatile global long4 *v) {
  if (get_global_id(0) == 0) v->even = (long2)(1, 2);
  if (get_global_id(0) == 3) v->odd = (long2)(3, 4);
}
