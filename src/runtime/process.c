#include "runtime/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

lw_status lw_scratch_open(lw_path *folder, lw_error *error) {
    if (folder->text[0] != '\0') {
        return LW_OK;
    }
    const char *parent = getenv("TMPDIR");
    parent = parent != NULL && *parent != '\0' ? parent : P_tmpdir;
    (void)snprintf(folder->text, sizeof folder->text, "%s/lanewise-XXXXXX", parent);
    if (mkdtemp(folder->text) == NULL) {
        folder->text[0] = '\0';
        return LW_FAIL(error, LW_ERROR_IO, "%s: cannot make a folder: %s", parent, strerror(errno));
    }
    return LW_OK;
}

lw_path lw_scratch_file(const lw_path *folder, const char *name) {
    lw_path path;
    (void)snprintf(path.text, sizeof path.text, "%.4000s/%.80s", folder->text, name);
    return path;
}

void lw_scratch_remove(lw_path *folder) {
    DIR *listing = folder->text[0] != '\0' ? opendir(folder->text) : NULL;
    if (listing != NULL) {
        for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
        }
        (void)closedir(listing);
        (void)rmdir(folder->text);
    }
    folder->text[0] = '\0';
}

lw_status lw_run_program(const char *const *arguments, const char *log, int *exit_status,
                         lw_error *error) {
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int outcome = 0;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault == 0) {
        (void)posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log,
                                               O_WRONLY | O_CREAT | O_TRUNC, 0600);
        (void)posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        fault =
            posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    if (fault == 0 && waitpid(child, &outcome, 0) < 0) {
        fault = errno;
    }
    if (fault != 0 && fault != ENOENT) {
        return LW_FAIL(error, LW_ERROR_IO, "cannot run %s: %s", arguments[0], strerror(fault));
    }
    *exit_status = fault != 0           ? LW_PROGRAM_MISSING
                   : WIFEXITED(outcome) ? WEXITSTATUS(outcome)
                                        : 128 + WTERMSIG(outcome);
    return LW_OK;
}
