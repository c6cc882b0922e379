/* `lanewise collect`: collect.c parses, collect_run.c does the work, collect_report.c prints. */
#ifndef LW_CLI_COLLECT_H
#define LW_CLI_COLLECT_H

#include "runtime/traversal.h"

#include <lanewise/heap.h>

typedef struct collect_request {
    const char *path;
    const char **root_ids; /* as typed */
    size_t root_count;
    const char *save_path; /* or NULL */
    bool keep_garbage;
    uint64_t heap_bytes; /* 0 to fit the file */
    lw_device device;
    bool json;
    bool help;
} collect_request;

typedef struct collect_result {
    const char *format;
    uint32_t title_lines;
    uint64_t objects;
    lw_traversal expected;
    lw_device_info device;
    lw_heap_stats stats;
    double read_ms;
    double build_ms;
    double check_ms;
} collect_result;

/* LW_ERROR_INVARIANT if the collection was wrong. */
lw_status collect_run(const collect_request *request, collect_result *result, lw_error *error);

void collect_print_text(const collect_request *request, const collect_result *result);
lw_status collect_print_json(const collect_request *request, const collect_result *result,
                             lw_error *error);

#endif
