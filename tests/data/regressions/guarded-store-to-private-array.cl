// The optimiser moves the store above its bounds check.
/*!
[config]
name: a store behind a bounds check
kernel_name: set_one
global_size: 1 0 0
[test]
name: one past the end
arg_in: 0 buffer int[16] repeat 1
arg_out: 0 buffer int[16] repeat 1
arg_in: 1 int 16
[test]
name: far past the end
arg_in: 0 buffer int[16] repeat 1
arg_out: 0 buffer int[16] repeat 1
arg_in: 1 int 100
!*/
kernel void set_one(global int *data, int index)
{
    int copy[16];
    for (int i = 0; i < 16; i++)
        copy[i] = data[i];
    if (index >= 0 && index < 16)
        copy[index] = 7;
    for (int i = 0; i < 16; i++)
        data[i] = copy[i];
}
