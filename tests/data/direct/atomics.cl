/*!
[config]
name: Atomics without a result, and a byte that is stored as one
kernel_name: add

[test]
name: case 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[6] 0 0 0 0 0 3
arg_in: 1 int 2
arg_out: 0 buffer int[6] 0 0 0 0 0 19

[test]
name: case 2
global_size: 1 0 0
local_size: 1 0 0
kernel_name: swap
arg_in: 0 buffer int[6] 0 0 0 0 0 3
arg_in: 1 int 3
arg_in: 2 int 9
arg_out: 0 buffer int[6] 0 0 0 0 0 9

[test]
name: case 3
global_size: 1 0 0
local_size: 1 0 0
kernel_name: swap
arg_in: 0 buffer int[6] 0 0 0 0 0 3
arg_in: 1 int 9
arg_in: 2 int 4
arg_out: 0 buffer int[6] 0 0 0 0 0 3

[test]
name: case 4
global_size: 1 0 0
local_size: 1 0 0
kernel_name: byte
arg_in: 0 buffer char[24] repeat 1
arg_in: 1 char -7
arg_out: 0 buffer char[24] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 -7 1 1 1
!*/

kernel void add(global int *p, int v) { atomic_add(p + 5, v); }
kernel void swap(global int *p, int old, int new) { atomic_cmpxchg(p + 5, old, new); }
kernel void byte(global char *p, char v) { p[20] = v; }
