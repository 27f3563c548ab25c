// `step` is uniform in the loop, and each work-item keeps its own last one.
/*!
[config]
kernel_name: k
[test]
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[16] repeat 0
arg_out: 0 buffer uint[16] 8016 1521 1521 8016 24054 24054 24054 24054 0 0 0 0 0 0 0 0
arg_in: 1 buffer uint[16] 1000 1038 1150 1336 1596 1930 2338 2820 3376 4006 4710 5488 6340 7266 8266 9340
arg_in: 2 uint 5
!*/
kernel void k(global uint *out, constant uint *in, uint n) {
  uint id = get_global_id(0);
  uint best = in[id + 8], step = n;
  do {
    step = step * 3 + 1;
    best = best & 1 ? step : best / 2;
  } while (step < in[id]);
  ulong sum = (ulong)best * n + step;
  out[id] = sum;
  out[id + 8] = sum >> 32;
}
