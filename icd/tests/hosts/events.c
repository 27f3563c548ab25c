/* The order of commands, and kernels that fault. */
#include "common.h"
#include <pthread.h>

static cl_kernel counter(cl_mem *count) {
    cl_kernel kernel = build("kernel void k(global int *n) { n[0]++; }");
    cl_int zero = 0;
    pass(kernel, 0, *count = buffer(CL_MEM_COPY_HOST_PTR, 4, &zero));
    return kernel;
}

static void a_long_chain_waits_for_a_user_event(void) {
    cl_mem count;
    cl_kernel kernel = counter(&count);
    cl_event gate = clCreateUserEvent(context, &status), last;
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    for (int index = 0; index < 100000; index++)
        launch(kernel, 1, NULL);
    OK(clEnqueueMarker(queue, &last));
    EXPECT(status_of(last), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    EXPECT(int_at(count, 0), 100000);
}

static void a_failed_or_released_user_event_cancels_its_dependents(void) {
    cl_mem count;
    cl_kernel kernel = counter(&count);
    for (int released = 0; released < 2; released++) {
        cl_event gate = clCreateUserEvent(context, &status), task;
        OK(clEnqueueTask(queue, kernel, 1, &gate, &task));
        OK(released ? clReleaseEvent(gate) : clSetUserEventStatus(gate, -1));
        EXPECT(clWaitForEvents(1, &task), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    EXPECT(int_at(count, 0), 0);
}

static void out_of_order_commands_pass_all_but_barriers(void) {
    queue = clCreateCommandQueue(context, devices[0], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    cl_mem count;
    cl_kernel kernel = counter(&count);
    cl_event gate = clCreateUserEvent(context, &status), passes, held;
    OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    launch(kernel, 1, &passes);
    OK(clWaitForEvents(1, &passes));
    OK(clEnqueueBarrier(queue));
    launch(kernel, 1, &held);
    EXPECT(status_of(held), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EXPECT(int_at(count, 0), 3);
}

static void enqueue_next(cl_event event, cl_int reached, void *left) {
    OK(reached);
    OK(clReleaseEvent(event));
    if (--*(int *)left > 0) {
        OK(clEnqueueMarker(queue, &event));
        OK(clSetEventCallback(event, CL_COMPLETE, enqueue_next, left));
    }
}

static void callbacks_chain_without_recursion(void) {
    int left = 200000;
    cl_event first;
    OK(clEnqueueMarker(queue, &first));
    OK(clSetEventCallback(first, CL_COMPLETE, enqueue_next, &left));
    EXPECT(left, 0);
}

static void *count_on_a_shared_queue(void *total) {
    cl_kernel kernel = build("kernel void k(global int *n, global int *step) { n[0] += step[0]; }");
    pass(kernel, 0, total);
    for (int index = 0; index < 500; index++) {
        cl_int one = 1;
        cl_mem step = buffer(CL_MEM_COPY_HOST_PTR, 4, &one);
        pass(kernel, 1, step);
        launch(kernel, 1, NULL);
        OK(clReleaseMemObject(step));
        if (index % 50 == 0)
            OK(clFinish(queue));
    }
    return NULL;
}

static void many_threads(void) {
    cl_int zero = 0;
    cl_mem total = buffer(CL_MEM_COPY_HOST_PTR, 4, &zero);
    pthread_t threads[6];
    for (size_t index = 0; index < COUNT(threads); index++)
        OK(pthread_create(&threads[index], NULL, count_on_a_shared_queue, total));
    for (size_t index = 0; index < COUNT(threads); index++)
        OK(pthread_join(threads[index], NULL));
    EXPECT(int_at(total, 0), 500 * COUNT(threads));
}

/* Work-item 4 writes past the end, on line 3. */
static cl_kernel overrun(cl_mem *out) {
    cl_kernel kernel = build(
        "kernel void k(global int *out) {\n"
        "  if (get_global_id(0) == 0) printf(\"before %d\\n\", 1);\n"
        "  out[get_global_id(0)] = 9;\n"
        "}");
    pass(kernel, 0, *out = buffer(0, 16, NULL));
    return kernel;
}

static void a_fault_fails_its_event(void) {
    cl_mem out;
    cl_kernel kernel = overrun(&out);
    cl_event event;
    printf("host\n");
    launch(kernel, 5, &event);
    EXPECT(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT(status_of(event), CL_OUT_OF_RESOURCES);
    EXPECT(notifications, 1);
    OK(clFinish(queue));

    /* With no event to look at, the next wait reports it, once. */
    launch(kernel, 5, NULL);
    EXPECT(clFinish(queue), CL_OUT_OF_RESOURCES);
    launch(kernel, 4, NULL);
    EXPECT(int_at(out, 3), 9);
}

static void a_fault_is_tolerated(void) {
    cl_mem out;
    cl_event event;
    launch(overrun(&out), 5, &event);
    OK(clWaitForEvents(1, &event));
    EXPECT(int_at(out, 3), 9);
}

static void a_race(void) {
    cl_kernel kernel = build("kernel void k(global int *out) { out[0] = get_global_id(0) + 1; }");
    pass(kernel, 0, buffer(0, 4, NULL));
    launch(kernel, 1024, NULL);
    printf("%d\n", clFinish(queue));
}

int main(int argc, char **argv) {
    const struct test_case cases[] = {
        CASE(a_long_chain_waits_for_a_user_event),
        CASE(a_failed_or_released_user_event_cancels_its_dependents),
        CASE(out_of_order_commands_pass_all_but_barriers),
        CASE(callbacks_chain_without_recursion),
        CASE(many_threads),
        CASE(a_fault_fails_its_event),
        CASE(a_fault_is_tolerated),
        CASE(a_race),
    };
    return run_case(argc, argv, cases, COUNT(cases));
}
