/* The command line of `lanewise tune`. */
#ifndef LW_CLI_TUNE_REQUEST_H
#define LW_CLI_TUNE_REQUEST_H

#include "tune/emit/emit.h"
#include "tune/tuning.h"

typedef struct tune_request {
    lw_tuning_request tuning;
    lw_card card;
    const char *output_path;
    const char *prefix;
    lw_language language;
    bool json, help;
} tune_request;

extern const char TUNE_HELP[];

/* Also sets `work->path`. */
void parse_tune_request(lw_work *work, int argc, char **argv, tune_request *request);

/* Ends the work if a call that took `error` has failed. */
static inline void insist(lw_work *work, lw_status status, const lw_error *error) {
    if (status != LW_OK) {
        lw_abandon(work, *error);
    }
}

#endif
