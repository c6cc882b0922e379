/* What `lanewise tune` prints. The text is made from the JSON, so that they cannot differ. */
#ifndef LW_CLI_TUNE_REPORT_H
#define LW_CLI_TUNE_REPORT_H

#include "cli/tune/request.h"

#include <jansson.h>

/* lw_work_free releases it. */
json_t *tuning_to_json(lw_work *work, const tune_request *request, lw_tuning *tuning);
void print_tuning(const json_t *report);

#endif
