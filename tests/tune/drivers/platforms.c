/* Prints the number and the name of each OpenCL platform that has a device. */
#include "opencl.h"

#include <stdio.h>

#define MOST_PLATFORMS 16

int main(void) {
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    clGetPlatformIDs(MOST_PLATFORMS, platforms, NULL);
    for (int index = 0; index < MOST_PLATFORMS && platforms[index] != NULL; index++) {
        char name[256] = "";
        cl_device_id device = NULL;
        clGetPlatformInfo(platforms[index], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS) {
            printf("%d %s\n", index, name);
        }
    }
    return 0;
}
