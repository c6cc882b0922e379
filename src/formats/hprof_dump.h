/* A dump between its two passes. Any record may name objects and classes that come later, so
   hprof.c only gathers the records, and hprof_link.c then turns their ids into references. */
#ifndef LW_FORMATS_HPROF_DUMP_H
#define LW_FORMATS_HPROF_DUMP_H

#include "formats/graph_file.h"

#include <endian.h>
#include <string.h>

enum {
    LW_HPROF_CLASS = 0x20,
    LW_HPROF_INSTANCE = 0x21,
    LW_HPROF_OBJECT_ARRAY = 0x22,
    LW_HPROF_PRIMITIVE_ARRAY = 0x23,
};

/* The basic type of a reference. */
#define LW_HPROF_REFERENCE 2U

/* Its part of `values` is `id_count` ids, of which the first is its class or superclass, and for
   an instance then `bytes` of fields. For the other kinds, `bytes` are dropped contents. */
typedef struct lw_hprof_object {
    uint64_t offset; /* of its record */
    uint32_t id_count;
    uint32_t bytes;
    uint32_t class_number; /* a class's place among the classes */
    uint8_t kind;
    uint8_t element_type; /* of a primitive array */
} lw_hprof_object;

typedef struct lw_hprof_class {
    uint32_t object;
    uint64_t super_id;
    size_t first_field; /* in `field_types` */
    size_t field_count; /* without inherited fields */
} lw_hprof_class;

typedef struct lw_hprof_dump {
    lw_input *input;
    size_t id_size;
    lw_id_table *ids;      /* of the objects, in the file's order; linking indexes it */
    lw_buffer objects;     /* lw_hprof_object, likewise */
    lw_buffer values;      /* the objects' ids and fields, as in the file */
    lw_buffer classes;     /* lw_hprof_class */
    lw_buffer field_types; /* a byte for each instance field of each class */
    lw_id_table root_ids;
} lw_hprof_dump;

lw_status lw_hprof_link(const lw_hprof_dump *dump, lw_graph *graph, lw_error *error);

static inline uint32_t lw_hprof_u4(const unsigned char *data) {
    uint32_t number;
    memcpy(&number, data, sizeof number);
    return be32toh(number);
}

static inline uint64_t lw_hprof_id(const lw_hprof_dump *dump, const unsigned char *data) {
    uint64_t first = lw_hprof_u4(data);
    return dump->id_size == 4 ? first : first << 32 | lw_hprof_u4(data + 4);
}

/* 0 if there is no such basic type. */
static inline size_t lw_hprof_type_size(const lw_hprof_dump *dump, uint8_t type) {
    /* From 4: boolean, char, float, double, byte, short, int, long. */
    static const uint8_t sizes[] = {[4] = 1, 2, 4, 8, 1, 2, 4, 8};
    return type == LW_HPROF_REFERENCE ? dump->id_size : type < sizeof sizes ? sizes[type] : 0;
}

#endif
