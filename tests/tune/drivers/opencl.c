/* Runs cases on the first device of the platform whose number is in PLATFORM. */
#include "opencl.h"

#include "driver.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_PLATFORMS 16

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        errx(1, "%s: OpenCL error %d", what, status);
    }
}

static opencl_queue open_queue(void) {
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    const char *wanted = getenv("PLATFORM");
    opencl_queue queue = {0};
    cl_int status = clGetPlatformIDs(MOST_PLATFORMS, platforms, NULL);
    check(status, "listing platforms");
    check(clGetDeviceIDs(platforms[wanted != NULL ? strtol(wanted, NULL, 10) : 0],
                         CL_DEVICE_TYPE_ALL, 1, &queue.device, NULL),
          "finding a device");
    queue.context = clCreateContext(NULL, 1, &queue.device, NULL, NULL, &status);
    check(status, "creating a context");
    queue.commands = clCreateCommandQueue(queue.context, queue.device, 0, &status);
    check(status, "creating a queue");
    return queue;
}

void print_build_log(const opencl_queue *queue, const char **lines, cl_uint count) {
    static char log[1 << 20];
    cl_program program = clCreateProgramWithSource(queue->context, count, lines, NULL, NULL);
    clBuildProgram(program, 1, &queue->device, "-cl-std=CL1.2", NULL, NULL);
    clGetProgramBuildInfo(program, queue->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("%.2000s\n", log);
    clReleaseProgram(program);
}

int run_on_target(case_function *function, host_arrays *arrays) {
    static opencl_queue queue;
    void *buffers[MOST_ARRAYS] = {0};
    cl_int status = CL_SUCCESS;
    if (queue.context == NULL) {
        queue = open_queue();
    }
    for (int index = 0; index < arrays->count; index++) {
        buffers[index] = clCreateBuffer(queue.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                        arrays->bytes[index], arrays->data[index], &status);
        check(status, "creating a buffer");
    }
    status = function(buffers, &queue);
    check(clFinish(queue.commands), "running the kernels");
    for (int index = 0; index < arrays->count; index++) {
        check(clEnqueueReadBuffer(queue.commands, buffers[index], CL_TRUE, 0, arrays->bytes[index],
                                  arrays->data[index], 0, NULL, NULL),
              "reading a buffer");
        clReleaseMemObject(buffers[index]);
    }
    return status;
}
