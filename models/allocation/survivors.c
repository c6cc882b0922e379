/* What a collection must do to the allocator, from the ghost's own list of objects. */
#include "allocation/allocation.h"

#include <inttypes.h>
#include <string.h>

static uint32_t place_count(void) {
    return world.heap.regions * PLACES_IN_A_REGION;
}

void observe_candidate(void *next) {
    candidate *last = next;
    if (last->ref != 0) {
        model_note("%s granule %u", last->kept ? "keeps" : "drops", lw_ref_granule(last->ref));
        model_cover("garbage", !last->kept);
        if (!last->kept) {
            objects[last->place] = (ghost_object){0, 0};
        }
        last->place++;
    }
    uint32_t place = last->place;
    while (place < place_count() && objects[place].granules == 0) {
        place++;
    }
    *last = (candidate){.place = place};
    if (place < place_count()) {
        uint32_t granule = objects[place].first_granule;
        last->ref = lw_granule_ref(granule + (objects[place].granules > LW_SMALL_GRANULES));
        last->pinned = granule < world.ballast * LW_REGION_GRANULES;
    }
}

static void check_survey(lw_phase next) {
    const lw_control *control = world.collector.control;
    uint64_t usage = control->tallies[(next.tally + LW_TALLIES - 1) % LW_TALLIES].usage;
    model_require("survey_exact", usage == ghost->usage,
                  "the survey finds usage %#" PRIx64 ", not %#" PRIx64, usage, ghost->usage);
    bool needed = ghost->surveyed || ghost->was_full;
    model_require("survey_exact", (next.kind == LW_PHASE_ROOTS) == needed,
                  "the survey decides %s a collection", needed ? "against" : "for");
    model_cover("collected_when_full", ghost->was_full);
    model_cover("collected_on_request", ghost->surveyed);
    ghost->surveyed = true;
}

/* From here on, what the dead objects had counts as room. */
static void forget_garbage(void) {
    memset(ghost, 0, sizeof *ghost + lw_bitmap_words(world.collector) * sizeof(uint32_t));
    for (uint32_t place = 0; place < place_count(); place++) {
        if (objects[place].granules != 0) {
            occupy(objects[place].first_granule, objects[place].granules);
        }
    }
}

/* With this, fails_only_when_full speaks of all garbage: it finds room by the regions' labels. */
static void check_garbage_reusable(void) {
    for (uint32_t region = 0; region < world.heap.regions; region++) {
        uint32_t occupied = 0;
        for (uint32_t word = 0; word < LW_REGION_BITMAP_WORDS; word++) {
            occupied |= ghost->occupied[region * LW_REGION_BITMAP_WORDS + word];
        }
        model_require("garbage_reusable",
                      occupied != 0 || world.heap.region_use[region] == LW_USE_FREE,
                      "region %u has no survivor, and is not free", region);
    }
}

static void cover_groups(void) {
    lw_heap_view heap = world.heap;
    for (uint32_t run = 0; run < heap.pool->run_count; run++) {
        uint32_t first = heap.runs[run].first_region;
        model_cover("run_across_groups", first < 32 && first + lw_run_length(heap, run) > 32);
        model_cover("run_in_each_group", first >= 32 && heap.runs[0].first_region < 32);
    }
}

void observe_turn(void *begun) {
    lw_phase phase = ((const turn *)begun)->phase;
    lw_phase_kind last = ((const turn *)begun)->last;
    small_heap_note_phase(phase.kind);
    if (phase.kind == LW_PHASE_SURVEY) {
        check_at_rest();
    } else if (last == LW_PHASE_SURVEY) {
        check_survey(phase);
    } else if (phase.kind == LW_PHASE_DONE) {
        forget_garbage();
        check_garbage_reusable();
        cover_groups();
        check_at_rest();
    }
}
