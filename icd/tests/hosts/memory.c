/* Buffers and images. */
#include "common.h"
#include <sys/resource.h>

static const char *STORE_THEN_LOAD =
    "kernel void k(global int *a, global int *b, global int *out, int at) {"
    "  int before = b[0]; b[0] = 1; a[at] = 7; out[0] = b[0]; a[32] = 2; b[0] = 3; out[1] = before + a[32]; }";

static void overlapping_arguments(void) {
    cl_kernel kernel = build(STORE_THEN_LOAD);
    for (int at = 0; at <= 32; at += 32) {
        cl_int initial[64] = {0};
        cl_mem whole = buffer(CL_MEM_COPY_HOST_PTR, sizeof initial, initial), out = buffer(0, 8, NULL);
        pass(kernel, 0, whole);
        pass(kernel, 1, at ? sub_buffer(whole, 4 * at, 128) : whole);
        pass(kernel, 2, out);
        OK(clSetKernelArg(kernel, 3, sizeof at, &at));
        launch(kernel, 1, NULL);
        EXPECT(int_at(out, 0), 7);
        EXPECT(int_at(out, 1), at ? 3 : 2);
    }
}

static void a_store_shows_through_another_type(void) {
    cl_kernel kernel = build(
        "kernel void k(global long *a, int at) { ((global int *)a)[at] = 7; a[1] = a[0]; }");
    cl_int initial[4] = {0}, at = 0;
    cl_mem memory = buffer(CL_MEM_COPY_HOST_PTR, sizeof initial, initial);
    pass(kernel, 0, memory);
    OK(clSetKernelArg(kernel, 1, sizeof at, &at));
    launch(kernel, 1, NULL);
    EXPECT(int_at(memory, 2), 7);
}

static void only_null_is_null(void) {
    cl_kernel kernel = build("kernel void k(global int *a, global int *b) { a[0] = 10 * !a + !b + 100; }");
    cl_mem first = buffer(0, 4, NULL);
    pass(kernel, 0, first);
    pass(kernel, 1, NULL);
    launch(kernel, 1, NULL);
    EXPECT(int_at(first, 0), 101);
}

static void host_pointers_at_any_alignment(void) {
    cl_kernel kernel = build("kernel void k(global uchar *a, global uchar *b) { size_t i = get_global_id(0); a[i] += b[i]; }");
    for (size_t skew = 0; skew < 4; skew++) {
        _Alignas(128) unsigned char bytes[272];
        memset(bytes, 3, sizeof bytes);
        cl_mem whole = buffer(CL_MEM_USE_HOST_PTR, 256 + skew, bytes + skew), part = sub_buffer(whole, 128, 5);
        pass(kernel, 0, part);
        pass(kernel, 1, whole);
        launch(kernel, 5, NULL);
        void *mapped = clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_READ, 1, 4, 0, NULL, NULL, &status);
        EXPECT(mapped == bytes + skew + 129, 1);
        for (size_t index = 0; index < sizeof bytes; index++)
            EXPECT(bytes[index], index - skew - 128 < 5 ? 6 : 3);
        OK(clEnqueueUnmapMemObject(queue, part, mapped, 0, NULL, NULL));
        EXPECT(clEnqueueUnmapMemObject(queue, part, mapped, 0, NULL, NULL), CL_INVALID_VALUE);
        OK(clReleaseMemObject(part));
        OK(clReleaseMemObject(whole));
    }
}

static void images_over_pitched_memory_and_buffers(void) {
    cl_kernel kernel = build(
        "kernel void k(read_only image1d_buffer_t from, write_only image2d_t to) {"
        "  int i = get_global_id(0); write_imagei(to, (int2)(i % 2, i / 2), read_imagei(from, i)); }");
    cl_short values[4] = {1, 2, 3, 4}, rows[2][3] = {{9, 9, 9}, {9, 9, 9}};
    cl_image_format format = {CL_R, CL_SIGNED_INT16};
    cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 4};
    line.buffer = buffer(CL_MEM_COPY_HOST_PTR, sizeof values, values);
    cl_image_desc plane = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2, .image_row_pitch = sizeof *rows};
    cl_mem to = clCreateImage(context, CL_MEM_USE_HOST_PTR, &format, &plane, rows, &status);
    pass(kernel, 0, clCreateImage(context, 0, &format, &line, NULL, &status));
    pass(kernel, 1, to);
    launch(kernel, 4, NULL);
    size_t origin[3] = {0}, region[3] = {2, 2, 1}, pitch = 0;
    EXPECT(clEnqueueMapImage(queue, to, CL_TRUE, CL_MAP_READ, origin, region, &pitch, NULL, 0, NULL, NULL, &status) == rows, 1);
    EXPECT(pitch, sizeof *rows);
    cl_short expected[2][3] = {{1, 2, 9}, {3, 4, 9}};
    EXPECT(memcmp(rows, expected, sizeof rows), 0);
}

