/* The first pass: the records, as OpenJDK's heapDumper.cpp describes them. */
#include "formats/hprof.h"

#include "formats/hprof_dump.h"

#include <inttypes.h>

#define MAGIC "JAVA PROFILE "
#define VERSION_BYTES sizeof "JAVA PROFILE 1.0.2"
#define FILE_HEADER_BYTES (VERSION_BYTES + 12) /* then the size of ids, and a time */
#define RECORD_HEADER_BYTES 9U                 /* tag, time, length */
#define SERIAL_BYTES 4U

enum {
    RECORD_HEAP_DUMP = 0x0c,
    RECORD_SEGMENT = 0x1c,
    RECORD_DUMP_END = 0x2c,
};

/* A heap dump record, whose sub-records must end where it does. */
typedef struct segment {
    lw_hprof_dump *dump;
    uint64_t end;
    lw_hprof_object object; /* the sub-record being read */
} segment;

#define FAIL_IN_RECORD(error, from, ...)                                                           \
    LW_FAIL_AT_BYTE(error, (from)->dump->input, (from)->object.offset, "corrupt: " __VA_ARGS__)

static lw_status check_room(const segment *from, uint64_t size, lw_error *error) {
    uint64_t left = from->end - from->dump->input->offset;
    if (size > left) {
        return FAIL_IN_RECORD(error, from,
                              "a record needs %" PRIu64 " more bytes, but its heap dump segment "
                              "has %" PRIu64 " left",
                              size, left);
    }
    return LW_OK;
}

static lw_status take(segment *from, size_t size, const unsigned char **data, lw_error *error) {
    LW_TRY(check_room(from, size, error));
    return lw_input_take(from->dump->input, size, "a heap dump segment", data, error);
}

static lw_status copy(segment *from, uint64_t size, lw_buffer *sink, lw_error *error) {
    LW_TRY(check_room(from, size, error));
    return lw_input_copy(from->dump->input, size, "a heap dump segment", sink, error);
}

/* Keeps ids as the current object's next slots. They fit in the segment, so their count fits. */
static lw_status keep_ids(segment *from, uint64_t count, lw_error *error) {
    from->object.id_count += (uint32_t)count;
    return copy(from, count * from->dump->id_size, &from->dump->values, error);
}

static lw_status take_count(segment *from, size_t *count, lw_error *error) {
    const unsigned char *data = NULL;
    LW_TRY(take(from, 2, &data, error));
    *count = (size_t)data[0] << 8 | data[1];
    return LW_OK;
}

/* Takes a basic type, after `skipped` bytes that are of no use here. */
static lw_status take_type(segment *from, size_t skipped, uint8_t *type, lw_error *error) {
    const unsigned char *data = NULL;
    LW_TRY(take(from, skipped + 1, &data, error));
    *type = data[skipped];
    if (lw_hprof_type_size(from->dump, *type) == 0) {
        return FAIL_IN_RECORD(error, from, "unknown basic type %u", *type);
    }
    return LW_OK;
}

/* A class's constants, which the object does not keep, or its static fields, which it does. */
static lw_status read_values(segment *from, size_t name_size, bool kept, lw_error *error) {
    size_t count = 0;
    LW_TRY(take_count(from, &count, error));
    for (size_t value = 0; value < count; value++) {
        uint8_t type = 0;
        LW_TRY(take_type(from, name_size, &type, error));
        if (kept && type == LW_HPROF_REFERENCE) {
            LW_TRY(keep_ids(from, 1, error));
        } else {
            size_t size = lw_hprof_type_size(from->dump, type);
            from->object.bytes += kept ? (uint32_t)size : 0;
            LW_TRY(copy(from, size, NULL, error));
        }
    }
    return LW_OK;
}

