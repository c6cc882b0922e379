/* The second pass: ids become references, and instances are decoded by their classes. */
#include "formats/hprof_dump.h"

#include <inttypes.h>
#include <stdlib.h>

/* Tags of the objects. A primitive array has its basic type, 4 to 11. */
#define TAG_CLASS 1U
#define TAG_UNKNOWN_CLASS 2U
#define TAG_FIRST_CLASS 16U /* plus the number of the object's class */

#define NO_CLASS UINT32_MAX

/* A class's place in its hierarchy. It is worked out once, however many classes inherit it. */
typedef struct layout {
    enum {
        UNSEEN,
        ON_PATH,
        KNOWN
    } state;
    uint32_t subclass;   /* while ON_PATH, the way back down */
    uint32_t inherits;   /* the nearest superclass with fields, so each step up consumes bytes */
    uint64_t field_size; /* of an instance, with inherited fields */
} layout;

typedef struct linker {
    const lw_hprof_dump *dump;
    const lw_hprof_object *objects;
    const lw_hprof_class *classes;
    const uint8_t *field_types;
    layout *layouts;
    const unsigned char *values;       /* the next object's */
    uint64_t waiting[LW_ID_LOOKAHEAD]; /* the ids of the latest slots, not yet looked up */
    lw_graph *graph;
} linker;

/* Ids that name no object are usual in dumps, and become null. */
static lw_ref reference_to(const linker *state, uint64_t id) {
    uint32_t index = id == 0 ? LW_NO_INDEX : lw_id_table_find(state->dump->ids, id);
    return index == LW_NO_INDEX ? 0 : lw_granule_ref(index);
}

static uint32_t find_class(const linker *state, uint64_t id) {
    lw_ref reference = reference_to(state, id);
    if (reference == 0 || state->objects[lw_ref_granule(reference)].kind != LW_HPROF_CLASS) {
        return NO_CLASS;
    }
    return state->objects[lw_ref_granule(reference)].class_number;
}

#define FAIL_AT_OBJECT(error, state, object, format, ...)                                          \
    LW_FAIL_AT_BYTE(error, (state)->dump->input, (state)->objects[object].offset,                  \
                    "corrupt: object 0x%" PRIx64 " " format,                                       \
                    lw_id_table_id((state)->dump->ids, object), __VA_ARGS__)

static void inherit(linker *state, uint32_t class, uint32_t super) {
    layout *own = &state->layouts[class];
    own->state = KNOWN;
    own->inherits = NO_CLASS;
    if (super != NO_CLASS) {
        own->inherits =
            state->classes[super].field_count > 0 ? super : state->layouts[super].inherits;
        own->field_size = state->layouts[super].field_size;
    }
    for (size_t field = 0; field < state->classes[class].field_count; field++) {
        uint8_t type = state->field_types[state->classes[class].first_field + field];
        own->field_size += lw_hprof_type_size(state->dump, type);
    }
}

/* Climbs to a known class or to the top, and comes back down. No recursion: any depth is fine. */
static lw_status find_layout(linker *state, uint32_t class, lw_error *error) {
    uint32_t below = NO_CLASS;
    while (class != NO_CLASS && state->layouts[class].state == UNSEEN) {
        state->layouts[class] = (layout){.state = ON_PATH, .subclass = below};
        below = class;
        const lw_hprof_class *record = &state->classes[below];
        class = find_class(state, record->super_id);
        if (class == NO_CLASS && record->super_id != 0) {
            return FAIL_AT_OBJECT(error, state, record->object,
                                  "has superclass 0x%" PRIx64 ", which is no class in the dump",
                                  record->super_id);
        }
        if (class != NO_CLASS && state->layouts[class].state == ON_PATH) {
            return FAIL_AT_OBJECT(error, state, record->object,
                                  "is its own superclass, by way of 0x%" PRIx64, record->super_id);
        }
    }
    for (; below != NO_CLASS; class = below, below = state->layouts[below].subclass) {
        inherit(state, below, class);
    }
    return LW_OK;
}

/* Queues the id of the next slot, and fills in the slot whose id has waited longest. */
static void pass_id(linker *state, uint64_t slot, uint64_t id) {
    uint64_t *waiting = &state->waiting[slot % LW_ID_LOOKAHEAD];
    if (slot >= LW_ID_LOOKAHEAD) {
        state->graph->slots[slot - LW_ID_LOOKAHEAD] = reference_to(state, *waiting);
    }
    *waiting = id;
    lw_id_table_prefetch(state->dump->ids, id);
}

