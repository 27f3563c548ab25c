// A double starts a loop while the back end alone knows that a long has the same bits.
// The shifted address is 0 in machine code, but not in the IR engine.
/*!
[config]
name: a double constant that starts a loop
kernel_name: run_length
[test]
name: the start and two more
global_size: 1 0 0
arg_out: 0 buffer int[1] 3
arg_in: 1 buffer double[4] 1000 1000 5 0
!*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run_length(global int *count, global double *values)
{
    local int anchor[1];
    long marker = as_long(1000.0) + ((uint)(size_t)anchor >> 20);
    double seen = 1000.0;
    int i = 0;
    do {
        ((global long *)values)[3] = marker;
        if (seen != as_double(marker))
            break;
        seen = values[i++];
    } while (seen != 23);
    *count = i;
}
