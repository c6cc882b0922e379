#include "harness/races.h"

#include "harness/intern.h"
#include "harness/memory.h"
#include "harness/verdict.h"

#include <string.h>

#define MAX_SPANS 512U
#define UNSAVED UINT32_MAX

typedef struct span {
    uint32_t kind;
    holders known_to;
    uint32_t start;
    uint32_t end;
} span;

/* What one lane has touched since the barrier: sorted, with neighbours joined. */
typedef struct footprint {
    uint32_t number;
    uint32_t count;
    span spans[MAX_SPANS];
} footprint;

typedef struct race {
    bool found;
    uint32_t lane;
    uint32_t earlier_lane;
    span access;
    span earlier;
} race;

static footprint footprints[MODEL_MAX_LANES];
static uint32_t lane_count;
static race unreported;

void races_barrier(void) {
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        footprints[lane].number = footprints[lane].count = 0;
    }
}

void races_reset(uint32_t lanes) {
    lane_count = lanes;
    races_barrier();
}

static bool lies_before(span left, span right) {
    if (left.kind != right.kind) {
        return left.kind < right.kind;
    }
    return left.known_to != right.known_to ? left.known_to < right.known_to
                                           : left.end < right.start;
}

static void insert(footprint *print, span added) {
    span *spans = print->spans;
    uint32_t first = 0;
    while (first < print->count && lies_before(spans[first], added)) {
        first++;
    }
    uint32_t past = first;
    for (; past < print->count && !lies_before(added, spans[past]); past++) {
        added.start = spans[past].start < added.start ? spans[past].start : added.start;
        added.end = spans[past].end > added.end ? spans[past].end : added.end;
    }
    if (past == first + 1 && memcmp(&spans[first], &added, sizeof added) == 0) {
        return;
    }
    if (print->count == MAX_SPANS) {
        model_give_up("a lane touched over %u separate places between barriers", MAX_SPANS);
    }
    memmove(&spans[first + 1], &spans[past], (print->count - past) * sizeof *spans);
    spans[first] = added;
    print->count = print->count + 1 - (past - first);
    print->number = UNSAVED;
}

void races_report(void) {
    static const char *const kinds[] = {"port read", "port write", "plain read", "plain write"};
    if (!unreported.found) {
        return;
    }
    span access = unreported.access;
    span earlier = unreported.earlier;
    uint32_t start = access.start > earlier.start ? access.start : earlier.start;
    model_require("no_data_race", false, "nothing orders lane %u's %s of %s after lane %u's %s",
                  unreported.lane, kinds[access.kind], memory_name(memory_area + start),
                  unreported.earlier_lane, kinds[earlier.kind]);
    verdict_watch(start);
    unreported.found = false;
}

void races_access(uint32_t lane, const void *start, size_t bytes, uint32_t kind) {
    uint32_t offset = (uint32_t)((const unsigned char *)start - memory_area);
    span access = {kind, holder_of(lane), offset, offset + (uint32_t)bytes};
    for (uint32_t other = 0; other < lane_count; other++) {
        for (uint32_t index = 0; other != lane && index < footprints[other].count; index++) {
            span earlier = footprints[other].spans[index];
            if (earlier.start < access.end && access.start < earlier.end &&
                (earlier.kind | kind) == (RACES_WRITES | RACES_PLAIN) &&
                (earlier.known_to & access.known_to) == 0 && !unreported.found) {
                unreported = (race){true, lane, other, access, earlier};
            }
        }
    }
    insert(&footprints[lane], access);
}

void races_pass_on(transfer news) {
    static span old[MAX_SPANS];
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        footprint *print = &footprints[lane];
        uint32_t count = print->count;
        memcpy(old, print->spans, count * sizeof *old);
        print->count = 0;
        for (uint32_t index = 0; index < count; index++) {
            old[index].known_to = after_transfer(old[index].known_to, news);
            insert(print, old[index]);
        }
    }
}

void races_save(uint32_t *numbers) {
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        footprint *print = &footprints[lane];
        if (print->number == UNSAVED) {
            print->number = intern(print->spans, print->count * sizeof(span));
        }
        numbers[lane] = print->number;
    }
}

void races_restore(const uint32_t *numbers) {
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        footprint *print = &footprints[lane];
        if (print->number != numbers[lane]) {
            print->number = numbers[lane];
            print->count = (uint32_t)(intern_size(print->number) / sizeof(span));
            memcpy(print->spans, intern_bytes(print->number), intern_size(print->number));
        }
    }
}
