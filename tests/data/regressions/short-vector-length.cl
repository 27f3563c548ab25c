// The length of (9e-20, 12e-20) is 1.5e-19 and its direction (0.6, 0.8), though one square is subnormal.
/*!
[config]
name: length and normalize of a short vector
kernel_name: measure
[test]
name: three, four, five
global_size: 1 0 0
arg_out: 0 buffer float[3] 1.5e-19 0.6 0.8 tolerance 6 ulp
arg_in: 1 buffer float[2] 9e-20 12e-20
!*/
kernel void measure(global float *out, global const float2 *v)
{
    out[0] = length(*v);
    vstore2(normalize(*v), 0, out + 1);
}
