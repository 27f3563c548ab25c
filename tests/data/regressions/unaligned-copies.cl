// Copies and loads of several words from addresses that are not aligned to one. Each kernel counts the
// bytes that differ from their source.
/*!
[config]
global_size: 2 0 0
[test]
kernel_name: long_record
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer uchar[2050] repeat 1 2 3 4 5 6 7
arg_in: 2 buffer uchar[2050] repeat 0
[test]
kernel_name: short_record
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer uchar[64] repeat 1 2 3 4 5 6 7
[test]
kernel_name: packed_members
arg_out: 0 buffer int[2] 0 0
arg_in: 1 buffer uchar[256] repeat 1 2 3 4 5 6 7
!*/
typedef struct { uchar bytes[1025]; } Long;
typedef struct { uchar bytes[27]; } Short;
typedef struct __attribute__((packed)) { uchar tag; ulong wide; uint8 words; ushort4 halves; } Packed;

kernel void long_record(global int *wrong, global const Long *from, global Long *to) {
  size_t id = get_global_id(0);
  to[id] = from[id];
  int count = 0;
  for (int i = 0; i < 1025; i++) count += ((volatile global uchar *)to[id].bytes)[i] != (id * 1025 + i) % 7 + 1;
  wrong[id] = count;
}

kernel void short_record(global int *wrong, constant Short *from) {
  size_t id = get_global_id(0);
  union { Short record; uint4 aligned; } copy;
  copy.record = from[id];
  int count = 0;
  for (int i = 0; i < 27; i++) count += copy.record.bytes[(i + id) % 27] != (id * 27 + (i + id) % 27) % 7 + 1;
  wrong[id] = count;
}

kernel void packed_members(global int *wrong, volatile global Packed *from) {
  size_t id = get_global_id(0), start = id * sizeof(Packed);
  ulong wide = from[id].wide;
  uint8 words = from[id].words;
  ushort4 halves = from[id].halves;
  wrong[id] = (wide >> 56 != (start + 8) % 7 + 1) + ((words.s7 & 255) != (start + 37) % 7 + 1) +
              (halves.w >> 8 != (start + 48) % 7 + 1);
}
