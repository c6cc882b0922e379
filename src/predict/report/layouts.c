/* What to change about a global or local access that wastes sectors. */
#include "predict/report/stages.h"

#include <inttypes.h>
#include <stdlib.h>

/* A longer step between lanes is a row of a matrix rather than a struct. */
#define LARGEST_STRUCT 128

typedef struct advice {
    const lw_finding *finding;
    int64_t bytes;
    int64_t factors[LW_TERMS];
    bool has_linear_access; /* the kernel, elsewhere: it would lose by a swap of the axes */
    lw_buffer text;
} advice;

static void advise_alignment(advice *on) {
    int64_t shift = on->factors[LW_TERM_ONE] & (LW_SECTOR_BYTES - 1);
    for (uint32_t term = LW_TERM_THREAD + 1; term < LW_TERMS; term++) {
        int64_t pitch = llabs(on->factors[term]);
        if (pitch % LW_SECTOR_BYTES != 0 && pitch > LW_SECTOR_BYTES) {
            lw_buffer_print(&on->text,
                            "rows are %" PRId64 " bytes apart; make that %" PRId64
                            ", a multiple of 32, so that each starts on a sector",
                            pitch, (pitch / LW_SECTOR_BYTES + 1) * LW_SECTOR_BYTES);
            return;
        }
    }
    if (on->factors[LW_TERM_THREAD] < 0) {
        shift = (shift + on->bytes) % LW_SECTOR_BYTES;
    }
    if (shift != 0) {
        lw_buffer_print(&on->text,
                        "warps start %" PRId64 " bytes into a sector; move the data up by %" PRId64
                        " bytes, or read aligned rows into shared memory and shift there",
                        shift, LW_SECTOR_BYTES - shift);
    } else {
        lw_buffer_print(&on->text,
                        "give each warp a run that starts and ends on a multiple of 32 bytes");
    }
}

static bool walks_along(const advice *on, int64_t stride) {
    bool walks = false;
    for (uint32_t term = LW_TERM_LOOP; term < LW_TERMS; term++) {
        walks |= on->factors[term] != 0 && llabs(on->factors[term]) < stride;
    }
    return walks;
}

static void advise_stride(advice *on, int64_t stride) {
    lw_buffer_print(&on->text, "lanes are %" PRId64 " bytes apart; ", stride);
    for (uint32_t axis = 1; axis < 3; axis++) {
        if (llabs(on->factors[LW_TERM_THREAD + axis]) == on->bytes) {
            lw_buffer_print(
                &on->text,
                on->has_linear_access
                    ? "threadIdx.%c runs along this array but threadIdx.x along another, so "
                      "transpose a tile in shared memory"
                    : "swap the roles of threadIdx.x and threadIdx.%c, which runs along the array",
                "xyz"[axis]);
            return;
        }
    }
    if (walks_along(on, stride)) {
        lw_buffer_print(
            &on->text,
            "the loop runs along the array, so swap it with the thread index: let a warp share "
            "each row, with lane l taking elements l, l + 32 and so on");
    } else if (stride <= LARGEST_STRUCT) {
        lw_buffer_print(&on->text, "keep each field in an array of its own");
        if (stride == 8 || stride == 16) {
            lw_buffer_print(&on->text, ", or move all %" PRId64 " bytes as one aligned vector",
                            stride);
        }
    } else {
        lw_buffer_print(&on->text,
                        "store the array transposed, or move it in tiles through shared memory");
    }
}

static void advise(advice *on) {
    const lw_finding *finding = on->finding;
    bool is_affine = lw_fit_factors(&finding->tally->fit, on->factors);
    int64_t stride = is_affine ? llabs(on->factors[LW_TERM_THREAD]) : 0;
    if (finding->space == LW_SPACE_LOCAL) {
        lw_buffer_print(&on->text, "lanes index their own arrays differently; keep the arrays in "
                                   "shared memory, as [index][thread]");
    } else if (finding->kind == LW_CLASS_DATA_DEPENDENT) {
        lw_buffer_print(&on->text,
                        "renumber the elements so that neighbouring lanes' indices are close; "
                        "if they are a permutation that is used again, plan it with lw_permute");
    } else if (stride > on->bytes) {
        advise_stride(on, stride);
    } else if (is_affine) {
        advise_alignment(on);
    } else {
        lw_buffer_print(&on->text,
                        "give consecutive lanes consecutive elements, in runs that fill aligned "
                        "sectors of 32 bytes; "
                        "where both sides cannot have that, reorder a tile in shared memory");
    }
}

bool lw_suggest_layouts(lw_prediction *prediction) {
    lw_finding *findings = LW_ITEMS(prediction->accesses, lw_finding);
    uint32_t count = LW_COUNT(prediction->accesses, lw_finding);
    bool has_linear_access = false;
    bool has_memory = true;
    for (uint32_t index = 0; index < count; index++) {
        has_linear_access |=
            findings[index].space == LW_SPACE_GLOBAL &&
            (findings[index].kind == LW_CLASS_LINEAR || findings[index].kind == LW_CLASS_SHIFTED);
    }
    for (uint32_t index = 0; index < count; index++) {
        if (findings[index].space != LW_SPACE_SHARED && lw_excess(&findings[index]) > 1) {
            advice on = {
                &findings[index], findings[index].access->bytes, {0}, has_linear_access, {0}};
            advise(&on);
            has_memory &= lw_keep_text(&on.text, &findings[index].fix);
        }
    }
    return has_memory;
}
