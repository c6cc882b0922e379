#include "formats/edge_list.h"

#include "formats/edges.h"

#include <ctype.h>
#include <string.h>

static const char *const SOURCE_NAMES[] = {"source", "src", "from", NULL};
static const char *const TARGET_NAMES[] = {"target", "dst", "dest", "destination", "to", NULL};
static const char *const NAME_ENDINGS[] = {"", "id", "node", "nodeid", "vertex", "vertexid", NULL};

/* Only letters count, so "FromNodeId" and "from_node_id" are the same. */
static bool has_name(lw_span field, const char *const *names) {
    char letters[32] = {0};
    size_t length = 0;
    for (size_t at = 0; at < field.size && length + 1 < sizeof letters; at++) {
        if (isalpha(field.data[at])) {
            letters[length++] = (char)tolower(field.data[at]);
        }
    }
    for (; *names != NULL; names++) {
        size_t stem = strlen(*names);
        for (const char *const *ending = NAME_ENDINGS; *ending != NULL; ending++) {
            if (strncmp(letters, *names, stem) == 0 && strcmp(letters + stem, *ending) == 0) {
                return true;
            }
        }
    }
    return false;
}

static size_t find_column(const lw_text *text, const char *const *names) {
    size_t column = 0;
    while (column < text->field_count && !has_name(text->fields[column], names)) {
        column++;
    }
    return column;
}

lw_edge_columns lw_edge_columns_named(const lw_text *text) {
    lw_edge_columns named = {find_column(text, SOURCE_NAMES), find_column(text, TARGET_NAMES)};
    if (named.source < text->field_count && named.target < text->field_count) {
        return named;
    }
    /* A data frame saves its row numbers as a first column without a name. */
    bool numbered = text->field_count >= 3 && text->fields[0].size == 0;
    return numbered ? (lw_edge_columns){1, 2} : LW_FIRST_TWO_COLUMNS;
}

static lw_status read_vertex(const lw_text *text, size_t column, const char *what, lw_id_table *ids,
                             uint32_t *index, lw_error *error) {
    uint64_t id = 0;
    LW_TRY(lw_text_integer(text, column, what, &id, error));
    *index = lw_id_table_add(ids, id);
    if (*index == LW_NO_INDEX) {
        return LW_FAIL_FILE_MEMORY(error, text->input->path);
    }
    if (ids->count > LW_MAX_OBJECTS) {
        return LW_FAIL_AT_LINE(error, text, "more than the limit of %u vertices", LW_MAX_OBJECTS);
    }
    return LW_OK;
}

/* A run of tabs is one separator, so an empty cell would let a weight slip into an id's place. */
static lw_status check_cells(const lw_text *text, size_t usual_count, lw_edge_columns columns,
                             lw_error *error) {
    size_t last_id = columns.source > columns.target ? columns.source : columns.target;
    if (text->field_count >= usual_count || text->field_count <= last_id) {
        return LW_OK;
    }
    for (const unsigned char *at = text->line.data; at < text->fields[last_id].data; at++) {
        if (*at == '\t' && (at == text->line.data || at[-1] == '\t')) {
            return LW_FAIL_AT_LINE(error, text, "a cell between tabs is empty in '%.*s'",
                                   LW_SHOWN(text->line));
        }
    }
    return LW_OK;
}

static lw_status read_edges(lw_text *text, lw_edge_columns columns, lw_buffer *edges,
                            lw_graph_file *file, lw_error *error) {
    lw_id_table *ids = &file->ids;
    uint32_t root = 0; /* the first source, and then the one with the smallest id */
    size_t usual_count = text->field_count;
    while (!text->ended) {
        LW_TRY(check_cells(text, usual_count, columns, error));
        uint32_t source = 0;
        uint32_t target = 0;
        LW_TRY(read_vertex(text, columns.source, "the source id", ids, &source, error));
        LW_TRY(read_vertex(text, columns.target, "the target id", ids, &target, error));
        LW_TRY(lw_edges_add(edges, source, target, text, error));
        root = lw_id_table_id(ids, source) < lw_id_table_id(ids, root) ? source : root;
        LW_TRY(lw_text_next_row(text, error));
    }
    return lw_edges_to_graph(edges, ids->count, root, text->input->path, &file->graph, error);
}

lw_status lw_edge_list_read(lw_text *text, lw_edge_columns columns, lw_graph_file *file,
                            lw_error *error) {
    file->format = "edge-list";
    lw_buffer edges = {0};
    lw_status status = read_edges(text, columns, &edges, file, error);
    lw_buffer_free(&edges);
    return status;
}
