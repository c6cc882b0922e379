/* Stands in for libcuda.so.1. Device memory is the host's, and a launch is written to the file that
   FAKE_LOG names. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUCCEEDS(name)                                                                             \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }

SUCCEEDS(cuDeviceGet)
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuModuleLoadDataEx)
SUCCEEDS(cuModuleGetGlobal_v2)
SUCCEEDS(cuFuncSetAttribute)
SUCCEEDS(cuDeviceGetAttribute)
SUCCEEDS(cuEventCreate)
SUCCEEDS(cuEventRecord)

static char subject;

int cuInit(void) {
    return getenv("FAKE_NO_GPU") != NULL;
}

int cuCtxSynchronize(void) {
    return getenv("FAKE_FAULT") != NULL;
}

int cuGetErrorString(int result, const char **text) {
    *text = result != 0 ? "a fake fault" : "no error";
    return 0;
}

int cuDeviceGetName(char *name, int size) {
    const char *given = getenv("FAKE_NAME");
    return snprintf(name, (size_t)size, "%s", given != NULL ? given : "Fake GPU") < 0;
}

int cuModuleGetFunction(void **function, const void *module, const char *name) {
    (void)module;
    *function = strcmp(name, "k") == 0 ? &subject : NULL;
    return 0;
}

int cuMemAlloc_v2(void **address, size_t bytes) {
    *address = malloc(bytes);
    return *address == NULL;
}

int cuMemFree_v2(void *address) {
    free(address);
    return 0;
}

int cuMemsetD8_v2(void *address, unsigned char value, size_t bytes) {
    memset(address, value, bytes);
    return 0;
}

int cuMemcpyHtoD_v2(void *address, const void *source, size_t bytes) {
    memcpy(address, source, bytes);
    return 0;
}

int cuEventElapsedTime(float *ms) {
    static const float TIMES[] = {9, 0.25F, 0.125F, 0.5F, 0.0625F};
    static unsigned turn;
    *ms = TIMES[turn++ % 5];
    return 0;
}

/* The kernel k has two pointers and a number. */
int cuLaunchKernel(const void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   const void *stream, uint32_t ***arguments) {
    (void)stream;
    if (function != &subject) {
        return 0;
    }
    const char *path = getenv("FAKE_LOG");
    FILE *log = path != NULL ? fopen(path, "a") : NULL;
    if (log == NULL) {
        return 1;
    }
    fprintf(log, "%u,%u,%u %u,%u,%u %u: %u %u %u\n", grid_x, grid_y, grid_z, block_x, block_y,
            block_z, shared, **arguments[0], **arguments[1], *(uint32_t *)arguments[2]);
    return fclose(log);
}
