#include "cost/footprint.h"

#include "cost/extents.h"
#include "runtime/hash.h"

#include <stdlib.h>
#include <string.h>

/* Patterns with equal strides are repeated together, so that their lanes can fill each other's gaps.
   Those that find their group's place taken have it emptied first. */
#define GROUPS 1024U
#define FIRST_PAGES 1024U
/* Samples are scaled up within each cluster of pages: within each buffer, that is. */
#define CLUSTER_GAP (UINT64_C(1) << 36)

typedef struct group {
    uint64_t key;
    uint32_t stride_count;
    lw_stride strides[LW_PATTERN_STRIDES];
    lw_buffer extents;
    size_t joined_size;
} group;

/* A bit for each of 64 consecutive granules. */
typedef struct page {
    uint64_t number;
    uint64_t touched;
} page;

struct lw_footprint {
    uint32_t granule;
    group groups[GROUPS];
    page *pages; /* a hash table */
    size_t page_room;
    size_t page_count;
    lw_buffer extents;
    size_t exact_size; /* of the extents that are no sample; SIZE_MAX while all are */
};

lw_footprint *lw_footprint_create(uint32_t granule_bytes) {
    lw_footprint *footprint = calloc(1, sizeof *footprint);
    if (footprint != NULL) {
        footprint->granule = granule_bytes;
        footprint->exact_size = SIZE_MAX;
    }
    return footprint;
}

void lw_footprint_destroy(lw_footprint *footprint) {
    if (footprint != NULL) {
        for (uint32_t index = 0; index < GROUPS; index++) {
            lw_buffer_free(&footprint->groups[index].extents);
        }
        lw_buffer_free(&footprint->extents);
        free(footprint->pages);
        free(footprint);
    }
}

static page *find_page(page *pages, size_t room, uint64_t number) {
    size_t slot = lw_hash(0, number) & (room - 1);
    while (pages[slot].touched != 0 && pages[slot].number != number) {
        slot = (slot + 1) & (room - 1);
    }
    return &pages[slot];
}

static bool make_room(lw_footprint *footprint) {
    if (2 * (footprint->page_count + 32) <= footprint->page_room) {
        return true;
    }
    size_t room = footprint->page_room > 0 ? 2 * footprint->page_room : FIRST_PAGES;
    page *pages = footprint->extents.failed ? NULL : calloc(room, sizeof *pages);
    if (pages == NULL) {
        footprint->extents.failed = true;
        return false;
    }
    for (size_t slot = 0; slot < footprint->page_room; slot++) {
        if (footprint->pages[slot].touched != 0) {
            *find_page(pages, room, footprint->pages[slot].number) = footprint->pages[slot];
        }
    }
    free(footprint->pages);
    footprint->pages = pages;
    footprint->page_room = room;
    return true;
}

static void add_single(lw_footprint *footprint, const lw_pattern *pattern) {
    page *last = NULL;
    for (uint32_t lanes = make_room(footprint) ? pattern->active : 0; lanes != 0;
         lanes &= lanes - 1) {
        uint64_t granule =
            pattern->addresses[__builtin_ctz(lanes)] >> __builtin_ctz(footprint->granule);
        if (last == NULL || last->number != granule / 64) {
            last = find_page(footprint->pages, footprint->page_room, granule / 64);
            footprint->page_count += last->touched == 0;
            last->number = granule / 64;
        }
        last->touched |= UINT64_C(1) << granule % 64;
    }
}

static void empty_group(lw_footprint *footprint, group *own) {
    if (own->extents.size > 0 || own->extents.failed) {
        lw_extents_repeat(&own->extents, own->strides, own->stride_count, footprint->granule,
                          &footprint->extents);
    }
    *own = (group){0};
}

static void add_repeated(lw_footprint *footprint, const lw_pattern *pattern, uint64_t key) {
    group *own = &footprint->groups[key % GROUPS];
    for (uint32_t probe = 1; probe < 8 && own->key != key && own->key != 0; probe++) {
        own = &footprint->groups[(key + probe) % GROUPS];
    }
    if (own->key != key) {
        empty_group(footprint, own);
        own->key = key;
        own->stride_count = pattern->stride_count;
        memcpy(own->strides, pattern->strides, sizeof own->strides);
    }
    lw_extent *last = NULL;
    for (uint32_t lanes = pattern->active; lanes != 0; lanes &= lanes - 1) {
        uint64_t address = pattern->addresses[__builtin_ctz(lanes)];
        if (last != NULL && address >= last->first && address <= last->end) {
            last->end = address + pattern->bytes > last->end ? address + pattern->bytes : last->end;
        } else if ((last = lw_buffer_extend(&own->extents, sizeof *last)) != NULL) {
            *last = (lw_extent){address, address + pattern->bytes, 1};
        }
    }
    if (own->extents.size > 2 * own->joined_size + 4096) {
        lw_extents_join(&own->extents, footprint->granule);
        own->joined_size = own->extents.size;
    }
}

void lw_footprint_add(lw_footprint *footprint, const lw_pattern *pattern) {
    uint64_t key = 0;
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        lw_stride stride = pattern->strides[index];
        key = stride.step != 0 ? lw_hash(lw_hash(key, (uint64_t)stride.step), stride.count) : key;
    }
    if (key == 0) {
        add_single(footprint, pattern);
    } else {
        add_repeated(footprint, pattern, key);
    }
}

static void gather_extents(lw_footprint *footprint) {
    for (uint32_t index = 0; index < GROUPS; index++) {
        empty_group(footprint, &footprint->groups[index]);
    }
    uint64_t page_bytes = UINT64_C(64) * footprint->granule;
    for (size_t slot = 0; slot < footprint->page_room; slot++) {
        page own = footprint->pages[slot];
        if (own.touched != 0) {
            lw_extent extent = {own.number * page_bytes, (own.number + 1) * page_bytes,
                                __builtin_popcountll(own.touched) / 64.0};
            lw_buffer_append(&footprint->extents, &extent, sizeof extent);
        }
    }
    free(footprint->pages);
    footprint->pages = NULL;
    footprint->page_room = footprint->page_count = 0;
}

void lw_footprint_begin_sample(lw_footprint *footprint) {
    gather_extents(footprint);
    footprint->exact_size = footprint->extents.size;
}

/* What a sample touched in a buffer stands for more, but only between its first and last address. */
static void scale_sample(lw_footprint *footprint, double weight) {
    lw_extent *items = footprint->extents.data;
    size_t first = footprint->exact_size / sizeof *items;
    size_t count = footprint->extents.size / sizeof *items;
    size_t kept = first;
    lw_extents_sort(items + first, count - first);
    for (size_t index = first; index < count; index++) {
        lw_extent next = items[index];
        next.density *= weight * (double)(next.end - next.first);
        if (kept > first && next.first < items[kept - 1].end + CLUSTER_GAP) {
            lw_extent *cluster = &items[kept - 1];
            cluster->end = next.end > cluster->end ? next.end : cluster->end;
            cluster->density += next.density;
        } else {
            items[kept++] = next;
        }
    }
    for (size_t index = first; index < kept; index++) {
        items[index].density /= (double)(items[index].end - items[index].first);
    }
    footprint->extents.size = kept * sizeof *items;
}

double lw_footprint_bytes(lw_footprint *footprint, double sample_weight) {
    gather_extents(footprint);
    if (sample_weight > 1 && footprint->exact_size < footprint->extents.size) {
        scale_sample(footprint, sample_weight);
    }
    return lw_extents_bytes(&footprint->extents);
}
