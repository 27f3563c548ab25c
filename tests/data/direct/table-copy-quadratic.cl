/*!
[config]
name: A copy of 16,000 bytes from a table
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[4000] repeat 9
arg_in: 1 int 1
arg_out: 0 buffer uint[4000] repeat 3 4
!*/

#define N 4000
#define TEN(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
                 __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
typedef struct { uint a[N]; } S;
constant S t[2] = {{{1, 2}}, {{TEN(TEN(TEN(3, 4, 3, 4)))}}};
kernel void k(global S *o, int i) { *o = t[i]; }
