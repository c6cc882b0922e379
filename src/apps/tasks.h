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

/* Each lane loads a four of entries and lends it to the team, which so waits for the matrix once. */
LW_PORTABLE lw_floats lw_multiply_columns(lw_task task, const lw_pass *pass, lw_words piece,
                                          const char *in) {
    uint32_t row_bytes = pass->width * (uint32_t)sizeof(float);
    uint32_t end = piece.at[LW_PIECE_END];
    lw_floats sums = {{0}};
    for (uint32_t first = piece.at[LW_PIECE_FIRST]; first < end; first += task.lanes) {
        uint32_t own = first + task.lane < end ? first + task.lane : first;
        lw_words indices = lw_stream_words(pass->indices + own);
        lw_words values = lw_stream_words((const lw_words *)(pass->values + own));
        LW_ONE_TURN
        for (uint32_t lender = 0; lender < task.lanes && first + lender < end; lender++) {
            lw_floats rows[4];
            for (int entry = 0; entry < 4; entry++) {
                uint64_t row = lw_task_share(task, indices.at[entry], lender);
                rows[entry] = lw_read_floats(in + row * row_bytes);
            }
            for (int entry = 0; entry < 4; entry++) {
                float value = lw_float_of(lw_task_share(task, values.at[entry], lender));
                for (int column = 0; column < 4; column++) {
                    sums.at[column] += value * rows[entry].at[column];
                }
            }
        }
    }
    return sums;
}

LW_PORTABLE void lw_multiply_piece(lw_task task, const lw_pass *pass) {
    lw_words piece = lw_stream_words(pass->pieces + task.position);
    uint32_t target = piece.at[LW_PIECE_TARGET];
    for (uint32_t first = 0; first < pass->width; first += 4 * task.lanes) {
        uint32_t column = first + 4 * task.lane;
        bool has_columns = column < pass->width;
        lw_floats sums = lw_multiply_columns(task, pass, piece,
                                             (const char *)(pass->in + (has_columns ? column : 0)));
        float *out = target >= LW_PARTIAL ? pass->partials : pass->out;
        if (has_columns) {
            LW_STREAM_OUT(out + (uint64_t)(target % LW_PARTIAL) * pass->width + column, &sums);
        }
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
    float scale = lw_float_of(piece.at[LW_PIECE_SCALE]);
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
