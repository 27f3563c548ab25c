// Long unaligned moves within one buffer, up and down. Each kernel counts the bytes that are wrong.
/*!
[config]
global_size: 2 0 0
[test]
kernel_name: k
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer uchar[420] repeat 1 2 3 4 5 6 7
!*/
kernel void k(global int *wrong, global uchar *all) {
  size_t id = get_global_id(0);
  global uchar *own = all + 210 * id;
  int from = 10, to = id ? 3 : 15;
  __builtin_memmove(own + to, own + from, 101);
  int count = 0;
  for (int i = 0; i < 210; i++) count += own[i] != (i >= to && i < to + 101 ? i - to + from : i) % 7 + 1;
  wrong[id] = count;
}
