// On GCN the negative offset is the base of a buffer descriptor, and the sum wraps.
/*!
[config]
kernel_name: k
[test]
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[4] 10 20 30 40
arg_in: 1 buffer int[5] 10 20 30 40 50
arg_in: 2 buffer int[4] 1 2 3 4
!*/
kernel void k(global int *out, global const int *in, global const int *at) {
  size_t id = get_global_id(0);
  out[id] = in[at[id] - 1];
}
