#include "predict/measure/launcher.h"

#include "predict/measure/driver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TIMED_LAUNCHES 5U
/* Reading this many times the L2's size empties it, and leaves nothing to write back. */
#define EVICTED_CACHES 4U

/* Blocks of 256 threads read 16 bytes each. */
static const char EVICTOR[] =
    ".version 6.3\n.target sm_75\n.address_size 64\n"
    ".visible .entry evict(.param .u64 start) {\n"
    ".reg .b32 %r<6>; .reg .b64 %a<2>;\n"
    "ld.param.u64 %a0, [start]; mov.u32 %r0, %ctaid.x; mov.u32 %r1, %tid.x;\n"
    "mad.lo.u32 %r0, %r0, 256, %r1; mad.wide.u32 %a1, %r0, 16, %a0;\n"
    "ld.volatile.global.v4.u32 {%r2, %r3, %r4, %r5}, [%a1]; ret; }\n";

/* Releasing the context frees all that is on the GPU, unless the caller holds it too. */
typedef struct launcher {
    lw_driver driver;
    const lw_launch *launch;
    lw_error *error;
    void *module;
    void *function;
    uint64_t *addresses; /* of the buffers */
    void **blobs;        /* with those addresses written in */
} launcher;

#define DRIVE(at, ...) LW_DRIVE(&(at)->driver, (at)->error, __VA_ARGS__)

lw_status lw_check_launchable(const lw_launch *launch, lw_error *error) {
    for (uint32_t index = 0; index < LW_COUNT(launch->buffers, lw_launch_buffer); index++) {
        const lw_launch_buffer *buffer = &LW_ITEMS(launch->buffers, lw_launch_buffer)[index];
        if (!buffer->has_size) {
            return LW_FAIL(error, LW_ERROR_ARGUMENT,
                           "%s: a real launch needs the buffer's size, as in ptr:64M",
                           buffer->name);
        }
    }
    return LW_OK;
}

lw_status lw_name_gpu(char *name, size_t size, lw_error *error) {
    lw_driver driver;
    LW_TRY(lw_driver_open(&driver, error));
    LW_DRIVE(&driver, error, cuDeviceGetName, name, (int)size, driver.device);
    return LW_OK;
}

