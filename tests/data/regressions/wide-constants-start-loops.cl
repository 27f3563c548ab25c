// One constant of 64 bits starts both a uniform and a divergent variable.
/*!
[config]
kernel_name: k
[test]
global_size: 2 0 0
arg_out: 0 buffer long[4] -999 -9003 -1001 -9003
arg_in: 1 buffer long[4] 1 0 0 -1
arg_in: 2 buffer long[2] -1 0
arg_in: 3 int 2
!*/
kernel void k(global long *out, global const long *own, constant long *all, int n) {
  size_t id = get_global_id(0);
  long shared = -1000, mine = -1000;
  int i = 0;
#pragma nounroll
  do {
    mine += own[2 * id + i];
    shared = shared * 3 + all[i];
  } while (++i < n);
  out[2 * id] = mine;
  out[2 * id + 1] = shared;
}
