// An atomic that changes nothing is still atomic, so there is no race.
/*!
[config]
kernel_name: k
[test]
global_size: 128 0 0
local_size: 128 0 0
arg_out: 0 buffer int[128] repeat 1
!*/
kernel void k(global int *out) {
  local int count;
  size_t id = get_local_id(0);
  if (id == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  out[id] = atomic_or(&count, 0) > 0;
}
