/* The scheduler's kernel is a template, in <lanewise/device/schedule.h>. This words its failures. */
#include <lanewise/schedule.h>

#include "runtime/cuda_status.h"

lw_status lw_schedule_launch_status(int cuda_error, lw_error *error) {
    return lw_cuda_status((cudaError_t)cuda_error, "launching a schedule", error);
}
