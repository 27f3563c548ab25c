// The optimiser moves the read above its bounds check.
/*!
[config]
name: a read behind a bounds check
kernel_name: delayed
[test]
name: twelve steps
global_size: 1 0 0
arg_in: 0 buffer float[10] 1 2 3 4 5 6 7 8 9 10
arg_in: 1 int 12
arg_out: 2 buffer float[1] 110
!*/
kernel void delayed(global const float *given, int steps, global float *out)
{
    float history[10], sum = 0;
    for (int i = 0; i < 10; i++)
        history[i] = given[i];
    for (int i = 0; i < steps; i++)
        if (i > 0 && i <= 10)
            sum += 2 * history[i - 1];
    *out = sum;
}
