/* Launches the kernel of saxpy.cl from a Clover binary: see docs/launching.md.
 * Build it with `cc host.c -lOpenCL -o host`, and run it as `./host saxpy.clover`. */
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 64 };

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed (%d)\n", what, status);
        exit(1);
    }
}

int main(int argc, char **argv) {
    static unsigned char binary[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    check(!file, "opening the binary");
    const unsigned char *bytes = binary;
    size_t size = fread(binary, 1, sizeof binary, file);

    /* With several OpenCL platforms, set OCL_ICD_VENDORS=mesa.icd so that the first is Clover. */
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), "finding a GPU");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");

    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &status);
    check(status, "loading the binary");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the program");
    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "finding the kernel");

    cl_uint count = ITEMS;
    cl_float a = 2, x[ITEMS], y[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        x[i] = i;
        y[i] = 1;
    }
    cl_mem x_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, &status);
    check(status, "making x");
    cl_mem y_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof y, y, &status);
    check(status, "making y");
    check(clSetKernelArg(kernel, 0, sizeof y_buffer, &y_buffer), "setting y");
    check(clSetKernelArg(kernel, 1, sizeof x_buffer, &x_buffer), "setting x");
    check(clSetKernelArg(kernel, 2, sizeof a, &a), "setting a");
    check(clSetKernelArg(kernel, 3, sizeof count, &count), "setting count");

    size_t global_size = ITEMS, group_size = 64;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &group_size, 0, NULL, NULL),
          "launching");
    check(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL), "reading y");
    printf("y = %g %g %g ... %g\n", y[0], y[1], y[2], y[ITEMS - 1]);
    return 0;
}
