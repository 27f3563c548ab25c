// Each work-item stores only its own lanes.
/*!
[config]
name: stores to halves

[test]
name: halves
kernel_name: halves
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer int[4] 10 20 11 21
!*/
kernel void halves(global int4 *pair) {
  if (get_global_id(0) == 0) pair->xy = (int2)(10, 20);
  if (get_global_id(0) == 1) pair->zw = (int2)(11, 21);
}
