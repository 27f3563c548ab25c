// Three paths meet at one phi, and one of them brings a free instruction.
/*!
[config]
kernel_name: k
[test]
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[16] repeat 0
arg_out: 0 buffer uint[16] 13376 14721 21175 28633 44920 48041 60731 75905 0 207 0 267 0 386 0 564
arg_in: 1 buffer uint[16] 1000 1038 1150 1336 1596 1930 2338 2820 3376 4006 4710 5488 6340 7266 8266 9340
arg_in: 2 uint 5
!*/
kernel void k(global uint *out, constant uint *in, uint n) {
  uint id = get_global_id(0);
  uint2 v = (uint2){in[id], in[id + 8]};
  switch (id & 3) {
  default: out[8 + id] = in[id] / n;
  case 2: v.x = 105;
  case 0: for (uint i = 0; i <= id; i++) v.x += in[i];
  }
  out[id] = v.x * 5 + v.y;
}
