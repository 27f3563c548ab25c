// 3 * 1431655765 + 1 is 0 in unsigned arithmetic, so the load sees the store.
/*!
[config]
global_size: 1 0 0
[test]
kernel_name: wrap
arg_in: 0 buffer int[3] 1 2 3
arg_out: 0 buffer int[3] 5 2 5
arg_in: 1 uint 0
arg_in: 2 uint 1431655765
!*/
kernel void wrap(global int *a, uint i, uint j) {
  a[3 * i] = 5;
  a[2] = a[3 * j + 1];
}