static lw_status load_function(launcher *at, const char *ptx, const char *name, void **module,
                               void **function) {
    char log[300] = "";
    int options[] = {LW_CU_JIT_ERROR_LOG, LW_CU_JIT_ERROR_LOG_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes its numbers so. */
    void *values[] = {log, (void *)(sizeof log - 1)};
    int result = at->driver.cuModuleLoadDataEx(module, ptx, 2, options, values);
    log[strcspn(log, "\n")] = '\0';
    LW_TRY(lw_driver_check(&at->driver, result, log[0] != '\0' ? log : "cuModuleLoadDataEx",
                           at->error));
    DRIVE(at, cuModuleGetFunction, function, *module, name);
    return LW_OK;
}

static lw_status allocate(launcher *at) {
    const lw_launch *launch = at->launch;
    for (uint32_t index = 0; index < LW_COUNT(launch->buffers, lw_launch_buffer); index++) {
        uint64_t bytes = LW_ITEMS(launch->buffers, lw_launch_buffer)[index].bytes;
        DRIVE(at, cuMemAlloc_v2, &at->addresses[index], bytes > 0 ? bytes : 1);
    }
    for (uint32_t index = 0; index < LW_COUNT(launch->blobs, lw_blob); index++) {
        const lw_blob *blob = &LW_ITEMS(launch->blobs, lw_blob)[index];
        at->blobs[index] = lw_new_array(blob->symbol->bytes, 1);
        if (at->blobs[index] == NULL) {
            return LW_FAIL(at->error, LW_ERROR_MEMORY, "out of memory for the launch");
        }
        memcpy(at->blobs[index], blob->bytes.size > 0 ? blob->bytes.data : "", blob->bytes.size);
        lw_blob_point(blob, at->addresses, at->blobs[index]);
    }
    return LW_OK;
}

static lw_status fill_variable(launcher *at, const lw_ptx_symbol *symbol, const void *bytes) {
    lw_buffer name = {0};
    uint64_t address = 0;
    lw_buffer_print(&name, "%.*s", (int)symbol->name.size, symbol->name.data);
    int result =
        at->driver.cuModuleGetGlobal_v2(&address, NULL, at->module, name.failed ? "" : name.data);
    lw_buffer_free(&name);
    LW_TRY(lw_driver_check(&at->driver, result, "cuModuleGetGlobal", at->error));
    DRIVE(at, cuMemcpyHtoD_v2, address, bytes, symbol->bytes);
    return LW_OK;
}

static lw_status fill_memory(launcher *at) {
    const lw_launch *launch = at->launch;
    for (uint32_t index = 0; index < LW_COUNT(launch->buffers, lw_launch_buffer); index++) {
        const lw_launch_buffer *buffer = &LW_ITEMS(launch->buffers, lw_launch_buffer)[index];
        if (buffer->contents.size > 0) {
            DRIVE(at, cuMemcpyHtoD_v2, at->addresses[index], buffer->contents.data, buffer->bytes);
        } else {
            DRIVE(at, cuMemsetD8_v2, at->addresses[index], 0, buffer->bytes);
        }
    }
    for (uint32_t index = 0; index < LW_COUNT(launch->blobs, lw_blob); index++) {
        const lw_ptx_symbol *symbol = LW_ITEMS(launch->blobs, lw_blob)[index].symbol;
        LW_TRY(symbol->space != LW_SPACE_PARAM ? fill_variable(at, symbol, at->blobs[index])
                                               : LW_OK);
    }
    return LW_OK;
}

static lw_status start_kernel(launcher *at) {
    const uint32_t *grid = at->launch->grid;
    const uint32_t *block = at->launch->block;
    DRIVE(at, cuLaunchKernel, at->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
          at->launch->shared_bytes, NULL, at->blobs, NULL);
    return LW_OK;
}

static lw_status await_kernel(launcher *at) {
    return lw_driver_check(&at->driver, at->driver.cuCtxSynchronize(), "the kernel failed",
                           at->error);
}

static int compare_times(const void *left, const void *right) {
    return (*(const float *)left > *(const float *)right) -
           (*(const float *)left < *(const float *)right);
}

static lw_status time_kernel(launcher *at, double *time_ns) {
    void *module = NULL;
    void *evictor = NULL;
    void *events[2];
    int l2_bytes = 0;
    uint64_t evicting = 0;
    void *arguments[] = {&evicting};
    float times[TIMED_LAUNCHES];
    LW_TRY(load_function(at, EVICTOR, "evict", &module, &evictor));
    DRIVE(at, cuDeviceGetAttribute, &l2_bytes, LW_CU_DEVICE_L2_BYTES, at->driver.device);
    uint32_t blocks = EVICTED_CACHES * ((uint32_t)l2_bytes / 4096 + 1);
    DRIVE(at, cuMemAlloc_v2, &evicting, (size_t)blocks * 4096);
    DRIVE(at, cuEventCreate, &events[0], 0);
    DRIVE(at, cuEventCreate, &events[1], 0);
    for (uint32_t run = 0; run < TIMED_LAUNCHES; run++) {
        LW_TRY(fill_memory(at));
        DRIVE(at, cuLaunchKernel, evictor, blocks, 1, 1, 256, 1, 1, 0, NULL, arguments, NULL);
        DRIVE(at, cuEventRecord, events[0], NULL);
        LW_TRY(start_kernel(at));
        DRIVE(at, cuEventRecord, events[1], NULL);
        LW_TRY(await_kernel(at));
        DRIVE(at, cuEventElapsedTime, &times[run], events[0], events[1]);
    }
    qsort(times, TIMED_LAUNCHES, sizeof *times, compare_times);
    *time_ns = round(1e6 * times[TIMED_LAUNCHES / 2]);
    return LW_OK;
}

static lw_status run(launcher *at, void *context, const char *ptx, const char *name,
                     double *time_ns) {
    DRIVE(at, cuCtxSetCurrent, context);
    LW_TRY(load_function(at, ptx, name, &at->module, &at->function));
    DRIVE(at, cuFuncSetAttribute, at->function, LW_CU_FUNCTION_MOST_DYNAMIC_BYTES,
          (int)at->launch->shared_bytes);
    LW_TRY(allocate(at));
    if (time_ns != NULL) {
        return time_kernel(at, time_ns);
    }
    LW_TRY(fill_memory(at));
    LW_TRY(start_kernel(at));
    return await_kernel(at);
}

lw_status lw_launch_on_gpu(const lw_ptx_module *module, const lw_ptx_function *kernel,
                           const lw_launch *launch, double *time_ns, lw_error *error) {
    launcher at = {.launch = launch, .error = error};
    void *context = NULL;
    LW_TRY(lw_driver_open(&at.driver, error));
    DRIVE(&at, cuDevicePrimaryCtxRetain, &context, at.driver.device);
    uint32_t blobs = LW_COUNT(launch->blobs, lw_blob);
    uint32_t buffers = LW_COUNT(launch->buffers, lw_launch_buffer);
    at.addresses = lw_new_array(buffers, sizeof *at.addresses);
    at.blobs = lw_new_array(blobs, sizeof *at.blobs);
    lw_buffer texts = {0};
    lw_buffer_print(&texts, "%.*s%c%.*s", (int)kernel->name.size, kernel->name.data, 0,
                    (int)module->text.size, (const char *)module->text.data);
    lw_status status =
        at.addresses != NULL && at.blobs != NULL && !texts.failed
            ? run(&at, context, (const char *)texts.data + kernel->name.size + 1, texts.data,
                  time_ns)
            : (lw_status)LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the launch");
    for (uint32_t index = 0; at.addresses != NULL && index < buffers; index++) {
        (void)at.driver.cuMemFree_v2(at.addresses[index]);
    }
    (void)at.driver.cuDevicePrimaryCtxRelease_v2(at.driver.device);
    for (uint32_t index = 0; at.blobs != NULL && index < blobs; index++) {
        free(at.blobs[index]);
    }
    free(at.blobs);
    free(at.addresses);
    lw_buffer_free(&texts);
    return status;
}