static lw_status read_class(segment *from, lw_error *error) {
    lw_hprof_dump *dump = from->dump;
    size_t first_value = dump->values.size;
    LW_TRY(keep_ids(from, 4, error)); /* superclass, loader, signers, protection domain */
    lw_hprof_class class = {
        .object = dump->ids->count - 1,
        .super_id = lw_hprof_id(dump, (const unsigned char *)dump->values.data + first_value),
        .first_field = dump->field_types.size,
    };
    LW_TRY(copy(from, 2 * dump->id_size + 4, NULL, error)); /* reserved ids, instance size */
    LW_TRY(read_values(from, 2, false, error));
    LW_TRY(read_values(from, dump->id_size, true, error));
    LW_TRY(take_count(from, &class.field_count, error));
    for (size_t field = 0; field < class.field_count; field++) {
        uint8_t type = 0;
        LW_TRY(take_type(from, dump->id_size, &type, error));
        lw_buffer_append(&dump->field_types, &type, 1);
    }
    from->object.class_number = (uint32_t)(dump->classes.size / sizeof class);
    if (!lw_buffer_append(&dump->classes, &class, sizeof class) || dump->field_types.failed) {
        return LW_FAIL_FILE_MEMORY(error, dump->input->path);
    }
    return LW_OK;
}

static lw_status read_instance(segment *from, lw_error *error) {
    const unsigned char *size = NULL;
    LW_TRY(keep_ids(from, 1, error));
    LW_TRY(take(from, 4, &size, error));
    from->object.bytes = lw_hprof_u4(size);
    return copy(from, from->object.bytes, &from->dump->values, error);
}

static lw_status read_array(segment *from, lw_error *error) {
    const unsigned char *data = NULL;
    LW_TRY(take(from, 4, &data, error));
    uint64_t length = lw_hprof_u4(data);
    if (from->object.kind == LW_HPROF_OBJECT_ARRAY) {
        return keep_ids(from, 1 + length, error); /* its class comes first */
    }
    LW_TRY(take_type(from, 0, &from->object.element_type, error));
    if (from->object.element_type == LW_HPROF_REFERENCE) {
        return FAIL_IN_RECORD(error, from, "a primitive array of references");
    }
    uint64_t bytes = length * lw_hprof_type_size(from->dump, from->object.element_type);
    from->object.bytes = (uint32_t)bytes;
    return copy(from, bytes, NULL, error);
}

static lw_status add_object_id(segment *from, uint64_t id, lw_error *error) {
    lw_id_table *ids = from->dump->ids;
    if (ids->count == LW_MAX_OBJECTS) {
        return LW_FAIL_AT_BYTE(error, from->dump->input, from->object.offset,
                               "more than the limit of %u objects", LW_MAX_OBJECTS);
    }
    if (id == 0) {
        return FAIL_IN_RECORD(error, from, "an object has id 0, which means null");
    }
    if (!lw_id_table_append(ids, id)) {
        return LW_FAIL_FILE_MEMORY(error, from->dump->input->path);
    }
    return LW_OK;
}

static lw_status read_object(segment *from, lw_error *error) {
    lw_hprof_dump *dump = from->dump;
    const unsigned char *data = NULL;
    LW_TRY(take(from, dump->id_size + SERIAL_BYTES, &data, error));
    LW_TRY(add_object_id(from, lw_hprof_id(dump, data), error));
    uint8_t kind = from->object.kind;
    LW_TRY(kind == LW_HPROF_CLASS      ? read_class(from, error)
           : kind == LW_HPROF_INSTANCE ? read_instance(from, error)
                                       : read_array(from, error));
    if (!lw_buffer_append(&dump->objects, &from->object, sizeof from->object)) {
        return LW_FAIL_FILE_MEMORY(error, dump->input->path);
    }
    return LW_OK;
}

/* `extra` bytes follow the object's id. */
static lw_status read_root(segment *from, size_t extra, lw_error *error) {
    lw_hprof_dump *dump = from->dump;
    const unsigned char *data = NULL;
    LW_TRY(take(from, dump->id_size + extra, &data, error));
    if (dump->root_ids.count == LW_MAX_OBJECTS ||
        lw_id_table_add(&dump->root_ids, lw_hprof_id(dump, data)) == LW_NO_INDEX) {
        return LW_FAIL_FILE_MEMORY(error, dump->input->path);
    }
    return LW_OK;
}

