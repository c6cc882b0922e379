#include "harness/unseen.h"

#include "harness/intern.h"
#include "harness/memory.h"

#include <string.h>

#define MAX_CHANGES 4096U

typedef struct change {
    uint32_t offset : 24;
    uint32_t before : 8;
    holders known_to;
} change;

_Static_assert(MEMORY_BYTES <= 1U << 24, "an offset has 24 bits");

/* One for each byte that a write changed: by offset, and then oldest first. */
static change changes[MAX_CHANGES];
static uint32_t count;

void unseen_clear(void) {
    count = 0;
}

static bool is_hidden(change made, uint32_t lane) {
    return (made.known_to & holder_of(lane)) == 0;
}

void unseen_hide(uint32_t lane) {
    for (uint32_t index = count; index-- > 0;) {
        if (is_hidden(changes[index], lane)) {
            memory_area[changes[index].offset] = changes[index].before;
        }
    }
}

void unseen_reveal(uint32_t lane) {
    for (uint32_t index = 0; index < count; index++) {
        if (is_hidden(changes[index], lane)) {
            unsigned char *byte = memory_area + changes[index].offset;
            *byte = *memory_as_saved(byte);
        }
    }
}

static void record(uint32_t lane, uint32_t offset, unsigned char before) {
    uint32_t end = count;
    while (end > 0 && changes[end - 1].offset > offset) {
        end--;
    }
    /* No other lane can tell two writes apart before it has heard of the first. */
    if (end > 0 && changes[end - 1].offset == offset &&
        changes[end - 1].known_to == holder_of(lane)) {
        return;
    }
    if (count == MAX_CHANGES) {
        model_give_up("plain writes changed over %u bytes that a lane has not seen", MAX_CHANGES);
    }
    memmove(&changes[end + 1], &changes[end], (count++ - end) * sizeof *changes);
    changes[end] = (change){offset & 0xffffffU, before, holder_of(lane)};
}

void unseen_written(uint32_t lane, const void *start, size_t bytes) {
    size_t first = (size_t)((const unsigned char *)start - memory_area);
    for (uint32_t index = 0; index < count; index++) {
        changes[index].known_to |= changes[index].offset - first < bytes ? holder_of(lane) : 0;
    }
    for (size_t offset = first; offset < first + bytes;) {
        size_t room = MEMORY_LINE_BYTES - offset % MEMORY_LINE_BYTES;
        size_t length = first + bytes - offset < room ? first + bytes - offset : room;
        const unsigned char *saved = memory_as_saved(memory_area + offset);
        bool changed = memcmp(saved, memory_area + offset, length) != 0;
        for (size_t byte = 0; changed && byte < length; byte++) {
            if (saved[byte] != memory_area[offset + byte]) {
                record(lane, (uint32_t)(offset + byte), saved[byte]);
            }
        }
        offset += length;
    }
}

uint64_t unseen_value(uint32_t lane, const void *start, size_t bytes) {
    uint64_t value = memory_word_as_saved(start, bytes);
    size_t first = (size_t)((const unsigned char *)start - memory_area);
    for (uint32_t index = count; index-- > 0;) {
        if (changes[index].offset - first < bytes && is_hidden(changes[index], lane)) {
            ((unsigned char *)&value)[changes[index].offset - first] = changes[index].before;
        }
    }
    return value;
}

void unseen_pass_on(transfer news) {
    for (uint32_t index = 0; index < count; index++) {
        changes[index].known_to = after_transfer(changes[index].known_to, news);
    }
}

void unseen_settle(holders informed) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (((changes[index].known_to | informed) & HOLDERS_LANES) != HOLDERS_LANES) {
            changes[kept++] = changes[index];
        }
    }
    count = kept;
}

uint32_t unseen_save(void) {
    return intern(changes, count * sizeof *changes);
}

void unseen_restore(uint32_t number) {
    count = (uint32_t)(intern_size(number) / sizeof *changes);
    memcpy(changes, intern_bytes(number), intern_size(number));
}
