// An OpenCL host that passes real images and samplers. It is linked with Oclgrind.
//
// Its argument is a program's text. Each launch on standard input is a kernel's name, the number of
// work-items and that of the arguments, and then for each of those one of:
//
//     b LENGTH HEX                                         a buffer
//     i TYPE ORDER CHANNEL_TYPE SIZE SIZE SIZE LENGTH HEX  an image
//     s NORMALIZED ADDRESSING FILTER                       a sampler, by the host's constants
//
// It answers each launch with a line: its first argument afterwards, in hex.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s: error %d\n", what, status);
        exit(1);
    }
}

static size_t number(void) {
    size_t value = 0;
    check(scanf("%zu", &value) != 1, "a number");
    return value;
}

// The memory of one argument, which the buffer or image uses in place.
struct contents {
    unsigned char bytes[1 << 16];
    size_t length;
};

static void *read_contents(struct contents *contents) {
    contents->length = number();
    check(contents->length > sizeof contents->bytes, "a length");
    for (size_t i = 0; i < contents->length; i++)
        check(scanf("%2hhx", &contents->bytes[i]) != 1, "a byte");
    return contents->bytes;
}

static cl_mem read_image(struct contents *contents, cl_int *status) {
    cl_image_desc shape = {.image_type = number()};
    cl_image_format format;
    format.image_channel_order = number();
    format.image_channel_data_type = number();
    shape.image_width = number();
    shape.image_height = number();
    shape.image_depth = number();
    shape.image_array_size = shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape.image_height : shape.image_depth;
    void *pixels = read_contents(contents);
    if (shape.image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return clCreateImage(context, CL_MEM_USE_HOST_PTR, &format, &shape, pixels, status);
    shape.buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, contents->length, pixels, NULL);
    return clCreateImage(context, 0, &format, &shape, NULL, status);
}

static void set_argument(cl_kernel kernel, cl_uint index, struct contents *contents) {
    char kind = 0;
    void *handle;
    cl_int status;
    check(scanf(" %c", &kind) != 1, "an argument");
    if (kind == 's') {
        size_t normalized = number(), addressing = number(), filter = number();
        handle = clCreateSampler(context, normalized, addressing, filter, &status);
    } else if (kind == 'i') {
        handle = read_image(contents, &status);
    } else {
        void *bytes = read_contents(contents);
        handle = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, contents->length, bytes, &status);
    }
    check(status, "making an argument");
    check(clSetKernelArg(kernel, index, sizeof handle, &handle), "setting an argument");
}

int main(int argc, const char **argv) {
    static struct contents arguments[8];
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(argc != 2, "the program");
    check(clGetPlatformIDs(1, &platform, NULL), "the platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "the device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    cl_program program = clCreateProgramWithSource(context, 1, &argv[1], NULL, &status);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");

    char name[64];
    while (scanf("%63s", name) == 1) {
        cl_kernel kernel = clCreateKernel(program, name, &status);
        check(status, name);
        size_t items = number(), count = number();
        check(count > sizeof arguments / sizeof *arguments, "the arguments");
        for (cl_uint index = 0; index < count; index++)
            set_argument(kernel, index, &arguments[index]);
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL), "launching");
        check(clFinish(queue), "finishing");
        for (size_t i = 0; i < arguments[0].length; i++)
            printf("%02x", arguments[0].bytes[i]);
        putchar('\n');
    }
    return 0;
}
