#include "formats/matrix_market.h"

#include "formats/edges.h"

#include <inttypes.h>

/* Every row costs memory, though an empty one takes no room in the file. This many rows beyond
   those that the entries can name cost about 700 MB; a header that claims more is refused. */
#define MAX_UNNAMED_ROWS ((uint64_t)1 << 24)

/* Each list is in the order of the enum after it. */
static const char *const OBJECTS[] = {"matrix", NULL};
static const char *const LAYOUTS[] = {"coordinate", "array", NULL};
enum {
    COORDINATE,
    ARRAY
};
static const char *const FIELDS[] = {"pattern", "complex",          "real", "double",
                                     "integer", "unsigned-integer", NULL};
enum {
    PATTERN,
    COMPLEX
};
static const char *const SYMMETRIES[] = {"general", "skew-symmetric", "symmetric", "hermitian",
                                         NULL};
enum {
    GENERAL,
    SKEW
};

typedef struct matrix {
    size_t layout;
    size_t symmetry;
    size_t values; /* numbers in an entry's value */
    uint64_t rows, columns;
    uint64_t longer; /* of the two */
    uint64_t entries;
} matrix;

typedef struct position {
    uint64_t row; /* from 1 */
    uint64_t column;
} position;

static bool in_word(unsigned char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '-';
}

/* Takes the next word off the front of `rest`. By the rules of other lines, a banner is a comment
   and has no fields. */
static lw_span next_word(lw_span *rest) {
    for (; rest->size > 0 && !in_word(*rest->data); rest->size--) {
        rest->data++;
    }
    lw_span word = {rest->data, 0};
    for (; rest->size > 0 && in_word(*rest->data); rest->size--) {
        rest->data++;
        word.size++;
    }
    return word;
}

/* Moves `rest` past "%MatrixMarket". It looks all along the line, because a matrix whose banner
   went unnoticed would pass for an edge list. */
static bool skip_banner_start(lw_span *rest) {
    if (rest->size > 0 && *rest->data == '#') {
        return false;
    }
    for (bool first = true; rest->size > 0; first = false) {
        lw_span word = next_word(rest);
        if (lw_is_word(word, "MatrixMarket") && (first || word.data[-1] == '%')) {
            return true;
        }
    }
    return false;
}

bool lw_matrix_market_detect(const lw_text *text) {
    lw_span rest = text->line;
    return skip_banner_start(&rest);
}

static lw_status choose(const lw_text *text, lw_span *rest, const char *const *words,
                        const char *expected, size_t *choice, lw_error *error) {
    lw_span word = next_word(rest);
    for (*choice = 0; words[*choice] != NULL; ++*choice) {
        if (lw_is_word(word, words[*choice])) {
            return LW_OK;
        }
    }
    return LW_FAIL_AT_LINE(error, text, "the Matrix Market banner has '%.*s' where it needs %s",
                           LW_SHOWN(word), expected);
}

static lw_status read_banner(const lw_text *text, matrix *header, lw_error *error) {
    lw_span rest = text->line;
    (void)skip_banner_start(&rest);
    size_t object = 0;
    size_t field = 0;
    LW_TRY(choose(text, &rest, OBJECTS, "matrix", &object, error));
    LW_TRY(choose(text, &rest, LAYOUTS, "coordinate or array", &header->layout, error));
    LW_TRY(choose(text, &rest, FIELDS, "real, integer, complex or pattern", &field, error));
    LW_TRY(choose(text, &rest, SYMMETRIES, "general, symmetric, skew-symmetric or hermitian",
                  &header->symmetry, error));
    if (header->layout == ARRAY && field == PATTERN) {
        return LW_FAIL_AT_LINE(error, text, "a pattern matrix cannot be in array format");
    }
    header->values = field == PATTERN ? 0 : field == COMPLEX ? 2 : 1;
    return LW_OK;
}

/* An array lists each column from here down: the whole, or the lower triangle. */
static uint64_t first_stored_row(const matrix *header, uint64_t column) {
    return header->symmetry == GENERAL ? 1 : column + (header->symmetry == SKEW);
}

static uint64_t array_entries(const matrix *header) {
    uint64_t longest = header->rows + 1 - first_stored_row(header, 1);
    return header->symmetry == GENERAL ? longest * header->columns : longest * (longest + 1) / 2;
}

