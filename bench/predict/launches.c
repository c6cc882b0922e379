/* Makes many described launches in one process, so that a profiler or a sanitizer starts once. */
#include "predict/launch/files.h"
#include "predict/launch/source.h"
#include "predict/measure/driver.h"
#include "predict/measure/launcher.h"

#include <stdio.h>

typedef struct described {
    json_t *description;
    lw_source_file source;
    lw_launch launch;
    lw_buffer details;
} described;

static lw_status make_launch(described *one, const char *launch_path, lw_error *error) {
    LW_TRY(lw_launch_file_read(launch_path, &one->description, error));
    one->source.kernel_name = json_string_value(json_object_get(one->description, "kernel"));
    LW_TRY(lw_source_load(&one->source, &one->details, error));
    const lw_ptx_module *module = &one->source.module;
    LW_TRY(lw_launch_bind(one->description, module, one->source.kernel, &one->launch, error));
    LW_TRY(lw_check_launchable(&one->launch, error));
    return lw_launch_on_gpu(module, one->source.kernel, &one->launch, NULL, error);
}

static lw_status make_launches(char **paths, lw_error *error) {
    static const char *const NO_FLAGS[] = {NULL};
    lw_driver driver;
    void *context = NULL;
    LW_TRY(lw_driver_open(&driver, error));
    /* Held to the end, so that no launch pays for a new context. */
    LW_DRIVE(&driver, error, cuDevicePrimaryCtxRetain, &context, driver.device);
    lw_status status = LW_OK;
    for (; *paths != NULL && status == LW_OK; paths += 2) {
        described one = {.source = {.path = paths[0], .flags = NO_FLAGS}};
        fprintf(stderr, "%s\n", paths[1]);
        status = make_launch(&one, paths[1], error);
        lw_launch_free(&one.launch);
        lw_source_free(&one.source);
        lw_buffer_free(&one.details);
        json_decref(one.description);
    }
    (void)driver.cuDevicePrimaryCtxRelease_v2(driver.device);
    return status;
}

int main(int argc, char **argv) {
    lw_error error;
    if (argc < 3 || argc % 2 == 0) {
        fputs("Usage: launches KERNEL.ptx LAUNCH.json [KERNEL.ptx LAUNCH.json]...\n", stderr);
        return 2;
    }
    lw_status status = make_launches(argv + 1, &error);
    if (status != LW_OK) {
        fprintf(stderr, "launches: %s\n", error.message);
    }
    return status == LW_OK ? 0 : status == LW_ERROR_NO_GPU ? 3 : 1;
}
