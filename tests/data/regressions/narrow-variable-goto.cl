// A `char` passes through uniform `goto`s.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer uint[3] 4 5 3
arg_in: 1 buffer uint[1] 1
arg_in: 2 int 4
!*/
kernel void k(global uint *o, global const uint *in, int n) {
  char a = n, b = n;
  uint flag = in[0];
  for (uint i = 0; i < n; i++)
    for (uint j = 0; j < 3; j++) a = i;
  if (b & 2) goto end;
  if (flag) { if (b & 3) goto end; o[2] = a; }
  a = b; b = b + 1u;
end:
  o[0] = a; o[1] = b;
}
