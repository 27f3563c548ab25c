// A function with an over-aligned variable calls one that needs many registers, twice.
/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
arg_out: 0 buffer long[2] 18 22
!*/
__attribute__((noinline)) int leaf(void) { return get_global_id(0) + get_local_size(1); }

__attribute__((noinline)) int inner(void) { return leaf() + leaf() + get_num_groups(1); }

__attribute__((noinline)) long outer(int lane) {
  volatile long16 wide = 6;
  return inner() + ((volatile long *)&wide)[lane];
}

kernel void k(global long *out) { out[get_global_id(0)] = outer(1) + outer(get_global_id(0)); }