/* The host converts the colour for a fill, and the kernel's library for a write. */
static void a_fill_equals_a_write_in_every_format(void) {
    cl_kernel kernel = build(
        "kernel void k(write_only image1d_t to, int4 bits, int kind) {"
        "  if (kind == 0) write_imagef(to, 0, as_float4(bits));"
        "  if (kind == 1) write_imagei(to, 0, bits);"
        "  if (kind == 2) write_imageui(to, 0, as_uint4(bits)); }");
    cl_image_format formats[256];
    cl_uint count = 0;
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE1D, COUNT(formats), formats, &count));
    EXPECT(count, 104);
    cl_float floats[4] = {0.3f, -0.7f, 1.5f, 0.5f};
    cl_int integers[4] = {70000, -200, 100, 300};
    for (cl_uint index = 0; index < count; index++) {
        cl_channel_type type = formats[index].image_channel_data_type;
        int kind = type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32 ? 0 : type < CL_UNSIGNED_INT8 ? 1 : 2;
        const void *colour = kind ? (void *)integers : floats;
        cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2};
        cl_mem image = clCreateImage(context, 0, &formats[index], &line, NULL, &status);
        pass(kernel, 0, image);
        OK(clSetKernelArg(kernel, 1, 16, colour));
        OK(clSetKernelArg(kernel, 2, sizeof kind, &kind));
        launch(kernel, 1, NULL);
        size_t at[2][3] = {{0}, {1}}, one[3] = {1, 1, 1};
        OK(clEnqueueFillImage(queue, image, colour, at[1], one, 0, NULL, NULL));
        char pixels[2][16] = {{0}};
        for (int x = 0; x < 2; x++)
            OK(clEnqueueReadImage(queue, image, CL_TRUE, at[x], one, 0, 0, pixels[x], 0, NULL, NULL));
        EXPECT(memcmp(pixels[0], pixels[1], 16), 0);
    }
}

static void two_devices_share_a_buffer(void) {
    cl_kernel kernel = build("kernel void k(global int *a) { a[0] = 10 * a[0] + sizeof(size_t); }");
    cl_int zero = 0;
    cl_mem shared = buffer(CL_MEM_COPY_HOST_PTR, 4, &zero);
    pass(kernel, 0, shared);
    cl_event first;
    launch(kernel, 1, &first);
    queue = clCreateCommandQueue(context, devices[1], 0, &status);
    OK(clEnqueueTask(queue, kernel, 1, &first, NULL));
    EXPECT(int_at(shared, 0), 48);
}

