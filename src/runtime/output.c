#include "runtime/output.h"

#include "runtime/input.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static lw_status cannot_write(const char *path, const char *cause, lw_error *error) {
    return LW_FAIL(error, LW_ERROR_IO, "%s: cannot write: %s", lw_path_tail(path), cause);
}

/* In the target's folder, because a rename is atomic only within a file system.
   Not mkstemp, whose files ignore the user's umask. */
static FILE *create_beside(const char *target, char name[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    int folder_length = slash == NULL ? 0 : (int)(slash + 1 - target);
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.lanewise-%d-%u.tmp", folder_length, target, getpid(),
                     attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(name, "wbxe");
        if (file != NULL || errno != EEXIST) {
            return file;
        }
    }
}

lw_status lw_write_file(const char *path, lw_file_writer *writer, const void *context,
                        lw_error *error) {
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) != NULL ? resolved : path;
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    if (replaces && !S_ISREG(old.st_mode)) {
        return cannot_write(path, "it exists and is not a regular file", error);
    }
    char temporary[PATH_MAX];
    FILE *file = create_beside(target, temporary);
    if (file == NULL) {
        return cannot_write(path, strerror(errno), error);
    }
    if (replaces) {
        /* Some file systems have no permissions to set. */
        (void)fchmod(fileno(file), old.st_mode & ACCESSPERMS);
    }
    lw_status status = writer(file, context, error);
    if (status == LW_OK && (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0)) {
        status = cannot_write(path, strerror(errno), error);
    }
    bool closed = fclose(file) == 0;
    if (status == LW_OK && (!closed || rename(temporary, target) != 0)) {
        status = cannot_write(path, strerror(errno), error);
    }
    if (status != LW_OK) {
        (void)unlink(temporary);
    }
    return status;
}

static lw_status put_text(FILE *file, const void *text, lw_error *error) {
    (void)error;
    fputs(text, file);
    return LW_OK;
}

lw_status lw_write_text(const char *path, const char *text, lw_error *error) {
    return lw_write_file(path, put_text, text, error);
}
