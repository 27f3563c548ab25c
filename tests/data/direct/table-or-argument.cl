/*!
[config]
name: A pointer to a table or to an argument
kernel_name: k

[test]
name: case 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 1 buffer int[2] 1 2
arg_in: 2 int 2
arg_out: 0 buffer int[4] 1 2 30 40
!*/

constant int defaults[4] = {10, 20, 30, 40};
kernel void k(global int *o, constant int *given, int n) {
  int i = get_global_id(0);
  o[i] = i < n ? given[i] : defaults[i];
}
