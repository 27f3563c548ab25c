/*!
[config]
name: A vector of two ids
kernel_name: k

[test]
name: case 1
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer uint2[3] 0 0 1 0 2 0
!*/

kernel void k(global uint2*o){ o[get_global_id(0)]=(uint2)(get_local_id(0),get_group_id(0)); }
