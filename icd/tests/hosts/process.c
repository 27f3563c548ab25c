/* Programs, and what the driver asks of the application's process. */
#define _GNU_SOURCE
#include "common.h"
#include <fenv.h>
#include <glob.h>
#include <link.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static cl_int result_of(cl_kernel kernel) {
    cl_mem out = buffer(0, 4, NULL);
    pass(kernel, 0, out);
    launch(kernel, 1, NULL);
    return int_at(out, 0);
}

static void build_and_run(void) {
    EXPECT(result_of(build("kernel void k(global int *out) { *out = 42; }")), 42);
}

static size_t matches(const char *pattern) {
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Sends `signal` to each child, and returns their number. */
static int signal_children(int signal) {
    glob_t lists;
    OK(glob("/proc/self/task/*/children", 0, NULL, &lists));
    int count = 0, child;
    for (size_t index = 0; index < lists.gl_pathc; index++) {
        FILE *list = fopen(lists.gl_pathv[index], "r");
        if (!list)
            continue;
        while (fscanf(list, "%d", &child) == 1)
            count += kill(child, signal) == 0;
        fclose(list);
    }
    globfree(&lists);
    return count;
}

static int is_llvm(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size, (void)data;
    return strstr(library->dlpi_name, "LLVM") || strstr(library->dlpi_name, "clang");
}

static void nothing_starts_unasked_and_llvm_stays_out(void) {
    EXPECT(matches("/proc/self/task/*"), 1);
    EXPECT(signal_children(0), 0);
    build_and_run();
    EXPECT(signal_children(0), 1);
    EXPECT(dl_iterate_phdr(is_llvm, NULL), 0);
}

static void a_worker_dies(void) {
    build_and_run();
    EXPECT(signal_children(SIGKILL), 1);
    build_and_run();
}

static void sigchld_is_ignored(void) {
    signal(SIGCHLD, SIG_IGN);
    build_and_run();
    build_and_run();
}

static void a_fork_keeps_its_objects(void) {
    cl_kernel kernel = build("kernel void k(global int *out) { *out = 7; }");
    EXPECT(result_of(kernel), 7);
    pid_t child = fork();
    EXPECT(result_of(kernel), 7);
    build_and_run();
    if (child == 0)
        exit(0);
    int outcome = -1;
    EXPECT(waitpid(child, &outcome, 0), child);
    OK(outcome);
    build_and_run();
}

static void the_hosts_rounding_is_kept_apart(void) {
    cl_kernel kernel = build("kernel void k(global float *out, float tiny) { *out = 1.0f + tiny; }");
    cl_float tiny = 1e-10f;
    OK(clSetKernelArg(kernel, 1, sizeof tiny, &tiny));
    OK(fesetround(FE_UPWARD));
    EXPECT(result_of(kernel), 0x3f800000);
    EXPECT(fegetround(), FE_UPWARD);
}

/* A new program from the binary of `program`, which must be of this type. */
static cl_program reload(cl_program program, cl_program_binary_type expected) {
    static unsigned char bytes[1 << 20];
    const unsigned char *binary = bytes;
    size_t size = 0;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    EXPECT(size <= sizeof bytes, 1);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    size_t cut = size / 2;
    clCreateProgramWithBinary(context, 1, devices, &cut, &binary, NULL, &status);
    EXPECT(status, CL_INVALID_BINARY);
    program = clCreateProgramWithBinary(context, 1, devices, &size, &binary, NULL, &status);
    OK(status);
    cl_program_binary_type type = 0;
    OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    EXPECT(type, expected);
    return program;
}

static void every_stage_of_a_link_can_be_stored(void) {
    const char *name = "sub/twice.h";
    cl_program header = from_source("int twice(int);");
    cl_program parts[2] = {
        from_source("#include \"sub/twice.h\"\nkernel void k(global int *out) { *out = twice(N); }"),
        from_source("int twice(int x) { return 2 * x; }"),
    };
    for (int index = 0; index < 2; index++) {
        OK(clCompileProgram(parts[index], 0, NULL, "-D N=21", 1, &header, &name, NULL, NULL));
        parts[index] = reload(parts[index], CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    }
    cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, parts, NULL, NULL, &status);
    EXPECT(status, CL_LINK_PROGRAM_FAILURE);
    char log[1000];
    OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    EXPECT(strstr(log, "twice") != NULL, 1);

    program = clLinkProgram(context, 0, NULL, "-create-library", 1, &parts[1], NULL, NULL, &status);
    parts[1] = reload(program, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    program = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    program = reload(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EXPECT(result_of(kernel_of(program)), 42);
}

/* For the benchmark: prints the microseconds that an empty launch and its wait take. */
static void time_empty_launches(void) {
    enum { LAUNCHES = 20000 };
    cl_kernel kernel = build("kernel void k(global int *unused) {}");
    for (size_t size = 4; size <= 256 << 20; size <<= 26) {
        cl_mem unused = buffer(0, size, NULL);
        pass(kernel, 0, unused);
        launch(kernel, 1, NULL);
        OK(clFinish(queue));
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int index = 0; index < LAUNCHES; index++) {
            launch(kernel, 1, NULL);
            OK(clFinish(queue));
        }
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%zu %f\n", size, ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / LAUNCHES);
    }
}

int main(int argc, char **argv) {
    const struct test_case cases[] = {
        CASE(nothing_starts_unasked_and_llvm_stays_out),
        CASE(a_worker_dies),
        CASE(sigchld_is_ignored),
        CASE(a_fork_keeps_its_objects),
        CASE(the_hosts_rounding_is_kept_apart),
        CASE(every_stage_of_a_link_can_be_stored),
        CASE(time_empty_launches),
    };
    return run_case(argc, argv, cases, COUNT(cases));
}
