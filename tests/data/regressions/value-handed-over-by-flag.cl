// A work-item that sees the flag also sees what was written before the fence, in another branch.
/*!
[config]
global_size: 128 0 0
local_size: 128 0 0
[test]
kernel_name: hand_over
arg_in: 0 buffer int[1] 1
arg_out: 0 buffer int[1] 5
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 0
!*/
kernel void hand_over(global int *restrict value, global int *restrict stale) {
  local int ready;
  if (get_local_id(0) == 0) ready = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    *value = 5;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(&ready, 1);
  } else if (atomic_add(&ready, 0)) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (*value != 5) *stale = 1;
  }
}