static void link_id(linker *state) {
    pass_id(state, state->graph->slot_count++, lw_hprof_id(state->dump, state->values));
    state->values += state->dump->id_size;
}

/* Adds the instance's reference fields as slots; its other fields are its payload. */
static lw_status link_fields(linker *state, size_t object, uint32_t class, lw_error *error) {
    if (class == NO_CLASS) {
        return FAIL_AT_OBJECT(error, state, object,
                              "is an instance of 0x%" PRIx64 ", which is no class in the dump",
                              lw_hprof_id(state->dump, state->values - state->dump->id_size));
    }
    LW_TRY(find_layout(state, class, error));
    if (state->layouts[class].field_size != state->objects[object].bytes) {
        return FAIL_AT_OBJECT(error, state, object,
                              "has %" PRIu32 " bytes of fields, but its class has %" PRIu64,
                              state->objects[object].bytes, state->layouts[class].field_size);
    }
    lw_shape *shape = &state->graph->shapes[object];
    for (; class != NO_CLASS; class = state->layouts[class].inherits) {
        for (size_t field = 0; field < state->classes[class].field_count; field++) {
            uint8_t type = state->field_types[state->classes[class].first_field + field];
            if (type == LW_HPROF_REFERENCE) {
                link_id(state);
                shape->slots++;
                shape->bytes -= state->dump->id_size;
            } else {
                state->values += lw_hprof_type_size(state->dump, type);
            }
        }
    }
    return LW_OK;
}

static lw_status link_object(linker *state, size_t object, lw_error *error) {
    const lw_hprof_object *record = &state->objects[object];
    lw_shape *shape = &state->graph->shapes[object];
    *shape = (lw_shape){.slots = record->id_count, .bytes = record->bytes};
    const unsigned char *first_id = state->values;
    for (uint32_t slot = 0; slot < record->id_count; slot++) {
        link_id(state);
    }
    if (record->kind == LW_HPROF_CLASS || record->kind == LW_HPROF_PRIMITIVE_ARRAY) {
        shape->tag = record->kind == LW_HPROF_CLASS ? TAG_CLASS : record->element_type;
        return LW_OK;
    }
    uint32_t class = find_class(state, lw_hprof_id(state->dump, first_id));
    shape->tag = class == NO_CLASS ? TAG_UNKNOWN_CLASS : TAG_FIRST_CLASS + class;
    if (record->kind == LW_HPROF_INSTANCE) {
        return link_fields(state, object, class, error);
    }
    return LW_OK;
}

static lw_status link_all(linker *state, lw_error *error) {
    lw_graph *graph = state->graph;
    uint32_t repeated = LW_NO_INDEX;
    if (graph->shapes == NULL || graph->slots == NULL || graph->roots == NULL ||
        state->layouts == NULL || !lw_id_table_index(state->dump->ids, &repeated)) {
        return LW_FAIL_FILE_MEMORY(error, state->dump->input->path);
    }
    if (repeated != LW_NO_INDEX) {
        return FAIL_AT_OBJECT(error, state, repeated, "%s", "is dumped twice");
    }
    for (size_t object = 0; object < graph->object_count; object++) {
        LW_TRY(link_object(state, object, error));
    }
    for (uint64_t beyond = 0; beyond < LW_ID_LOOKAHEAD; beyond++) {
        pass_id(state, graph->slot_count + beyond, 0);
    }
    const lw_id_table *root_ids = &state->dump->root_ids;
    for (size_t index = 0; index < root_ids->count; index++) {
        lw_ref root = reference_to(state, lw_id_table_id(root_ids, index));
        if (root != 0) {
            graph->roots[graph->root_count++] = root;
        }
    }
    return LW_OK;
}

lw_status lw_hprof_link(const lw_hprof_dump *dump, lw_graph *graph, lw_error *error) {
    *graph = (lw_graph){
        .object_count = dump->ids->count,
        .shapes = lw_new_array(dump->ids->count, sizeof *graph->shapes),
        /* Enough even if every field is a reference. */
        .slots = lw_new_array(dump->values.size / dump->id_size, sizeof *graph->slots),
        .roots = lw_new_array(dump->root_ids.count, sizeof *graph->roots),
    };
    linker state = {
        .dump = dump,
        .objects = dump->objects.data,
        .classes = dump->classes.data,
        .field_types = dump->field_types.data,
        .layouts = lw_new_array(dump->classes.size / sizeof(lw_hprof_class), sizeof(layout)),
        .values = dump->values.data,
        .graph = graph,
    };
    lw_status status = link_all(&state, error);
    free(state.layouts);
    return status;
}