static lw_status read_sizes(lw_text *text, bool only_square, matrix *header, lw_error *error) {
    LW_TRY(lw_text_next_row(text, error));
    if (text->ended) {
        return LW_FAIL_AT_LINE(error, text, "truncated: the file ends before the matrix's size");
    }
    LW_TRY(lw_text_integer(text, 0, "the number of rows", &header->rows, error));
    LW_TRY(lw_text_integer(text, 1, "the number of columns", &header->columns, error));
    header->longer = header->rows > header->columns ? header->rows : header->columns;
    if (header->rows != header->columns && (only_square || header->symmetry != GENERAL)) {
        return LW_FAIL_AT_LINE(error, text,
                               "the matrix is %" PRIu64 " by %" PRIu64
                               ", not square, so its columns do not name its rows",
                               header->rows, header->columns);
    }
    header->entries = array_entries(header);
    if (header->layout == COORDINATE) {
        LW_TRY(lw_text_integer(text, 2, "the number of entries", &header->entries, error));
    }
    if (header->longer > LW_MAX_OBJECTS || header->entries > LW_MAX_EDGES) {
        return LW_FAIL_AT_LINE(error, text,
                               "the size '%.*s' exceeds the limit of %u rows and %u entries",
                               LW_SHOWN(text->line), LW_MAX_OBJECTS, LW_MAX_EDGES);
    }
    if (header->longer > 2 * header->entries + MAX_UNNAMED_ROWS) {
        return LW_FAIL_AT_LINE(error, text,
                               "%" PRIu64 " %s are too many for %" PRIu64
                               " entries: the limit is two for each entry, and %" PRIu64 " more",
                               header->longer, header->rows == header->longer ? "rows" : "columns",
                               header->entries, MAX_UNNAMED_ROWS);
    }
    return LW_OK;
}

static lw_status read_index(const lw_text *text, uint64_t most, size_t field, const char *what,
                            uint64_t *index, lw_error *error) {
    LW_TRY(lw_text_integer(text, field, what, index, error));
    if (*index < 1 || *index > most) {
        return LW_FAIL_AT_LINE(error, text, "%s %" PRIu64 " is out of range 1 to %" PRIu64, what,
                               *index, most);
    }
    return LW_OK;
}

/* Values do not shape the graph, but a bad one shows that the file is damaged. */
static lw_status check_values(const lw_text *text, size_t first, size_t count, lw_error *error) {
    if (text->field_count < first + count) {
        return LW_FAIL_AT_LINE(error, text, "a value is missing from '%.*s'", LW_SHOWN(text->line));
    }
    for (size_t field = first; field < first + count; field++) {
        if (!lw_is_numeral(text->fields[field])) {
            return LW_FAIL_AT_LINE(error, text, "the value '%.*s' is not a number",
                                   LW_SHOWN(text->fields[field]));
        }
    }
    return LW_OK;
}

/* Moves `at` from the previous entry to the one on the current line. */
static lw_status read_entry(const lw_text *text, const matrix *header, position *at,
                            lw_error *error) {
    if (header->layout == COORDINATE) {
        LW_TRY(read_index(text, header->rows, 0, "the row index", &at->row, error));
        LW_TRY(read_index(text, header->columns, 1, "the column index", &at->column, error));
        return check_values(text, 2, header->values, error);
    }
    if (++at->row > header->rows) {
        at->column++;
        at->row = first_stored_row(header, at->column);
    }
    return check_values(text, 0, header->values, error);
}

static lw_status read_entries(lw_text *text, const matrix *header, lw_buffer *edges,
                              lw_error *error) {
    position at = {header->rows, 0};
    for (uint64_t entry = 0; entry < header->entries; entry++) {
        LW_TRY(lw_text_next_row(text, error));
        if (text->ended) {
            return LW_FAIL_AT_LINE(error, text,
                                   "truncated: the file ends after %" PRIu64 " of its %" PRIu64
                                   " entries, which take a line each",
                                   entry, header->entries);
        }
        LW_TRY(read_entry(text, header, &at, error));
        uint32_t row = (uint32_t)at.row - 1;
        uint32_t column = (uint32_t)at.column - 1;
        LW_TRY(lw_edges_add(edges, row, column, text, error));
        if (header->symmetry != GENERAL && row != column) {
            LW_TRY(lw_edges_add(edges, column, row, text, error));
        }
    }
    LW_TRY(lw_text_next_row(text, error));
    if (!text->ended) {
        return LW_FAIL_AT_LINE(error, text, "more entries than the %" PRIu64 " of the header",
                               header->entries);
    }
    return LW_OK;
}

lw_status lw_matrix_market_read(lw_text *text, bool only_square, lw_graph_file *file,
                                lw_error *error) {
    file->format = "matrix-market";
    matrix header = {0};
    LW_TRY(read_banner(text, &header, error));
    LW_TRY(read_sizes(text, only_square, &header, error));
    file->missing_rows = (uint32_t)(header.longer - header.rows);
    file->missing_columns = (uint32_t)(header.longer - header.columns);
    lw_buffer edges = {0};
    lw_status status = read_entries(text, &header, &edges, error);
    if (status == LW_OK) {
        status = lw_edges_to_graph(&edges, (uint32_t)header.longer, 0, text->input->path,
                                   &file->graph, error);
    }
    lw_buffer_free(&edges);
    return status;
}
