// A `char` passes through a divergent `switch`.
/*!
[config]
kernel_name: k
[test]
global_size: 6 0 0
arg_out: 0 buffer uint[12] 1 10 1 20 2 30 3 40 5 50 5 60
arg_in: 1 buffer uint[6] 10 20 30 40 50 60
arg_in: 2 uint 1
!*/
kernel void k(global uint *o, global const uint *in, uint n) {
  int id = get_global_id(0);
  char c = in[id];
  uint w = id;
  switch ((id | n) % 6) {
    case 4: if (id % 6 == 4) c = 1; break;
    case 3: for (uint i = 0; i < 2; i++) if ((uint)c % 6 == 3) c = 1; break;
    default: w = 1 | id;
  }
  o[2 * id] = w; o[2 * id + 1] = c;
}
