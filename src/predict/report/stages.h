/* The stages of a prediction after its census, in their order. Those that return false ran out of memory. */
#ifndef LW_PREDICT_REPORT_STAGES_H
#define LW_PREDICT_REPORT_STAGES_H

#include "predict/report/prediction.h"

bool lw_list_findings(lw_prediction *prediction);
bool lw_suggest_padding(lw_prediction *prediction);
bool lw_suggest_layouts(lw_prediction *prediction);
bool lw_gather_lines(lw_prediction *prediction);
bool lw_list_notes(lw_prediction *prediction);
lw_status lw_estimate(lw_prediction *prediction, lw_error *error);

/* Moves the text into `to`, for free(). */
static inline bool lw_keep_text(lw_buffer *text, char **to) {
    bool has_memory = !text->failed;
    *to = lw_buffer_release(text);
    return has_memory;
}

#endif
