#include "runtime/status.h"

#include <stdarg.h>
#include <stdio.h>

void lw_set_error(lw_error *error, lw_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
