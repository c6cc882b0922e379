/* The applications' task functions, for both back ends. A task is a piece of a row. */
#ifndef LW_APPS_TASKS_H
#define LW_APPS_TASKS_H

#include "apps/problem.h"
#include "apps/wide.h"

/* A lane for each four of 32 columns; for each four of a typical row's entries; and for each of a
   typical oriented row's. */
#define LW_SPMM_LANES 8U
#define LW_PAGERANK_LANES 4U
#define LW_TRIANGLES_LANES 8U

/* In a target: the sum is not a row's, but one of several that the next stage adds up. */
#define LW_PARTIAL 0x80000000U

/* The words of a piece. */
enum {
    LW_PIECE_FIRST,
    LW_PIECE_END,
    LW_PIECE_TARGET,                      /* of a sum */
    LW_PIECE_SCALE,                       /* of a rank, as a float's bits */
    LW_PIECE_ROW_FIRST = LW_PIECE_TARGET, /* of triangles */
    LW_PIECE_ROW_END,
};

/* What a launch works on. A sum's indices come in fours, filled up with that of a row of zeros. */
typedef struct lw_pass {
    const lw_words *pieces; /* by position */
    const lw_words *indices;
    const lw_floats *values;
    const float *in;
    float *out, *partials;
    uint32_t width;
    /* For triangles. */
    const uint32_t *starts, *neighbours;
    uint32_t *counts; /* by position */
} lw_pass;

LW_PORTABLE void lw_multiply_piece(lw_task task, const lw_pass *pass) {
    lw_words piece = lw_stream_words(pass->pieces + task.position);
    uint32_t target = piece.at[LW_PIECE_TARGET];
    uint32_t row_bytes = pass->width * (uint32_t)sizeof(float);
    for (uint32_t column = 4 * task.lane; column < pass->width; column += 4 * task.lanes) {
        lw_floats sums = {{0}};
        const char *in = (const char *)(pass->in + column);
        /* A four ahead, so that the wait for indices overlaps the wait for rows. */
        lw_words ahead = lw_stream_words(pass->indices + piece.at[LW_PIECE_FIRST]);
        LW_ONE_TURN
        for (uint32_t four = piece.at[LW_PIECE_FIRST]; four < piece.at[LW_PIECE_END]; four++) {
            lw_floats rows[4];
            for (int entry = 0; entry < 4; entry++) {
                rows[entry] = lw_read_floats(in + (uint64_t)ahead.at[entry] * row_bytes);
            }
            lw_floats values = lw_stream_floats(pass->values + four);
            ahead = lw_stream_words(pass->indices + four + 1);
            for (int entry = 0; entry < 4; entry++) {
                for (int own = 0; own < 4; own++) {
                    sums.at[own] += values.at[entry] * rows[entry].at[own];
                }
            }
        }
        float *out = target >= LW_PARTIAL ? pass->partials : pass->out;
        LW_STREAM_OUT(out + (uint64_t)(target % LW_PARTIAL) * pass->width + column, &sums);
    }
}

/* A vertex keeps its rank over its degree, which is what its neighbours add up. */
LW_PORTABLE void lw_rank_piece(lw_task task, const lw_pass *pass) {
    lw_words piece = lw_stream_words(pass->pieces + task.position);
    uint32_t target = piece.at[LW_PIECE_TARGET];
    float sum = 0;
    LW_ONE_TURN
    for (uint32_t four = piece.at[LW_PIECE_FIRST] + task.lane; four < piece.at[LW_PIECE_END];
         four += task.lanes) {
        lw_words from = lw_stream_words(pass->indices + four);
        sum += (LW_READ(pass->in + from.at[0]) + LW_READ(pass->in + from.at[1])) +
               (LW_READ(pass->in + from.at[2]) + LW_READ(pass->in + from.at[3]));
    }
    sum = lw_task_sum(task, sum);
    float scale = 0;
    memcpy(&scale, &piece.at[LW_PIECE_SCALE], sizeof scale);
    if (task.lane == 0 && target >= LW_PARTIAL) {
        pass->partials[target % LW_PARTIAL] = sum;
    } else if (task.lane == 0) {
        pass->out[target] = ((float)(1 - LW_DAMPING) + (float)LW_DAMPING * sum) * scale;
    }
}

/* The row is not empty. */
LW_PORTABLE bool lw_row_holds(const uint32_t *row, uint32_t length, uint32_t wanted) {
    while (length > 1) {
        uint32_t half = length / 2;
        row += LW_READ(row + half) <= wanted ? half : 0;
        length -= half;
    }
    return LW_READ(row) == wanted;
}

LW_PORTABLE void lw_count_piece(lw_task task, const lw_pass *pass) {
    lw_words piece = lw_stream_words(pass->pieces + task.position);
    const uint32_t *row = pass->neighbours + piece.at[LW_PIECE_ROW_FIRST];
    uint32_t length = piece.at[LW_PIECE_ROW_END] - piece.at[LW_PIECE_ROW_FIRST];
    uint32_t count = 0;
    for (uint32_t edge = piece.at[LW_PIECE_FIRST]; edge < piece.at[LW_PIECE_END]; edge++) {
        const uint32_t *ends = pass->starts + LW_READ(pass->neighbours + edge);
        uint32_t end = LW_READ(ends + 1);
        for (uint32_t at = LW_READ(ends) + task.lane; at < end; at += task.lanes) {
            count += lw_row_holds(row, length, LW_READ(pass->neighbours + at));
        }
    }
    count = lw_task_count(task, count);
    if (task.lane == 0) {
        pass->counts[task.position] = count;
    }
}

#ifdef __cplusplus
extern "C" {
#endif

lw_status lw_launch_pass_on_host(lw_app app, const lw_schedule *schedule, lw_pass pass,
                                 lw_error *error);
lw_status lw_launch_pass_on_gpu(lw_app app, const lw_schedule *schedule, lw_pass pass,
                                lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
