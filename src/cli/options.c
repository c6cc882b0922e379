#include "cli/options.h"

#include "runtime/input.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *device_name(lw_device device) {
    return device == LW_DEVICE_GPU ? "gpu" : device == LW_DEVICE_HOST ? "host" : "auto";
}

lw_status parse_device(const char *text, lw_device *device, lw_error *error) {
    for (lw_device candidate = LW_DEVICE_AUTO; candidate <= LW_DEVICE_HOST; candidate++) {
        if (strcasecmp(text, device_name(candidate)) == 0) {
            *device = candidate;
            return LW_OK;
        }
    }
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "--device takes auto, gpu or host, not '%s'", text);
}

lw_status refuse_option(int code, char *const *argv, lw_error *error) {
    /* Within a cluster of letters, optind has not moved on yet. */
    char letter[] = {'-', (char)optopt, '\0'};
    const char *option = optopt != 0 && optopt <= UCHAR_MAX ? letter : argv[optind - 1];
    const char *fault = code == ':'          ? "needs a value"
                        : optopt > UCHAR_MAX ? "takes no value"
                                             : "is unknown";
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "option '%s' %s; try 'lanewise %s --help'", option,
                   fault, argv[0]);
}

static bool is_same_file(const char *path, const char *other) {
    struct stat one;
    struct stat two;
    return strcmp(path, other) == 0 || (stat(path, &one) == 0 && stat(other, &two) == 0 &&
                                        one.st_dev == two.st_dev && one.st_ino == two.st_ino);
}

lw_status check_apart(const char *option, const char *path, const char *role, const char *other,
                      lw_error *error) {
    if (path != NULL && other != NULL && is_same_file(path, other)) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "%s: %s would overwrite %s; give it another file",
                       lw_path_tail(path), option, role);
    }
    return LW_OK;
}
