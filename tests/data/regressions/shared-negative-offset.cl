// One negative offset is added both to an address that varies and to one that a wave shares.
/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[4] 8 9 7 9
arg_in: 1 buffer ushort[3] 7 8 9
arg_in: 2 buffer int[2] 1025 1024
arg_in: 3 int 1026
!*/
kernel void k(global uint2 *out, global const ushort *table, global const int *places, int place) {
  uint id = get_global_id(0);
  out[id] = (uint2)(table[places[id] - 1024L], table[place - 1024L]);
}
