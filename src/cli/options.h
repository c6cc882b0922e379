/* Values of command-line options that any subcommand may take. */
#ifndef LW_CLI_OPTIONS_H
#define LW_CLI_OPTIONS_H

#include "formats/quantity.h"

/* "gpu", "host" or "auto". */
const char *device_name(lw_device device);
lw_status parse_device(const char *text, lw_device *device, lw_error *error);

/* Words what getopt_long refused. `code` is its result, for option letters that begin with ':'. */
lw_status refuse_option(int code, char *const *argv, lw_error *error);

/* Refuses an output `path` that is the file `other`, whose `role` the message names. Either may be NULL. */
lw_status check_apart(const char *option, const char *path, const char *role, const char *other,
                      lw_error *error);

#endif