static void memory_past_the_stated_size_is_refused(void) {
    cl_ulong largest = 0, total = 0;
    OK(clGetDeviceInfo(devices[0], CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8, &largest, NULL));
    OK(clGetDeviceInfo(devices[0], CL_DEVICE_GLOBAL_MEM_SIZE, 8, &total, NULL));
    clCreateBuffer(context, 0, largest + 1, NULL, &status);
    EXPECT(status, CL_INVALID_BUFFER_SIZE);
    cl_mem last = buffer(0, largest, NULL);
    for (cl_ulong taken = largest; taken < total; taken += largest)
        last = buffer(0, largest, NULL);
    clCreateBuffer(context, 0, 1, NULL, &status);
    EXPECT(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    OK(clReleaseMemObject(last));
    buffer(0, 1, NULL);
}

static void buffers_are_held_once(void) {
    enum { MIB = 256 };
    cl_kernel kernel = build(
        "kernel void k(global int16 *a, global int *n) {"
        "  size_t i = get_global_id(0); a[i] = a[i] + (atomic_inc(n) >= 0); }");
    cl_int one = 1;
    cl_mem large = buffer(0, MIB << 20, NULL), counter = buffer(CL_MEM_COPY_HOST_PTR, 4, &one);
    OK(clEnqueueFillBuffer(queue, large, &one, 4, 0, MIB << 20, 0, NULL, NULL));
    pass(kernel, 0, large);
    pass(kernel, 1, counter);
    launch(kernel, MIB << 14, NULL);
    cl_int *mapped = clEnqueueMapBuffer(queue, large, CL_TRUE, CL_MAP_READ, 0, MIB << 20, 0, NULL, NULL, &status);
    for (size_t index = 0; index < MIB << 18; index += 1001)
        EXPECT(mapped[index], 2);
    struct rusage usage;
    OK(getrusage(RUSAGE_SELF, &usage));
    printf("%ld MiB beside the buffers\n", usage.ru_maxrss / 1024 - MIB);
    EXPECT(usage.ru_maxrss / 1024 < MIB + 100, 1);
}

static void count_call(cl_mem memory, void *calls) {
    (void)memory;
    ++*(int *)calls;
}

static void a_waiting_command_keeps_its_buffer(void) {
    int calls = 0;
    cl_int value = 5, copy = 0;
    cl_mem memory = buffer(CL_MEM_COPY_HOST_PTR, 4, &value);
    OK(clSetMemObjectDestructorCallback(memory, count_call, &calls));
    cl_event gate = clCreateUserEvent(context, &status);
    OK(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 4, &copy, 1, &gate, NULL));
    OK(clReleaseMemObject(memory));
    EXPECT(calls + copy, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EXPECT(copy, 5);
    EXPECT(calls, 1);
}

static void bad_handles_and_sizes(void) {
    cl_kernel kernel = build("kernel void k(global int *a, local int *b) { *a = 1; }");
    cl_mem gone = buffer(0, 4, NULL), memory = buffer(0, 64, NULL), wild = (cl_mem)8, other = (cl_mem)queue;
    OK(clReleaseMemObject(gone));
    EXPECT(clReleaseMemObject(gone), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &gone), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &wild), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &other), CL_INVALID_MEM_OBJECT);
    EXPECT(clSetKernelArg(kernel, 0, SIZE_MAX, &memory), CL_INVALID_ARG_SIZE);
    EXPECT(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&wild, NULL), CL_INVALID_EVENT_WAIT_LIST);

    char bytes[64];
    size_t zero[3] = {0}, huge[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX}, one[3] = {1, 1, 1};
    EXPECT(clEnqueueReadBuffer(queue, memory, CL_TRUE, SIZE_MAX, 2, bytes, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBufferRect(queue, memory, CL_TRUE, zero, zero, huge, 0, 0, 0, 0, bytes, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBufferRect(queue, memory, CL_TRUE, huge, zero, one, 0, 0, 0, 0, bytes, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyBuffer(queue, memory, memory, 0, 8, 16, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);

    pass(kernel, 0, memory);
    EXPECT(clEnqueueTask(queue, kernel, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
    EXPECT(clEnqueueTask(queue, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 1, 4, NULL));
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, huge, NULL, 0, NULL, NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, one, zero, 0, NULL, NULL), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(clEnqueueNativeKernel(queue, NULL, NULL, 0, 0, NULL, NULL, 0, NULL, NULL), CL_INVALID_OPERATION);
}

int main(int argc, char **argv) {
    const struct test_case cases[] = {
        CASE(overlapping_arguments),
        CASE(a_store_shows_through_another_type),
        CASE(only_null_is_null),
        CASE(host_pointers_at_any_alignment),
        CASE(images_over_pitched_memory_and_buffers),
        CASE(a_fill_equals_a_write_in_every_format),
        CASE(two_devices_share_a_buffer),
        CASE(memory_past_the_stated_size_is_refused),
        CASE(buffers_are_held_once),
        CASE(a_waiting_command_keeps_its_buffer),
        CASE(bad_handles_and_sizes),
    };
    return run_case(argc, argv, cases, COUNT(cases));
}
