#include "predict/measure/driver.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

static const char *fault_of(const lw_driver *driver, int result) {
    const char *text = NULL;
    (void)driver->cuGetErrorString(result, &text);
    return text != NULL ? text : "an unknown fault";
}

static bool find_call(void *library, const char *name, void *member) {
    void *address = dlsym(library, name);
    memcpy(member, &address, sizeof address);
    return address != NULL;
}

lw_status lw_driver_open(lw_driver *driver, lw_error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    bool is_whole = library != NULL;
#define FIND(name, ...) is_whole = is_whole && find_call(library, #name, (void *)&driver->name);
    LW_DRIVER_CALLS(FIND)
    if (!is_whole) {
        return LW_FAIL(error, LW_ERROR_NO_GPU, "no usable GPU: %s", dlerror());
    }
    int result = driver->cuInit(0);
    result = result == 0 ? driver->cuDeviceGet(&driver->device, 0) : result;
    return result == 0
               ? LW_OK
               : LW_FAIL(error, LW_ERROR_NO_GPU, "no usable GPU: %s", fault_of(driver, result));
}

lw_status lw_driver_check(const lw_driver *driver, int result, const char *call, lw_error *error) {
    return result == 0 ? LW_OK
                       : LW_FAIL(error, LW_ERROR_GPU, "%s: %s", call, fault_of(driver, result));
}
