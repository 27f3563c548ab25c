/*!
[config]
name: Two small private arrays and a few values
kernel_name: k

[test]
name: case 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[3] 0 0 0
arg_in: 1 buffer uint[2] 7 6
arg_in: 2 buffer int[1] 0
arg_in: 3 buffer ulong[1] 5
arg_out: 0 buffer uint[3] 0 0 1488
!*/

kernel void k(global uint *out, global uint *gp, global int *at, global ulong *gm) {
  uint gid = get_global_id(0), lid = get_local_id(0), h;
  uint i0 = (uint)gp[0] + gid, i1 = (uint)gp[1] >> 1;
  uint v1 = gp[0];
  long v2 = ((long)gm[0]);
  uint v3[2] = {(uint)0x30U, (uint)0x80000000U};
  float v4[9] = {(float)0.0f, (float)-56.47947589246918f, (float)1.0f, (float)-0.0f, (float)-88.0242150607127f, (float)0.0f, (float)1.0f, (float)3.0f, (float)-0.0f};
  v1 = ((uint)(((ushort2)(((ushort)((int)(v4[i0 % 9])))))).s0);
  for (uint n13 = 0; n13 < (i1 & 3) + 1; n13++) {
    { private uint *p15 = (gp[0] & 2) ? &v3[0] : &v3[0];
      v4[i1 % 9] = trunc(as_float(((int)(v4[i1 % 9]))));
    }
  }
  i1 = bitselect(v1, v3[0], gp[0]);
  v3[1] = as_uint(as_uchar4(as_uchar4(((uchar4)(((uchar)v2)))) * as_uchar4(((uchar4)(((uchar)(v4[i1 % 9])))))));
  h = 0; for (int j21 = 0; j21 < 2; j21++) { h = h * 31 + (uint)v3[j21]; } out[gid * 7 + 2] = h;
}
