/* For the benchmark: runs one kernel, saves its results, and prints the least time of several launches.
 *
 *     time_kernel time SOURCE OPTIONS KERNEL GLOBAL_X GLOBAL_Y LOCAL_X LOCAL_Y [KIND FILE]...
 *
 * KIND is `value`, `buffer`, or the width of an image with one byte for each pixel. The first launch's
 * results replace the files.
 */
#include "common.h"
#include <time.h>

enum { FIXED_WORDS = 7, MOST_ARGUMENTS = 32, LAUNCHES = 5 };

struct argument {
    const char *path;
    char *bytes;
    size_t size, width;
    cl_mem memory;
};

static char **words;
static struct argument arguments[MOST_ARGUMENTS];

/* The bytes end in a NUL. */
static struct argument read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL, 1);
    OK(fseek(file, 0, SEEK_END));
    long size = ftell(file);
    EXPECT(size > 0, 1);
    OK(fseek(file, 0, SEEK_SET));
    char *bytes = calloc(size + 1, 1);
    EXPECT(bytes != NULL, 1);
    EXPECT(fread(bytes, size, 1, file), 1);
    OK(fclose(file));
    return (struct argument){.path = path, .bytes = bytes, .size = size};
}

static void set_argument(cl_kernel kernel, cl_uint index, const char *kind, struct argument *argument) {
    if (strcmp(kind, "value") == 0) {
        OK(clSetKernelArg(kernel, index, argument->size, argument->bytes));
        return;
    }
    argument->width = atoi(kind);
    if (argument->width == 0) {
        argument->memory = buffer(CL_MEM_COPY_HOST_PTR, argument->size, argument->bytes);
    } else {
        cl_image_format format = {CL_R, CL_UNORM_INT8};
        argument->memory = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, argument->width,
                                           argument->size / argument->width, 0, argument->bytes, &status);
        OK(status);
    }
    pass(kernel, index, argument->memory);
}

static void save(const struct argument *argument) {
    if (argument->width == 0) {
        OK(clEnqueueReadBuffer(queue, argument->memory, CL_TRUE, 0, argument->size, argument->bytes, 0, NULL, NULL));
    } else {
        size_t origin[3] = {0}, region[3] = {argument->width, argument->size / argument->width, 1};
        OK(clEnqueueReadImage(queue, argument->memory, CL_TRUE, origin, region, 0, 0, argument->bytes, 0, NULL, NULL));
    }
    FILE *file = fopen(argument->path, "wb");
    EXPECT(file != NULL, 1);
    EXPECT(fwrite(argument->bytes, argument->size, 1, file), 1);
    OK(fclose(file));
}

static double timed_launch(cl_kernel kernel) {
    size_t global[2] = {atoi(words[3]), atoi(words[4])}, local[2] = {atoi(words[5]), atoi(words[6])};
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
    OK(clFinish(queue));
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9;
}

static void time_kernel(void) {
    char *source = read_file(words[0]).bytes;
    cl_program program = from_source(source);
    free(source);
    if (clBuildProgram(program, 0, NULL, words[1], NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        fputs(log, stderr);
        exit(1);
    }
    cl_kernel kernel = clCreateKernel(program, words[2], &status);
    OK(status);
    cl_uint count = 0;
    for (char **pair = words + FIXED_WORDS; pair[0] && pair[1] && count < MOST_ARGUMENTS; pair += 2, count++) {
        arguments[count] = read_file(pair[1]);
        set_argument(kernel, count, pair[0], &arguments[count]);
    }

    /* PoCL compiles during this one. */
    double least = timed_launch(kernel);
    for (cl_uint index = 0; index < count; index++) {
        if (arguments[index].memory)
            save(&arguments[index]);
    }
    for (int turn = 0; turn < LAUNCHES; turn++) {
        double seconds = timed_launch(kernel);
        least = seconds < least ? seconds : least;
    }
    printf("%f\n", least);
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2 + FIXED_WORDS, 1);
    words = argv + 2;
    const struct test_case cases[] = {{"time", time_kernel}};
    return run_case(2, argv, cases, COUNT(cases));
}
