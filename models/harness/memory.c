#include "harness/memory.h"

#include "harness/intern.h"

#include <stdio.h>
#include <string.h>

#define LINE_BYTES MEMORY_LINE_BYTES
#define LINES (MEMORY_BYTES / LINE_BYTES)
#define MAX_NAMES 64U

typedef struct extent {
    size_t start;
    size_t bytes;
    size_t element_bytes;
    const char *name;
    model_memory kind;
} extent;

typedef struct extents {
    extent item[MAX_NAMES];
    uint32_t count;
} extents;

_Alignas(LINE_BYTES) unsigned char memory_area[MEMORY_BYTES];
static unsigned char frozen[MEMORY_BYTES];
static size_t used;
static extents blocks;
static extents labels;
static uint8_t block_of_line[LINES]; /* plus 1 */
static bool port_only[MEMORY_BYTES];

/* Written lines, in the order of their first write. */
static uint32_t slot_count;
static uint32_t slot_of_line[LINES]; /* plus 1 */
static uint32_t line_of_slot[LINES];
static uint32_t contents[LINES]; /* interned, or 0 while as frozen */
static bool dirty[LINES];
static bool any_dirty;
static uint32_t current;

static size_t offset_of(const void *start) {
    return (uintptr_t)start - (uintptr_t)memory_area;
}

void memory_reset(void) {
    memset(memory_area, 0, used);
    memset(port_only, false, used);
    memset(block_of_line, 0, used / LINE_BYTES);
    memset(slot_of_line, 0, used / LINE_BYTES * sizeof *slot_of_line);
    used = LINE_BYTES;
    blocks.count = labels.count = slot_count = current = 0;
    any_dirty = false;
}

static void add_extent(extents *list, extent item) {
    if (list->count == MAX_NAMES) {
        model_give_up("more than %u blocks or labels", MAX_NAMES);
    }
    list->item[list->count++] = item;
}

/* An empty line after each block catches indices that are a little too large. */
void *model_allocate(model_memory kind, const char *name, size_t count, size_t element_bytes) {
    extent block = {used, count * element_bytes, element_bytes, name, kind};
    size_t lines = (block.bytes + LINE_BYTES - 1) / LINE_BYTES;
    if (lines + 1 > (MEMORY_BYTES - used) / LINE_BYTES) {
        model_give_up("no room for %s: a model has %zu bytes", name, MEMORY_BYTES);
    }
    add_extent(&blocks, block);
    memset(block_of_line + used / LINE_BYTES, (int)blocks.count, lines);
    used += (lines + 1) * LINE_BYTES;
    return memory_area + block.start;
}

void model_label(const void *start, const char *name, size_t count, size_t element_bytes) {
    add_extent(&labels, (extent){.start = offset_of(start),
                                 .bytes = count * element_bytes,
                                 .element_bytes = element_bytes,
                                 .name = name});
}

void model_port_only(const void *start, size_t bytes) {
    if (memory_kind(start, bytes) != MODEL_SHARED) {
        model_give_up("only shared memory can be kept for the port");
    }
    memset(port_only + offset_of(start), true, bytes);
}

bool memory_port_only(const void *start, size_t bytes) {
    return memchr(port_only + offset_of(start), true, bytes) != NULL;
}

void memory_freeze(void) {
    memcpy(frozen, memory_area, used);
}

model_memory memory_kind(const void *start, size_t bytes) {
    size_t offset = offset_of(start);
    if (offset >= used || block_of_line[offset / LINE_BYTES] == 0) {
        return MODEL_GHOST;
    }
    const extent *block = &blocks.item[block_of_line[offset / LINE_BYTES] - 1];
    return offset + bytes <= block->start + block->bytes ? block->kind : MODEL_GHOST;
}

/* The last that holds `offset`, or comes within `slack` bytes of doing so. */
static const extent *find_extent(const extents *list, size_t offset, size_t slack) {
    for (uint32_t index = list->count; index-- > 0;) {
        if (offset - list->item[index].start < list->item[index].bytes + slack) {
            return &list->item[index];
        }
    }
    return NULL;
}

static const extent *find_name(const void *start) {
    const extent *named = find_extent(&labels, offset_of(start), 0);
    return named != NULL ? named : find_extent(&blocks, offset_of(start), LINE_BYTES);
}

const char *memory_label(const void *start) {
    return find_name(start)->name;
}

const char *memory_name(const void *start) {
    static char text[96];
    const extent *named = find_name(start);
    if (named == NULL) {
        return "memory outside the model";
    }
    size_t offset = offset_of(start) - named->start;
    char index[24] = "";
    char rest[24] = "";
    if (named->bytes != named->element_bytes) {
        snprintf(index, sizeof index, "[%zu]", offset / named->element_bytes);
        offset %= named->element_bytes;
    }
    if (offset != 0) {
        snprintf(rest, sizeof rest, "+%zu", offset);
    }
    snprintf(text, sizeof text, "%s%s%s", named->name, index, rest);
    return text;
}

void memory_written(const void *start, size_t bytes) {
    size_t offset = offset_of(start);
    for (size_t line = offset / LINE_BYTES; line * LINE_BYTES < offset + bytes; line++) {
        if (slot_of_line[line] == 0) {
            line_of_slot[slot_count] = (uint32_t)line;
            contents[slot_count] = 0;
            slot_of_line[line] = ++slot_count;
        }
        dirty[slot_of_line[line] - 1] = any_dirty = true;
    }
}

void memory_ghosts_written(void) {
    for (uint32_t index = 0; index < blocks.count; index++) {
        if (blocks.item[index].kind == MODEL_GHOST) {
            memory_written(memory_area + blocks.item[index].start, blocks.item[index].bytes);
        }
    }
}

uint32_t memory_save(void) {
    if (!any_dirty) {
        return current;
    }
    /* Unchanged lines at the end are left off, so a number outlasts the growth of the list. */
    uint32_t length = 0;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (dirty[slot]) {
            size_t offset = line_of_slot[slot] * LINE_BYTES;
            bool changed = memcmp(memory_area + offset, frozen + offset, LINE_BYTES) != 0;
            contents[slot] = changed ? intern(memory_area + offset, LINE_BYTES) : 0;
            dirty[slot] = false;
        }
        length = contents[slot] != 0 ? slot + 1 : length;
    }
    any_dirty = false;
    current = intern(contents, length * sizeof *contents);
    return current;
}

void memory_restore(uint32_t number) {
    if (number == current) {
        return;
    }
    const uint32_t *saved = intern_bytes(number);
    size_t length = intern_size(number) / sizeof *saved;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t wanted = slot < length ? saved[slot] : 0;
        if (contents[slot] != wanted) {
            size_t offset = line_of_slot[slot] * LINE_BYTES;
            memcpy(memory_area + offset, wanted != 0 ? intern_bytes(wanted) : frozen + offset,
                   LINE_BYTES);
            contents[slot] = wanted;
        }
    }
    current = number;
}

const unsigned char *memory_as_saved(const void *byte) {
    size_t offset = offset_of(byte);
    uint32_t slot = slot_of_line[offset / LINE_BYTES];
    if (slot == 0 || contents[slot - 1] == 0) {
        return frozen + offset;
    }
    return (const unsigned char *)intern_bytes(contents[slot - 1]) + offset % LINE_BYTES;
}

uint64_t memory_word_as_saved(const void *start, size_t bytes) {
    uint64_t value = 0;
    for (size_t byte = 0; byte < bytes; byte++) {
        ((unsigned char *)&value)[byte] = *memory_as_saved((const unsigned char *)start + byte);
    }
    return value;
}
