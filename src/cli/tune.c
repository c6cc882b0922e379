/* Hands over to lanewise-tune, which alone needs libclang and isl. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM "lanewise-tune"

int tune_command(int argc, char **argv) {
    (void)argc;
    char path[PATH_MAX + sizeof PROGRAM] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash != NULL ? slash + 1 : path, PROGRAM, sizeof PROGRAM);
    execvp(path, argv);
    lw_error error;
    lw_set_error(&error, LW_ERROR_IO,
                 "cannot run " PROGRAM ", which belongs beside this program: %s. It is built where "
                 "libclang 19 and isl are installed; `make setup` installs them",
                 strerror(errno));
    return report_failure(&error);
}