static lw_status read_sub_record(segment *from, lw_error *error) {
    from->object = (lw_hprof_object){.offset = from->dump->input->offset};
    const unsigned char *tag = NULL;
    LW_TRY(take(from, 1, &tag, error));
    from->object.kind = *tag;
    switch (from->object.kind) {
    case LW_HPROF_CLASS:
    case LW_HPROF_INSTANCE:
    case LW_HPROF_OBJECT_ARRAY:
    case LW_HPROF_PRIMITIVE_ARRAY:
        return read_object(from, error);
    case 0xff: /* unknown root */
    case 0x05: /* system class */
    case 0x07: /* busy monitor */
        return read_root(from, 0, error);
    case 0x01: /* JNI global */
        return read_root(from, from->dump->id_size, error);
    case 0x04: /* native stack */
    case 0x06: /* thread block */
        return read_root(from, 4, error);
    case 0x02: /* JNI local */
    case 0x03: /* Java frame */
    case 0x08: /* thread object */
        return read_root(from, 8, error);
    default:
        return FAIL_IN_RECORD(error, from, "unknown heap dump sub-record 0x%02x", *tag);
    }
}

static lw_status read_record(lw_hprof_dump *dump, uint8_t *tag, lw_error *error) {
    lw_input *input = dump->input;
    const unsigned char *header = NULL;
    LW_TRY(lw_input_take(input, RECORD_HEADER_BYTES, "a record header", &header, error));
    *tag = header[0];
    uint32_t length = lw_hprof_u4(header + 5);
    if (*tag != RECORD_HEAP_DUMP && *tag != RECORD_SEGMENT) {
        return lw_input_copy(input, length, "a record", NULL, error);
    }
    segment from = {.dump = dump, .end = input->offset + length};
    while (input->offset < from.end) {
        LW_TRY(read_sub_record(&from, error));
    }
    return LW_OK;
}

static lw_status read_records(lw_hprof_dump *dump, lw_error *error) {
    lw_input *input = dump->input;
    const char *missing = "its heap dump";
    LW_TRY(lw_input_look(input, 1, error));
    while (input->ahead.size > 0) {
        uint8_t tag = 0;
        LW_TRY(read_record(dump, &tag, error));
        if (tag == RECORD_SEGMENT) {
            missing = "the record that closes its heap dump segments";
        } else if (tag == RECORD_HEAP_DUMP || tag == RECORD_DUMP_END) {
            missing = NULL;
        }
        LW_TRY(lw_input_look(input, 1, error));
    }
    if (missing != NULL) {
        return LW_FAIL_AT_BYTE(error, input, input->offset, "truncated: the file ends before %s",
                               missing);
    }
    return LW_OK;
}

static lw_status read_file_header(lw_hprof_dump *dump, lw_error *error) {
    lw_input *input = dump->input;
    const unsigned char *header = NULL;
    LW_TRY(lw_input_take(input, FILE_HEADER_BYTES, "the HPROF header", &header, error));
    if (memcmp(header, MAGIC "1.0.1", VERSION_BYTES) != 0 &&
        memcmp(header, MAGIC "1.0.2", VERSION_BYTES) != 0) {
        return LW_FAIL_AT_BYTE(error, input, strlen(MAGIC),
                               "HPROF version '%.6s' is not 1.0.1 or 1.0.2 (hprof-conv converts "
                               "Android's 1.0.3)",
                               (const char *)header + strlen(MAGIC));
    }
    dump->id_size = lw_hprof_u4(header + VERSION_BYTES);
    if (dump->id_size != 4 && dump->id_size != 8) {
        return LW_FAIL_AT_BYTE(error, input, VERSION_BYTES,
                               "corrupt: ids must have 4 or 8 bytes, not %zu", dump->id_size);
    }
    return LW_OK;
}

lw_status lw_hprof_detect(lw_input *input, bool *found, lw_error *error) {
    return lw_input_starts_with(input, MAGIC, found, error);
}

lw_status lw_hprof_read(lw_input *input, lw_graph_file *file, lw_error *error) {
    file->format = "hprof";
    file->hex_ids = true;
    lw_hprof_dump dump = {.input = input, .ids = &file->ids};
    lw_status status = read_file_header(&dump, error);
    if (status == LW_OK) {
        status = read_records(&dump, error);
    }
    if (status == LW_OK) {
        status = lw_hprof_link(&dump, &file->graph, error);
    }
    lw_buffer_free(&dump.objects);
    lw_buffer_free(&dump.values);
    lw_buffer_free(&dump.classes);
    lw_buffer_free(&dump.field_types);
    lw_id_table_free(&dump.root_ids);
    return status;
}
