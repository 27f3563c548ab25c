// The optimiser can see that one lane overflows. The others keep their values.
/*!
[config]
kernel_name: k
[test]
global_size: 1 0 0
arg_out: 0 buffer uint[3] 2113664 7 5
arg_in: 1 float 128
arg_in: 2 float -70000
!*/
kernel void k(global uint *out, float green, float large) {
  out[0] = as_uint(convert_uchar4((float4)(300, green, 64, 32))) >> 8;
  out[1] = as_ulong(convert_int2((float2)(1e20f, 7))) >> 32;
  out[2] = as_uint(convert_ushort2((float2)(-large, green - 123))) >> 16;
}
