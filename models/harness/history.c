#include "harness/history.h"

#include "harness/intern.h"
#include "harness/memory.h"

#include <string.h>

#define MAX_ENTRIES 256U
#define EVERYONE UINT32_MAX

/* It has no padding, since its bytes are compared. */
typedef struct entry {
    uint64_t value;
    uint32_t offset;
    uint16_t bytes;
    uint16_t sealed;
    holders known_to; /* whoever knows it knows the word's older ones too */
    holders carrier;
} entry;

/* By word, and then oldest first. A word with one value and no carrier has no entry. */
static entry entries[MAX_ENTRIES];
static uint32_t count;
static holders carriers; /* in use at any time since the last history_settle */

void history_clear(void) {
    count = 0;
    carriers = 0;
}

static uint32_t offset_of(const void *address) {
    return (uint32_t)((const unsigned char *)address - memory_area);
}

static bool overlaps(entry old, uint32_t offset, size_t bytes) {
    return old.offset < offset + bytes && offset < old.offset + old.bytes;
}

/* The index just past the word's entries, or where they would be. */
static uint32_t end_of(history_word word) {
    uint32_t offset = offset_of(word.address);
    uint32_t end = 0;
    for (; end < count && entries[end].offset < offset + word.bytes; end++) {
        if (overlaps(entries[end], offset, word.bytes) &&
            (entries[end].offset != offset || entries[end].bytes != word.bytes)) {
            model_give_up("port accesses of two sizes meet at %s", memory_name(word.address));
        }
    }
    return end;
}

/* Whether the entry just before index `end` is the word's. */
static bool follows(history_word word, uint32_t end) {
    return end > 0 && entries[end - 1].offset == offset_of(word.address);
}

uint32_t history_visible(uint32_t lane, history_word word) {
    uint32_t visible = 1;
    for (uint32_t end = end_of(word);
         follows(word, end) && (entries[end - 1].known_to & holder_of(lane)) == 0; end--) {
        visible++;
    }
    return visible;
}

history_value history_at(history_word word, uint32_t age) {
    uint32_t end = end_of(word);
    if (!follows(word, end)) {
        return (history_value){.value = memory_word(word.address, word.bytes)};
    }
    entry found = entries[end - 1 - age];
    return (history_value){found.value, found.carrier, found.sealed != 0};
}

void history_see(uint32_t lane, history_word word, uint32_t age) {
    for (uint32_t end = end_of(word) - age; follows(word, end); end--) {
        entries[end - 1].known_to |= holder_of(lane);
    }
}

static void insert(uint32_t index, history_word word, uint64_t value, holders known_to,
                   holders carrier) {
    if (count == MAX_ENTRIES) {
        model_give_up("lanes may still see more than %u old values", MAX_ENTRIES);
    }
    memmove(&entries[index + 1], &entries[index], (count++ - index) * sizeof *entries);
    entries[index] =
        (entry){value, offset_of(word.address), (uint16_t)word.bytes, false, known_to, carrier};
}

void history_insert(uint32_t lane, history_word word, uint32_t age, uint64_t value, holders carrier,
                    bool atomic) {
    uint32_t end = end_of(word);
    if (!follows(word, end)) {
        insert(end++, word, memory_word(word.address, word.bytes), EVERYONE, 0);
    }
    entries[end - age - 1].sealed = atomic;
    insert(end - age, word, value, age > 0 ? entries[end - age].known_to : 0, carrier);
    history_see(lane, word, age);
}

void history_overwrite(const void *start, size_t bytes) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (!overlaps(entries[index], offset_of(start), bytes)) {
            entries[kept++] = entries[index];
        }
    }
    count = kept;
}

holders history_new_carrier(void) {
    holders unused = ~(carriers | HOLDERS_LANES | HOLDERS_FENCES);
    if (unused == 0) {
        model_give_up("lanes may still acquire more than %u releases", 31 - MODEL_MAX_LANES);
    }
    holders carrier = 1U << __builtin_ctz(unused);
    carriers |= carrier;
    return carrier;
}

void history_pass_on(transfer news) {
    for (uint32_t index = 0; index < count; index++) {
        if (entries[index].known_to != EVERYONE) {
            entries[index].known_to = after_transfer(entries[index].known_to, news);
        }
    }
}

static void count_carriers(void) {
    carriers = 0;
    for (uint32_t index = 0; index < count; index++) {
        carriers |= entries[index].carrier;
    }
}

holders history_settle(holders informed) {
    for (uint32_t index = 0; index < count; index++) {
        holders known_to = entries[index].known_to | informed;
        entries[index].known_to = (known_to & HOLDERS_LANES) == HOLDERS_LANES ? EVERYONE : known_to;
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        entry old = entries[index];
        bool is_newest = index + 1 == count || entries[index + 1].offset != old.offset;
        if (is_newest ? old.known_to != EVERYONE || old.carrier != 0
                      : entries[index + 1].known_to != EVERYONE) {
            entries[kept++] = old;
        }
    }
    count = kept;
    holders before = carriers;
    count_carriers();
    return before & ~carriers;
}

uint32_t history_save(void) {
    return intern(entries, count * sizeof *entries);
}

void history_restore(uint32_t number) {
    count = (uint32_t)(intern_size(number) / sizeof *entries);
    memcpy(entries, intern_bytes(number), intern_size(number));
    count_carriers();
}
