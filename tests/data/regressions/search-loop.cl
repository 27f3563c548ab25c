// The optimiser makes llvm.experimental.cttz.elts of the search loop. The file still goes to our own
// back end on TeraScale: LLVM's refuses the atomic's result, and miscompiles the switch.
/*!
[config]
name: a search loop and its neighbour

[test]
name: the first set bit
kernel_name: first_set
global_size: 1 0 0
arg_in: 0 buffer uint[3] 8 0 0
arg_out: 0 buffer uint[3] 8 1 3
arg_in: 1 uint 32

[test]
name: narrow variables through a switch
kernel_name: neighbour
global_size: 3 0 0
arg_out: 0 buffer uint[9] 4 4 0 1013904242 4 1 4 4 2
arg_in: 1 buffer uint[3] 2654435769 1013904242 3668340011
arg_in: 2 int 4
!*/
kernel void first_set(global uint *o, uint n) {
  uint x = o[0], i;
  for (i = 0; i < n; i++) if (x & (1u << i)) break;
  o[2 + atomic_inc(o + 1)] = i;
}

kernel void neighbour(global uint *o, global const uint *in, int n) {
  int id = get_global_id(0);
  ushort v = n;
  uint x = in[id];
  ulong big = x;
  uchar c = id;
  if (1 < (int)x) goto end;
  switch (x % 6) {
    case 4: switch (v % 6) { case 1: c = v; case 4: v = c; } break;
    case 0: v = big;
    default: big = v;
  }
end:
  o[3 * id] = big; o[3 * id + 1] = v; o[3 * id + 2] = c;
}
