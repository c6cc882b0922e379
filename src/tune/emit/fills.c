/* Shared tiles: their declarations, and how a block fills them. */
#include "tune/emit/printer.h"
#include "tune/nest/names.h"

#include <inttypes.h>

void lw_print_tiles(lw_printer *printer) {
    lw_work *work = printer->work;
    const lw_code *code = printer->code;
    printer->tile_names = LW_NEW(work, const char *, code->tiles.count);
    for (uint32_t number = 0; number < code->tiles.count; number++) {
        const lw_tile *tile = code->tiles.items[number];
        const char *name =
            lw_take_name(work, &printer->names, lw_text(work, "%s_tile", tile->column->name));
        printer->tile_names[number] = name;
        for (uint32_t place = 0; place + 1 < tile->column->array->rank; place++) {
            int64_t size = tile->sizes[tile->order[place]];
            name = size > 1 ? lw_text(work, "%s[%" PRId64 "]", name, size) : name;
        }
        lw_print_line(printer, "%s %s %s[%" PRId64 "] __attribute__((aligned(16)));",
                      printer->language == LW_LANGUAGE_CUDA ? "__shared__" : "__local",
                      lw_type_text(printer->language, tile->column->type), name, tile->pitch);
    }
}

/* Threads that are neighbours take pieces that are neighbours in the array. */
static void print_cell(lw_printer *printer, const lw_tile *tile, const lw_storage *storage) {
    lw_work *work = printer->work;
    uint32_t rank = tile->column->array->rank;
    int64_t faster = tile->pieces;
    for (uint32_t place = 0; place < rank; place++) {
        uint32_t dimension = storage->order[place];
        int64_t width = place + 1 == rank ? tile->load_width : 1;
        int64_t count = tile->sizes[dimension] / width;
        const char *value = faster == count ? "at" : lw_text(work, "at / %" PRId64, faster / count);
        value = faster == tile->pieces ? value : lw_text(work, "%s %% %" PRId64, value, count);
        value = width == 1 ? value : lw_text(work, "%s * %" PRId64, value, width);
        faster /= count;
        const char *name = lw_free_name(work, printer->names, lw_text(work, "at_%u", dimension));
        printer->counters[LW_CELL_SLOT(dimension)] = name;
        printer->box[LW_CELL_SLOT(dimension)] = (lw_interval){0, tile->sizes[dimension]};
        if (tile->sizes[dimension] > 1) {
            lw_print_line(printer, "const int %s = %s;", name, value);
        }
    }
}

static void print_piece(lw_printer *printer, const lw_tile *tile, const lw_storage *storage) {
    const lw_column *column = tile->column;
    uint32_t rank = column->array->rank;
    lw_affine cell[LW_MOST_RANK] = {{0}};
    lw_affine subscripts[LW_MOST_RANK];
    for (uint32_t dimension = 0; dimension < rank; dimension++) {
        cell[dimension].of[LW_CELL_SLOT(dimension)] = tile->sizes[dimension] > 1;
        subscripts[dimension] = lw_affine_add(cell[dimension], 1, &tile->base[dimension]);
    }
    const char *index = lw_affine_text(printer, lw_storage_index(storage, rank, subscripts));
    const char *type = lw_vector_text(printer, column->type, tile->load_width);
    const char *from = lw_vector_place_text(printer, lw_array_place_text(printer, column, index),
                                            column->type, tile->load_width, LW_MEMORY_GLOBAL, true);
    if (tile->inside.count > 0) {
        lw_print_line(printer, "%s piece = %s;", type,
                      printer->language == LW_LANGUAGE_CUDA && tile->load_width > 1 ? "{}" : "0");
        lw_print_line(printer, "if (%s) piece = %s;", lw_bounds_text(printer, tile->inside), from);
    } else {
        lw_print_line(printer, "const %s piece = %s;", type, from);
    }
    for (uint32_t part = 0; part < tile->load_width; part += tile->store_width) {
        cell[storage->order[rank - 1]].constant = part;
        lw_print_line(
            printer, "%s = piece%s;",
            lw_vector_place_text(printer, lw_tile_place_text(printer, tile, cell), column->type,
                                 tile->store_width, LW_MEMORY_SHARED, false),
            tile->store_width < tile->load_width ? lw_text(printer->work, ".%c", "xyzw"[part])
                                                 : "");
    }
}

void lw_print_fill(lw_printer *printer, const lw_tile *tile) {
    int64_t threads = printer->code->threads;
    int depth = printer->depth;
    lw_storage storage = lw_storage_of(printer->code->layouts, tile->column->array);
    if (tile->pieces > threads) {
        lw_print_line(printer, "#pragma unroll");
        lw_print_line(printer, "for (int pass = 0; pass < %" PRId64 "; pass++) {",
                      lw_round_up(tile->pieces, threads) / threads);
        lw_print_line(printer, "const unsigned at = pass * %" PRId64 " + thread;", threads);
    } else {
        lw_print_line(printer, "{");
        lw_print_line(printer, "const unsigned at = thread;");
    }
    if (tile->pieces % threads != 0) {
        lw_print_line(printer, "if (at < %" PRId64 ") {", tile->pieces);
    }
    print_cell(printer, tile, &storage);
    print_piece(printer, tile, &storage);
    while (printer->depth > depth) {
        lw_print_line(printer, "}");
    }
}
