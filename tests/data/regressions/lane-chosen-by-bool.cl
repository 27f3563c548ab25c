// A `bool` subscript selects lane 0 or lane 1 of a vector in memory.
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: store
arg_in: 0 buffer int[4] 1 2 3 4
arg_out: 0 buffer int[4] 1 2 3 9
arg_in: 1 int 1
!*/
kernel void store(global int2 *pairs, int flag) {
  bool second = flag;
  pairs[1][second] = 9;
}
