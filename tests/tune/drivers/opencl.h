/* The `queue` of a case under OpenCL. Its arrays are cl_mem objects. */
#ifndef LW_TEST_TUNE_OPENCL_H
#define LW_TEST_TUNE_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

typedef struct opencl_queue {
    cl_context context;
    cl_device_id device;
    cl_command_queue commands;
} opencl_queue;

/* Prints why the kernels do not build. */
void print_build_log(const opencl_queue *queue, const char **lines, cl_uint count);

#endif
