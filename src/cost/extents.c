#include "cost/extents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past this many separate extents, their repeats are spread evenly instead of listed. */
#define MOST_LISTED 512U

static size_t count_of(const lw_buffer *extents) {
    return extents->size / sizeof(lw_extent);
}

static int by_first(const void *left, const void *right) {
    uint64_t one = ((const lw_extent *)left)->first;
    uint64_t other = ((const lw_extent *)right)->first;
    return (one > other) - (one < other);
}

void lw_extents_sort(lw_extent *extents, size_t count) {
    qsort(extents, count, sizeof *extents, by_first);
}

void lw_extents_join(lw_buffer *extents, uint32_t granule) {
    lw_extent *items = extents->data;
    size_t kept = 0;
    if (extents->size == 0) {
        return;
    }
    lw_extents_sort(items, count_of(extents));
    for (size_t index = 1; index < count_of(extents); index++) {
        if (items[index].first < items[kept].end + granule) {
            items[kept].end =
                items[index].end > items[kept].end ? items[index].end : items[kept].end;
        } else {
            items[++kept] = items[index];
        }
    }
    extents->size = (kept + 1) * sizeof *items;
}

static int by_step(const void *left, const void *right) {
    int64_t one = ((const lw_stride *)left)->step;
    int64_t other = ((const lw_stride *)right)->step;
    return (one > other) - (one < other);
}

/* Turns the strides forwards, sorts them, and makes one of two that run along the same line. */
static uint32_t simplify(lw_stride *strides, uint32_t count, uint64_t *shift) {
    for (uint32_t index = 0; index < count; index++) {
        if (strides[index].step < 0) {
            *shift += (uint64_t)strides[index].step * (strides[index].count - 1);
            strides[index].step = (int64_t)(0 - (uint64_t)strides[index].step);
        }
    }
    qsort(strides, count, sizeof *strides, by_step);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        lw_stride next = strides[index];
        lw_stride *last = kept > 0 ? &strides[kept - 1] : NULL;
        if (last != NULL && next.step % last->step == 0 &&
            (uint64_t)(next.step / last->step) <= last->count) {
            last->count += (uint64_t)(next.step / last->step) * (next.count - 1);
        } else if (next.step > 0) {
            strides[kept++] = next;
        }
    }
    return kept;
}

/* By doubling. Returns how many of the stride's repeats are listed. */
static uint64_t list_repeats(lw_buffer *extents, lw_stride stride, uint32_t granule) {
    uint64_t listed = 1;
    while (listed < stride.count && count_of(extents) <= MOST_LISTED) {
        uint64_t more = listed < stride.count - listed ? listed : stride.count - listed;
        size_t count = count_of(extents);
        lw_extent *added = lw_buffer_extend(extents, extents->size);
        if (added == NULL) {
            break;
        }
        for (size_t index = 0; index < count; index++) {
            added[index] = (added - count)[index];
            added[index].first += more * (uint64_t)stride.step;
            added[index].end += more * (uint64_t)stride.step;
        }
        lw_extents_join(extents, granule);
        listed += more;
    }
    return listed;
}

static lw_extent rounded(lw_extent extent, uint64_t unit) {
    return (lw_extent){extent.first / unit * unit, (extent.end + unit - 1) / unit * unit, 1};
}

void lw_extents_repeat(lw_buffer *extents, const lw_stride *given, uint32_t count, uint32_t granule,
                       lw_buffer *result) {
    lw_stride strides[LW_PATTERN_STRIDES];
    memcpy(strides, given, count * sizeof *given);
    uint64_t shift = 0;
    count = simplify(strides, count, &shift);
    lw_extents_join(extents, granule);
    double repeats = 1;
    uint64_t reach = 0;
    uint64_t steps = granule; /* their lowest bit is how finely the unlisted repeats are aligned */
    for (uint32_t index = 0; index < count; index++) {
        uint64_t listed = list_repeats(extents, strides[index], granule);
        repeats *= (double)strides[index].count / (double)listed;
        reach += (strides[index].count - listed) * (uint64_t)strides[index].step;
        steps |= listed < strides[index].count ? (uint64_t)strides[index].step : 0;
    }
    const lw_extent *items = extents->data;
    uint64_t unit = steps & (0 - steps);
    double bytes = 0;
    for (size_t index = 0; index < count_of(extents); index++) {
        lw_extent whole =
            rounded((lw_extent){items[index].first + shift, items[index].end + shift, 1}, unit);
        bytes += (double)(whole.end - whole.first + granule - unit);
        if (reach == 0) {
            lw_buffer_append(result, &whole, sizeof whole);
        }
    }
    if (reach > 0 && extents->size > 0) {
        lw_extent all = {items[0].first + shift, items[count_of(extents) - 1].end + shift + reach,
                         1};
        all = rounded(all, granule);
        all.density = bytes * repeats / (double)(all.end - all.first);
        lw_buffer_append(result, &all, sizeof all);
    }
    result->failed |= extents->failed;
    lw_buffer_free(extents);
}

double lw_extents_bytes(const lw_buffer *extents) {
    size_t count = count_of(extents);
    lw_extent *edges = lw_new_array(2 * count, sizeof *edges);
    if (edges == NULL || extents->failed) {
        free(edges);
        return -1;
    }
    for (size_t index = 0; index < count; index++) {
        lw_extent extent = ((const lw_extent *)extents->data)[index];
        double density = extent.end > extent.first ? fmin(1, extent.density) : 0;
        edges[2 * index] = (lw_extent){.first = extent.first, .end = 1, .density = density};
        edges[2 * index + 1] =
            (lw_extent){.first = extent.end, .end = UINT64_MAX, .density = -density};
    }
    lw_extents_sort(edges, 2 * count);
    double bytes = 0;
    double density = 0;
    uint64_t open = 0; /* so that rounding leaves nothing in the vast gaps between buffers */
    for (size_t index = 0; index + 1 < 2 * count; index++) {
        open += edges[index].end;
        density = open != 0 ? density + edges[index].density : 0;
        bytes += fmax(0, fmin(1, density)) * (double)(edges[index + 1].first - edges[index].first);
    }
    free(edges);
    return bytes;
}
