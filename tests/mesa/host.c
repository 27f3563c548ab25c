/* An ordinary OpenCL host, which knows nothing of this project. It obeys the words of a script:
 *
 *   binary FILE | source FILE   builds a program          save FILE   writes the program's binary
 *   kernel NAME                 starts on a kernel        read        prints its buffers in hex
 *   value HEX | buffer HEX | null | local BYTES           sets the kernel's next argument
 *   launch N GLOBAL... LOCAL... OFFSET...                 enqueues it, with N numbers of each */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *script;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_uint arguments, buffer_count;
static struct { cl_mem memory; size_t size; } buffers[1024];

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "host: %s failed with %d\n", what, status);
        exit(1);
    }
}

/* The result lasts until the next call. */
static char *next_word(void) {
    static char *word;
    free(word);
    return word = fscanf(script, "%ms", &word) == 1 ? word : NULL;
}

static size_t next_number(void) { return strtoul(next_word(), NULL, 10); }

static void *next_bytes(size_t *size) {
    char *word = next_word();
    *size = strlen(word) / 2;
    for (size_t i = 0; i < *size; i++)
        word[i] = (char)strtoul((char[]){word[2 * i], word[2 * i + 1], 0}, NULL, 16);
    return word;
}

static FILE *next_file(const char *mode) {
    FILE *file = fopen(next_word(), mode);
    check(!file, "fopen");
    return file;
}

static void build(int is_binary) {
    static unsigned char room[64 << 20];
    FILE *file = next_file("rb");
    const unsigned char *bytes = room;
    size_t size = fread(room, 1, sizeof room, file);
    fclose(file);
    cl_int status;
    if (program) clReleaseProgram(program);
    program = is_binary ? clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &status)
                        : clCreateProgramWithSource(context, 1, (const char **)&bytes, &size, &status);
    check(status, "clCreateProgram");
    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (status && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof room, room, NULL))
        fputs((char *)room, stderr);
    check(status, "clBuildProgram");
}

static void save(void) {
    size_t size;
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL), "sizes");
    unsigned char *bytes = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL), "binaries");
    FILE *file = next_file("wb");
    check(fwrite(bytes, 1, size, file) != size || fclose(file), "fwrite");
    free(bytes);
}

static void start_kernel(void) {
    cl_int status;
    if (kernel) clReleaseKernel(kernel);
    while (buffer_count > 0) clReleaseMemObject(buffers[--buffer_count].memory);
    kernel = clCreateKernel(program, next_word(), &status);
    check(status, "clCreateKernel");
    arguments = 0;
}

static void set_argument(size_t size, const void *value) {
    check(clSetKernelArg(kernel, arguments++, size, value), "clSetKernelArg");
}

static void set_value(void) {
    size_t size;
    void *bytes = next_bytes(&size);
    set_argument(size, bytes);
}

static void set_buffer(void) {
    cl_int status;
    size_t size;
    void *bytes = next_bytes(&size);
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);
    check(status, "clCreateBuffer");
    check(buffer_count == sizeof buffers / sizeof *buffers, "keeping one more buffer");
    buffers[buffer_count].memory = memory;
    buffers[buffer_count++].size = size;
    set_argument(sizeof memory, &memory);
}

static void launch(void) {
    size_t sizes[3][3], dimensions = next_number();
    for (size_t list = 0; list < 3; list++)
        for (size_t i = 0; i < dimensions; i++) sizes[list][i] = next_number();
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, sizes[2], sizes[0], sizes[1], 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clFinish(queue), "clFinish");
}

static void print_buffers(void) {
    for (cl_uint i = 0; i < buffer_count; i++) {
        size_t size = buffers[i].size;
        unsigned char *bytes = malloc(size);
        check(clEnqueueReadBuffer(queue, buffers[i].memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
              "clEnqueueReadBuffer");
        for (size_t at = 0; at < size; at++) printf("%02x", bytes[at]);
        putchar('\n');
        free(bytes);
    }
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_int status;
    check(argc != 2 || !(script = fopen(argv[1], "r")), "opening the script");
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), "clGetDeviceIDs");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");

    for (const char *word; (word = next_word());) {
        if (!strcmp(word, "binary")) build(1);
        else if (!strcmp(word, "source")) build(0);
        else if (!strcmp(word, "save")) save();
        else if (!strcmp(word, "kernel")) start_kernel();
        else if (!strcmp(word, "value")) set_value();
        else if (!strcmp(word, "buffer")) set_buffer();
        else if (!strcmp(word, "null")) set_argument(sizeof(cl_mem), NULL);
        else if (!strcmp(word, "local")) set_argument(next_number(), NULL);
        else if (!strcmp(word, "launch")) launch();
        else if (!strcmp(word, "read")) print_buffers();
        else check(CL_INVALID_VALUE, word);
    }
    return 0;
}
