/* What the test hosts share. Each runs the case that its first argument names. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(actual, expected)                                                                  \
    do {                                                                                          \
        long long got = (long long)(actual), wanted = (long long)(expected);                      \
        if (got != wanted) {                                                                      \
            fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", __FILE__, __LINE__, #actual, got, wanted); \
            exit(1);                                                                              \
        }                                                                                         \
    } while (0)
#define OK(call) EXPECT(call, CL_SUCCESS)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CASE(name) {#name, name}

struct test_case {
    const char *name;
    void (*run)(void);
};

static cl_device_id devices[2];
static cl_context context;
static cl_command_queue queue;
static _Thread_local cl_int status;
/* The calls of the context's callback. */
static int notifications;

static void notify(const char *message, const void *detail, size_t size, void *data) {
    (void)detail, (void)size, (void)data;
    notifications += strstr(message, "work-item") != NULL;
}

static inline cl_program from_source(const char *source) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    OK(status);
    return program;
}

static inline cl_kernel kernel_of(cl_program program) {
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    OK(status);
    OK(clReleaseProgram(program));
    return kernel;
}

static inline cl_kernel build(const char *source) {
    cl_program program = from_source(source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return kernel_of(program);
}

static inline cl_mem buffer(cl_mem_flags flags, size_t size, void *host) {
    cl_mem made = clCreateBuffer(context, flags, size, host, &status);
    OK(status);
    return made;
}

static inline cl_mem sub_buffer(cl_mem parent, size_t origin, size_t size) {
    cl_buffer_region region = {origin, size};
    cl_mem made = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    OK(status);
    return made;
}

static inline void pass(cl_kernel kernel, cl_uint index, cl_mem memory) {
    OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}

static inline void launch(cl_kernel kernel, size_t items, cl_event *event) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, event));
}

static inline cl_int int_at(cl_mem memory, size_t index) {
    cl_int value = 0;
    OK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 4 * index, 4, &value, 0, NULL, NULL));
    return value;
}

static inline cl_int status_of(cl_event event) {
    cl_int value = 0;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof value, &value, NULL));
    return value;
}

static inline int run_case(int argc, char **argv, const struct test_case *cases, size_t count) {
    EXPECT(argc, 2);
    cl_platform_id platform;
    cl_uint found = 0;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT(devices), devices, &found));
    context = clCreateContext(NULL, found > 1 ? 2 : 1, devices, notify, NULL, &status);
    OK(status);
    queue = clCreateCommandQueue(context, devices[0], 0, &status);
    OK(status);
    for (size_t index = 0; index < count; index++) {
        if (strcmp(cases[index].name, argv[1]) == 0) {
            cases[index].run();
            return 0;
        }
    }
    fprintf(stderr, "there is no case %s\n", argv[1]);
    return 2;
}
