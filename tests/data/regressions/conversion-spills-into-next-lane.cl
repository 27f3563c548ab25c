// Only the lane that overflows is implementation-defined (OpenCL 1.2, 6.2.3.3).
/*!
[config]
name: an overflowing lane leaves its neighbours alone
kernel_name: pack
[test]
name: bright red
global_size: 1 0 0
arg_out: 0 buffer uchar[4] 128 128 64 32 tolerance 255
arg_in: 1 buffer float[4] 300 128 64 32
arg_out: 2 buffer uint[3] 128 64 32
!*/
kernel void pack(global uchar4 *pixel, global const float4 *colour, global uint *others)
{
    *pixel = convert_uchar4(*colour);
    uint word = *(volatile global uint *)pixel;
    others[0] = word >> 8 & 255;
    others[1] = word >> 16 & 255;
    others[2] = word >> 24;
}
